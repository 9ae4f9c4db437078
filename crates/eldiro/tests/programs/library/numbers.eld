assert_eq((Int::MAX, Int::MIN), (0x7fff_ffff_ffff_ffff, -9223372036854775808))
assert_eq([-5, 0, 5].map(Int::abs), [5, 0, 5])
assert_eq([Int::MIN, 0, 7].map(Int::signum), [-1, 0, 1])
assert_eq((2.pow(62), (-2).pow(63), 0.pow(0), 3.pow(5)), (1 << 62, Int::MIN, 1, 243))
assert_eq(((-1).pow(Int::MAX), Int::MAX.pow(1)), (-1, Int::MAX))
assert_eq((3.min(4), 3.max(4)), (3, 4))
assert_eq([0, 5, 10].map(|n| n.clamp(1, 9)), [1, 5, 9])
assert_eq(
    (7.rem_euclid(4), (-7).rem_euclid(4), 7.rem_euclid(-4), (-7).rem_euclid(-4)),
    (3, 1, 3, 1),
)
assert_eq(((-1).rem_euclid(Int::MIN), Int::MIN.rem_euclid(-1)), (Int::MAX, 0))
assert_eq((Int::MAX.wrapping_add(1), Int::MIN.wrapping_sub(1)), (Int::MIN, Int::MAX))
assert_eq(Int::MAX.wrapping_mul(2), -2)
assert_eq((Int::MAX.checked_add(1), Int::MIN.checked_add(-1)), (None, None))
assert_eq(Int::MAX.checked_add(Int::MIN), Some(-1))
assert_eq((Int::MIN.checked_sub(1), 0.checked_sub(Int::MIN)), (None, None))
assert_eq((-1).checked_sub(Int::MIN), Some(Int::MAX))
assert_eq((Int::MIN.checked_mul(-1), (-1).checked_mul(Int::MIN)), (None, None))
assert_eq(((1 << 32).checked_mul(1 << 32), (1 << 32).checked_mul(1 << 31)), (None, None))
assert_eq(((1 << 32).checked_mul(-1 << 31), 0.checked_mul(9)), (Some(Int::MIN), Some(0)))
assert_eq([0, 0b1011, -1].map(Int::count_ones), [0, 3, 64])

print((Float::PI, Float::E, Float::INFINITY, Float::NAN))
# out: (3.141592653589793, 2.718281828459045, inf, NaN)
assert_eq(((-1.5).abs(), 9.0.sqrt(), 2.0.pow(-2.0)), (1.5, 3.0, 0.25))
let halves = [-2.5, -0.5, 0.5, 2.5]
print(halves.map(Float::floor))
# out: [-3.0, -1.0, 0.0, 2.0]
print(halves.map(Float::ceil))
# out: [-2.0, -0.0, 1.0, 3.0]
print(halves.map(Float::round))
# out: [-3.0, -1.0, 1.0, 3.0]
print(halves.map(Float::trunc))
# out: [-2.0, -0.0, 0.0, 2.0]
print(f"{1.0.sin():.4} {1.0.cos():.4} {1.0.tan():.4} {1.0.atan2(-1.0):.4} {1.0.exp():.4}")
# out: 0.8415 0.5403 1.5574 2.3562 2.7183
assert_eq((Float::E.ln(), 8.0.log2(), 100.0.log10()), (1.0, 3.0, 2.0))
assert_eq((1.0.min(2.0), 1.0.max(2.0)), (1.0, 2.0))
assert_eq(halves.map(|x| x.clamp(-1.0, 1.0)), [-1.0, -0.5, 0.5, 1.0])
assert(Float::NAN.clamp(0.0, 1.0).is_nan() && (-1.0).sqrt().is_nan() && !1.0.is_nan())
assert_eq([1.0, Float::NAN, -Float::INFINITY].map(Float::is_finite), [true, false, false])

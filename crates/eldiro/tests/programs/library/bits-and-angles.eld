print((0xf1.rotate_right(4) == 0x100000000000000f, Int::MIN.rotate_left(2)))  # out: (true, 2)
print(((-1).shift_right_unsigned(1) == Int::MAX, (-8).shift_right_unsigned(0)))  # out: (true, -8)
print([0, 1, 40, -1, Int::MIN].map(|n| (n.leading_zeros(), n.trailing_zeros())))
# out: [(64, 64), (63, 0), (58, 3), (0, 0), (0, 63)]

# These are not constants, so the back end computes them.
for bits in [1, -2, 0x8123456789abcdef] {
    for count in 1..64 {
        let shifted = bits.shift_right_unsigned(count)
        assert_eq(shifted, bits >> count & Int::MAX >> count - 1)
        assert_eq(bits.rotate_right(count), shifted | bits << 64 - count)
        assert_eq(bits.rotate_left(-count), bits.rotate_right(count + 128))
    }
    assert_eq([0, 64, Int::MIN].map(|count| bits.rotate_right(count)), [bits, bits, bits])
    assert_eq(bits.rotate_left(-13).rotate_left(77), bits)
}

for a in [7, -7, 6, 0, Int::MIN, Int::MAX] {
    for b in [2, -2, 3, Int::MIN] {
        assert_eq(a.div_euclid(b).wrapping_mul(b).wrapping_add(a.rem_euclid(b)), a)
    }
}
print([(12, -18), (-5, 0), (0, 0), (Int::MIN, 6), (Int::MIN, -1)].map(|(a, b)| a.gcd(b)))
# out: [6, 5, 0, 2, 1]

print([-2.5, -0.0, 0.0, 1e-300, Float::NAN].map(Float::signum))  # out: [-1.0, 0.0, 0.0, 1.0, NaN]
print((Float::MAX, 1.0 + Float::EPSILON, 1.0 + Float::EPSILON / 2.0))
# out: (1.7976931348623157e308, 1.0000000000000002, 1.0)
for x in [0.5, -2.0] {
    let results = [x.asin(), x.acos(), x.atan(), x.sinh(), x.cosh(), x.tanh(), x.cbrt(), x.hypot(1.0)]
    print(results.map(|y| f"{y:.4}").join(" "))
}
# out: 0.5236 1.0472 0.4636 0.5211 1.1276 0.4621 0.7937 1.1180
# out: NaN NaN -1.1071 -3.6269 3.7622 -0.9640 -1.2599 2.2361
print((3e200.hypot(4e200).is_finite(), 0.5.tanh() == [0.5].map(Float::tanh)[0]))  # out: (true, true)

assert_eq([2..5, 2..=5, 5..2, 2..2, 2..=2].map(Range::len), [3, 4, 0, 0, 1])
assert_eq([2..2, 2..=2, Int::MIN..Int::MIN].map(Range::is_empty), [true, false, true])
assert_eq((1..=6).filter(|n| (2..5).contains(n)), [2, 3, 4])
assert_eq((1..=6).filter(|n| (2..=5).contains(n)), [2, 3, 4, 5])
assert_eq(((1..4).to_list(), (1..4).rev(), (1..=4).rev()), ([1, 2, 3], [3, 2, 1], [4, 3, 2, 1]))
assert_eq(((0..6).step_by(3), (0..=6).step_by(3), (6..0).step_by(3)), ([0, 3], [0, 3, 6], []))
assert_eq((0..6).rev().step_by(2), [5, 3, 1])
assert_eq((1..4).map(|n| n * 2), [2, 4, 6])
assert_eq(((1..=5).fold(1, |product, n| product * n), (1..=4).sum()), (120, 10))
assert((1..4).any(|n| n == 3) && !(1..4).any(|n| n == 4))
assert((1..4).all(|n| n < 4) && !(1..=4).all(|n| n < 4))

let top = Int::MAX - 1..=Int::MAX
assert_eq((top.len(), top.to_list()), (2, [Int::MAX - 1, Int::MAX]))
assert_eq((top.step_by(5), top.rev()), ([Int::MAX - 1], [Int::MAX, Int::MAX - 1]))
assert_eq((Int::MIN..=Int::MAX).step_by(Int::MAX), [Int::MIN, -1, Int::MAX - 1])
print([0..3, -1..=1])
# out: [0..3, -1..=1]

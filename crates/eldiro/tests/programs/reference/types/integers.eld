fn ops(a: Int, b: Int) -> (Int, Int) { (a / b, a % b) }
print([ops(7, 2), ops(-7, 2), ops(7, -2)])
# out: [(3, 1), (-3, -1), (-3, 1)]
print((-8 >> 1, -1 >> 63, 3 << 62, 1 << 63, !5, 6 & 3, 6 | 3, 6 ^ 3, Int::MIN % -1))
# out: (-4, -1, -4611686018427387904, -9223372036854775808, -6, 2, 7, 5, 0)
print((true & false, true | false, true ^ true, !true))
# out: (false, true, false, false)

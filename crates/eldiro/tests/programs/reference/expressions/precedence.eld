print((1 + 2 * 3, 10 - 3 - 2, 64 / 4 / 2, 1 << 1 + 1, 6 & 1 << 1, 1 ^ 3 & 2, 1 | 3 ^ 1))
# out: (7, 5, 8, 4, 2, 3, 3)
print((1 | 2 == 3, true || false && false, !true == false, -2.pow(2), -1.5 as Int * 2, 1 + 1..2 * 2))
# out: (true, true, true, -4, -2, 2..4)

print((3 as Float, 2.9 as Int, -2.9 as Int, Float::NAN as Int, 'é' as Int, true as Int, false as Int))
# out: (3.0, 2, -2, 0, 233, 1, 0)
print((1e300 as Int, -Float::INFINITY as Int, 1 as Int, 1.5 as Float))
# out: (9223372036854775807, -9223372036854775808, 1, 1.5)

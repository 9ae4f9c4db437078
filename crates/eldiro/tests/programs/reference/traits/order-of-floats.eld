let nan = Float::NAN
print((nan < 1.0, nan >= 1.0, nan == nan, nan != nan))
# out: (false, false, false, true)
print((nan.cmp(Float::INFINITY), nan.cmp(nan), (-0.0).cmp(0.0), min(nan, 1.0), max(nan, 1.0)))
# out: (Greater, Equal, Equal, 1.0, NaN)
print(([nan, 0.0, -0.0, -1.0].sorted(), [nan, 1.0].min(), [nan, 1.0].max()))
# out: ([-1.0, 0.0, -0.0, NaN], Some(1.0), Some(NaN))

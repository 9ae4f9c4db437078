fn zero() { [].sum() }
print(([], None, [:], [].sum(), zero(), [].max()))
# out: ([], None, [:], 0, 0, None)

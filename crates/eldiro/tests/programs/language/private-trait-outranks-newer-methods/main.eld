# The library has always had `sum`, and gained `iter` later.
use shelf

print(([1, 2].sum(), [1, 2].iter(), shelf::name)) # out: (3, "own iter", "shelf")

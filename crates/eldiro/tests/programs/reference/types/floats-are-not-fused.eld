fn residue(a: Float, b: Float, c: Float) -> Float { a * b + c }
print((residue(0.1, 10.0, -1.0), (1e16 + 1.0) - 1e16, -5.5 % 2.0))
# out: (0.0, 0.0, -1.5)

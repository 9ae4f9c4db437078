let rows = List::filled(2, [0]) # warning
# err: List::generate
rows[0][0] = 1
print((rows, List::filled(2, (0, "a"))))
# out: ([[1], [1]], [(0, "a"), (0, "a")])

let xs = [1, 2]
print(({ 1 }, { xs.pop(); }, {}, { let a = 1; a + 1 }))
# out: (1, (), (), 2)

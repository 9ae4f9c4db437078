let mut mine = [1]
let yours = mine
mine += [2]
let rows = [yours]
rows[0] += [3]
print((mine, yours, rows))
# out: ([1, 2], [1], [[1, 3]])

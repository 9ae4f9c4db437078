struct Cell { n: Int }
let mut n = 100
let seen = []
n += 5; seen.push(n)
n -= 1; seen.push(n)
n *= 2; seen.push(n)
n /= 3; seen.push(n)
n %= 50; seen.push(n)
n &= 7; seen.push(n)
n |= 8; seen.push(n)
n ^= 1; seen.push(n)
n <<= 2; seen.push(n)
n >>= 1; seen.push(n)
print(seen)
# out: [105, 104, 208, 69, 19, 3, 11, 10, 40, 20]
let (cells, counts, grid) = ([Cell { n: 1 }], ["a": "x"], [[1.0]])
cells[0].n += 1
counts["a"] += "y"
grid[0][0] /= 4.0
print((cells, counts, grid))
# out: ([Cell { n: 2 }], ["a": "xy"], [[0.25]])

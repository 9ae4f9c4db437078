# `rows[k]` is the same on every turn, but may not be checked ahead of `xs[j]`.
fn dot(xs: List<Int>, rows: List<List<Int>>, k: Int, n: Int) -> Int {
    let mut sum = 0
    for j in 0..n {
        let x = xs[j] # runtime-error
        sum += x * rows[k][j]
    }
    sum
}
print((0..=3).map(|n| dot([1, 2, 3], [[4, 5, 6]], 0, n))) # out: [0, 4, 14, 32]
print(dot([], [], 5, 0)) # out: 0
print(dot([], [], 5, 1))
# err: index 0 is out of range for a list of length 0

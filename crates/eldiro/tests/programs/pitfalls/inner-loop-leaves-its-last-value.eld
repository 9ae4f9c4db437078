# The inner loop never reads `last`, and only the code after the outer one does. Vectors must not drop it.
fn last_of(xs: List<Int>, rows: Int, side: Int) -> Int {
    let mut last = -1
    for row in 0..rows {
        for column in 0..side { last = xs[row * side + column] & 1023 }
    }
    last
}

let xs = List::generate(200, |i| i)
print((17..70).all(|side| last_of(xs, 2, side) == 2 * side - 1))  # out: true

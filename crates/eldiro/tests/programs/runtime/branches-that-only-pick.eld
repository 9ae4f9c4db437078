# The JIT computes both sides of such an `if`. The side that is not taken must leave no trace.
fn order(mut a: Int, mut b: Int) -> (Int, Int) {
    if a > b {
        let old = a
        a = b
        b = old
    }
    (a, b)
}
print([(2, 1), (1, 2)].map(|(a, b)| order(a, b))) # out: [(1, 2), (1, 2)]

fn add_the_negative(mut total: Int, xs: List<Int>) -> Int {
    for x in xs {
        if x < 0 { total += x } # runtime-error
    }
    total
}
print(add_the_negative(Int::MAX, [1, -7, 9])) # out: 9223372036854775800
print(add_the_negative(Int::MIN, [1, -1]))
# err: integer overflow in addition

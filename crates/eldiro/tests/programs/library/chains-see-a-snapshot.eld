# Each link of a chain has the whole result of the one before, whatever the later ones change.
fn shift(from: List<Int>, to: List<Int>) {
    for (i, x) in from.enumerate() { to[(i + 1) % to.len()] = x }
}

fn main() {
    let (xs, ys) = ([1, 2, 3], [0, 0, 0])
    shift(xs, ys)
    shift(xs, xs)
    print((xs, ys))
    # out: ([3, 1, 2], [3, 1, 2])

    for x in xs.filter(|x| x > 1) { xs.push(x * 2) }
    for x in xs.skip(3) { xs[4] += x }
    print(xs)
    # out: [3, 1, 2, 6, 14]

    let mut seen = 0
    let counted = xs.map(|x| {
        seen += 1
        x
    })
    print((counted.any(|x| x == 1), seen))
    # out: (true, 5)

    for (i, c) in "aé€😀".chars().enumerate() { print(f"{i} {c}") }
    # out: 0 a
    # out: 1 é
    # out: 2 €
    # out: 3 😀
}
main()

# Runs are cut differently for each length, and merged from both ends.
let mut seed = 1

fn random(bound: Int) -> Int {
    seed = seed * 48271 % 2147483647
    seed % bound
}

let orderings = [Less, Equal, Greater]
for len in (0..40).to_list() + [63, 64, 65, 129] {
    for spread in [2, 100] {
        let items = List::generate(len, |index| (random(spread), index))
        let expected = items.sorted()
        assert_eq(items.sorted_by(|a, b| a.0.cmp(b.0)), expected)
        assert_eq(expected.sorted_by(|a, b| a.0.cmp(b.0)), expected)
        assert_eq(expected.rev().sorted_by(|a, b| a.cmp(b)), expected)

        # A comparison that lies loses no element and repeats none.
        assert_eq(items.sorted_by(|_, _| orderings[random(3)]).sorted(), expected)
    }
}

# The earlier element is always the first argument, so one that never says `Equal` is consistent.
let by_parity = (0..9).to_list().sorted_by(|a, b| if a % 2 < b % 2 { Less } else { Greater })
print(by_parity)
# out: [8, 6, 4, 2, 0, 7, 5, 3, 1]

let floats = [2.0, Float::NAN, -1.0, 0.0, Float::NAN, -0.0, Float::INFINITY]
print(floats.sorted_by(|a, b| a.cmp(b)))
# out: [-1.0, 0.0, -0.0, 2.0, inf, NaN, NaN]

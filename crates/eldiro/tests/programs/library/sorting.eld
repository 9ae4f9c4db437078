use std::random::Rng

# An enum is not sorted natively, so the two sorts check each other.
enum Wrapped<T> { Wrapped(T) }

fn check<T: Ord>(items: List<T>) {
    let expected = items.map(Wrapped::Wrapped).sorted().map(|Wrapped::Wrapped(item)| item)
    assert(expected.windows(2).all(|pair| pair[0].cmp(pair[1]) != Greater))
    assert_eq(f"{items.sorted()}", f"{expected}")

    let stable = items.zip((0..items.len()).to_list()).sorted().map(|(_, index)| index)
    let sorts: List<fn(List<Int>)> = [
        |indexes| indexes.sort_by(|a, b| items[a].cmp(items[b])),
        |indexes| indexes.sort_by_key(|index| items[index]),
        |indexes| indexes.sort_by_key(|index| [items[index]]),
    ]
    for sort in sorts {
        let indexes = (0..items.len()).to_list()
        sort(indexes)
        assert_eq(indexes, stable)
    }
}

let rng = Rng::new(1)
let floats = [0.0, -0.0, Float::NAN, -Float::NAN, Float::INFINITY, -Float::INFINITY, -1.5, 2.5]
let texts = ["", "\0", "é", "a long shared start", "a long shared start!", "a long one", "b"]
for len in [0, 1, 2, 4, 5, 9, 33] {
    check(List::generate(len, |_| [Int::MIN, -1, 0, 1, Int::MAX][rng.int(0..5)]))
    check(List::generate(len, |_| floats[rng.int(0..8)]))
    check(List::generate(len, |_| texts[rng.int(0..7)]))
    check(List::generate(len, |_| f"item {rng.int(0..20)}"))
    check(List::generate(len, |_| rng.int(0..2) == 0))
    check(List::generate(len, |_| (rng.int(0..2), texts[rng.int(0..3)], floats[rng.int(0..8)])))
}
print([0.0, Float::NAN, -0.0, -1.0].sorted())
# out: [-1.0, 0.0, -0.0, NaN]

let numbers = (0..50).to_list()
let mut calls = 0
numbers.sort_by_key(|n| {
    calls += 1
    -n
})
assert_eq((calls, numbers), (50, (0..50).rev()))

numbers.sort_by(|_, _| [Less, Equal, Greater][rng.int(0..3)])
assert_eq(numbers.sorted(), (0..50).to_list())

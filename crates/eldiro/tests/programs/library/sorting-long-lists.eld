# heavy
use std::random::Rng

let rng = Rng::new(1)

fn check<T: Ord>(items: List<T>) {
    let expected = items.enumerate()
    expected.sort_by(|a, b| a.1.cmp(b.1))
    let by_key = items.enumerate()
    by_key.sort_by_key(|pair| pair.1)
    assert(by_key == expected)
    assert(items.sorted() == expected.map(|pair| pair.1))
}

# Strings that share long starts are set apart only a few at a time.
check(List::generate(300, |n| "a".repeat(300 - n)))
check(List::generate(300, |_| "ab".repeat(rng.int(0..200)) + "c".repeat(rng.int(0..3))))
check(List::generate(300, |_| ("a".repeat(rng.int(0..150)), rng.int(0..3), rng.float())))
check(List::generate(100, |_| "p".repeat(1000) + rng.int(0..50).to_string()))
check(List::generate(100, |_| rng.int(0..2) == 0))

# So many numbers are first split into parts, around values that may be common.
for spread in [3, 1 << 40] {
    let numbers = List::generate(600_000, |_| rng.int(0..spread))
    let sum = numbers.sum()
    numbers.sort()
    assert(numbers.sum() == sum && (1..numbers.len()).all(|at| numbers[at - 1] <= numbers[at]))
}
print("done")
# out: done

let words = ["pear", "fig", "plum", "yam"]
print(words.sorted_by_key(|word| -word.len()))  # out: ["pear", "plum", "fig", "yam"]
print(words.sorted_by(|a, b| a[1..].cmp(b[1..])))  # out: ["yam", "pear", "fig", "plum"]
print(words)  # out: ["pear", "fig", "plum", "yam"]
print(words.partition(|word| word.len() == 3))  # out: (["fig", "yam"], ["pear", "plum"])
print(words.group_by(|word| word[..1]))  # out: ["p": ["pear", "plum"], "f": ["fig"], "y": ["yam"]]

let numbers = [2, 4, 5, 6]
let none: List<Int> = []
for limit in [0, 5, 9] {
    print((numbers.take_while(|n| n < limit), numbers.skip_while(|n| n < limit)))
}
# out: ([], [2, 4, 5, 6])
# out: ([2, 4], [5, 6])
# out: ([2, 4, 5, 6], [])
print((numbers.reduce(|a, b| a - b), none.reduce(|a, b| a - b)))  # out: (Some(-13), None)
print((numbers.product(), none.product(), [0.5, 3.0].product()))  # out: (240, 1, 1.5)
print([[[1], []], [[2]]].flatten())  # out: [[1], [], [2]]

let runs = [[1], [1], [2], [1], [], []]
runs.dedup()
none.dedup()
print((runs, none))  # out: ([[1], [2], [1], []], [])

# The place that a search gives is the number of lesser elements.
for len in 0..9 {
    let sorted = List::generate(len, |index| index / 3 * 2)
    for item in -1..7 {
        let place = sorted.count(|n| n < item)
        assert_eq(sorted.binary_search(item), if sorted.contains(item) { Ok(place) } else { Err(place) })
    }
}
print([1.0, Float::NAN].binary_search(Float::NAN))  # out: Ok(1)

# A callback may empty the list.
let items: List<String> = []
fn refilled() -> List<String> {
    items.clear()
    items.extend((0..6).map(|n| f"item {n}"))
    items
}
fn emptying<T>(result: T) -> T {
    items.clear()
    result
}
print(refilled().take_while(|_| emptying(true)))  # out: ["item 0"]
print(refilled().skip_while(|item| item < "item 3" || emptying(false)))  # out: []
print(refilled().partition(|_| emptying(false)))  # out: ([], ["item 0"])
print(refilled().group_by(|_| emptying(1)))  # out: [1: ["item 0"]]
print(refilled().reduce(|a, b| emptying(a + b)))  # out: Some("item 0item 1")
print(refilled().sorted_by(|a, b| emptying(b.cmp(a)))[0])  # out: item 5
print(refilled().sorted_by_key(|item| emptying(item)).len())  # out: 6

struct Key { n: Int }
let keys = List::generate(8, |n| Key { n })
impl Ord for Key {
    fn cmp(self, other: Key) -> Ordering {
        keys.clear()
        self.n.cmp(other.n)
    }
}
keys.binary_search(Key { n: 7 })  # runtime-error
# err: is out of range

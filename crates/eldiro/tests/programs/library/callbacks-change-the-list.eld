use std::collections::Heap

fn words() -> List<String> { List::generate(9, |index| f"word {8 - index}") }

## Runs an operation whose callback empties the list, and returns what the list then holds.
fn after<R>(operation: fn(List<String>, fn(String) -> Bool) -> R) -> List<String> {
    let items = words()
    operation(items, |_| {
        items.clear()
        false
    })
    items
}

# A sort works on the elements that the list had, and puts them all back.
assert_eq(after(|items, meddle| items.sort_by_key(meddle)), words())
let sorted = after(|items, meddle| items.sort_by(|a, b| if meddle(a) { Equal } else { a.cmp(b) }))
assert_eq(sorted, words().rev())

# The others walk by index, as `for` does.
assert_eq(after(|items, meddle| assert_eq(items.map(meddle), [false])), [])
assert_eq(after(|items, meddle| assert_eq(items.position(meddle), None)), [])
assert_eq(after(|items, meddle| assert_eq(items.max_by_key(meddle), Some("word 8"))), [])
assert_eq(after(|items, meddle| items.retain(|item| !meddle(item))), ["word 8"])

struct Meddler { list: List<Meddler> }
impl Display for Meddler {
    fn to_string(self) -> String {
        self.list.clear()
        "meddler"
    }
}
let list = []
list.extend([Meddler { list }, Meddler { list }])
print(list)
# out: [meddler]

# A heap that is emptied in the middle of a push gives an error, and reads no freed memory.
struct Thief { heap: Heap<Thief> }
impl Ord for Thief {
    fn cmp(self, _other: Self) -> Ordering {
        while self.heap.pop().is_some() {}
        Less
    }
}
let heap = Heap::new()
for _ in 0..2 { heap.push(Thief { heap }) } # runtime-error

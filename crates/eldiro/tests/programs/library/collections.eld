use std::collections::{Deque, Heap}
use std::random::Rng

# Each collection is held to a list that does the same things slowly.
let rng = Rng::new(7)
let deque = Deque::new()
let model: List<String> = []
for turn in 0..400 {
    let item = f"{turn}"
    let grows = rng.int(0..400) > turn
    match (grows, rng.int(0..2)) {
        (true, 0) => {
            deque.push_front(item)
            model.insert(0, item)
        }
        (true, _) => {
            deque.push_back(item)
            model.push(item)
        }
        (false, 0) => assert_eq(deque.pop_front(), model.first().map(|_| model.remove(0)))
        (false, _) => assert_eq(deque.pop_back(), model.pop())
    }
    assert_eq((deque.front(), deque.back()), (model.first(), model.last()))
    assert_eq((deque.len(), deque.is_empty()), (model.len(), model.is_empty()))
    if turn % 20 == 0 { assert_eq(deque.to_list(), model) }
}

let heap = Heap::new()
let numbers: List<Int> = []
for turn in 0..400 {
    if rng.int(0..400) > turn {
        let n = rng.int(-20..20)
        heap.push(n)
        numbers.push(n)
        numbers.sort_by_key(|n| -n)
    } else {
        assert_eq(heap.pop(), numbers.pop())
    }
    assert_eq(heap.peek(), numbers.last())
    assert_eq((heap.len(), heap.is_empty()), (numbers.len(), numbers.is_empty()))
}

let (queue, tasks) = (Deque::new(), Heap::new())
assert_eq(
    (queue.pop_front(), queue.pop_back(), queue.front(), tasks.pop()),
    (None, None, None, None),
)
queue.push_back("b")
queue.push_front("a")
tasks.push((2, 'b'))
tasks.push((1, 'a'))
print((queue, tasks))
# out: (Deque["a", "b"], Heap[(1, 'a'), (2, 'b')])

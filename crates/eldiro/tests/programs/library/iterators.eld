use std::collections::Deque

fn upto(n: Int) -> Iter<Int> { (0..n).iter() }

# Sources.
print((3..3).iter().to_list())  # out: []
print((3..=3).iter().to_list())  # out: [3]
print((4..=3).iter().to_list())  # out: []
print((Int::MAX - 1..=Int::MAX).iter().map(|n| Int::MAX - n).to_list())  # out: [1, 0]
print("añ😀".iter().to_list())  # out: ['a', 'ñ', '😀']
print([(), ()].iter().to_list())  # out: [(), ()]
print([true, false].iter().to_list())  # out: [true, false]
print([2: "b", 1: "a"].iter().to_map())  # out: [2: "b", 1: "a"]
print([5, 4, 5].iter().to_set().iter().join("+"))  # out: 5+4
let queue: Deque<String> = Deque::new()
for word in ["c", "d", "e"] { queue.push_back(word) }
for word in ["b", "a"] { queue.push_front(word) }
print(queue.iter().join(""))  # out: abcde
print([upto(1)])  # out: [<iter>]

# Lazy methods.
print(upto(9).filter(|n| n % 2 == 1).map(|n| n * n).to_list())  # out: [1, 9, 25, 49]
print(["1", "x", "3"].iter().filter_map(|it| it.parse_int()).to_list())  # out: [1, 3]
print(upto(4).flat_map(upto).to_list())  # out: [0, 0, 1, 0, 1, 2]
print((upto(2).take(5).to_list(), upto(2).skip(5).to_list()))  # out: ([0, 1], [])
print(upto(8).skip(1).step_by(3).to_list())  # out: [1, 4, 7]
print(upto(3).step_by(Int::MAX).to_list())  # out: [0]
print([1, 5, 1].iter().skip_while(|n| n < 3).to_list())  # out: [5, 1]
print("ab".iter().enumerate().chain("c".iter().enumerate()).to_list())  # out: [(0, 'a'), (1, 'b'), (0, 'c')]
print((upto(5).chunks(2).to_list(), upto(0).chunks(2).to_list()))  # out: ([[0, 1], [2, 3], [4]], [])
print((upto(4).windows(3).to_list(), upto(2).windows(3).to_list()))  # out: ([[0, 1, 2], [1, 2, 3]], [])
print(upto(6).windows(5).to_list())  # out: [[0, 1, 2, 3, 4], [1, 2, 3, 4, 5]]
print(upto(2).windows(1).to_list())  # out: [[0], [1]]
print(upto(2).chunks(Int::MAX).to_list())  # out: [[0, 1]]

# `take_while` drops the element that fails, and `zip` the left one that has no partner.
let shared = upto(9)
print((shared.take_while(|n| n < 2).to_list(), shared.next()))  # out: ([0, 1], Some(3))
print((shared.zip(upto(1)).to_list(), shared.next()))  # out: ([(4, 0)], Some(6))
print((upto(1).zip(shared).to_list(), shared.next()))  # out: ([(0, 7)], Some(8))
let twice = upto(5)
print(twice.zip(twice).to_list())  # out: [(0, 1), (2, 3)]

# A window is the program's to change.
for window in upto(3).windows(2) {
    print(window)
    window.clear()
}
# out: [0, 1]
# out: [1, 2]

# Consuming methods.
print((upto(4).sum(), upto(5).skip(1).product(), upto(0).sum(), upto(0).product()))  # out: (6, 24, 0, 1)
print(([0.5, 4.0].iter().sum(), [0.5, 4.0].iter().product()))  # out: (4.5, 2.0)
print((upto(5).count(), upto(5).count(test: |n| n > 2)))  # out: (5, 2)
print((upto(4).fold("", |text, n| f"{n}{text}"), upto(4).reduce(|a, b| a - b)))  # out: ("3210", Some(-6))
print((upto(0).reduce(|a, b| a + b), upto(0).last(), upto(0).min(), upto(3).last()))  # out: (None, None, None, Some(2))
print((upto(0).any(|_| true), upto(0).all(|_| false), upto(3).all(|n| n < 2)))  # out: (false, true, false)
print((upto(9).find(|n| n > 9), upto(9).skip(2).position(|n| n == 5)))  # out: (None, Some(3))
let words = ["bb", "a", "cc", "d"]
print((words.iter().min_by_key(|it| it.len()), words.iter().max_by_key(|it| it.len())))  # out: (Some("a"), Some("cc"))
let floats = [1.0, Float::NAN, -0.0, 0.0]
print((floats.iter().min(), floats.iter().max()))  # out: (Some(-0.0), Some(NaN))
print((floats.min(), floats.max()))  # out: (Some(-0.0), Some(NaN))
let numerals = ["1", "x", "2"].iter()
let parse = |text: String| text.parse_int().ok_or(text)
print((numerals.try_map(parse), numerals.try_map(parse)))  # out: (Err("x"), Ok([2]))

# What `peek` has seen, every other method gets first.
let peeked = ["a", "b", "c"].iter()
print((peeked.peek(), peeked.peek(), peeked.map(|it| it.to_upper()).next()))  # out: (Some("a"), Some("a"), Some("A"))
print((peeked.peek(), peeked.to_list(), peeked.peek()))  # out: (Some("b"), ["b", "c"], None)
let options: Iter<Option<Int>> = [None, Some(1)].iter()
print((options.peek(), options.next(), options.next()))  # out: (Some(None), Some(None), Some(Some(1)))

# An iterator stays finished, whatever its source does afterwards.
let mut calls = 0
let flickering = Iter::from_fn(|| {
    calls += 1
    if calls == 2 { None } else { Some(calls) }
})
print((flickering.to_list(), flickering.next(), calls))  # out: ([1], None, 2)
let (list, map) = ([1], [1: 1])
let (items, entries) = (list.iter(), map.iter())
print((items.count(), entries.count()))  # out: (1, 1)
list.push(2)
map[2] = 2
print((items.next(), entries.next()))  # out: (None, None)

# A list may shrink under its iterator.
let shrinking = [1, 2, 3]
print(shrinking.iter().map(|n| { shrinking.pop(); n }).to_list())  # out: [1, 2]

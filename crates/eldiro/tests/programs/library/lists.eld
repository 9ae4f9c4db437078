let xs: List<Int> = List::new()
assert_eq((xs.len(), xs.is_empty(), xs.pop(), xs.first(), xs.last()), (0, true, None, None, None))
assert_eq((xs.min(), xs.max(), xs.sum(), xs.join(",")), (None, None, 0, ""))
xs.push(2)
xs.insert(0, 1)
xs.insert(2, 4)
xs.insert(2, 3)
assert_eq(xs, [1, 2, 3, 4])
assert_eq((xs.first(), xs.last(), xs.get(1)), (Some(1), Some(4), Some(2)))
assert_eq((xs.get(-1), xs.get(4)), (None, None))
assert_eq((xs.contains(3), xs.contains(5)), (true, false))
assert_eq((xs.position(|x| x > 2), xs.position(|x| x > 9)), (Some(2), None))
assert_eq((xs.find(|x| x > 2), xs.find(|x| x > 9)), (Some(3), None))
assert_eq((xs.any(|x| x > 3), xs.any(|x| x > 4)), (true, false))
assert_eq((xs.all(|x| x > 0), xs.all(|x| x > 1), xs.count(|x| x > 1)), (true, false, 3))
assert_eq(xs.map(|x| f"{x}!"), ["1!", "2!", "3!", "4!"])
assert_eq(xs.filter(|x| x % 2 == 0), [2, 4])
assert_eq(xs.filter_map(|x| if x > 2 { Some(-x) } else { None }), [-3, -4])
assert_eq(xs.flat_map(|x| List::filled(x - 1, x)), [2, 3, 3, 4, 4, 4])
assert_eq(xs.fold("0", |text, x| f"{text}{x}"), "01234")
assert_eq((xs.sum(), [0.5, 1.0].sum(), xs.min(), xs.max()), (10, 1.5, Some(1), Some(4)))
assert_eq((xs.min_by_key(|x| x % 2), xs.max_by_key(|x| x % 2)), (Some(2), Some(3)))
assert_eq((["a", "b"].enumerate(), xs.zip(['a'])), ([(0, "a"), (1, "b")], [(1, 'a')]))
assert_eq((xs.take(2), xs.take(9), xs.skip(3), xs.skip(9)), ([1, 2], xs, [4], []))
assert_eq((xs.rev(), xs.step_by(3), xs.step_by(Int::MAX)), ([4, 3, 2, 1], [1, 4], [1]))
assert_eq((xs.chunks(3), xs.chunks(Int::MAX)), ([[1, 2, 3], [4]], [xs]))
assert_eq((xs.windows(3), xs.windows(5)), ([[1, 2, 3], [2, 3, 4]], []))
assert_eq((xs[1..3], xs[4..], xs[..=0], xs + [5]), ([2, 3], [], [1], [1, 2, 3, 4, 5]))
assert_eq(
    (xs.join(", "), ["a", "", "b"].join("-"), [["a"]].join("")),
    ("1, 2, 3, 4", "a--b", "[\"a\"]"),
)
assert_eq(List::generate(3, |index| index * index), [0, 1, 4])
assert_eq(List::filled(100_001, 3).sum(), 300_003)
print([3, 1, 3].to_set())
# out: Set[3, 1]
print([("a", 1), ("b", 2), ("a", 3)].to_map())
# out: ["a": 3, "b": 2]

let copy = xs.copy()
xs.swap(0, 3)
assert_eq((xs.remove(1), xs.pop(), xs), (2, Some(1), [4, 3]))
xs.extend(xs)
xs.truncate(9)
xs.truncate(3)
assert_eq(xs, [4, 3, 4])
xs.retain(|x| x == 4)
assert_eq(xs, [4, 4])
xs.clear()
assert_eq((xs, copy), ([], [1, 2, 3, 4]))

# The runtime moves elements of every size: none, a byte, a word, several words.
fn rearrange<T: Eq>(a: T, b: T, c: T) {
    let items = List::filled(2, a) + [b]
    items.insert(1, c)
    assert_eq(items.remove(0), a)
    items.reverse()
    items.extend(items[..1])
    assert_eq(items, [b, a, c, b])
}
rearrange((), (), ())
rearrange(Less, Equal, Greater)
rearrange("a", "b", "c")
rearrange((1, "a", 1.5), (2, "b", 2.5), (3, "c", 3.5))

# `try_map` stops at the first `Err`.
let tried = []
let parse = |word: String| { tried.push(word); word.parse_int().ok_or(word) }
print((["1", "2"].try_map(parse), ["x", "y"].try_map(parse), tried))
# out: (Ok([1, 2]), Err("x"), ["1", "2", "x"])

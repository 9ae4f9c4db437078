print("text")
# out: text
print(("text", 'c', 1.0))
# out: ("text", 'c', 1.0)
eprint(["to", "stderr"])
# err: ["to", "stderr"]
assert(true)

struct Card { rank: Int, suit: Char }
impl Ord for Card { fn cmp(self, other: Self) -> Ordering { self.rank.cmp(other.rank) } }
let (a, b) = (Card { rank: 1, suit: 'a' }, Card { rank: 1, suit: 'b' })
assert_eq((min(a, b).suit, max(a, b).suit), ('a', 'b'))
assert_eq((min(2, -3), max("a", "b")), (-3, "b"))
assert_eq((min(Float::NAN, 1.0), min(1.0, Float::NAN)), (1.0, 1.0))
assert(max(Float::NAN, 1.0).is_nan() && max(1.0, Float::NAN).is_nan())
assert(same(a, a) && !same([1], [1]))

assert_eq([Less, Equal, Greater].map(Ordering::reverse), [Greater, Equal, Less])
assert_eq([Less, Equal, Greater].map(|first| first.then(Less)), [Less, Less, Greater])

# A bound of `Ord` allows `==`, so generic code may use an `impl` that asks for `Eq`, even when its
# type turns out to have an order and no equality.
struct Job { rank: Int, run: fn() }
impl Ord for Job { fn cmp(self, other: Self) -> Ordering { self.rank.cmp(other.rank) } }

trait Tagged { fn tag(self) -> String { "tagged" } }
impl<T: Eq> Tagged for T {}

struct Last<T> { it: T }
impl<T: Eq> Add for Last<T> { fn add(self, other: Self) -> Self { other } }
impl<T: Eq> Ord for Last<T> { fn cmp(self, other: Self) -> Ordering { Greater } }

fn use_all<T: Ord>(a: T, b: T) -> T {
    print(a.tag())
    print(Last { it: a }.cmp(Last { it: b }))
    (Last { it: a } + Last { it: b }).it
}
print(use_all(Job { rank: 1, run: || () }, Job { rank: 2, run: || () }).rank)
# out: tagged
# out: Greater
# out: 2

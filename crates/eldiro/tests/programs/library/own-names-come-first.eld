# A program that was written before the library had these names keeps its meaning.
use std::regex::*
use std::time::*

trait Numbers {
    fn signum(self) -> String
    fn MAX() -> String
    fn EPSILON() -> String
}
impl Numbers for Float {
    fn signum(self) -> String { "own signum" }
    fn MAX() -> String { "own MAX" }
    fn EPSILON() -> String { "own EPSILON" }
}
print((2.0.signum(), Float::MAX(), Float::EPSILON()))  # out: ("own signum", "own MAX", "own EPSILON")
let greatest = Float::MAX
print(greatest())  # out: own MAX

trait Own {
    fn gcd(self) -> String { "gcd" }
    fn count(self) -> String { "count" }
    fn flatten(self) -> String { "flatten" }
    fn update(self) -> String { "update" }
    fn captures_all(self) -> String { "captures_all" }
}
impl Own for Int {}
impl Own for String {}
impl<T> Own for List<T> {}
impl<K, V> Own for Map<K, V> {}
impl Own for Regex {}
print([4.gcd(), "a".count(), [[1]].flatten(), [1: 2].update(), Regex::new("")?.captures_all()])
# out: ["gcd", "count", "flatten", "update", "captures_all"]
print(["a"].map(String::count))  # out: ["count"]

struct Date { day: Int }
fn DateTime() -> Date { Date { day: 1 } }
print((DateTime(), clock() >= 0.0))  # out: (Date { day: 1 }, true)

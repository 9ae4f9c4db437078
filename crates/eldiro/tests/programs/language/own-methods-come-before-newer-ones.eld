# The library's `iter` would fit these calls too, and must not make them wait or be ambiguous.
trait Total { fn iter(self) -> Int }
impl Total for List<Int> { fn iter(self) -> Int { self.sum() } }
fn single(n) { [n].iter() }
print((List::iter([1, 2]), single(4), ["a"].iter().to_list()))
# out: (3, 4, ["a"])

# `for` resumes an `Iter` whatever else is called `next`.
trait Source { fn next(self) -> Option<List<Int>> }
impl Source for Iter<String> { fn next(self) -> Option<List<Int>> { None } }
for word in ["a"].iter() { print((word, ["b"].iter().next())) }
# out: ("a", None)

# Neither is a chain, and the `+` passes on what it learns of its left side.
if let mut Both = true && false { Both = !Both; print(Both) }
# out: true
fn extended(items) { items + { let _shown: List<dyn Display> = items; [1] } }
print(extended([]))
# out: [1]

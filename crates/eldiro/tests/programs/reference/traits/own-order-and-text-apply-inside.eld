struct Task { rank: Int, name: String }
impl Ord for Task { fn cmp(self, other: Self) -> Ordering { other.rank.cmp(self.rank) } }
impl Display for Task { fn to_string(self) -> String { self.name } }
let (a, b, c) = (Task { rank: 1, name: "a" }, Task { rank: 2, name: "b" }, Task { rank: 2, name: "c" })
print([(Some(a), 0), (Some(c), 1), (Some(b), 0)].sorted())
# out: [(Some(b), 0), (Some(c), 1), (Some(a), 0)]
print((b.cmp(c), b == c, [b, c].to_set().len(), min(a, b), f"{a:>3}", [a: [b]].to_string()))
# out: (Equal, false, 2, b, "  a", "[a: [b]]")

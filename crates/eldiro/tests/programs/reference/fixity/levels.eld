fn pair(a: String, b: String) -> String { f"({a} {b})" }
fn max_of(a, b) { max(a, b) }
infix 1 max_of
print(1 + 2 max_of 2 * 2)
# out: 4
infixr 5 pair
print("a" pair "b" pair
    "c")
# out: (a (b c))
nonfix pair
print(pair("a", "b"))
# out: (a b)

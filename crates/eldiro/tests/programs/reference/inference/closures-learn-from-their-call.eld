fn apply(f, x) { f(x) }
fn compose(f, g) { |x| g(f(x)) }
enum Chain<T> { End, Link(T, Chain<T>) }
fn fold(chain, acc, f) {
    match chain { Chain::End => acc, Chain::Link(item, rest) => fold(rest, f(acc, item), f) }
}
let words = Chain::Link("a", Chain::Link("bc", Chain::End))
print((apply(|s| s.len(), "abc"), compose(|s| s.trim(), |s| s.len())(" a ")))
print(fold(words, [], |acc, word| acc + [word.to_upper()]))
# out: (3, 1)
# out: ["A", "BC"]

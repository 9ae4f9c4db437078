pub trait Score {
    fn score(self, bonus: Int) -> Int
    fn label(self) -> String { f"<{self.score(1)}>" }
}
impl Score for Int {
    fn score(self, bonus: Int) -> Int { self ^ bonus }
}

pub struct Cell<T> { value: T }
pub enum Chain<T> { End, Link(T, Chain<T>) }

pub fn pick(first, a, b) { if first { a } else { b } }
pub fn twice(f, x) { f(f(x)) }
pub fn traced<T>(value: T) -> T {
    print(value)
    value
}
pub fn chain<T>(items: List<T>) -> Chain<T> {
    items.fold(Chain::End, |rest, item| Chain::Link(item, rest))
}
pub fn nth<T>(links: Chain<T>, n: Int, otherwise: T) -> T {
    match links {
        Chain::End => otherwise
        Chain::Link(item, rest) => if n <= 0 { item } else { nth(rest, n - 1, otherwise) }
    }
}
pub fn scored<T: Score>(value: T) -> Int { value.score(2) }
## A number that no optimiser can see.
pub fn hidden(digits: String) -> Int { digits.parse_int().unwrap() }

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

pub type Row<T> = List<T>
pub type Outcome<T> = Result<T, String>

pub trait Source<T> {
    fn draw(self, n: Int = 1) -> T
    fn stream(self, count: Int = 2) -> Iter<T> {
        for n in 0..count { yield self.draw(n: n) }
    }
}
pub trait Pipe<T>: Source<T> { fn feed(self, item: T) -> Int }
impl<T, S: Source<T>> Source<List<T>> for Cell<S> {
    fn draw(self, n: Int) -> List<T> { self.value.stream(n & 3).to_list() }
}
pub fn drawn<T, S: Source<T>>(source: S) -> T { source.draw() }
pub fn recycled<T, P: Pipe<T>>(pipe: P, item: T) -> Int { pipe.feed(item) ^ pipe.feed(pipe.draw()) }

pub fn as_score(outcome: Result<Int, Int>) -> Result<Int, dyn Score> { Ok(outcome? ^ 1) }
pub fn links<T>(rest: Chain<T>) -> Iter<T> {
    let Chain::Link(item, more) = rest else { return }
    yield item
    for later in links(more) { yield later }
}
pub fn endless<T>(item: T) -> Iter<T> {
    loop { yield item }
}
pub fn spaced(items: List<Int>, gap: Int) -> List<Int> {
    let all: List<Int> = []
    for item in items {
        all.push(item)
        if item > gap { all.push(gap) }
    }
    all
}

# Parser combinators: generic `impl`s whose arguments are built from those of their bounds.
trait Parser<T> {
    fn parse(self, text: String) -> Option<(T, String)>
    fn all(self, text: String) -> Option<T> {
        let (value, rest) = self.parse(text)?
        if rest.is_empty() { Some(value) } else { None }
    }
}
struct Digit {}
struct Letter { wanted: Char }
struct Many<P> { item: P }
struct Both<P, Q> { first: P, second: Q }
struct Mapped<P, A, B> { inner: P, change: fn(A) -> B }

impl Parser<Int> for Digit {
    fn parse(self, text: String) -> Option<(Int, String)> { Some((text.chars().first()?.to_digit()?, text[1..])) }
}
impl Parser<Char> for Letter {
    fn parse(self, text: String) -> Option<(Char, String)> { Some((self.wanted, text.strip_prefix("" + self.wanted)?)) }
}
impl<T, P: Parser<T>> Parser<List<T>> for Many<P> {
    fn parse(self, mut text: String) -> Option<(List<T>, String)> {
        let items = []
        while let Some((item, rest)) = self.item.parse(text) { items.push(item); text = rest }
        Some((items, text))
    }
}
impl<A, B, P: Parser<A>, Q: Parser<B>> Parser<(A, B)> for Both<P, Q> {
    fn parse(self, text: String) -> Option<((A, B), String)> {
        let (a, text) = self.first.parse(text)?
        let (b, text) = self.second.parse(text)?
        Some(((a, b), text))
    }
}
impl<A, B, P: Parser<A>> Parser<B> for Mapped<P, A, B> {
    fn parse(self, text: String) -> Option<(B, String)> {
        self.inner.parse(text).map(|(value, rest)| ((self.change)(value), rest))
    }
}
fn boxed<T, P: Parser<T>>(parser: P) -> dyn Parser<T> { parser }

let number = Mapped { inner: Many { item: Digit {} }, change: |digits| digits.fold(0, |n, d| n * 10 + d) }
let signed = Both { first: Letter { wanted: '-' }, second: number }
print((signed.all("-42"), signed.all("42"))) # out: (Some(('-', 42)), None)
let any: List<dyn Parser<Int>> = [Digit {}, number, boxed(Digit {})]
print(any.map(|parser| parser.all("12"))) # out: [None, Some(12), None]
print(Many { item: any[0] }.all("123")) # out: Some([1, 2, 3])

# A bound that is inferred keeps its arguments.
fn run(parser, text) { Parser::all(parser, text) }
print((run(Digit {}, "7"), run(Letter { wanted: 'x' }, "x"))) # out: (Some(7), Some('x'))

# One `dyn` may hold several forms of a trait, and a supertrait's arguments follow the subtrait's.
trait Sink<T> { fn put(self, item: T) -> String }
trait Bin<T>: Sink<T> + Sink<List<T>> + Sink<Char> {}
struct Log {}
impl Sink<Int> for Log { fn put(self, item: Int) -> String { f"int {item}" } }
impl Sink<Char> for Log { fn put(self, item: Char) -> String { f"char {item}" } }
impl<T> Sink<List<T>> for Log { fn put(self, item: List<T>) -> String { f"{item.len()} items" } }
impl Bin<Int> for Log {}
fn fill<T, B: Bin<T>>(bin: B, item: T) -> List<String> { [bin.put(item), bin.put([item, item]), bin.put('c')] }
let bin: dyn Bin<Int> = Log {}
print(fill(bin, 1)) # out: ["int 1", "2 items", "char c"]
print((bin.put([1]), Sink::put(Log {}, 2), ['a'].map(|c| bin.put(c)))) # out: ("1 items", "int 2", ["char a"])

# A blanket `impl` may turn one trait into another.
trait Into<T> { fn into(self) -> T }
impl<S, T: From<S>> Into<T> for S { fn into(self) -> T { T::from(self) } }
struct Meters { value: Float }
impl From<Int> for Meters { fn from(value: Int) -> Self { Meters { value: value as Float } } }
impl From<Meters> for String { fn from(value: Meters) -> Self { f"{value.value} m" } }
let length: Meters = 3.into()
let text: String = length.into()
print(text) # out: 3.0 m

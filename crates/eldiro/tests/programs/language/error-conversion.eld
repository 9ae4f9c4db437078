enum Error { Text(String), Many(Int) }
impl From<String> for Error { fn from(value: String) -> Self { Error::Text(value) } }
impl<T> From<List<T>> for Error { fn from(value: List<T>) -> Self { Error::Many(value.len()) } }
fn number(word: String) -> Result<Int, String> { word.parse_int().ok_or(word) }

fn generic<E: From<String>>(word: String) -> Result<Int, E> { Ok(number(word)? + 1) }
fn listed() -> Result<Int, Error> { let n: Int = Err([1.5, 2.5])?; Ok(n) }
let parsed: Result<Int, Error> = generic("x")
let in_closure = |word: String| -> Result<Int, Error> { Ok(number(word)?) }
print((parsed, listed(), in_closure("y"))) # out: (Err(Text("x")), Err(Many(2)), Err(Text("y")))

# A generator converts the error that it yields.
fn numbers(words: List<String>) -> Iter<Result<Int, Error>> { for word in words { yield Ok(number(word)?) } }
fn inferred(words: List<String>) { for word in words { let n = number(word)?; yield Ok(n) } }
print((numbers(["1", "z", "2"]).to_list(), inferred(["z", "1"]).to_list())) # out: ([Ok(1), Err(Text("z"))], [Err("z")])

# `From` comes before the conversion to a `dyn`.
trait Problem { fn why(self) -> String }
struct Late {}
impl Problem for Late { fn why(self) -> String { "itself" } }
impl Problem for String { fn why(self) -> String { self } }
impl From<Late> for dyn Problem { fn from(_: Late) -> Self { "converted" } }
fn late() -> Result<(), dyn Problem> { Err(Late {})? }
fn text() -> Iter<Result<Int, dyn Problem>> { yield Ok(number("bad")?) }
print((late().unwrap_err().why(), text().map(|it| it.unwrap_err().why()).to_list())) # out: ("converted", ["bad"])

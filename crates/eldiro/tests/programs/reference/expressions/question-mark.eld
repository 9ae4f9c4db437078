fn add(a: String, b: String) -> Option<Int> { Some(a.parse_int()? + b.parse_int()?) }
fn half(n: Int) -> Result<Int, String> { if n % 2 == 0 { Ok(n / 2) } else { Err(f"{n} is odd") } }
fn quarter(n: Int) { Ok([half(half(n)?)?]) }
fn doubled(words: List<String>) -> List<Option<Int>> { words.map(|w| Some(w.parse_int()? * 2)) }
print((add("1", "2"), add("1", "x"), quarter(8), quarter(6), doubled(["x", "2"])))
# out: (Some(3), None, Ok([2]), Err("3 is odd"), [None, Some(4)])
print(half(4)?)
# out: 2
print(half(5)?)
# err: 5 is odd
# exit: 1

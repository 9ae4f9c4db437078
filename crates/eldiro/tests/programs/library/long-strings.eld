# heavy
# Long strings are worked on in pieces of 256 KiB, and from 4 MiB on another thread. Each answer must
# be the same wherever the pieces end.
use std::json

let piece = 256 * 1024
for shift in 0..4 {
    let start = "a".repeat(piece - shift)
    let text = start + "é<->é \r\n" + start + "<->"
    assert_eq(text.split("<->"), [start + "é", "é \r\n" + start, ""])
    assert_eq(text.split("-").len(), 3)
    assert_eq(text.replace("<->", "").len(), text.len() - 6)
    assert_eq(text.lines(), [start + "é<->é ", start + "<->"])
    assert_eq(text.split_whitespace(), [start + "é<->é", start + "<->"])
    assert_eq((start + " b").split_whitespace(), [start, "b"])
    assert_eq((start + "é").chars().len(), start.len() + 1)
    let (count, width) = (start.len() + 1, text.len())
    assert_eq(f"{text:.count$}", start + "é")
    assert_eq(f"{text:width$}".len(), width + 2)
    assert(start + "b" > start + "a" && start + "a" > start && start + "b" != start + "c")
    assert(text.starts_with(start) && text.ends_with(start + "<->") && !start.ends_with(text))
    assert_eq([(text, 1)].to_map()[start + text[start.len()..]], 1)
    assert_eq([[text]: 1][[start + text[start.len()..]]], 1)
    assert_eq(json::parse(json::stringify(json::Json::String(text))), Ok(json::Json::String(text)))
}

# Matches never overlap, even across the end of a piece.
assert_eq("a".repeat(piece + 11).replace("aaa", ""), "a".repeat((piece + 11) % 3))

let long = "x".repeat(5_000_000)
let text = " " + long + "y" + long + "y "
assert_eq((text.find("y"), text.rfind("y"), text.contains("z")), (Some(5_000_001), Some(10_000_002), false))
assert_eq((text.find("x"), text.rfind("x"), text.contains(" x")), (Some(1), Some(10_000_001), true))
assert_eq((text.find(""), text.rfind("")), (Some(0), Some(text.len())))
assert_eq(text.split(long), [" ", "y", "y "])
assert_eq(text.trim().len(), text.len() - 2)
assert_eq(("0".repeat(5_000_000) + "42").parse_int(), Some(42))
assert(("ΑΣ " + long + "Σ").to_lower() == "ας " + long + "ς")
print("done")
# out: done

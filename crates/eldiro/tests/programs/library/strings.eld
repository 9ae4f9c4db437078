assert_eq(("né".len(), "".is_empty(), " ".is_empty()), (3, true, false))
assert_eq(("ab".chars(), "né".chars(), "né".bytes()), (['a', 'b'], ['n', 'é'], [110, 195, 169]))

let walked = []
for c in "a\u{7f}\u{80}é€😀\u{10ffff}" { walked.push(c) }
assert_eq(walked, ['a', '\u{7f}', '\u{80}', 'é', '€', '😀', '\u{10ffff}'])

assert_eq("a\r\n\nb".lines(), ["a", "", "b"])
assert_eq(("a\n".lines(), "".lines()), (["a"], []))
assert_eq(",é,,b,".split(","), ["", "é", "", "b", ""])
assert_eq(("a→b→".split("→"), "".split(",")), (["a", "b", ""], [""]))
assert_eq("ab".split(""), ["", "a", "b", ""])
assert_eq(" a \t\n b\u{a0}c ".split_whitespace(), ["a", "b", "c"])
assert_eq(("a==b==c".split_once("=="), "a".split_once("=")), (Some(("a", "b==c")), None))
assert_eq(
    (" a ".trim(), " a ".trim_start(), " a\r\n".trim_end(), "a".trim()),
    ("a", "a ", " a", "a"),
)
assert("née".starts_with("né") && "née".ends_with("ée") && "".starts_with(""))
assert(!"née".starts_with("ne") && !"e".ends_with("ée"))
assert_eq(("née".strip_prefix("né"), "née".strip_prefix("e")), (Some("e"), None))
assert_eq(("née".strip_suffix("ée"), "née".strip_suffix("n")), (Some("n"), None))
assert("abc".contains("bc") && "abc".contains("") && !"abc".contains("cb"))
assert_eq(("éaba".find("a"), "éaba".find("ba"), "é".find("e")), (Some(2), Some(3), None))
assert_eq(("éaba".rfind("a"), "é".rfind("e")), (Some(4), None))
assert_eq(
    ("aaa".replace("aa", "é"), "ab".replace("", "-"), "a".replace("b", "")),
    ("éa", "-a-b-", "a"),
)
assert_eq(("é-".repeat(2), "a".repeat(0), "".repeat(Int::MAX)), ("é-é-", "", ""))
assert_eq("abé".repeat(5000), List::filled(5000, "abé").join(""))
assert_eq(("straße é".to_upper(), "ÉA".to_lower()), ("STRASSE É", "éa"))
assert_eq(["-12", "+7", "007"].filter_map(String::parse_int), [-12, 7, 7])
assert_eq(["", " 1", "1.0", "1_0", "9223372036854775808"].filter_map(String::parse_int), [])
assert_eq(
    ["2", "-1.5", "1e3", "inf"].filter_map(String::parse_float),
    [2.0, -1.5, 1e3, Float::INFINITY],
)
assert_eq(["", "1,5", "1 "].filter_map(String::parse_float), [])
assert_eq(
    ("née"[1..3], "née"[3..], "née"[..1], "née"[4..], "abc"[0..=1]),
    ("é", "e", "n", "", "ab"),
)
assert("Z" < "a" && "a" < "ab" && "z" < "é")
print(["a\"b\\\n\t'é"])
# out: ["a\"b\\\n\t'é"]

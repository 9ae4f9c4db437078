# A string never seems to change, though appends reuse its cell and long parts share its bytes.

struct Printer { out: String }

fn every_prefix(start: String) -> List<String> {
    let mut text = start
    let kept = []
    for c in "abcdéfghijk" {
        text += c.to_string()
        if c != 'b' { kept.push(text) }
    }
    kept.map(|it| it[start.len()..])
}
print(every_prefix("").join(" "))
# out: a abc abcd abcdé abcdéf abcdéfg abcdéfgh abcdéfghi abcdéfghij abcdéfghijk
print([225, 232, 1000].all(|len| every_prefix("-".repeat(len)) == every_prefix("")))  # out: true

fn through_another_name(a: Printer, b: Printer) -> List<String> {
    let seen = []
    for n in 0..3 {
        a.out += "<"
        seen.push(b.out)
        a.out += n.to_string()
        a.out += { b.out += "lost"; ">" }
    }
    seen + [a.out]
}
let printer = Printer { out: "" }
print(through_another_name(printer, printer))  # out: ["<", "<0><", "<0><1><", "<0><1><2>"]

fn doubled(count: Int) -> String {
    let mut text = "a"
    for _ in 0..count {
        text += "b"
        text += text
    }
    text
}
print(doubled(2))  # out: ababbababb

fn as_keys() -> Map<String, Int> {
    let (mut key, counts) = ("", ["xxx": 10])
    for _ in 0..4 {
        key += "x"
        counts[key] = counts.get(key).unwrap_or(0) + 1
    }
    counts
}
print(as_keys())  # out: ["xxx": 11, "x": 1, "xx": 1, "xxxx": 1]

let long = "é123456789".repeat(100)
let (middle, end) = (long[11..990][11..], long[550..])
let (first, second) = (middle + "!", middle + "?")
print(long == "é123456789".repeat(100))  # out: true
print((first[960..], second[960..], (end + "." + ".")[545..]))  # out: ("23456789!", "23456789?", "56789..")
print(["é123456789".repeat(50): "found"][end])  # out: found
print(long.split_once("9").unwrap().1.strip_prefix("é").unwrap().trim()[..3])  # out: 123

for n in [0, 7, -7, 99999999, 100000000, Int::MIN] {
    let mut text = "n"
    text += n.to_string()
    print(f"{text} " + f"{n}px" + f" ({n}, {n + 1})")
}
# out: n0 0px (0, 1)
# out: n7 7px (7, 8)
# out: n-7 -7px (-7, -6)
# out: n99999999 99999999px (99999999, 100000000)
# out: n100000000 100000000px (100000000, 100000001)
# out: n-9223372036854775808 -9223372036854775808px (-9223372036854775808, -9223372036854775807)

# `join` works in batches, whose ends must not show.
for count in [1023, 1024, 1025, 2048, 2049] {
    let expected = "x, ".repeat(count - 1) + "x"
    assert_eq(List::filled(count, 'x').join(", "), expected)
    assert_eq(List::filled(count, "x").iter().join(", "), expected)
}
print(["abcdefgh", "abcdefg", "", "abcdefghi", "b"].map(|it| "abcdefgh".starts_with(it)))
# out: [true, true, true, false, false]
print("a".starts_with("a\0"))  # out: false

# A change of case makes its own copy, of ASCII as of any other text.
let mixed = ["aB", "Straße", "aB".repeat(200)[1..]]
print(mixed.map(|it| (it.to_upper()[..2], it.to_lower()[..2], it[..2])))
# out: [("AB", "ab", "aB"), ("ST", "st", "St"), ("BA", "ba", "Ba")]

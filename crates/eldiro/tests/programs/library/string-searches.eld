let text = "né😀"
print(text.char_indices())  # out: [(0, 'n'), (1, 'é'), (3, '😀')]
print([-1, 0, 1, 2, 3, 6, 7].map(|offset| text.char_at(offset)))
# out: [None, Some('n'), Some('é'), None, Some('😀'), None, None]

print([0, 1, 2, 4, 5, Int::MAX].map(|from| "é-é-".find("é", from)))
# out: [Some(0), Some(3), Some(3), None, None, None]
print([1, 2, 3].map(|from| "é".find("", from: from)))  # out: [Some(2), Some(2), None]

print([0, 1, 2, 9].map(|count| "a::b::".splitn(count, "::")))
# out: [[], ["a::b::"], ["a", "b::"], ["a", "b", ""]]
for (whole, separator) in [("aéb", ""), ("", ""), ("", ","), ("aaaaa", "aa")] {
    assert_eq(whole.splitn(Int::MAX, separator), whole.split(separator))
    assert_eq(whole.count(separator), whole.split(separator).len() - 1)
}
print(("a--b--c".rsplit_once("--"), "abc".rsplit_once("-")))  # out: (Some(("a--b", "c")), None)
print(["ababxab", "aba", "abab", "x"].map(|word| word.trim_matches("ab")))
# out: ["x", "a", "", "x"]
print((" a ".trim_matches("") == " a ", "banana".count("an"), "aaa".count("aa")))  # out: (true, 2, 1)

print(["fF", "-10", "0x1", "", "g", "8000000000000000"].map(|it| it.parse_int(radix: 16)))
# out: [Some(255), Some(-16), None, None, None, None]
for n in [0, -7, 999_999_999_999_999_999, -999_999_999_999_999_999, Int::MAX, Int::MIN] {
    assert_eq(f"{n}".parse_int(), Some(n))
}
assert_eq(["-", "--1", "1-", "9999999999999999999", "1:", "١"].filter_map(String::parse_int), [])
print(("zz".parse_int(36), "+101".parse_int(2)))  # out: (Some(1295), Some(5))

# As values, they take their required parameters.
let (find, parse) = (String::find, String::parse_int)
print((find("abc", "c"), parse("12"), ["7"].map(String::parse_int)))
# out: (Some(2), Some(12), [Some(7)])

let png = Bytes::from_hex("89504E47ff")?
print((png, Bytes::from_hex("")))  # out: (Bytes[137, 80, 78, 71, 255], Ok(Bytes[]))
print([png[..2], png[3..], png + png, Bytes::new()].map(|it| (png.starts_with(it), png.ends_with(it))))
# out: [(true, false), (false, true), (false, false), (true, true)]
print(Bytes::from_hex("abc").unwrap_err())  # out: a byte takes two digits, but their number is 3
print(Bytes::from_hex("0aé0").unwrap_err())  # out: 'é' at offset 2 is not a hexadecimal digit

for number in [0, -1, -2, 999_999_999_999_999_999, Int::MAX, Int::MIN] {
    assert_eq(f"{number}".parse_int(), Some(number))
}

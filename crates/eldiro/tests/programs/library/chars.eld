fn passing(test: fn(Char) -> Bool) -> String {
    "/09:@AZ[`az{ \t\r_éÉ٣\u{a0}".chars().filter(test).join("")
}

assert_eq(passing(Char::is_digit), "09")
assert_eq(passing(Char::is_alphabetic), "AZazéÉ")
assert_eq(passing(Char::is_alphanumeric), "09AZazéÉ٣")
assert_eq(passing(Char::is_whitespace), " \t\r\u{a0}")
assert_eq(passing(Char::is_uppercase), "AZÉ")
assert_eq(passing(Char::is_lowercase), "azé")
assert_eq(['0', '9', 'a', '٣'].map(Char::to_digit), [Some(0), Some(9), None, None])
assert_eq("az{Aéß1".chars().map(Char::to_upper).join(""), "AZ{AÉß1")
assert_eq("AZ[aÉ1".chars().map(Char::to_lower).join(""), "az[aé1")
assert_eq([97, 0x10ffff].map(Char::from_int), [Some('a'), Some('\u{10ffff}')])
assert([-1, 0xd800, 0xdfff, 0x110000].all(|code| Char::from_int(code).is_none()))
print(['\n', '\'', '"', '😀'])
# out: ['\n', '\'', '"', '😀']

use std::regex::Regex

let pair = Regex::new(r"(?<key>\w+)(=(?P<value>\d+))?")?
print(pair.captures_all("é=1 b"))  # out: [["é=1", "é", "=1", "1"], ["b", "b", "", ""]]
print((pair.captures_all("?"), pair.named_captures("?")))  # out: ([], None)
print(pair.named_captures("top"))  # out: Some(["key": "top", "value": ""])
print(["key", "value", "1", ""].map(|name| pair.group_index(name)))
# out: [Some(1), Some(3), None, None]

print(pair.replace_with("<é=1, b>", |groups| f"${groups[3]}{groups[1].to_upper()}"))
# out: <$1É, $B>
print(pair.replace_with("?!", |_| panic("there is no match")))  # out: ?!

# The function may use the same regex, and empty matches count as they do in `replace_all`.
print(pair.replace_with("a=1 b=2", |groups| pair.replace_with(groups[3], |inner| inner[0] + "0")))
# out: 10 20
let digits = Regex::new(r"\d*")?
let text = "é12 ".repeat(100)
assert_eq(digits.replace_with(text, |groups| f"[{groups[0]}]"), digits.replace_all(text, "[$0]"))
assert_eq(digits.captures_all(text).flatten(), digits.find_all(text))

use std::regex::Regex

let pair = Regex::new(r"(?<key>\w+)=(\d+)?")?
assert(pair.is_match("; é=1") && !pair.is_match("="))
assert_eq((pair.find("; é=1 b=2"), pair.find("")), (Some("é=1"), None))
assert_eq((pair.find_all("a=1, b="), pair.find_all("")), (["a=1", "b="], []))
assert_eq((pair.captures("- b="), pair.captures("b")), (Some(["b=", "b", ""]), None))
assert_eq(pair.replace_all("a=1, b=2!", "$2$$${key}"), "1$a, 2$b!")
assert_eq(Regex::new(r",\s*")?.split("a, b,,c"), ["a", "b", "", "c"])
assert_eq(Regex::new("")?.replace_all("né", "-"), "-n-é-")
print(pair)
# out: <Regex>

for wrong in ["é(a", r"\p{Nope}", r"\w{1000}{1000}"] { print(Regex::new(wrong).unwrap_err()) }
# out: invalid regex `é(a`: unclosed group at character 2
# out: invalid regex `\p{Nope}`: Unicode property not found at character 1
# out: the regex `\w{1000}{1000}` is too big to compile
assert(Regex::new("(".repeat(10_000)).is_err())

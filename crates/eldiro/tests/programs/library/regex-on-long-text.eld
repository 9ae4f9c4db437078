# heavy
# A long text is searched on another thread, and its matches come back in batches.
use std::regex::Regex

let text = "ab 12, é ".repeat(6000) + " ".repeat(200_000) + "z 9"
let pair = Regex::new(r"(?<word>[a-z]{1,20}) (\d{1,20})")?
assert(pair.is_match(text))
assert_eq(pair.captures(text), Some(["ab 12", "ab", "12"]))
assert_eq(pair.find_all(text).len(), 6001)
assert_eq(pair.split(text).last(), Some(""))
assert(pair.replace_all(text, "$2-${word}") == text.replace("ab 12", "12-ab").replace("z 9", "9-z"))

# An empty match counts unless another has just ended there.
print(Regex::new("a*")?.find_all("baé"))
# out: ["", "a", ""]
print(Regex::new("")?.split("aé"))
# out: ["", "a", "é", ""]

# A pattern that is compiled once still gives separate values.
print(same(Regex::new("a")?, Regex::new("a")?))
# out: false

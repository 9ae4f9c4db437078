# Joins N characters, in each way of writing that.
let n = std::env::args()[0].parse_int().unwrap()

let text: String = "aé".repeat(n / 2)
let mut appended: String = ""
for c in text { appended += c.to_string() }
let ways: List<String> = [
    appended,
    text.chars().join(""),
    text.iter().join(""),
    text.chars().map(|c| c.to_string()).join(""),
]
print(ways.all(|joined| joined == text))

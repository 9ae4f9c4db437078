# The same matches, at the start of a text of N words.
let n = std::env::args()[0].parse_int().unwrap()

let word = std::regex::Regex::new(r"^[a-z]{1,20}\d?")?
let text = "ab ".repeat(n)
let mut matches = 0
for _ in 0..3000 {
    if word.is_match(text) { matches += 1 }
}
print(matches == 3000)

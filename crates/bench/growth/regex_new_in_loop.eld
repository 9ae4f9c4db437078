# One pattern, asked for N times.
let n = std::env::args()[0].parse_int().unwrap()

let mut matches = 0
for _ in 0..n {
    if std::regex::Regex::new(r"^(\w+)@(\w+)\.com$")?.is_match("a@b.com") { matches += 1 }
}
print(matches == n)

# Looks at each of the N suffixes of one text, most of which are too small a share of it to keep it alive.
let n = std::env::args()[0].parse_int().unwrap()

let text: String = "ab".repeat(n / 2)
let mut count: Int = 0
for at in 0..text.len() {
    if text[at..].starts_with("ab") { count += 1 }
}
print(count == n / 2)

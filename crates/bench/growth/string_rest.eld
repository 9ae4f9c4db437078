# Takes N characters off the front of a text, one at a time.
let n = std::env::args()[0].parse_int().unwrap()

let mut rest: String = "aé".repeat(n / 2)
let mut count: Int = 0
while let Some(c) = rest.char_at(0) {
    rest = rest[c.to_string().len()..]
    count += 1
}
print(count == n)

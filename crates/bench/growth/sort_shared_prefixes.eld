# N strings, each a prefix of the one before. Their total length grows with the square of N.
let n = std::env::args()[0].parse_int().unwrap()

let texts = List::generate(n, |i| "a".repeat(n - i))
texts.sort()
print(texts[0] == "a")

# What `sort` must keep up with on the strings of `sort_shared_prefixes.eld`.
let n = std::env::args()[0].parse_int().unwrap()

let texts = List::generate(n, |i| "a".repeat(n - i))
texts.sort_by(|a, b| a.cmp(b))
print(texts[0] == "a")

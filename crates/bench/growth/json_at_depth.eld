# The same 100,000 arrays, N deep.
let n = std::env::args()[0].parse_int().unwrap()

let text = "[".repeat(n - 1) + "[],".repeat(100000) + "0" + "]".repeat(n - 1)
print(std::json::parse(text).is_ok())

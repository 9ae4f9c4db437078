# Takes N fields off the front of a text, with `strip_prefix`, `split_once` and `trim`.
let n = std::env::args()[0].parse_int().unwrap()

let mut rest: String = "key=value; ".repeat(n)
let mut count: Int = 0
while let Some(field) = rest.strip_prefix("key=") && let Some((_, after)) = field.split_once(";") {
    rest = after.trim()
    count += 1
}
print(count == n)

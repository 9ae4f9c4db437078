# The same garbage, made under a stack of N calls.
let n = std::env::args()[0].parse_int().unwrap()

fn descend(depth: Int) -> Int {
    if depth > 0 { return descend(depth - 1) ^ depth }
    let mut total = 0
    for i in 0..500000 { total += List::filled(100, i).len() }
    total
}
print(descend(n) != 0)

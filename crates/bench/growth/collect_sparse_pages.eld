# The same garbage, made after N scattered survivors have each kept a page of the heap.
let n = std::env::args()[0].parse_int().unwrap()

let mut all = List::generate(5000000, |i| [i])
let kept = List::generate(n, |i| all[i * (5000000 / n)])
all = []
let mut total = 0
for i in 0..2000000 { total += List::filled(100, i).len() }
print(kept.len() == n && total == 200000000)

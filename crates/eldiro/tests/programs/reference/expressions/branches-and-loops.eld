fn size(n: Int) -> String { if n < 1 { "none" } else if n < 3 { "few" } else { "many" } }
print([0, 2, 5].map(size))
# out: ["none", "few", "many"]
fn kind(x: Result<Int, Int>) -> Int { if let Ok(n) = x { n } else if let Err(0) = x { 0 } else { -1 } }
print([Ok(5), Err(0), Err(1)].map(kind))
# out: [5, 0, -1]
let seen = []
for i in 0..=6 {
    if i % 2 == 0 { continue }
    let mut j = 0
    while true {
        j += 1
        if j > i { break }
    }
    seen.push(j)
}
for i in 3..1 { seen.push(i) }
for i in Int::MAX - 1..=Int::MAX { seen.push(Int::MAX - i) }
print(seen)
# out: [2, 4, 6, 1, 0]

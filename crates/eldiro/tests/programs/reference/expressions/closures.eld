fn pair() -> (fn(), fn() -> Int) {
    let mut n = 0
    let both = (|| { n += 1 }, || n)
    n = 10
    both
}
let (bump, read) = pair()
bump()
print(read())
# out: 11
let counters = []
for start in 0..2 {
    let mut n = start * 10
    counters.push(|| { n += 1; n })
}
print([counters[0](), counters[0](), counters[1]()])
# out: [1, 2, 11]
struct P { x: Int }
let sum = |(a, b), P { x }, _| -> Int { if a < 0 { return 0 }; a + b + x }
print((sum((1, 2), P { x: 3 }, ()), sum((-1, 2), P { x: 3 }, ())))
# out: (6, 0)

# heavy
# Collecting and comparing a very deep structure needs no deep stack.
enum Chain { End, Link(Int, Chain) }

fn build(length: Int) -> Chain {
    let mut chain = Chain::End
    for i in 0..length { chain = Chain::Link(i, chain) }
    chain
}

let kept = build(300_000)
for _ in 0..5 { build(300_000) }
print(kept == build(300_000))
# out: true

let mut total = 0
let mut rest = kept
while let Chain::Link(n, tail) = rest {
    total += n
    rest = tail
}
print(total)
# out: 44999850000

struct P { x: Int }
let p = P { x: 1 }
if p == (P { x: 1 }) { print("equal") }
# out: equal
match (P { x: 2 }) { P { x } => print(x) }
# out: 2

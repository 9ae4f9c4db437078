infix 8 plus
fn plus(a: Int, b: Int) -> Int { a + b }
let a = 1
    plus (2, 3)
print(a)
# out: 1

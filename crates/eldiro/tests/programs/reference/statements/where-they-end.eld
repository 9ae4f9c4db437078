let a = 1 let b = a; print(b)
# out: 1
if a == 1 { print("if") } print("after")
# out: if
# out: after
fn one() -> Int { 1 } struct S {} print(one())
# out: 1
fn negative() -> Int { { print("block") } -1 }
print(negative())
# out: block
# out: -1

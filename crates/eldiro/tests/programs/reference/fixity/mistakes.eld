fn left(a: Int, b: Int) -> Int { a - b }
fn right(a: Int, b: Int) -> Int { a - b }
print(1 left 2) # compile-error
infix 8 left
infixr 8 right
print(1 left 2 right 3) # compile-error
print(1 + 2 right 3) # compile-error
infix 0 left # compile-error
infix 10 left # compile-error

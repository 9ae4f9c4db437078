fn plus(a: Int, b: Int) -> Int { a + b }
{ infix 8 plus }
print(1 plus 2) # compile-error

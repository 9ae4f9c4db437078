let id = |x| x
print(id(1))
print(id("a")) # compile-error
fn add(a, b) { a + b }
print(add(true, false)) # compile-error

fn twice(f, x) { f(f(x)) }
fn add(a, b) { a + b }
fn least(a, b) { if a < b { a } else { b } }
let mut calls = 0
fn counted(x) { calls += 1; x }
print((twice(|n| n * 2, 1), twice(|s| s + "!", ""), add(1, 2), add([1], [2]), least("b", "a")))
# out: (4, "!!", 3, [1, 2], "a")
print((counted(1), counted("a"), calls))
# out: (1, "a", 2)

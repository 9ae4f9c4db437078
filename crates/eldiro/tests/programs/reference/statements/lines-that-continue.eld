fn sum(a: Int,
       b: Int) ->
    Int { a +
        b }
let list = [
    1
    + 2,
    sum(
        3, 4,
    ),
]
let size =
    list
    .len()
let word = if size == 2 { "two" }
else { "other" }
let product = 2
* 3
let bits = 1
    | 2
let both = true
&& false
let arm = match size {
    2 =>
        10
        - 1
    -1 => 0
    _ => 1
}
print((list, size, word, product, bits, both, arm))
# out: ([3, 7], 2, "two", 6, 3, false, 9)

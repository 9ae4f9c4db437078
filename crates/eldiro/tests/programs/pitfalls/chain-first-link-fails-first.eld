# The sum overflows at the second element, but all of `map` comes before any of it.
fn total(xs: List<Int>) -> Int {
    xs.map(|x| Int::MAX / x) # runtime-error
        .sum()
}

print(total([2, 4]))
# out: 6917529027641081854
print(total([1, 1, 0]))
# err: division by zero

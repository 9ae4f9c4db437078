# `any` has its answer at the first element, but `map` has gone through them all by then.
fn has_even(xs: List<Int>, table: List<Int>) -> Bool {
    xs.map(|x| table[x]) # runtime-error
        .any(|x| x % 2 == 0)
}

print(has_even([0, 1], [4, 5]))
# out: true
print(has_even([0, 1, 7], [4, 5]))
# err: index 7

# The second link fails at its first element, after the first link has printed all of its own.
fn total(xs: List<Int>, table: List<Int>) -> Int {
    let indexes = xs.map(|x| {
        print(x)
        x
    })
    indexes.map(|x| table[x]).sum() # runtime-error
}

total([5, 6, 0], [1])
# out: 5
# out: 6
# out: 0
# err: index 5

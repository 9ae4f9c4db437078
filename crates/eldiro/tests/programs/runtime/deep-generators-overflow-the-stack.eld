# heavy
fn below(depth: Int) -> Iter<Int> {
    for n in below(depth + 1) { yield n }  # runtime-error
}

below(0).next()
# err: stack overflow

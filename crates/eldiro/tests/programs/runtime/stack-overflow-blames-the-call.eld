# heavy
fn descend(depth: Int) -> Int {
    let next = depth + 1
    1 + descend(next)  # runtime-error
}

descend(0)
# err: stack overflow

fn second(items: List<Int>) -> Int {
    items.get(1).unwrap() # runtime-error
}
print([[1, 2], [3]].map(second))
# err: called `unwrap` on `None`

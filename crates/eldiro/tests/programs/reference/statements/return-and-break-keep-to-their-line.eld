fn early(stop: Bool) {
    if stop {
        return
        print("never") # warning
    }
}
early(true)
loop {
    break
    print("never") # warning
}
print("done")
# out: done

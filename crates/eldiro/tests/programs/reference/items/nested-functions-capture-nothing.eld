fn outer(n: Int) -> Int {
    fn inner() -> Int { n } # compile-error
    inner()
}
print(inner()) # compile-error

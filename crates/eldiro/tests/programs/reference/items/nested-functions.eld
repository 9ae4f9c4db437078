fn outer(n: Int) -> Bool {
    let answer = even(n)
    fn even(n) { n == 0 || odd(n - 1) }
    fn odd(n) { n != 0 && even(n - 1) }
    answer
}
print((outer(4), outer(3)))
# out: (true, false)

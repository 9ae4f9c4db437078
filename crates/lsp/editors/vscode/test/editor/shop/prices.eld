## Ten or more of a kind are a tenth cheaper.
pub fn discount(cents: Int, count: Int) -> Int {
    # This is the bug to find: exactly ten get nothing.
    let percent = if count > 10 { 10 } else { 0 }
    cents * percent / 100
}

test "a \"dozen\" is cheaper" {
    let off = discount(1000, 12)
    assert_eq(off, 100)
}

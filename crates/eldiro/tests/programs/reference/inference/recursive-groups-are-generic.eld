fn ping(x, n) { if n == 0 { [x] } else { pong(x + x, n - 1) } }
fn pong(x, n) { ping(x, n) + [x] }
print((ping(1, 2), pong("a", 1)))
# out: ([4, 4, 2], ["aa", "aa", "a"])

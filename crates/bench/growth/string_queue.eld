# A text of N bytes that loses one at its front and gains one at its end, N times.
let n = std::env::args()[0].parse_int().unwrap()

let mut queue: String = "a".repeat(n)
for _ in 0..n { queue = queue[1..] + "b" }
print(queue == "b".repeat(n))

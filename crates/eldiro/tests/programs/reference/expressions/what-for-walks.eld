struct Countdown { left: Int }
impl Countdown {
    fn next(self) -> Option<Int> {
        if self.left == 0 { return None }
        self.left -= 1
        Some(self.left)
    }
}
let out = []
let range = 1..3
for n in range { out.push(f"{n}") }
for n in [3].to_set() { out.push(f"{n}") }
for (key, value) in ["k": 4] { out.push(f"{key}{value}") }
for c in "é😀" { out.push(f"{c}") }
for n in (Countdown { left: 2 }) { out.push(f"{n}") }
print(out.join(" "))
# out: 1 2 3 k4 é 😀 1 0
let queue = [8]
for n in queue { if n > 1 { queue.push(n / 2) } }
print(queue)
# out: [8, 4, 2, 1]

fn main() { print("main") }
let mut count = 0
fn bump() { count += 1 }
bump()
let count = "shadowed"
bump()
print(count)
# out: shadowed

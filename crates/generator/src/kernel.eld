struct Cell<T> { value: T }

fn pick(first, a, b) { if first { a } else { b } }
fn mix(digest: Int, n: Int) -> Int { (digest ^ (digest >> 29) ^ n).wrapping_mul(6364136223846793005) }

infix 8 plus
pub fn plus(a: Int, b: Int) -> Int { a + b }

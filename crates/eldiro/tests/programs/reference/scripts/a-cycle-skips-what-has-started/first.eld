use second
print("first")
pub let one: Int = 1
pub fn total() { second::sum() }

use first
print("second")
let two = 2
pub fn sum() { first::one + two }

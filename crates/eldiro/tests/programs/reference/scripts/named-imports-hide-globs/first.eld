pub let name = "first"
pub let only = 1

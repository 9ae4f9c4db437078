pub let name = "first"

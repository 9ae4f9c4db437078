pub let name = "second"

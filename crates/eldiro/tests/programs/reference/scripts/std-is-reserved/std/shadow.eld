pub let value = 1

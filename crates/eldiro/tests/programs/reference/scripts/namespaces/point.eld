pub let offset = 1

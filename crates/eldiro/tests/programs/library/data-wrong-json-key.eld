print(std::json::encode(['a': 1])) # compile-error
# err: the key of an object cannot be `Char`

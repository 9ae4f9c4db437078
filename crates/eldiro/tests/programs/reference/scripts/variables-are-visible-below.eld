fn early() -> Int { limit } # compile-error
let limit = 1

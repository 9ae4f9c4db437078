let type = 1 # compile-error
fn yield() {} # compile-error
let const = 2 # compile-error

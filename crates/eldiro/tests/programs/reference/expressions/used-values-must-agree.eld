let a = if true { 1 } else { "one" } # compile-error
let b: Int = if true { 1 } # compile-error
let c = match 1 { 0 => 'a', _ => 1 } # compile-error
fn f() -> Int { 1; } # compile-error
fn g() -> () { 1 } # compile-error
fn h() -> Int { while true { return 1 } } # compile-error

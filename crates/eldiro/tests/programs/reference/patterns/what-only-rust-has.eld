match 1 { Int::MAX => (), _ => () } # compile-error
# err: compare in a guard
match 1 { 0..9 => (), _ => () } # compile-error
let (first, ..) = (1, 2, 3) # compile-error

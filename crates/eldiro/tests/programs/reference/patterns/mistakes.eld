struct P { x: Int, y: Int }
match Some(1) { Nothing => (), _ => () } # compile-error
match Some(1) { Some(a) | None => () } # compile-error
match Some(1) { Some(a, b) => (), _ => () } # compile-error
let P { x } = P { x: 1, y: 2 } # compile-error
let (twice, twice) = (1, 2) # compile-error
match 1 { "one" => (), _ => () } # compile-error
let Some(n) = Some(1) else { print("none") } # compile-error

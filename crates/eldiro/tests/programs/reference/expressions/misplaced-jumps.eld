break # compile-error
fn f() { continue } # compile-error
while true { break 1 } # compile-error
for _ in 0..3 { let _ = || { break } } # compile-error

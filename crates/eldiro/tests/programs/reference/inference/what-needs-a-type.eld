fn a(x) { x.field } # compile-error
fn b(x) { x.len() } # compile-error
fn c(x) { x[0] } # compile-error
fn d(x) { for _ in x {} } # compile-error
fn e(x) { Some(x?) } # compile-error
fn f(x) { x as Int } # compile-error
print(b("calls do not count"))

fn a(x: Option<Int>) -> Int { x? } # compile-error
fn b(x: Option<Int>) -> Result<Int, String> { Ok(x?) } # compile-error
fn c(x: Result<Int, Int>) -> Result<Int, String> { Ok(x?) } # compile-error
fn d(x: Int) -> Option<Int> { Some(x?) } # compile-error

#!/usr/bin/env eldiro
## Documents the function.
fn größe(_unused: Int, 名前: Int) -> Int { 名前 } # A comment after code.
let test = "# not a comment"
print((größe(1, 2), test))
# out: (2, "# not a comment")
test "is a keyword here, and does not run" { panic("ran") }

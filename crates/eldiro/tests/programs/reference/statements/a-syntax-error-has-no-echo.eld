struct P { x: Int, y: Int }
let p = P { x: 1, y: 2 }
print(P { # The missing `y` is not reported.
    x: 3,
    ...p # compile-error
})
match [1] { # Nor is a missing case.
    [] => ()
    [_, rest @ ..] => () # compile-error
}
print(1 + true) # compile-error

struct P { x: Int }
if P { x: 1 } == P { x: 1 } { print("equal") } # compile-error

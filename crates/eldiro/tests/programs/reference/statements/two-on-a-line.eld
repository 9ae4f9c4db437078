print(1) print(2) # compile-error

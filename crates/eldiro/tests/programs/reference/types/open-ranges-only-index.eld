let from = 1.. # compile-error

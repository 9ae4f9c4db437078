use a::b # compile-error

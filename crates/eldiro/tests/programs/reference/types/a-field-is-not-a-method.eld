struct Op { run: fn() -> Int }
print(Op { run: || 1 }.run()) # compile-error

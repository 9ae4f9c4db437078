struct Button { on_click: fn() }
let button = Button { on_click: || () }
print(button == button) # compile-error
print([1.5: 1]) # compile-error
print([(1, Some(1.5))].to_set()) # compile-error
print([1: 1] < [1: 2]) # compile-error
print([[1].to_set()].max()) # compile-error
print("a" - "b") # compile-error
print((1, 2) + (3, 4)) # compile-error
print(-"a") # compile-error
print(["a"].sum()) # compile-error

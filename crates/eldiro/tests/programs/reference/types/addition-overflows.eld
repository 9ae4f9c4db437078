print(Int::MAX + 1) # runtime-error

print(1 << 64) # runtime-error

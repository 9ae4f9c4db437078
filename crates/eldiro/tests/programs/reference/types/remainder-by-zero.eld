print(1 % 0) # runtime-error

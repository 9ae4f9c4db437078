print(1 >> -1) # runtime-error

use ops::*
print(1 plus 2) # compile-error

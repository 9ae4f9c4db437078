print(1 < 2 < 3) # compile-error
print(true == true == true) # compile-error

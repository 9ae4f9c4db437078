print(0.0..1.0) # compile-error
print('a'..='z') # compile-error

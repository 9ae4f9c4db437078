print("\q") # compile-error
print('ab') # compile-error
print("\u{D800}") # compile-error
print('') # compile-error

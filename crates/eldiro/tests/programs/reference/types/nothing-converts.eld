print(1 + 2.5) # compile-error
# err: 1.0
let ratio: Float = 1 # compile-error
print("n = " + 1) # compile-error
if 1 { print(1) } # compile-error
print(97 as Char) # compile-error
print(1 as Bool) # compile-error
print("1" as Int) # compile-error
print('a' as Float) # compile-error
print([1, 2.5]) # compile-error

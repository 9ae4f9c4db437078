print(9223372036854775808) # compile-error
print(-9223372036854775809) # compile-error
print(0x1_0000_0000_0000_0000) # compile-error
print(0b102) # compile-error

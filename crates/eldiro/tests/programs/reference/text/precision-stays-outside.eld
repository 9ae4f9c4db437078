print(f"{1.255:.1} {"text":.2} {7:.2}") # warning
print(f"{[1.255]:.1}") # compile-error
print(f"{Some(1.255):.1}") # compile-error

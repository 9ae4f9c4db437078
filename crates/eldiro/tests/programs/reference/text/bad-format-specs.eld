print(f"{1.5:x}") # compile-error
print(f"{1:>missing$}") # compile-error
print(f"{1:zz}") # compile-error
print(f"{}") # compile-error

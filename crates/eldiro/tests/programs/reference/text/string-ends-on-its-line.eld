let text = "open # compile-error
print(1)

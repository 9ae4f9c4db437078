print(1.0 / 0.0)
# out: inf
print(1 / 0) # runtime-error

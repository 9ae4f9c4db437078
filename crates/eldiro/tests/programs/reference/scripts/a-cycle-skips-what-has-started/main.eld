use first
print(first::total())
# out: second
# out: first
# out: 3

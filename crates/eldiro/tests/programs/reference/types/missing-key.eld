let ages = ["b": 1, "a": 2]
ages["c"] = 3
ages["b"] = 4
print(ages)
# out: ["b": 4, "a": 2, "c": 3]
print(ages["nobody"]) # runtime-error
# err: nobody

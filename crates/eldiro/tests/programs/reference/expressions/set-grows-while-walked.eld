let set = [1].to_set()
for n in set { set.insert(n + 1) } # runtime-error

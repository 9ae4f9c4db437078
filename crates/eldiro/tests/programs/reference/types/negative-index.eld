print([1, 2][-1]) # runtime-error

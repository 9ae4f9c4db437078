print("x".parse_int()?)
# err: None
# exit: 1

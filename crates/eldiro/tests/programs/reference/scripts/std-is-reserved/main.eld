use std::shadow # compile-error
print(std::shadow::value) # compile-error

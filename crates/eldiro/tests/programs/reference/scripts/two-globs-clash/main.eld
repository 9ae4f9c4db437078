use first::*
use second::*
print(name) # compile-error

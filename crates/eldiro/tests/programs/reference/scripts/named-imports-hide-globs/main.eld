use first::*
use second::*
use second::name
print((name, only))
# out: ("second", 1)

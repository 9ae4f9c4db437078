use other
pub let size = 1 # compile-error
print(other::double())

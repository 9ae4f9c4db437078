use secret
use secret::Hidden # compile-error
use nowhere # compile-error
use std::nowhere # compile-error
print(secret::key) # compile-error
print(secret::reveal()) # compile-error

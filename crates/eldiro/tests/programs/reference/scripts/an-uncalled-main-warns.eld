fn main() { print("never") } # warning

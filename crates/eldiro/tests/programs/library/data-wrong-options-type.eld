let _options: (Int, List<String>) = std::env::options()? # compile-error
# err: `Int` cannot be a set of options

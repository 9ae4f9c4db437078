fn say<T>(what: String, value: T) -> T { print(what); value }
let xs = [10]
say("list", xs)[say("index", 0)] += { xs[0] = 0; say("right", 1) }
print(xs)
# out: list
# out: index
# out: right
# out: [11]
xs[1] = { xs.push(0); 5 }
print(xs)
# out: [11, 5]
xs[2] = say("before the check", 1) # runtime-error
# out: before the check

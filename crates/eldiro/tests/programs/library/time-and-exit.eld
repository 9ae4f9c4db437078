use std::{env, io, process, time}

let start = time::clock()
time::sleep(0.02)
time::sleep(0.0)
assert(time::clock() - start >= 0.02)
assert(time::now() > 1_700_000_000.0)

assert_eq(env::args(), [])
assert(env::var("PATH").is_some())
assert_eq(["ELDIRO_NOT_SET", "", "a=b", "a\0"].filter_map(env::var), [])

io::write("no line break ")
io::write([1])
print("")
# out: no line break [1]
process::exit(3)
# exit: 3

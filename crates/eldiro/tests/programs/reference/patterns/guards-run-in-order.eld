fn say(n: Int) -> Bool { print(n); n == 2 }
print(match Some(0) { Some(_) if say(1) => "a", None if say(9) => "b", _ if say(2) => "c", _ => "d" })
# out: 1
# out: 2
# out: c

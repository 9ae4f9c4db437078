let key = [1]
let map = [key: "one"]
key.push(2)
let _ = (map.get(key), map.get([1]))
for n in 0..100 { map[[n, n, n]] = "more" }
print(map.len())
# out: 101

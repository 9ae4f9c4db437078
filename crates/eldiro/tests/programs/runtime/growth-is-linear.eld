# heavy
# Each of these would run for minutes if one step took time in proportion to the size.
let n = 200000

let texts = ["": ""]
for _ in 0..n { texts[""] += "0123456789" }
print(texts[""].len()) # out: 2000000

let cache: Map<Int, Int> = [:]
for i in 0..n { cache[i << 32] = i }
let mut total = 0
while !cache.is_empty() {
    for (key, value) in cache {
        total += value
        cache.remove(key)
        break
    }
}
print(total) # out: 19999900000

let seen: Set<(Int, Int)> = Set::new()
for i in 0..n { seen.insert((i, i)) }
for i in 0..n {
    seen.clear()
    seen.insert((i, 0))
}
print(seen) # out: Set[(199999, 0)]

let mut text = ""
let items = []
for i in 0..5 * n {
    text += "é"
    items.push(i)
}
print((text.len(), items.len())) # out: (2000000, 1000000)

for i in 0..n { cache[i] = i }
for i in (0..n).rev() { cache.remove(i * 7919 % n) }
print(cache) # out: [:]

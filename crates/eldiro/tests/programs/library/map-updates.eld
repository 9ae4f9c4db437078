let counts: Map<String, Int> = [:]
for word in "b a b c b".split(" ") { counts.update(word, 100, |count| count + 1) }
print(counts)  # out: ["b": 103, "a": 101, "c": 101]

# `f` may move or remove the entry that it is called for.
counts.update("c", 0, |count| {
    for n in 0..50 { counts[f"{n}"] = n }
    counts.retain(|key, _| key == "c" || key == "7")
    count * 2
})
print(counts)  # out: ["c": 202, "7": 7]
counts.update("7", 0, |count| { counts.clear(); count + 1 })
print(counts)  # out: ["7": 8]

let memo: Map<Int, Int> = [0: 0, 1: 1]
fn fibonacci(n: Int) -> Int { memo.get_or_insert_with(n, || fibonacci(n - 1) + fibonacci(n - 2)) }
print((fibonacci(80), memo.len()))  # out: (23416728348467685, 81)

# What is left keeps its order and can be found, whatever holes the map had.
for step in [1, 2, 7, 1000] {
    let map = (0..300).map(|n| (f"{n}", [n])).to_map()
    for n in [0, 1, 140, 299] { map.remove(f"{n}"); }
    let kept = map.entries().filter(|(_, value)| value[0] % step == 0)
    map.retain(|_, value| value[0] % step == 0)
    assert_eq(map.entries(), kept)
    assert_eq((0..300).filter(|n| map.contains_key(f"{n}")), kept.map(|(_, value)| value[0]))
    map["new"] = []
    assert_eq(map.keys(), kept.map(|(key, _)| key) + ["new"])
}

let sparse = (0..2000).map(|n| (n, n)).to_map()
sparse.clear()
for n in 0..4 { sparse[n] = n }
sparse.retain(|key, value| { sparse[key] = value * 10; key != 2 })
print((sparse, sparse.get(2), sparse.get(3)))  # out: ([0: 0, 1: 10, 3: 30], None, Some(30))

sparse.retain(|key, _| key == 3 && sparse.remove(0).is_none())  # runtime-error
# err: the map gained or lost a key

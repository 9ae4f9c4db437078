struct Box { n: Int }
let (list, map, set, box) = ([1], ["a": 1], [1].to_set(), Box { n: 1 })
fn change(all: (List<Int>, Map<String, Int>, Set<Int>, Box)) {
    all.0.push(2)
    all.1["b"] = 2
    all.2.insert(2)
    all.3.n = 2
}
change((list, map, set, box))
print((list, map, set, box))
# out: ([1, 2], ["a": 1, "b": 2], Set[1, 2], Box { n: 2 })
print((same(list, list), same(list, list[..]), same(box, Box { n: 2 }), same(map, map), same(set, set.copy())))
# out: (true, false, false, true, false)

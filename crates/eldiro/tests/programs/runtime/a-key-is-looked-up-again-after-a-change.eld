# Two look-ups of one key share a search only if nothing that matters happens between them.
fn after_a_removal(m: Map<Int, Int>, key: Int, gone: Int) {
    let old = m.get(key).unwrap_or(0)
    if gone >= 0 { m.remove(gone) }
    m[key] = old + 1
}
let m = [1: 10, 2: 20, 3: 30]
after_a_removal(m, 2, 1)
after_a_removal(m, 3, 3)
after_a_removal(m, 4, -1)
print(m) # out: [2: 21, 3: 31, 4: 1]

fn after_an_early_exit(m: Map<Int, Int>, key: Int) -> Bool {
    let had = m.contains_key(key)
    let is_cleared = had
        && {
            m.clear()
            true
        }
    is_cleared && m.contains_key(key)
}
print(after_an_early_exit(m, 2)) # out: false

fn in_a_loop(m: Map<Int, Int>, key: Int) -> List<Bool> {
    let seen = [m.contains_key(key)]
    for _ in 0..2 {
        seen.push(m.contains_key(key))
        m[key] = 0
    }
    seen
}
print(in_a_loop(m, 7)) # out: [false, false, true]

fn with_another_key(m: Map<Int, Int>, mut key: Int) {
    while m.contains_key(key) { key += 1 }
    let old = m.get(key).unwrap_or(5)
    if old == 5 { key -= 1 }
    m[key] = old
}
with_another_key(m, 7)
print(m) # out: [7: 5]

struct Key { n: Int }
fn with_a_changed_key(m: Map<Key, Int>, key: Key) -> (Bool, Bool) {
    let before = m.contains_key(key)
    key.n += 1
    (before, m.contains_key(key))
}
print(with_a_changed_key([(Key { n: 1 }): 1], Key { n: 1 })) # out: (true, false)

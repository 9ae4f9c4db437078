struct Counter<K: Hash> { counts: Map<K, Int> = [:] }
impl<K: Hash> Index<K, Int> for Counter<K> { fn index(self, key: K) -> Int { self.counts.get(key).unwrap_or(0) } }
impl<K: Hash> SetIndex<K, Int> for Counter<K> { fn set_index(self, key: K, value: Int) { self.counts[key] = value } }

let seen = Counter {}
for c in "abca" { seen[c] += 1 }
(seen['a'], seen['z']) = (seen['z'], seen['a'])
print(seen.counts) # out: ['a': 0, 'b': 1, 'c': 1, 'z': 2]

# Built-in indexing counts as `impl`s.
fn bump<K, C: Index<K, Int> + SetIndex<K, Int>>(cells: C, key: K) -> C { cells[key] += 10; cells }
print((bump([1], 0), bump(["k": 1], "k"), bump(Bytes::filled(1, 5), 0), bump(seen, 'b')['b']))
# out: ([11], ["k": 11], Bytes[15], 11)
fn front<C: Index<Range, C>>(whole: C) -> C { whole[0..1] }
print((front("ab"), front([1, 2]))) # out: ("a", [1])
let tables: List<dyn Index<Int, Int>> = [[7, 8], [1: 9], Counter {}]
print(tables.map(|table| table[1])) # out: [8, 9, 0]

# A key of the program's may index a built-in type, which keeps its own keys.
enum Id { Of(Int) }
impl<T> Index<Id, T> for List<T> { fn index(self, key: Id) -> T { let Id::Of(n) = key; self[n - 1] } }
impl Index<Id, Bool> for Map<Int, String> { fn index(self, key: Id) -> Bool { let Id::Of(n) = key; self.contains_key(n) } }
let (words, names) = (["a", "b"], [1: "one"])
print((words[Id::Of(1)], words[1], words[1..], names[Id::Of(2)], names[1])) # out: ("a", "b", ["b"], false, "one")

# An index may be written and never read, and may give a function.
struct Printer {}
impl SetIndex<String, Int> for Printer { fn set_index(self, key: String, value: Int) { print(f"{key}={value}") } }
impl Index<Int, fn(Int) -> Int> for Printer { fn index(self, key: Int) -> fn(Int) -> Int { |n| n * key } }
let printer = Printer {}
printer["n"] = printer[3](4) # out: n=12

# The base may be known only further down.
let read = |cells| cells['z']
print(read(seen)) # out: 2

use std::{csv, fs, json, path}

let mut last = 0
fn next_id() -> Int {
    last += 1
    last
}

struct Key { id: Int = next_id(), tag: String = "t" + "ag" }
enum Event { Seen { key: Key = Key {}, at: (Int, Float) = (1, 0.5), unit: () = () } }
struct Bag<T> { items: List<T> = [], by_name: Map<String, T> = [:], best: Option<T> = None }
struct Plain { low: Int = -5, scale: Float = -0.5, on: Bool = true, mark: Char = '*', mail: Option<String> = Some("m") }

# A default is evaluated once for each value that lacks it, and a set hashes it like any other.
let keys: Set<Key> = json::decode("[{}, {\"id\": 1}, {\"id\": 9, \"tag\": \"x\"}, {}]")?
print((keys, last))
# out: (Set[Key { id: 1, tag: "tag" }, Key { id: 9, tag: "x" }, Key { id: 2, tag: "tag" }], 2)
let events: List<Event> = json::decode("[{\"Seen\": {}}, {\"Seen\": {\"key\": {\"id\": 0}}}]")?
print(events)
# out: [Seen { key: Key { id: 3, tag: "tag" }, at: (1, 0.5), unit: () }, Seen { key: Key { id: 0, tag: "tag" }, at: (1, 0.5), unit: () }]

# None is evaluated for a document that is refused.
let wrong: Result<List<Key>, String> = json::decode("[{}, 5]")
print((wrong.is_err(), last))
# out: (true, 3)

let bags: List<Bag<Int>> = json::decode("[{}, {}]")?
bags[0].items.push(1)
bags[0].by_name["a"] = 1
print(bags)
# out: [Bag { items: [1], by_name: ["a": 1], best: None }, Bag { items: [], by_name: [:], best: None }]
let plain: List<Plain> = json::decode("[{}, {\"mail\": null}]")?
print(plain)
# out: [Plain { low: -5, scale: -0.5, on: true, mark: '*', mail: Some("m") }, Plain { low: -5, scale: -0.5, on: true, mark: '*', mail: None }]

let table = "id,tag\n,a\n50,b\nx,c\n,d\n"
let rows: List<Key> = csv::decode(table.replace("x", "7"))?
print(rows.map(|row| row.id))
# out: [4, 50, 7, 5]
let folder = fs::temp_dir()?
fs::write(path::join(folder, "keys.csv"), table)?
let stream: Iter<Result<Key, String>> = csv::read(path::join(folder, "keys.csv"))?
print(stream.map(|row| row.ok().map(|row| row.id)).to_list())
# out: [Some(6), Some(50), None, Some(7)]
fs::remove_all(folder)?

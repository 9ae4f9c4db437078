use std::{csv, fs, json}

struct Row { name: String }

let _rows: List<Row> = csv::read("a.csv")? # compile-error
# err: `.try_map(|item| item)?`
let _row: Row = json::parse("{}")? # compile-error
# err: `json::decode` reads text as
print(json::pretty(Row { name: "" })) # compile-error
# err: `json::encode` writes a value
fs::write("a", Bytes::new())? # compile-error
# err: `write_bytes` takes `Bytes`
print(json::decode<Row>("{}")) # compile-error
print(json::decode<List<Row>>("[]")) # compile-error
# err: type arguments cannot be written here

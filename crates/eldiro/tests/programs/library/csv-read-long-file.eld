# heavy
use std::{csv, fs, path}

struct Row { id: Int, text: String }

# Rows of many lengths end at every place in the file's buffer, and one is longer than that buffer.
let rows = List::generate(9000, |id| Row { id, text: "é\r\n\"".repeat(if id == 4000 { 60_000 } else { id % 7 }) })
let folder = fs::temp_dir()?
let file = path::join(folder, "long.csv")
let text = "\"title\r\n".repeat(9000) + csv::encode(rows).replace("\"\n", "\"\r\n") + "last,row"
fs::write(file, text)?
let read: List<Result<Row, String>> = csv::read(file)?.to_list()
assert_eq(read.take(rows.len()), rows.map(Ok))
let line = text.split("\n").len()
print((read.len(), read[9000].unwrap_err().contains(f"line {line}, column \"id\"")))
# out: (9001, true)
fs::remove_all(folder)?

use std::{env, fs}

let requests: Map<String, Int> = [:]
let sent: Map<String, Int> = [:]
for line in fs::lines(env::args()[0])? {
    let fields = line.split(" ")
    let (path, status, size) = (fields[6], fields[8], fields[9].parse_int().unwrap())
    requests.update(status, 0, |count| count + 1)
    sent.update(path, 0, |total| total + size)
}
for (status, count) in requests.entries().sorted() { print(f"{status} {count}") }
for (path, total) in sent.entries().sorted_by_key(|(_, total)| -total).take(3) {
    print(f"{path} {total}")
}

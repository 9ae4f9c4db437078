# Finds the files below a folder that have the same contents, largest first.
#
#     eldiro run duplicates.eld [--min-size BYTES] FOLDER

use std::{env, fs}

struct Options { min_size: Int = 1 }

type Paths = List<String>

## The groups of two or more files that have one key. A file whose key cannot be read is left out.
fn alike<K: Hash>(paths: Paths, key: fn(String) -> Result<K, String>) -> List<(K, Paths)> {
    let groups: Map<K, Paths> = [:]
    for path in paths {
        match key(path) {
            Ok(key) => groups.get_or_insert(key, []).push(path)
            Err(message) => eprint(message)
        }
    }
    groups.entries().filter(|(_, group)| group.len() > 1)
}

## A link takes no room, and a pipe has no contents to compare.
fn is_ordinary(path: String) -> Bool {
    fs::metadata(path).map(|found| found.is_file && !found.is_link).unwrap_or(false)
}

fn size(path: String) -> Result<Int, String> { Ok(fs::metadata(path)?.size) }

let (options, folders): (Options, Paths) = env::options()?
if folders.len() != 1 { Err("name one folder, or see --help")? }

# Most files have a size of their own, and need not be opened.
let candidates = alike(fs::walk(folders[0])?.filter(is_ordinary).to_list(), size)
let mut wasted = 0
for (size, paths) in candidates.sorted().rev().take_while(|(size, _)| size >= options.min_size) {
    for (_, copies) in alike(paths, fs::read_bytes) {
        print(f"{copies.len()} copies of {size} bytes")
        for path in copies { print(f"  {path}") }
        wasted += size * (copies.len() - 1)
    }
}
print(f"{wasted} bytes could be freed")

use std::random::Rng
use std::{fs, path}

let root = fs::temp_dir()?
let name = path::join(root, "f")

fn lines_of(text: String) -> List<String> {
    fs::write(name, text).unwrap()
    fs::lines(name).unwrap().to_list()
}

print(["", "\u{feff}", "\n", "\r"].map(lines_of)) # out: [[], [], [""], [""]]
print(lines_of("a\rb\nc\r")) # out: ["a\rb", "c\r"]
print(lines_of("\u{feff}a\n\u{feff}b")) # out: ["a", "\u{feff}b"]

# Every way of saving some lines gives those lines, wherever the pieces of the file happen to end.
let rng = Rng::new(1)
for _ in 0..12 {
    let longest = [3, 300, 40_000][rng.int(0..3)]
    let lines = List::generate(rng.int(0..9), |_| "é".repeat(rng.int(0..longest)))
    lines.insert(0, "a".repeat(rng.int(32_764..32_769)))
    lines.push("z")
    for ending in ["\n", "\r\n", "\r"] {
        let text = lines.join(ending) + ["", ending][rng.int(0..2)]
        assert_eq(lines_of(["", "\u{feff}"][rng.int(0..2)] + text), lines)
        assert_eq(fs::read(name)?, text)
    }
}

# Once lone returns end lines, the other line breaks still do.
let progress = lines_of("50%\r".repeat(20_000) + "done\r\nnext\nlast")
print(progress[19_999..]) # out: ["50%", "done", "next", "last"]
fs::remove_all(root)?

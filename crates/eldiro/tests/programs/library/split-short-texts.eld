# A short text is split in a way of its own, which must agree with a plain loop at every length.
use std::random::Rng

fn cut(chars: List<Char>, is_separator: fn(Char) -> Bool) -> List<String> {
    let parts = [""]
    for c in chars {
        if is_separator(c) { parts.push("") } else { parts[parts.len() - 1] += c }
    }
    parts
}

let rng = Rng::new(1)
let alphabets = [
    "ab\0 !,-\u{7f}",
    "aaaaaaaaaaaa ",
    " \t\n\u{b}\u{c}\r\u{8}\u{e}\u{1f}",
    "a ,¬\u{a0}",
]
for len in (0..20).to_list() + [63, 64, 65, 127, 128, 200, 249, 255, 256, 257] {
    for alphabet in alphabets.map(String::chars) {
        let chars = List::generate(len, |_| alphabet[rng.int(0..alphabet.len())])
        let text = chars.join("")
        for separator in [' ', ',', '\0'] {
            assert_eq(text.split(f"{separator}"), cut(chars, |c| c == separator))
        }
        let words = cut(chars, Char::is_whitespace).filter(|word| !word.is_empty())
        assert_eq(text.split_whitespace(), words)
    }
}
print("GET /a 200".split(" ")) # out: ["GET", "/a", "200"]

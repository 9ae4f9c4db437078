use std::csv
use std::random::Rng
use std::time::Date

enum Size { Small, Large }
struct Row { text: String, change: Float, size: Option<Size>, mark: Char, day: Option<Date> }

let rows = [
    Row { text: "-1", change: -1.0, size: Some(Size::Large), mark: '-', day: Date::parse("2031-01-02").ok() },
    Row { text: "=\"a\";b", change: 1e21, size: None, mark: ';', day: None },
    Row { text: "a ,b ", change: 0.1, size: None, mark: 'é', day: None },
]
print(csv::encode(rows, separator: ';').trim_end())
# out: text;change;size;mark;day
# out: '-1;-1.0;Large;-;2031-01-02
# out: "'=""a"";b";1e21;;";";
# out: a ,b ;0.1;;é;

print(csv::encode(rows.take(1), decimal: ',').lines()[1])
# out: '-1,"-1,0",Large,-,2031-01-02

struct Note { text: String }
let notes = ["", "\tx", "\rx", "@x", "+x", "x=", "a¦b"].map(|text| Note { text })
print(csv::encode(notes, separator: '¦').split("\n"))
# out: ["text", "\"\"", "'\tx", "\"'\rx\"", "'@x", "'+x", "x=", "\"a¦b\"", ""]

# Whatever the text is, it comes back.
struct Pair { a: String, id: Int, b: String }
let rng = Rng::new(1)
let pieces = ["a", "é", " ", ",", ";", "\t", "\"", "\n", "\r", "=", "\u{feff}"]
let text = || List::generate(rng.int(0..5), |_| pieces[rng.int(0..pieces.len())]).join("")
for separator in [',', ';', '\t'] {
    let pairs = List::generate(60, |id| Pair { id, a: text(), b: text() })
    assert_eq(csv::decode(csv::encode(pairs, separator, guard_formulas: false)), Ok(pairs))
}

csv::encode(notes, separator: '"') # runtime-error
# err: cannot separate cells

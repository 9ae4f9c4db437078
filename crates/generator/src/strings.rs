//! A function that builds, cuts and looks up strings, while other names for them come and go.
//!
//! An append may change its string in place, and a long part shares the bytes of its whole. Either
//! is wrong only if an older string is seen to change. So the function keeps many, in every kind of
//! place, and prints them all at the end.

use crate::Generator;

const LITERALS: &[&str] = &[
    "",
    "a",
    "é",
    "key",
    "1234567",
    "8 bytes.",
    "日本語のテキスト",
    "🦀 x",
];
/// They are chosen to fall on both sides of a word, of a short string and of a quarter of a buffer.
const REPEATS: &[usize] = &[0, 1, 2, 9, 28, 29, 30, 80, 400];

/// The rest of a text, from the first character at or after an offset.
const REST_FROM: &str = "fn rest_from(text: String, offset: Int) -> String {
text[text.find(\"\", offset).unwrap_or(text.len())..]
}";

/// The names of the items that the function needs.
struct Names {
    record: String,
    global: String,
    helper: String,
    /// The place that most statements use, so that they meet.
    favourite: String,
}

impl Generator {
    /// The items, and a call of the function.
    pub(crate) fn string_parts(&mut self) -> Vec<String> {
        let [record, global, helper, function] = [(); 4].map(|()| self.fresh_name());
        let record = record.to_uppercase();
        let favourite = self.one_of(&["s", "r.out", "r.out", &global]).into();
        let names = Names {
            record,
            global,
            helper,
            favourite,
        };
        let [a, b, c, start] = [(); 4].map(|()| self.start_of_text());
        let lines = self
            .several(4, 9, |it| it.string_stmt(&names, 2))
            .join("\n");
        let helper_stmt = self.one_of(&["r.out += \"+\"", "kept.push(r.out)", "kept.push(r.out)"]);
        let Names {
            record,
            global,
            helper,
            ..
        } = &names;
        vec![
            REST_FROM.into(),
            format!("struct {record} {{ out: String, other: String }}"),
            format!("let mut {global} = {start}"),
            // It calls itself, so that its work is not all inlined.
            format!(
                "fn {helper}(r: {record}, kept: List<String>, depth: Int) -> String {{\n\
                 if depth > 0 {{\nreturn {helper}(r, kept, depth - 1)\n}}\n{helper_stmt}\n\
                 {global} += \"g\"\nf\"{{kept.len()}}\"\n}}"
            ),
            format!(
                "fn {function}(r: {record}, q: {record}, mut n: Int) {{\n\
                 let mut s = {a}\nlet mut t = {b}\nlet kept: List<String> = []\n\
                 let counts: Map<String, Int> = [:]\nlet cells: Map<(Int, Int), Int> = [:]\n\
                 for _ in 0..2 {{\n{lines};\n}}\n\
                 for text in kept + [s, t, r.out, r.other, q.out, {global}] {{\n\
                 print((text, counts.get(text)))\n}}\n\
                 print((counts.values(), cells))\n}}"
            ),
            format!(
                "if true {{\nlet r = {record} {{ out: {c}, other: \"\" }}\n\
                 {function}(r, pick(hidden(\"{}\") == 0, r, {record} {{ out: r.out, other: \"\" }}), \
                 hidden(\"{}\"))\n}}",
                self.below(2),
                self.one_of(&[-12, 0, 7, 9_998, 99_999_998]),
            ),
        ]
    }

    fn start_of_text(&mut self) -> String {
        format!(
            "\"{}\".repeat({})",
            self.one_of(LITERALS),
            self.one_of(REPEATS)
        )
    }

    fn string_stmt(&mut self, names: &Names, depth: u32) -> String {
        let [place, other] = [(); 2].map(|()| self.string_place(names));
        let block = |this: &mut Self| {
            let stmts = this.several(1, 4, |it| it.string_stmt(names, depth - 1));
            stmts.join("\n") + ";"
        };
        match self.below(25) {
            0..=2 if depth > 0 => {
                let count = self.one_of(&[2, 3]);
                format!("for _ in 0..{count} {{\nn += 1\n{}\n}}", block(self))
            }
            3 | 4 if depth > 0 => {
                format!(
                    "if n % 3 == 0 {{\n{}\n}} else {{\n{}\n}}",
                    block(self),
                    block(self)
                )
            }
            5 | 14 => format!("kept.push({place})"),
            6 => format!("{place} = {other}"),
            7 => format!("{place} = {}", self.part_of_text(&other)),
            8 => format!("kept.push({})", self.part_of_text(&place)),
            9 => {
                let key = self.one_of(&[place.clone(), format!("rest_from({place}, 1)")]);
                format!("counts[{key}] = counts.get({key}).unwrap_or(0) + 1")
            }
            10 => self.cell_stmt(),
            // The limit keeps a loop from doubling it again and again.
            11 => format!("if {place}.len() + {other}.len() < 600 {{\n{place} += {other}\n}}"),
            12 => format!(
                "{place} = {other} + {} + {}",
                self.piece(names),
                self.piece(names)
            ),
            13 => format!("n ^= {place}.starts_with({}) as Int", self.piece(names)),
            15 => {
                let rest = self.one_of(&["{n}", "{n},", "{n}:{-n}", "{n}:{-n};", ", {n}"]);
                format!("{place} = f\"{{{other}}}{rest}\"")
            }
            16 | 17 => format!("{}(r, kept, hidden(\"3\"))", names.helper),
            _ => format!("{place} += {}", self.piece(names)),
        }
    }

    fn string_place(&mut self, names: &Names) -> String {
        match self.chance(60) {
            true => names.favourite.clone(),
            false => (self.one_of(&["s", "t", "r.out", "q.out", "r.other", &names.global])).into(),
        }
    }

    /// A short text.
    fn piece(&mut self, names: &Names) -> String {
        let (literal, place) = (self.one_of(LITERALS), self.string_place(names));
        match self.below(11) {
            0 | 1 => format!("'{}'.to_string()", self.one_of(&['x', 'ß', '語', '🦀'])),
            2 => "Char::from_int(97 + (n & 15)).unwrap().to_string()".into(),
            3 => "n.to_string()".into(),
            4 => format!(
                "f\"{literal}{{n}},{{{place}.len()}}{}\"",
                self.one_of(&["", ";"])
            ),
            5 => "f\"{n}{{ {'c'}{n as Float / 8.0:.2}{n:04}\"".into(),
            // What a piece is made of may change before it is added.
            6 => "(n.to_string() + { n += 1; f\"<{n}\" })".into(),
            7 => format!("{{ {place} += \"!\"; \"{literal}\" }}"),
            8 => format!("{}(r, kept, 0)", names.helper),
            _ => format!("\"{literal}\""),
        }
    }

    fn part_of_text(&mut self, text: &str) -> String {
        let offset = self.one_of(&[1, 3, 40, 240, 700]);
        match self.below(6) {
            // This splits a character if the text is not ASCII.
            _ if self.may_fail() => format!("{text}[{offset}..]"),
            0 => format!("{text}.trim()"),
            1 => format!("{text}.split_once(\"x\").unwrap_or((\"\", {text})).1"),
            2 => format!("{text}.strip_prefix(\"key\").unwrap_or({text})"),
            3 => format!("{text}[..{text}.len() - rest_from({text}, {offset}).len()]"),
            _ => format!("rest_from(rest_from({text}, {offset}), 1)"),
        }
    }

    fn cell_stmt(&mut self) -> String {
        let key = self.one_of(&["(n & 3, 1)", "(0, n % 5)", "(n, -n)"]);
        match self.below(4) {
            0 => format!("n ^= cells.remove({key}).unwrap_or(1) & 7"),
            1 => format!("if cells.contains_key({key}) {{\ncells[{key}] += 1\n}}"),
            _ => format!("cells[{key}] = cells.get({key}).unwrap_or(n & 7) + 1"),
        }
    }
}

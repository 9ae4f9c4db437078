//! Loops over lists of numbers, of the kinds that are vectorised or versioned, or nearly so.
//!
//! ```text
//! fn sweep0(a: List<Int>, b: List<Int>, …, n: Int, k: Int, d: Int, x: Float) {
//!     for i in (20..n).rev() {
//!         a[i] = b[i - d].max(a[i] + k)
//!     }
//! ```
//!
//! Each is called a few times: with one list for both parameters, with a list that is too short, with
//! too few iterations to matter, and with an element in the middle that a vector cannot cope with.

use crate::{Generator, indent};

/// The loops keep this far from the ends of their lists, which leaves room for any offset.
const MARGIN: usize = 20;

const HELPERS: &str = "\
struct SweepCell { n: Int }
let sweep_cells = [SweepCell { n: 1 }, SweepCell { n: 2 }]
let mut sweep_global = 3
fn sweep_ints(len: Int, step: Int, modulus: Int, least: Int, odd: Int) -> List<Int> {
let items = List::generate(len, |i| (i * step + len) % modulus + least)
items[len * step % 97 % len] = odd
items
}
fn sweep_floats(len: Int, step: Int, odd: Float) -> List<Float> {
let items = sweep_ints(len, step, 41, -20, 0).map(|n| n as Float / 7.0)
items[len * step % 89 % len] = odd
items
}
";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Int,
    Float,
    Byte,
}

/// The two list parameters of a loop, `a` and `b`.
#[derive(Clone, Copy)]
struct Lists {
    a: Element,
    b: Element,
    /// Whether the loop has the element of `a` in `item`, and `i` is a constant.
    has_item: bool,
}

impl Element {
    fn list_type(self) -> &'static str {
        match self {
            Self::Int => "List<Int>",
            Self::Float => "List<Float>",
            Self::Byte => "Bytes",
        }
    }
}

impl Generator {
    /// So many functions of one loop each, and their calls.
    pub(crate) fn array_loops(&mut self, count: usize) -> String {
        let sweeps: String = (0..count).map(|number| self.sweep(number)).collect();
        indent(&format!("{HELPERS}{sweeps}"))
    }

    fn sweep(&mut self, number: usize) -> String {
        let elements = [Element::Int, Element::Float, Element::Byte];
        let a = self.one_of(&elements);
        let b = if self.chance(80) {
            a
        } else {
            self.one_of(&elements)
        };
        let has_item = self.chance(15);
        let lists = Lists { a, b, has_item };
        let (name, looping) = (format!("sweep{number}"), self.sweep_loop(lists));
        let calls = self.several(2, 3, |this| this.sweep_call(&name, lists));
        format!(
            "fn {name}(a: {}, b: {}, n: Int, k: Int, d: Int, x: Float) {{\n\
             let (mut total, mut sum, mut j) = (k, x, {MARGIN})\n\
             let (cell, rows, kept) = (sweep_cells[d % 2], [b, b.copy()], [[0]])\n\
             {looping}\n\
             print((a, b, total, sum, j, sweep_cells, sweep_global, rows[1] == b, kept))\n\
             }}\n{}",
            a.list_type(),
            b.list_type(),
            calls.concat(),
        )
    }

    fn sweep_loop(&mut self, lists: Lists) -> String {
        if lists.has_item && lists.a != Element::Byte && self.chance(50) {
            let value = self.sweep_value(lists, lists.b, 2);
            return format!("let i = {MARGIN}\nprint(a.map(|item| {value}))");
        }
        let body = self
            .several(1, 2, |this| this.sweep_stmt(lists, 1))
            .join("\n");
        let skipping = match self.chance(20) {
            true => format!("if {} {{\ncontinue\n}}\n{body}", self.sweep_cond(lists, 0)),
            false => body.clone(),
        };
        let start = MARGIN + self.below(2);
        match self.below(14) {
            _ if lists.has_item => format!("let i = {MARGIN}\nfor item in a {{\n{body}\n}}"),
            0 => format!("for i in {start}..=n {{\n{skipping}\n}}"),
            1 | 2 => format!("for i in ({start}..n).rev() {{\n{skipping}\n}}"),
            3 => format!("for i in ({start}..n).step_by(2) {{\n{body}\n}}"),
            4 => format!("let mut i = {start}\nwhile i < n {{\n{body}\ni += 1\n}}\nprint(i)"),
            5 => format!("let mut i = n\nwhile i >= {start} {{\n{body}\ni -= 1\n}}\nprint(i)"),
            6 => format!("let mut i = {start}\nwhile i <= n {{\n{body}\ni += d % 2 + 1\n}}"),
            7 => format!("for at in {start}..n {{\nlet i = n + {MARGIN} - at\n{body}\n}}"),
            8 => format!("for i in {start}..n {{\n{body}\nj += 1\n}}"),
            9 => {
                let value = self.sweep_value(lists, lists.b, 2);
                format!(
                    "print(List::generate(n - {MARGIN}, |at| {{\nlet i = at + {MARGIN}\n{value}\n}}))"
                )
            }
            10 => format!(
                "let side = n / 2\nfor row in 0..2 {{\nfor column in 10..side {{\n\
                 let i = row * (side - 10) + column + 10\n{body}\n}}\n}}"
            ),
            _ => format!("for i in {start}..n {{\n{skipping}\n}}"),
        }
    }

    fn sweep_stmt(&mut self, lists: Lists, depth: u32) -> String {
        match self.below(16) {
            0 | 1 => format!(
                "total {} {}",
                self.one_of(&["+=", "+=", "-="]),
                self.sweep_int(lists, 2)
            ),
            2 => format!("sum += {}", self.sweep_float(lists, 2)),
            3 if self.chance(40) => format!("total = {}", self.sweep_int(lists, 1)),
            4 => {
                let jump = self.one_of(&["break", "break", "return"]);
                let (value, rare) = (self.sweep_int(lists, 1), self.below(40));
                format!("if {value} == {rare} {{\nprint((i, total, sum, a))\n{jump}\n}}")
            }
            5..=8 if depth > 0 => {
                let (cond, then) = (self.sweep_cond(lists, 0), self.sweep_stmt(lists, 0));
                match self.chance(50) {
                    true => format!("if {cond} {{\n{then}\n}}"),
                    false => format!(
                        "if {cond} {{\n{then}\n}} else {{\n{}\n}}",
                        self.sweep_stmt(lists, 0)
                    ),
                }
            }
            9 | 10 if depth > 0 => {
                let range = self.one_of(&["-1..=1", "0..3", "(0..2).rev()", "0..0", "-4..5"]);
                let body = self
                    .sweep_stmt(lists, depth - 1)
                    .replace("[i]", "[i + near]");
                let skip = self.one_of(&["", "", "if near == 0 { continue }\n"]);
                format!("for near in {range} {{\n{skip}{body}\n}}")
            }
            11 if self.chance(60) => {
                let int = self.sweep_int(lists, 1);
                match self.below(6) {
                    0 => format!("cell.n = {int} & 7"),
                    1 => format!("sweep_global = {int} & 7"),
                    2 => format!("kept.push([{int}])"),
                    3 => format!("kept[0].push({int})"),
                    4 => "if b.len() < 200 {\nb.push(b[i])\n}".into(),
                    _ => format!(
                        "match {int} & 3 {{\n0 => total += 1,\n1 => sum += x,\n2 => j = 21,\n_ => {{}}\n}}"
                    ),
                }
            }
            _ if lists.has_item => format!("total += {}", self.sweep_int(lists, 2)),
            _ => {
                let (list, element) =
                    self.one_of(&[("a", lists.a), ("a", lists.a), ("b", lists.b)]);
                format!(
                    "{list}[{}] = {}",
                    self.sweep_index(),
                    self.sweep_value(lists, element, 2)
                )
            }
        }
    }

    fn sweep_index(&mut self) -> &'static str {
        match self.chance(70) {
            true => "i",
            false => self.one_of(&[
                "i - 1",
                "i + 1",
                "i - 2",
                "i + 7",
                "i - 15",
                "i - 16",
                "i - d",
                "i + d",
                "j",
                "d",
                "i / 2",
                "i + cell.n",
                "i + sweep_global",
                "n + 20 - i",
            ]),
        }
    }

    fn sweep_value(&mut self, lists: Lists, element: Element, depth: u32) -> String {
        match element {
            Element::Int => self.sweep_int(lists, depth),
            Element::Float => self.sweep_float(lists, depth),
            Element::Byte => {
                let int = self.sweep_int(lists, depth);
                match self.below(12) {
                    0 => int,
                    1..=3 => format!("{int}.clamp(0, 255)"),
                    4 | 5 => format!("{int}.abs() % 256"),
                    _ => format!("{int} & 255"),
                }
            }
        }
    }

    /// An element of one of the lists, and whether it is a float.
    fn sweep_element(&mut self, lists: Lists) -> (String, bool) {
        let (list, element) = match self.chance(10) {
            true => ("rows[d % 2]", lists.b),
            false => self.one_of(&[("a", lists.a), ("b", lists.b)]),
        };
        match lists.has_item && self.chance(80) {
            true => ("item".into(), lists.a == Element::Float),
            false => (
                format!("{list}[{}]", self.sweep_index()),
                element == Element::Float,
            ),
        }
    }

    fn sweep_int(&mut self, lists: Lists, depth: u32) -> String {
        if depth == 0 || self.chance(15) {
            return match self.sweep_element(lists) {
                _ if self.chance(25) => self
                    .one_of(&[
                        "k",
                        "k",
                        "i",
                        "j",
                        "cell.n",
                        "sweep_global",
                        "b.len()",
                        "(3)",
                        "(100)",
                    ])
                    .into(),
                (float, true) if self.chance(50) => format!("(({float} > x) as Int)"),
                (float, true) => format!("(({float} * x) as Int >> 1)"),
                (int, false) => int,
            };
        }
        let (a, b) = (
            self.sweep_int(lists, depth - 1),
            self.sweep_int(lists, depth - 1),
        );
        match self.below(12) {
            0 | 1 => format!(
                "({a} {} {})",
                self.one_of(&["/", "%", "*"]),
                self.one_of(&[2, 3, 9, 10, 256, -4])
            ),
            2 => format!(
                "({a} {} {})",
                self.one_of(&[">>", ">>", "<<"]),
                self.one_of(&[1, 3, 8, 17])
            ),
            3 => format!("{a}.{}({b})", self.one_of(&["min", "max"])),
            4 => format!(
                "{a}.{}({b})",
                self.one_of(&["wrapping_add", "wrapping_mul"])
            ),
            5 => format!(
                "(if {} {{ {a} }} else {{ {b} }})",
                self.sweep_cond(lists, 0)
            ),
            6 => format!("({a} {} {b})", self.one_of(&["&", "|", "^"])),
            _ => format!("({a} {} {b})", self.one_of(&["+", "+", "-", "*"])),
        }
    }

    fn sweep_float(&mut self, lists: Lists, depth: u32) -> String {
        if depth == 0 || self.chance(15) {
            return match self.sweep_element(lists) {
                _ if self.chance(25) => self
                    .one_of(&["x", "(0.1)", "(-0.0)", "(i as Float)"])
                    .into(),
                (float, true) => float,
                (int, false) => format!("({int} as Float)"),
            };
        }
        let (a, b) = (
            self.sweep_float(lists, depth - 1),
            self.sweep_float(lists, depth - 1),
        );
        match self.below(10) {
            0 => format!(
                "{a}.{}()",
                self.one_of(&["abs", "sqrt", "floor", "ceil", "round"])
            ),
            1 => format!("{a}.{}({b})", self.one_of(&["min", "max"])),
            2 => format!(
                "(if {} {{ {a} }} else {{ -{b} }})",
                self.sweep_cond(lists, 0)
            ),
            _ => format!("({a} {} {b})", self.one_of(&["+", "-", "*", "/"])),
        }
    }

    fn sweep_cond(&mut self, lists: Lists, depth: u32) -> String {
        let op = self.one_of(&["<", "<=", ">", ">=", "==", "!="]);
        let [a, b] = [(); 2].map(|()| match lists.a {
            Element::Float => self.sweep_float(lists, depth),
            Element::Int | Element::Byte => self.sweep_int(lists, depth),
        });
        match self.chance(15) {
            true => format!(
                "{a} {op} {b} {} {}",
                self.one_of(&["&&", "||"]),
                self.sweep_cond(lists, depth)
            ),
            false => format!("{a} {op} {b}"),
        }
    }

    fn sweep_call(&mut self, name: &str, lists: Lists) -> String {
        let iterations = self.one_of(&[0, 1, 16, 17, 18, 33, 35, 40, 47, 50, 61, 70]);
        let n = MARGIN + iterations;
        let a = self.sweep_list(lists.a, n + MARGIN + 1);
        let b = match self.below(50) {
            0 => self.sweep_list(lists.b, n - 3),
            1..=14 if lists.a == lists.b => "a".into(),
            _ => self.sweep_list(lists.b, n + MARGIN + 1),
        };
        let k = match self.chance(80) {
            true => self.below(300).to_string(),
            false => self.odd_int(),
        };
        let d = self.one_of(&[0, 1, 2, 7, 8, 15, 16, 17, 20]);
        let x = self.one_of(&["0.5", "0.5", "-0.0", "1e300"]);
        format!("{{\nlet a = {a}\n{name}(a, {b}, {n}, {k}, {d}, {x})\n}}\n")
    }

    fn sweep_list(&mut self, element: Element, len: usize) -> String {
        let step = 1 + self.below(200);
        match element {
            Element::Byte => format!("Bytes::from_list(sweep_ints({len}, {step}, 256, 0, 255))"),
            Element::Float => {
                let odd = self.one_of(&["0.0 / 0.0", "-0.0", "1.0 / 0.0", "1e-320", "2.5"]);
                format!("sweep_floats({len}, {step}, {odd})")
            }
            Element::Int => {
                let (modulus, least) =
                    self.one_of(&[(50, 0), (1000, 0), (1000, 0), (90, -40), (999, 64_537)]);
                let odd = if self.chance(50) {
                    self.odd_int()
                } else {
                    "7".into()
                };
                format!("sweep_ints({len}, {step}, {modulus}, {least}, {odd})")
            }
        }
    }

    /// One at the edge of a window or of a lane, and now and then of a word.
    fn odd_int(&mut self) -> String {
        let bits = match self.chance(10) {
            true => self.one_of(&[44, 56, 61, 62]),
            false => self.one_of(&[0, 12, 15, 16, 30, 31]),
        };
        let edge = (1_i64 << bits) - self.below(2) as i64;
        self.one_of(&[edge, edge, -edge, -edge - 1]).to_string()
    }
}

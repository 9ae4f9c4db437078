//! Chains of the methods of lists, which an optimiser makes one loop of unless that could be seen.
//!
//! Most links only compute. The others are what can give a fusion away: they print, fail, leave early,
//! or change or read what another link does. Where links may fail, a few elements are huge or zero, so
//! that several links would, each at another element.

use fastrand::Rng;

use crate::ty::{Ty, commas};
use crate::{Generator, indent};

/// A short program for a seed, which is nothing but chains. The last of them may fail.
pub fn chains(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        ..Generator::default()
    };
    generator.body.result = Some(Ty::Int);
    let mut text = include_str!("prelude.eld").to_owned();
    for risk in [0, 0, 8, 16] {
        let name = generator.fresh_name();
        generator.risk = risk;
        let stmts = generator.chain_stmts();
        text += &indent(&format!(
            "fn {name}() -> Int {{\n{stmts}\n0\n}}\nprint({name}())"
        ));
    }
    text
}

/// The variables of one chain.
struct Chain {
    source: String,
    /// A second list, which may be the source under another name.
    other: String,
    cell: String,
    tally: String,
    may_fail: bool,
}

impl Generator {
    /// Statements that run a chain, and print all that it may have changed.
    pub(crate) fn chain_stmts(&mut self) -> String {
        let chain = Chain {
            source: self.fresh_name(),
            other: self.fresh_name(),
            cell: self.fresh_name(),
            tally: self.fresh_name(),
            may_fail: self.chance(self.risk * 6),
        };
        let Chain {
            source,
            other,
            cell,
            tally,
            ..
        } = &chain;
        let first = self.numbers(&chain);
        let second = match self.below(4) {
            0 => format!("pick(hidden(\"1\") > 0, {source}, [])"),
            _ => self.numbers(&chain),
        };
        let mut lines = vec![
            format!("let {source}: List<Int> = {first}"),
            format!("let {other}: List<Int> = {second}"),
            format!("let {cell} = Cell {{ value: 1 }}"),
            format!("let mut {tally} = 2"),
        ];

        let mut list =
            self.chain_source(&chain) + &self.several(0, 3, |it| it.link(&chain)).concat();
        let mut afterwards = format!("print(({source}, {other}, {cell}.value, {tally}))");
        if self.chance(25) {
            let name = self.fresh_name();
            lines.push(format!("let {name} = {list}"));
            lines.push(self.chain_effect(&chain, "3"));
            afterwards += &match self.below(3) {
                0 => format!("\nprint({name}.len())"),
                1 => format!("\nprint({name}.max())"),
                _ => String::new(),
            };
            list = name;
        }
        lines.push(self.chain_end(&chain, &list));
        lines.push(afterwards);
        format!("if true {{\n{}\n}}", lines.join("\n"))
    }

    fn numbers(&mut self, chain: &Chain) -> String {
        let numbers = self.several(0, 6, |this| match chain.may_fail && this.chance(30) {
            true => this
                .one_of(&[
                    "0",
                    "-1",
                    "64",
                    "Int::MAX",
                    "Int::MIN",
                    "(1 << 62)",
                    "(1 << 32)",
                ])
                .into(),
            false => (this.below(9) + 1).to_string(),
        });
        format!("[{}]", commas(numbers))
    }

    fn chain_source(&mut self, chain: &Chain) -> String {
        let (source, count) = (&chain.source, self.below(6));
        match self.below(12) {
            0 => format!("(1..={count}).map(|x| {})", self.number_of_x(chain)),
            1 => format!("(0..{source}.len()).rev()"),
            2 => format!("List::generate({count}, |x| {})", self.number_of_x(chain)),
            3 => format!("{source}.enumerate().to_map().values()"),
            4 => format!("{source}.copy()"),
            5 => format!("spaced({source}, {count})"),
            6 => {
                let text = self.one_of(&["", "a1", "né€😀z\u{10ffff}"]);
                let units = self.one_of(&["chars()", "bytes()"]);
                format!("\"{text}\".{units}.map(|it| (it as Int) % 61 + 1)")
            }
            _ => source.clone(),
        }
    }

    fn link(&mut self, chain: &Chain) -> String {
        let (other, count) = (&chain.other, self.below(4));
        let (number, test) = (self.number_of_x(chain), self.test_of_x(chain));
        match self.below(18) {
            0..=2 => format!(".filter(|x| {test})"),
            3 => format!(".take_while(|x| {test})"),
            4 => format!(".filter_map(|x| if {test} {{ Some({number}) }} else {{ None }})"),
            5 => format!(".enumerate().map(|(i, x)| i ^ {number})"),
            6 => format!(".zip({other}).map(|(x, y)| y ^ {number})"),
            7 => format!(".flat_map(|x| [x, {number}])"),
            8 => format!(".take(2).flat_map(|_| {other})"),
            9 => format!(".{}({count})", self.one_of(&["skip", "take"])),
            10 => self
                .one_of(&[
                    ".rev()",
                    ".step_by(2)",
                    ".chunks(2).map(|it| it[0] ^ it.len())",
                ])
                .into(),
            11 => {
                let last = if chain.may_fail { self.below(3) } else { 1 };
                format!(".windows(2).map(|pair| pair[0] ^ pair[{last}])")
            }
            12 => format!(".map(|x| Cell {{ value: {number} }}).map(|it| it.value)"),
            _ => format!(".map(|x| {number})"),
        }
    }

    /// A statement that consumes the list.
    fn chain_end(&mut self, chain: &Chain, list: &str) -> String {
        let (number, test) = (self.number_of_x(chain), self.test_of_x(chain));
        let method = match self.below(16) {
            0 | 1 => "sum()".to_owned(),
            2 => format!("fold(0, |all, x| all.rotate_left(7) ^ {number})"),
            3 | 4 => format!(
                "{}(|x| {test})",
                self.one_of(&["any", "all", "find", "position", "count"])
            ),
            5 => format!(
                "{}(|x| {number})",
                self.one_of(&["min_by_key", "max_by_key", "map"])
            ),
            6 => self
                .one_of(&["len()", "max()", "contains(3)", "reduce(|a, b| a - b)"])
                .into(),
            7 => format!("try_map(|x| if {test} {{ Ok({number}) }} else {{ Err(x) }})"),
            8 => format!("partition(|x| {test})"),
            9 => {
                return format!(
                    "print({}.zip({list}).count(|(y, x)| y > {number}))",
                    chain.other
                );
            }
            _ => return self.chain_loop(chain, list),
        };
        format!("print({list}.{method})")
    }

    fn chain_loop(&mut self, chain: &Chain, list: &str) -> String {
        let body = self.several(1, 3, |this| match this.below(8) {
            0 => format!("if {} {{\nbreak\n}}", this.test_of_x(chain)),
            1 => format!("if {} {{\ncontinue\n}}", this.test_of_x(chain)),
            2 if let Some(ty) = this.body.result.clone() => {
                format!(
                    "if {} {{\nreturn {}\n}}",
                    this.test_of_x(chain),
                    this.expr(&ty, 0)
                )
            }
            3 | 4 => this.chain_effect(chain, "x"),
            _ => format!("{} ^= {}", chain.tally, this.number_of_x(chain)),
        });
        let body = body.join("\n");
        match self.chance(30) {
            true => format!(
                "for (i, x) in {list}.enumerate() {{\n{} ^= i\n{body};\n}}",
                chain.tally
            ),
            false => format!("for x in {list} {{\n{body};\n}}"),
        }
    }

    fn test_of_x(&mut self, chain: &Chain) -> String {
        let test = self.one_of(&["% 2 == 0", "% 3 != 0", "< 8", "> 2"]);
        format!("{} {test}", self.number_of_x(chain))
    }

    /// An `Int` that is computed from `x`. It is small and positive unless the chain may fail.
    fn number_of_x(&mut self, chain: &Chain) -> String {
        let Chain {
            source,
            other,
            cell,
            tally,
            ..
        } = chain;
        let number = match self.below(12) {
            0..=6 if chain.may_fail => {
                let index = format!("{other}[x]");
                let panic = "if x == 64 { panic(f\"at {x}\") } else { x }";
                let operations = [
                    "x * x",
                    "x + 9",
                    "x - 9",
                    "-x",
                    "90 / x",
                    "x / (x | -1)",
                    "9 % x",
                    "1 << x",
                    &index,
                    panic,
                ];
                self.one_of(&operations).to_owned()
            }
            0..=3 => self
                .one_of(&["x % 50 * 3", "x + 1", "90 / (x | 1)", "1 << (x & 3)"])
                .into(),
            4 => format!("x ^ {cell}.value"),
            5 => format!("x ^ {tally}"),
            6 => format!("x ^ {}.len()", self.one_of(&[source, other])),
            _ => self.one_of(&["x", "x ^ 5", "x >> 1"]).into(),
        };
        match self.chance(12) {
            true => format!("({{\n{};\n{number}\n}})", self.chain_effect(chain, "x")),
            false => format!("({number})"),
        }
    }

    fn chain_effect(&mut self, chain: &Chain, value: &str) -> String {
        let list = self.one_of(&[&chain.source, &chain.other]);
        match self.below(8) {
            0 => format!("{}.value ^= {value}", chain.cell),
            1 => format!("{} ^= {value}", chain.tally),
            2 => format!("if {list}.len() < 8 {{\n{list}.push({value})\n}}"),
            3 | 4 => format!("if {list}.len() > 2 {{\n{list}[2] = {value}\n}}"),
            5 => format!("{list}.{}", self.one_of(&["pop()", "reverse()"])),
            _ => format!("print({value})"),
        }
    }
}

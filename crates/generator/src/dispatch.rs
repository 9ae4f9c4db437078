//! Loops of indirect calls, whose targets may be few and small enough to be called directly.

use crate::Generator;
use crate::ty::{Ty, commas};

impl Generator {
    /// Declares some types with one trait, and calls them as `dyn`s or through function values.
    pub(crate) fn dispatch_scene(&mut self) -> String {
        let name = self.fresh_name();
        let step = format!("Step_{name}");
        let mut parts = vec![format!(
            "trait {step} {{\nfn step(self, x: Int) -> Int\nfn weight(self) -> Float {{ 0.5 }}\n}}"
        )];
        let mut values = Vec::new();
        for index in 0..self.one_of(&[1, 2, 2, 3, 3, 4, 5, 9]) {
            let ty = format!("{step}_{index}");
            let (field, value, body) = self.target(&step, values.last());
            parts.push(format!(
                "struct {ty} {{ held: {field} }}\nimpl {step} for {ty} {{\nfn step(self, x: Int) -> Int {{\n{body}\n}}\n}}"
            ));
            values.push(format!("({ty} {{ held: {value} }} as dyn {step})"));
        }
        self.rng.shuffle(&mut values);
        let (steps, call) = match self.chance(65) {
            true => (commas(values), "(step.step(x), step.weight())"),
            false => (self.function_values(&values[0]), "(step(x).0, 1.0)"),
        };
        let start = self.expr(&Ty::Int, 1);
        parts.push(format!(
            "fn {name}(start: Int) {{
let steps = [{steps}]
let mut x = start
for round in 0..2 {{
for step in steps {{
let (next, weight) = {call}
x = next ^ round ^ (weight as Int)
}}
print(x)
}}
}}
{name}({start})"
        ));
        parts.join("\n")
    }

    /// The type and the value of a field, and the body of a method. A composite holds the `previous`.
    fn target(&mut self, step: &str, previous: Option<&String>) -> (String, String, String) {
        if let Some(previous) = previous.filter(|_| self.chance(15)) {
            let body = "let mut y = x\nfor part in self.held { y ^= part.step(y) }\ny";
            return (
                format!("List<dyn {step}>"),
                format!("[{previous}]"),
                body.into(),
            );
        }
        let body = match self.below(6) {
            0 if self.may_fail() => "x * self.held".into(),
            1 if self.may_fail() => "x / (self.held & 1)".into(),
            2 => "let old = self.held\nself.held = x\nold".into(),
            // This is too long to inline.
            3 if self.chance(30) => {
                format!("let mut y = x\n{}y", "y ^= y >> 3 & self.held\n".repeat(25))
            }
            4 => "traced(x) & self.held".into(),
            _ => "x.wrapping_add(self.held)".to_owned(),
        };
        ("Int".into(), self.construct(&Ty::Int, 0), body)
    }

    /// Values of the type `fn(Int) -> (Int, Char)`, which the rest of a program seldom has.
    fn function_values(&mut self, object: &str) -> String {
        let method = format!("|x: Int| ({object}.step(x), 'm')");
        let options = [
            "|x: Int| (x ^ start, 'c')",
            "|x: Int| (traced(x), 't')",
            "|x: Int| (x >> 1, 's')",
            &method,
        ];
        commas(self.several(1, 4, |this| this.one_of(&options)))
    }
}

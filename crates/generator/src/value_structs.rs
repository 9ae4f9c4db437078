//! Structs that may be flattened, and the one use of each that only just forbids it.

use crate::Generator;
use crate::ty::{Ty, commas};

impl Generator {
    /// Declares a struct inside another, and keeps them in all that can hold a value.
    pub(crate) fn value_struct_scene(&mut self) -> String {
        let name = self.fresh_name();
        let (inner, outer) = (format!("Inner_{name}"), format!("Outer_{name}"));
        // The outer one has twice as many words, which is on either side of each limit.
        let (int, float) = (Ty::Int, Ty::Float);
        let others = [Ty::Bool, Ty::String, int.option(), int.list()];
        let tys = self.several(1, 8, |this| match this.chance(80) {
            true => this.one_of(&[int.clone(), float.clone()]),
            false => this.one_of(&others),
        });
        let fields = commas(tys.iter().zip(0..).map(|(ty, at)| format!("f{at}: {ty}")));
        let [first, second] = [(); 2].map(|()| {
            let values = tys.iter().zip(0..);
            let values = values.map(|(ty, at)| format!("f{at}: {}", self.expr(ty, 0)));
            format!("{inner} {{ {} }}", commas(values))
        });
        let (spoiler_items, spoiler) = self.identity_use(&name, &inner);
        let is_hashable = !tys.contains(&float);
        let uses = self.several(1, 2, |this| this.value_use(&outer, is_hashable));
        let uses = uses.join("\n");
        format!(
            "struct {inner} {{ {fields} }}
struct {outer} {{ key: Int, left: {inner}, right: {inner} }}
{spoiler_items}
fn {name}(a: {inner}, b: {inner}, n: Int) {{
let rows = List::generate(4, |i| {outer} {{ key: (i ^ n) & 3, left: pick(i < 2, a, b), right: a }})
{spoiler}
{uses}
}}
{name}({first}, {second}, {})",
            self.expr(&Ty::Int, 1)
        )
    }

    /// Items, and statements whose output would be wrong if `a` were a copy. Half of them are empty.
    fn identity_use(&mut self, name: &str, inner: &str) -> (String, String) {
        let ring = format!("Ring_{name}");
        let (items, stmts) = match self.below(16) {
            0 => (String::new(), "rows[0].right.f0 = b.f0\nprint(a)".into()),
            1 => (
                String::new(),
                "(a.f0, b.f0) = (b.f0, a.f0)\nprint(rows[1])".into(),
            ),
            2 => (
                String::new(),
                format!("print((same(a, rows[0].left), same(a, {inner} {{ ..a }})))"),
            ),
            3 => (
                format!("fn is_{name}(a, b) {{ same(a, b) }}"),
                format!("print((is_{name}(a, rows[1].right), is_{name}(a, {inner} {{ ..a }})))"),
            ),
            4 => (
                format!("struct {ring} {{ item: {inner}, next: List<{ring}> }}"),
                format!(
                    "let ring = {ring} {{ item: a, next: [] }}\nring.next.push(ring)\nprint(ring)"
                ),
            ),
            5 if self.may_fail() => (
                format!("struct {ring} {{ next: List<{ring}> }}"),
                format!(
                    "let ring = {ring} {{ next: [] }}\nring.next.push(ring)\nprint([(ring, a)] == [(ring, b)])"
                ),
            ),
            6 => (
                format!(
                    "impl Score for {inner} {{\nfn score(self, bonus: Int) -> Int {{ bonus }}\n}}"
                ),
                "print([a as dyn Score, 1 as dyn Score])".into(),
            ),
            7 => (
                format!("enum {ring} {{ Plain(Int), Held({inner}) }}"),
                format!("print([{ring}::Plain(n), {ring}::Held(b)])"),
            ),
            _ => Default::default(),
        };
        (items, stmts)
    }

    /// Statements that copy the `rows` about.
    fn value_use(&mut self, outer: &str, is_hashable: bool) -> String {
        match self.below(6) {
            0 => {
                "let sorted = rows.copy()\nsorted.sort()\nprint((sorted, rows.min(), a < b))".into()
            }
            1 if is_hashable => "let counts = [a: 0]
for row in rows { counts[row.left] = counts.get(row.left).unwrap_or(0) + row.key }
print(counts)"
                .into(),
            2 => format!(
                "print((rows[0] == rows[1], rows.get(n & 7), {outer} {{ key: n, ..rows[3] }}))"
            ),
            _ => {
                // A word that is read late must be read from the element as it was.
                let change = self.one_of(&[
                    "",
                    "rows[i] = rows[3 - i]",
                    "if row.key == 1 { rows[i] = rows[0] }",
                    "i = 3 - i",
                    "if row.key == 0 { rows.reverse() }",
                ]);
                format!(
                    "let mut best = None
for at in 0..4 {{
let mut i = at
let row = rows[i]
{change}
if row.key < (n & 3) {{ continue }}
best = Some(row)
}}
print(best)"
                )
            }
        }
    }
}

//! Loops, and the jumps that leave them.

use crate::Generator;
use crate::ty::Ty;

/// A loop that is being written.
#[derive(Clone)]
pub(crate) struct Loop {
    label: Option<String>,
    /// What its `break` takes. Such a loop runs once, so nothing may `continue` it.
    value: Option<Ty>,
}

impl Generator {
    /// Whether one more loop can be nested here without making the program slow.
    pub(crate) fn has_room_for_loop(&self) -> bool {
        self.body
            .loops
            .iter()
            .filter(|it| it.value.is_none())
            .count()
            < 2
    }

    /// A `break` or a `continue` of the innermost loop or of one with a label.
    pub(crate) fn loop_jump(&mut self, depth: u32) -> Option<String> {
        let innermost = self.body.loops.len().checked_sub(1)?;
        let index = match self.below(innermost + 1) {
            index if self.body.loops[index].label.is_some() => index,
            _ => innermost,
        };
        let Loop { label, value } = self.body.loops[index].clone();
        let label = label.filter(|_| index < innermost || self.chance(50));
        let label = label.map(|it| format!(" {it}")).unwrap_or_default();
        Some(match value {
            Some(ty) => format!("break{label} {}", self.expr(&ty, depth)),
            None => format!("{}{label}", self.one_of(&["break", "continue"])),
        })
    }

    /// A `loop` that gives a value, which a loop inside it may be the one to give.
    pub(crate) fn value_loop(&mut self, ty: &Ty, depth: u32) -> String {
        let label = format!("'{}", self.fresh_name());
        self.body.loops.push(Loop {
            label: Some(label.clone()),
            value: Some(ty.clone()),
        });
        let stmt = self.scoped(|this| match depth > 0 && this.has_room_for_loop() {
            true => this.loop_stmt(depth - 1),
            false => this.jump(0).unwrap_or_default(),
        });
        let value = self.expr(ty, depth);
        self.body.loops.pop();
        format!("({label}: loop {{\n{stmt}\nbreak {value}\n}})")
    }

    pub(crate) fn loop_stmt(&mut self, depth: u32) -> String {
        let label = self.chance(50).then(|| format!("'{}", self.fresh_name()));
        let prefix = label
            .as_ref()
            .map(|it| format!("{it}: "))
            .unwrap_or_default();
        self.scoped(|this| {
            // A `break` in the head would not belong to this loop, so none is generated there.
            let outer = std::mem::take(&mut this.body.loops);
            let head = this.loop_head(&prefix, depth);
            this.body.loops = outer;
            this.body.loops.push(Loop { label, value: None });
            let body = this.stmts(depth);
            this.body.loops.pop();
            format!("{head}\n{body}\n}}")
        })
    }

    /// All that comes before a loop's own statements. `label` is empty or ends in a colon.
    fn loop_head(&mut self, label: &str, depth: u32) -> String {
        let iterations = self.below(6);
        let is_collection =
            |ty: &Ty| matches!(ty, Ty::List(_) | Ty::Map(..) | Ty::Set(_) | Ty::Bytes);
        let collection = self
            .find_variable(|it| is_collection(&it.ty))
            .filter(|_| self.chance(45));
        let (source, ty) = match collection.as_ref().map(|it| (&it.name, &it.ty)) {
            // The shape whose bounds checks an optimiser removes, though the body may shrink the list.
            Some((name, Ty::List(item))) if self.chance(50) => {
                let index = self.declare(&Ty::Int);
                let item = self.declare(item);
                return format!(
                    "{label}for {index} in 0..{name}.len() {{\nlet {item} = {name}[{index}]"
                );
            }
            Some((name, Ty::List(item))) => (name.clone(), (**item).clone()),
            Some((name, Ty::Map(key, value))) => (
                self.iterated(name),
                Ty::Tuple(vec![(**key).clone(), (**value).clone()]),
            ),
            Some((name, Ty::Bytes)) => (name.clone(), Ty::Int),
            Some((name, Ty::Set(key))) => (self.iterated(name), (**key).clone()),
            _ => match self.below(10) {
                0 if !self.is_kernel => (self.construct(&Ty::String, 0), Ty::Char),
                1 => (
                    self.one_of(&["(Int::MAX - 2)..=Int::MAX", "Int::MIN..(Int::MIN + 2)"])
                        .into(),
                    Ty::Int,
                ),
                2 => (
                    format!(
                        "(-1..={iterations}).{}",
                        self.one_of(&["rev()", "step_by(2)"])
                    ),
                    Ty::Int,
                ),
                3 | 4 => {
                    let counter = self.declare(&Ty::Int);
                    let head = match self.below(3) {
                        0 => format!("while {counter} < {iterations} {{"),
                        1 => format!(
                            "while {counter} < {iterations} && {} {{",
                            self.let_condition(depth)
                        ),
                        _ => format!("loop {{\nif {counter} >= {iterations} {{ break }}"),
                    };
                    return format!("let mut {counter} = 0\n{label}{head}\n{counter} += 1");
                }
                5 => {
                    let (start, end) = (self.expr(&Ty::Int, depth), self.expr(&Ty::Int, depth));
                    (format!("({start} % 3)..({end} % 6)"), Ty::Int)
                }
                6 | 7 if !self.is_kernel && !self.avoids_iterators => {
                    let item = self.familiar_ty();
                    (self.iter_chain(&item, depth), item)
                }
                _ => (format!("0..{iterations}"), Ty::Int),
            },
        };
        format!("{label}for {} in {source} {{", self.declare(&ty))
    }

    /// A map or a set to loop over. It is an error to change the keys of the original meanwhile.
    fn iterated(&mut self, name: &str) -> String {
        let copy = if self.risk > 0 { "" } else { ".copy()" };
        let is_iter = !self.avoids_iterators && self.chance(50);
        format!("{name}{copy}{}", if is_iter { ".iter()" } else { "" })
    }
}

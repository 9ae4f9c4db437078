//! The rows of patterns, and of the variables that they bind.

use syntax::outline::{ArenaIndex, Outline};

use super::code::{Code, literal};
use super::{Layout, position};
use crate::*;

impl Code<'_> {
    /// A pattern as the child of a node.
    pub(super) fn pat(&self, pat: PatIdx) -> Outline {
        let index = ArenaIndex::Pat(position(pat));
        self.printer.child(index, || self.pat_row(pat))
    }

    pub(super) fn pat_row(&self, pat: PatIdx) -> Outline {
        let all = |role: &'static str, pats: &[PatIdx]| -> Vec<_> {
            let child = |&pat| self.printer.named(role, self.pat(pat));
            pats.iter().map(child).collect()
        };
        let row = match &self.body.db[pat] {
            Pat::Invalid(parts) if parts.is_empty() => Outline::absent("Missing"),
            Pat::Invalid(parts) => Outline::absent("Invalid").with_children(all("parts", parts)),
            Pat::Wildcard => Outline::node("Wildcard"),
            Pat::Bind(variable) => {
                let def = variable.definition(self.id);
                self.printer
                    .definition("Bind", self.declared(*variable), def)
            }
            Pat::Literal(value) => Outline::node("Literal").with_detail(literal(value)),
            Pat::Range { start, end } => {
                Outline::node("Range").with_detail(format!("{}..={}", literal(start), literal(end)))
            }
            Pat::Tuple(elements) => Outline::node("Tuple").with_children(all("elements", elements)),
            Pat::Variant { variant, fields } => self
                .variant("Variant", *variant)
                .with_children(self.fields(pat, *variant, fields)),
            Pat::List {
                before,
                rest,
                after,
            } => Outline::node("List")
                .with_children(all("before", before))
                .with_children(rest.map(|rest| self.pat(rest).with_role("rest")))
                .with_children(all("after", after)),
            Pat::Or(pats) => Outline::node("Or").with_children(all("alternatives", pats)),
        };
        row.with_children(self.alias(self.body.db.pat_alias(pat)))
            .with_index(ArenaIndex::Pat(position(pat)))
            .with_facts((self.printer.facts)(Node::Pat(self.id, pat)))
            .with_range(self.source_map.pat(pat))
    }

    /// The fields of a variant's pattern. A tree shows a wildcard for each that `..` leaves out,
    /// although the arena has none.
    fn fields(&self, pat: PatIdx, variant: VariantId, written: &[(u32, PatIdx)]) -> Vec<Outline> {
        let declared = &self.printer.program[variant];
        let mut written = written.iter().peekable();
        let field = |(field, index): (&Field, u32)| {
            let row = match (written.next_if(|it| it.0 == index), self.printer.layout) {
                (Some(&(_, child)), _) => self.pat(child),
                (None, Layout::Tree) => {
                    Outline::node("Wildcard").with_range(self.source_map.pat(pat))
                }
                (None, Layout::Flat) => return None,
            };
            Some(match declared.shape {
                Shape::Named => row.with_role(field.name.to_string()),
                Shape::Tuple | Shape::Unit => self.printer.named("fields", row),
            })
        };
        declared.fields.iter().zip(0..).filter_map(field).collect()
    }

    pub(super) fn local_row(&self, local: LocalIdx) -> Outline {
        let mut detail = self.declared(Variable::Local(local));
        if self.body.db[local].captured {
            detail += " (captured)";
        }
        Outline::node("Local")
            .with_index(ArenaIndex::Local(position(local)))
            .with_detail(detail)
            .with_range(self.source_map.local(local))
    }

    /// A variable's name as its definition shows it, such as `mut i`.
    fn declared(&self, variable: Variable) -> String {
        let (name, mutable, generated) = match variable {
            Variable::Local(id) => {
                let local = &self.body.db[id];
                (&local.name, local.mutable, local.generated)
            }
            Variable::Global(id) => {
                let global = &self.printer.program[id];
                (&global.name, global.mutable, false)
            }
        };
        let prefix = if mutable { "mut " } else { "" };
        let suffix = if generated { " (generated)" } else { "" };
        format!("{prefix}{name}{suffix}")
    }
}

//! The text of `eldiro show types`. The tree of `eldiro show typed` is in `typed`.

mod typed;

use std::fmt::Write;

use hir::{BodyId, Definition, GlobalId, ModuleId, Owner};

use crate::{Db, Generic};

impl Db<'_> {
    /// The type of every variable and function of a module, in source order. The locals of each
    /// function stand indented under it.
    pub fn outline_types(self, module: ModuleId) -> String {
        let hir = self.hir;
        let start = |def| hir.span(def).range.start();
        let mut entries = Vec::new();
        for index in 0..hir[module].items.globals.len() {
            let global = GlobalId::new(module, index);
            if hir[module].items.it != Some(global) {
                let line = format!("{}: {}\n", hir[global].name, self.display_global(global));
                entries.push((start(Definition::Global(global)), line));
            }
        }
        for body in hir.bodies(module) {
            let (position, mut text) = match body {
                BodyId::Script(_) => {
                    entries.extend(self.local_lines(body));
                    continue;
                }
                BodyId::Function(function) => (
                    start(Definition::Function(function)),
                    format!(
                        "{}: {}\n",
                        self.full_name(function),
                        self.display_scheme(function)
                    ),
                ),
                BodyId::Test(test) => (
                    hir.test_span(test).range.start(),
                    format!("test {:?}\n", hir[test].name),
                ),
            };
            text.extend(self.local_lines(body).into_iter().map(|(_, line)| line));
            entries.push((position, text));
        }
        entries.sort_by_key(|(position, _)| *position);
        let mut text: String = entries.into_iter().map(|(_, text)| text).collect();

        let script = hir.body(BodyId::Script(module));
        if let hir::Expr::Block {
            tail: Some(tail), ..
        } = script.db[script.root]
            && let ty = self.body(BodyId::Script(module)).expr(tail)
            && !ty.is_unit()
        {
            _ = writeln!(text, "(value): {}", self.display(ty, &[]));
        }
        text
    }

    fn local_lines(self, body: BodyId) -> Vec<(diagnostics::TextSize, String)> {
        let (types, source_map) = (self.body(body), self.hir.source_map(body));
        let locals = self.hir.body(body).db.locals.iter();
        let mut lines: Vec<_> = (locals.filter(|(_, local)| !local.generated))
            .map(|(id, local)| {
                let ty = self.display(types.local(id), self.generics(body));
                (
                    source_map.local(id).start(),
                    format!("  {}: {ty}\n", local.name),
                )
            })
            .collect();
        lines.sort_by_key(|(position, _)| *position);
        lines
    }

    /// A function's name, after that of its type or trait if it has one.
    pub fn full_name(self, id: hir::FunctionId) -> String {
        let function = &self.hir[id];
        match function.owner {
            Owner::Module | Owner::Block => function.name.to_string(),
            Owner::Trait(of_trait) => format!("{}::{}", self.trait_name(of_trait), function.name),
            Owner::Impl(block) => {
                let ty = self.impl_self(block);
                let generics: Vec<_> = self.hir[block].generics.iter().map(Generic::from).collect();
                match crate::display::definition(ty) {
                    Some(def) => format!("{}::{}", self.hir.name(def), function.name),
                    None => format!("{}::{}", self.display(ty, &generics), function.name),
                }
            }
        }
    }
}

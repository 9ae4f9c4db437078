//! The text of `eldiro show types`. The tree of `eldiro show typed` is in `typed`.

mod typed;

use diagnostics::Span;
use hir::{BodyId, Definition, GlobalId, ModuleId, Owner};
use observation::Row;

use crate::Db;

impl Db<'_> {
    /// The type of every variable and function of a module, in source order. The locals of each
    /// function stand below it, and those of the top-level statements come last.
    pub fn outline_types(self, module: ModuleId) -> Vec<Row> {
        let hir = self.hir;
        let mut entries = Vec::new();
        for index in 0..hir[module].items.globals.len() {
            let global = GlobalId::new(module, index);
            if hir[module].items.it != Some(global) {
                let text = format!("{}: {}", hir[global].name, self.display_global(global));
                let span = hir.span(Definition::Global(global));
                entries.push(vec![Row::new("variable", text).with_span(span)]);
            }
        }
        for body in hir.bodies(module) {
            let heading = match body {
                BodyId::Script(_) => continue,
                BodyId::Function(function) => {
                    let (name, ty) = (self.full_name(function), self.display_scheme(function));
                    let span = hir.span(Definition::Function(function));
                    Row::new("signature", format!("{name}: {ty}")).with_span(span)
                }
                BodyId::Test(test) => {
                    let text = format!("test {:?}", hir[test].name);
                    Row::new("test", text).with_span(hir.test_span(test))
                }
            };
            entries.push([vec![heading], self.local_rows(body)].concat());
        }
        entries.sort_by_key(|rows| rows[0].span.map(|span| span.range.start()));
        let mut rows = entries.concat();

        let (id, script) = (BodyId::Script(module), hir.body(BodyId::Script(module)));
        let locals = self.local_rows(id);
        rows.extend(locals.first().map(|_| Row::new("script", "(statements)")));
        rows.extend(locals);
        if let hir::Expr::Block {
            tail: Some(tail), ..
        } = script.db[script.root]
            && let ty = self.body(id).expr(tail)
            && !ty.is_unit()
        {
            let span = Span::new(module.file(), hir.source_map(id).expr(tail));
            let text = format!("(value): {}", self.display(ty, &[]));
            rows.push(Row::new("value", text).with_span(span));
        }
        rows
    }

    fn local_rows(self, body: BodyId) -> Vec<Row> {
        let code = self.hir.body(body);
        let mut rows: Vec<_> = (code.written_locals())
            .map(|id| {
                let ty = self.display(self.body(body).local(id), self.generics(body));
                let span = self.hir.span(Definition::Local(body, id));
                let row = Row::new("variable", format!("{}: {ty}", code.db[id].name));
                row.with_span(span).with_depth(1)
            })
            .collect();
        rows.sort_by_key(|row| row.span.map(|span| span.range.start()));
        rows
    }

    /// A function's name, after that of its type or trait if it has one.
    pub fn full_name(self, id: hir::FunctionId) -> String {
        let function = &self.hir[id];
        match function.owner {
            Owner::Module | Owner::Block => function.name.to_string(),
            Owner::Trait(of_trait) => format!("{}::{}", self.trait_name(of_trait), function.name),
            Owner::Impl(block) => {
                let ty = self.impl_self(block);
                let generics = self.impl_generics(block);
                match crate::display::definition(ty) {
                    Some(def) => format!("{}::{}", self.hir.name(def), function.name),
                    None => format!("{}::{}", self.display(ty, &generics), function.name),
                }
            }
        }
    }
}

//! Adding some statements of earlier inputs once more, as new modules.
//!
//! A copy is checked afresh, so it may get other types than its original did. In all else it must
//! mean the same, and an error in it must point at the text that the user wrote. So it keeps the whole
//! text of its input, and is parsed with every other statement blanked out:
//!
//! ```text
//! text      print(n); let pair = (n, [])
//! parsed    ;    ;;;; let pair = (n, [])
//! ```
//!
//! While it is lowered, each name that it uses is bound to what it meant in the original. So its `n`
//! is the same variable although a later input may have shadowed that.

use diagnostics::Span;
use rustc_hash::FxHashMap;
use text_size::TextRange;

use crate::{Added, Definition, GlobalId, ModuleId, ModuleKind};
use crate::{NoModules, Program, Reference, Source};

impl Program {
    /// Copies top-level `let`s, functions and last expressions of inputs, given in written order.
    /// Each copy takes the place of its original, for the later copies and in the outer scope.
    pub fn add_copies(&mut self, statements: &[Span]) -> Vec<Added> {
        let mut copies = FxHashMap::default();
        let mut all = Vec::new();
        for statements in statements.chunk_by(|a, b| a.file == b.file) {
            let added = self.add_copy(statements, &copies);
            for copy in self.variables_and_functions(added.module) {
                copies.insert(self.original(copy), copy);
                if self.is_in_outer_scope(copy) {
                    self.bind(added.module, self.name(copy).into(), copy);
                }
            }
            all.push(added);
        }
        all
    }

    fn add_copy(
        &mut self,
        statements: &[Span],
        copies: &FxHashMap<Definition, Definition>,
    ) -> Added {
        let from = ModuleId::of_file(statements[0].file);
        let source = (self.slot(from).source.clone()).expect("an input has a source");
        let is_copied = |range: TextRange| {
            let next = statements.partition_point(|it| it.range.end() < range.end());
            (statements.get(next)).is_some_and(|it| it.range.contains_range(range))
        };

        let mut blanked = String::new();
        for token in syntax::tokens(&self.syntax(from)) {
            if token.kind().is_trivia() || is_copied(token.text_range()) {
                blanked += token.text();
            } else {
                blanked.extend((0..token.text().len()).map(|at| if at == 0 { ';' } else { ' ' }));
            }
        }

        let (before, module) = (self.checkpoint(), ModuleId(self.module_count() as u32));
        let uses = Vec::from_iter(self.references(from).filter(|it| is_copied(it.range)));
        for Reference { range, def } in uses {
            let is_qualified = source.text[..range.start().into()].ends_with("::");
            let name = &source.text[range];
            let is_found_anyway = match def {
                Definition::Local(..) | Definition::Label(..) | Definition::Field(_) => true,
                _ if def.module() == Some(from) => is_copied(self.span(def).range),
                _ => self.is_library(self.span(def).file) && !self.outer.has(name),
            };
            if !is_qualified && !is_found_anyway {
                let def = copies.get(&self.original(def)).copied().unwrap_or(def);
                self.bind(module, name.into(), def);
            }
        }
        let blanked = Source {
            name: source.name.clone(),
            text: blanked.into(),
        };
        // It needs no loader, because its original has loaded all that it imports.
        let added = self.add(ModuleKind::Input, blanked, &mut NoModules);
        self.slots[module.index()].source = Some(source);
        self.outer.rollback(before);

        let place = |def| self.span(def).range;
        let written = self.variables_and_functions(from);
        let by_place: FxHashMap<_, _> = written.map(|it| (place(it), self.original(it))).collect();
        let copies = self.variables_and_functions(module);
        let originals = copies.filter_map(|it| Some((it, *by_place.get(&place(it))?)));
        self.slots[module.index()].originals = originals.collect();
        added
    }

    /// The definition that the user wrote, of which `def` may be a copy.
    pub fn original(&self, def: Definition) -> Definition {
        let slot = def.module().map(|module| self.slot(module));
        slot.and_then(|it| it.originals.get(&def))
            .map_or(def, |&it| it)
    }

    fn variables_and_functions(
        &self,
        module: ModuleId,
    ) -> impl Iterator<Item = Definition> + use<> {
        let items = &self[module].items;
        let variables = (0..items.globals.len()).map(move |it| GlobalId::new(module, it));
        let functions = self.functions(module).map(Definition::Function);
        variables.map(Definition::Global).chain(functions)
    }
}

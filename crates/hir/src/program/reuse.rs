//! Taking over the lowered bodies of an earlier version of a program, for an editor.
//!
//! A body follows from its own tree, from what the program declares, and from which of those
//! declarations its place in the file can see. Where all three are as they were, only its source
//! map has to move. After an [`Edit`] inside a block, that holds of the signatures too, and of
//! every body but those around the block.

use std::sync::Arc;

use syntax::SyntaxNode;
use text_size::TextSize;

use super::edit::{Edit, is_same};
use crate::declarations::{Declarations, FILE_SCOPE, Fixity, ScopeId};
use crate::lower::Lowered;
use crate::resolver::Findings;
use crate::{Added, Body, BodyId, Loader, Module, ModuleId, ModuleKind, Program, Source};

impl Program {
    /// Like [`add_file`](Self::add_file), with the same result, but quicker the more the program
    /// has in common with `earlier`.
    pub fn add_file_reusing(
        &mut self,
        source: Source,
        loader: &mut dyn Loader,
        earlier: &Self,
    ) -> Added {
        let first_own = library::FILES.len();
        self.slots[..first_own].clone_from_slice(&earlier.slots[..first_own]);
        let entry = self.load(ModuleKind::File, source, loader);
        let modules = || (first_own..self.module_count()).map(|it| ModuleId(it as u32));
        if self.module_count() != earlier.module_count()
            || !modules().all(|it| self.names_the_same(earlier, it))
        {
            return self.lower_added(entry);
        }

        let edit = |module| {
            Some((
                module,
                Edit::between(earlier.declarations(module), self.declarations(module))?,
            ))
        };
        if let Some(edits) = modules().map(edit).collect::<Option<Vec<_>>>() {
            edits
                .into_iter()
                .for_each(|(module, edit)| self.take_over_module(earlier, module, edit));
        } else if modules().all(|it| self[it].items == earlier[it].items) {
            modules().for_each(|module| self.take_over_bodies(earlier, module));
        }
        self.lower_added(entry)
    }

    /// A body that has been taken over is the same allocation, which makes comparing it cheap.
    pub fn shared_body(&self, body: BodyId) -> &Arc<Body> {
        &self.lowered(body).body
    }

    fn names_the_same(&self, earlier: &Self, module: ModuleId) -> bool {
        let [new, old] = [self, earlier].map(|program| {
            let scopes = program.declarations(module).scopes.iter();
            scopes.map(|scope| (scope.parent, &scope.names))
        });
        new.eq(old)
            && self.imports(module).scopes == earlier.imports(module).scopes
            && self.module_path(module) == earlier.module_path(module)
    }

    fn take_over_module(&self, earlier: &Self, module: ModuleId, edit: Edit) {
        let signatures = earlier.slot(module).signatures.get();
        if let Some(signatures) = signatures.filter(|it| it.1.is_clean()) {
            self.slot(module)
                .signatures
                .get_or_init(|| match (edit, &**signatures) {
                    (Edit::None, _) => Arc::clone(signatures),
                    (Edit::Block { .. }, (old, findings)) => {
                        let moved = Module {
                            kind: old.kind,
                            path: old.path.clone(),
                            items: old.items.clone(),
                            source_map: old.source_map.moved(|it| edit.shift(it)),
                            imports: old.imports.clone(),
                        };
                        Arc::new((moved, findings.clone()))
                    }
                });
        }
        for body in self.bodies(module) {
            let range = earlier.body_range(body);
            if !edit.is_within(range) {
                self.take_over(earlier, body, range.start(), edit.shift(range.start()));
            }
        }
    }

    fn take_over_bodies(&self, earlier: &Self, module: ModuleId) {
        let versions =
            [self, earlier].map(|program| (program.declarations(module), program.syntax(module)));
        for body in self.bodies(module) {
            let [(new, new_view), (old, old_view)] = versions
                .each_ref()
                .map(|(declarations, root)| find(declarations, root, body));
            if new_view == old_view && is_same(&old.green(), &new.green()) {
                self.take_over(
                    earlier,
                    body,
                    old.text_range().start(),
                    new.text_range().start(),
                );
            }
        }
    }

    /// Takes a body that started at `from` and now starts at `to`.
    fn take_over(&self, earlier: &Self, body: BodyId, from: TextSize, to: TextSize) {
        let lowered = earlier.lowered_cell(body).get();
        let Some(lowered) = lowered.filter(|it| it.findings.is_clean()) else {
            return;
        };
        self.lowered_cell(body).get_or_init(|| match from == to {
            true => Arc::clone(lowered),
            false => Arc::new(Lowered {
                body: Arc::clone(&lowered.body),
                source_map: lowered.source_map.moved(|it| it + to - from),
                findings: lowered.findings.clone(),
                shared_globals: lowered.shared_globals.clone(),
            }),
        });
    }
}

impl Findings {
    /// A diagnostic may point anywhere, so whatever has one is made afresh.
    fn is_clean(&self) -> bool {
        self.diagnostics.is_empty() && !self.has_withheld
    }
}

/// All that the place of a body decides.
#[derive(PartialEq)]
struct View<'a> {
    scope: ScopeId,
    /// Its own blocks are numbered on from here.
    scopes_above: usize,
    globals_above: usize,
    fixities: Vec<(&'a str, Option<Fixity>)>,
}

fn find<'a>(
    declarations: &'a Declarations,
    root: &SyntaxNode,
    body: BodyId,
) -> (SyntaxNode, View<'a>) {
    let site = match body {
        BodyId::Script(_) => None,
        BodyId::Function(id) => Some(&declarations.functions[id.index as usize].0),
        BodyId::Test(id) => Some(&declarations.tests[id.index as usize]),
    };
    let node = site.map_or_else(|| root.clone(), |site| site.node.to_node(root));
    let start = node.text_range().start();
    let fixities = declarations.fixities.iter().filter_map(|(name, all)| {
        let (_, fixity) = all.iter().rfind(|(range, _)| range.contains(start))?;
        Some((name.as_str(), *fixity))
    });
    let view = View {
        scope: site.map_or(FILE_SCOPE, |site| site.scope),
        scopes_above: (declarations.scopes).partition_point(|it| it.range.start() <= start),
        globals_above: (declarations.globals).partition_point(|it| it.visible_from <= start),
        fixities: fixities.collect(),
    };
    (node, view)
}

//! Taking over the lowered bodies of an earlier version of a program, for an editor.
//!
//! A body follows from its own tree, from what the program declares, and from which of those
//! declarations its place in the file can see. Where all three are as they were, only its source
//! map has to move.

use std::sync::Arc;

use syntax::SyntaxNode;

use crate::declarations::{Declarations, FILE_SCOPE, Fixity, ScopeId};
use crate::lower::Lowered;
use crate::{Added, Body, BodyId, Loader, ModuleId, ModuleKind, Program, Source};

impl Program {
    /// Like [`add_file`](Self::add_file), with the same result, but quicker the more the program
    /// has in common with `earlier`.
    pub fn add_file_reusing(
        &mut self,
        source: Source,
        loader: &mut dyn Loader,
        earlier: &Self,
    ) -> Added {
        let entry = self.load(ModuleKind::File, source, loader);
        let modules = || (library::FILES.len()..self.module_count()).map(|it| ModuleId(it as u32));
        if self.module_count() == earlier.module_count()
            && modules().all(|module| self.declares_the_same(earlier, module))
        {
            modules().for_each(|module| self.take_over_bodies(earlier, module));
        }
        self.lower_added(entry)
    }

    /// A body that has been taken over is the same allocation, which makes comparing it cheap.
    pub fn shared_body(&self, body: BodyId) -> &Arc<Body> {
        &self.lowered(body).body
    }

    fn declares_the_same(&self, earlier: &Self, module: ModuleId) -> bool {
        let [new, old] = [self, earlier].map(|program| {
            let scopes = program.declarations(module).scopes.iter();
            scopes.map(|scope| (scope.parent, &scope.names))
        });
        new.eq(old)
            && self.imports(module).scopes == earlier.imports(module).scopes
            && self[module].items == earlier[module].items
    }

    fn take_over_bodies(&self, earlier: &Self, module: ModuleId) {
        let versions =
            [self, earlier].map(|program| (program.declarations(module), program.syntax(module)));
        for body in self.bodies(module) {
            // A diagnostic may point anywhere, so it is made afresh.
            let lowered = earlier.lowered_cell(body).get();
            let Some(lowered) = lowered
                .filter(|it| it.findings.diagnostics.is_empty() && !it.findings.has_withheld)
            else {
                continue;
            };
            let [(new, new_view), (old, old_view)] = versions
                .each_ref()
                .map(|(declarations, root)| find(declarations, root, body));
            let (new_tree, old_tree) = (new.green(), old.green());
            if new_view == old_view
                && (std::ptr::eq(&*new_tree, &*old_tree) || new_tree == old_tree)
            {
                let (from, to) = (old.text_range().start(), new.text_range().start());
                self.lowered_cell(body).get_or_init(|| {
                    Box::new(Lowered {
                        body: Arc::clone(&lowered.body),
                        source_map: lowered.source_map.moved(from, to),
                        findings: lowered.findings.clone(),
                        shared_globals: lowered.shared_globals.clone(),
                    })
                });
            }
        }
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

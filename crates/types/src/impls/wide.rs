//! The methods of traits that have many.
//!
//! The [index](super::ImplIndex) has an entry for each method of each `impl`, defaults included. A
//! trait with 1,000 default methods and 1,000 empty `impl`s would need a million. So the `impl`s of
//! such a wide trait are entered under the trait alone, and this table leads from a method's name to
//! the trait. Narrow traits stay out of it, because a call would then have to ask every trait that
//! declares the name.

use hir::{Checkpoint, FunctionId, ModuleId, Program, TraitId};
use smol_str::SmolStr;

use crate::hierarchy::TraitMethods;

const MAX_NARROW_METHODS: usize = 32;

#[derive(Default)]
pub(crate) struct WideTraits {
    methods: TraitMethods,
    /// The name and the module of every method, oldest first.
    journal: Vec<(SmolStr, ModuleId)>,
}

pub(super) fn is_wide(hir: &Program, id: TraitId) -> bool {
    hir[id].methods.len() > MAX_NARROW_METHODS && hir.kind(id.module) != hir::ModuleKind::Library
}

impl WideTraits {
    pub(crate) fn add_module(&mut self, hir: &Program, module: ModuleId) {
        let traits = (0..hir[module].items.traits.len()).map(|it| TraitId::new(module, it));
        for id in traits.filter(|&id| is_wide(hir, id)) {
            for &method in &hir[id].methods {
                let name = &hir[method].name;
                let namesakes = self.methods.entry(name.clone()).or_default();
                namesakes.push((id, method));
                self.journal.push((name.clone(), module));
            }
        }
    }

    pub(crate) fn rollback(&mut self, checkpoint: Checkpoint) {
        while let Some((name, _)) = self
            .journal
            .pop_if(|(_, module)| !checkpoint.keeps(*module))
        {
            self.methods.entry(name).or_default().pop();
        }
    }

    pub(super) fn declaring(&self, name: &str) -> &[(TraitId, FunctionId)] {
        self.methods.get(name).map_or(&[], |it| it)
    }
}

//! The methods of traits that have many.
//!
//! The [index](super::ImplIndex) has an entry for each method of each `impl`, defaults included,
//! which for such a trait is far more than was written. So its `impl`s are entered under the trait
//! alone, and this table leads from a method's name to the trait. It would not do for every trait,
//! as a call would then ask each of those that declare the name.

use hir::{FunctionId, ModuleId, Program, TraitId};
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

    /// Forgets the traits of the modules beyond the first so many.
    pub(crate) fn truncate(&mut self, module_count: usize) {
        while let Some((name, _)) = self.journal.pop_if(|it| it.1.index() >= module_count) {
            self.methods.entry(name).or_default().pop();
        }
    }

    pub(super) fn declaring(&self, name: &str) -> &[(TraitId, FunctionId)] {
        self.methods.get(name).map_or(&[], |it| it)
    }
}

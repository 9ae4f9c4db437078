//! What the inputs have defined.

use hir::{AdtId, Definition, FunctionId, GlobalId, ModuleId, Owner, TraitId};
use types::Db;

/// The definitions at the top level of a module, in written order.
pub(crate) fn defined_in(db: Db<'_>, module: ModuleId) -> Vec<Definition> {
    let items = &db.hir[module].items;
    let globals = (0..items.globals.len()).map(|index| GlobalId::new(module, index));
    let functions = (0..items.functions.len()).map(|index| FunctionId::new(module, index));
    let mut all: Vec<_> = globals
        .filter(|&id| Some(id) != items.it)
        .map(Definition::Global)
        .chain(
            functions
                .filter(|&id| db.hir[id].owner != Owner::Block)
                .map(Definition::Function),
        )
        .chain((0..items.adts.len()).map(|index| Definition::Adt(AdtId::new(module, index))))
        .chain((0..items.traits.len()).map(|index| Definition::Trait(TraitId::new(module, index))))
        .collect();
    all.sort_by_key(|&def| db.hir.span(def).range.start());
    all
}

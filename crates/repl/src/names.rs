//! What the inputs define and use.

use hir::{
    AdtId, Definition, Expr, FunctionKind, GlobalId, ModuleId, Owner, Program, Reference, TraitId,
};
use types::{Db, Iteration, Resolution};

/// The definitions at the top level of a module, in written order.
pub(crate) fn defined_in(db: Db<'_>, module: ModuleId) -> Vec<Definition> {
    let items = &db.hir[module].items;
    let globals = (0..items.globals.len()).map(|index| GlobalId::new(module, index));
    let functions = db.hir.functions(module);
    let mut all: Vec<_> = globals
        .filter(|&id| Some(id) != items.it)
        .map(Definition::Global)
        .chain(
            functions
                .filter(|&id| {
                    db.hir[id].owner != Owner::Block && db.hir[id].kind != FunctionKind::Default
                })
                .map(Definition::Function),
        )
        .chain((0..items.adts.len()).map(|index| Definition::Adt(AdtId::new(module, index))))
        .chain((0..items.traits.len()).map(|index| Definition::Trait(TraitId::new(module, index))))
        .chain(db.hir.aliases(module).map(Definition::Alias))
        .collect();
    all.sort_by_key(|&def| db.hir.span(def).range.start());
    all
}

/// Every use of a name in a module. The name of a method in an `impl` is a use of the trait's.
pub(crate) fn used_in(db: Db<'_>, module: ModuleId) -> Vec<Reference> {
    let mut uses: Vec<_> = db.hir.references(module).collect();
    let mut add = |function, range| {
        let def = Definition::Function(function);
        uses.push(Reference { range, def });
    };
    for body in db.hir.bodies(module) {
        // Only types can say which method is meant.
        for (expr, _) in db.hir.body(body).db.exprs.iter() {
            if let Some(
                Resolution::Function(callee) | Resolution::Iteration(Iteration::Next(callee)),
            ) = db.body(body).resolution(expr)
            {
                add(callee.function, db.hir.source_map(body).focus(expr));
            }
        }
    }
    for item in &db.hir[module].items.impls {
        let declared = item.trait_id().map_or(&[][..], |it| &db.hir[it].methods);
        for &method in &item.methods {
            if let Some(&function) = declared
                .iter()
                .find(|&&it| db.hir[it].name == db.hir[method].name)
            {
                add(function, db.hir.span(Definition::Function(method)).range);
            }
        }
    }
    for used in &mut uses {
        used.def = db.hir.original(used.def);
    }
    uses
}

/// Whether this is a struct literal that takes some fields from a base or from their defaults.
pub(crate) fn leaves_out_fields(hir: &Program, expr: &Expr) -> bool {
    matches!(expr, Expr::Struct { variant, fields, base } if base.is_some() || fields.len() < hir[*variant].fields.len())
}

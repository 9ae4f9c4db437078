//! The ways in which a script can differ from its inputs although every name keeps its meaning.
//!
//! Only running it could tell for sure, and that would repeat its effects. So these checks are
//! conservative: they may name an input that does no harm.

use std::collections::HashSet;

use hir::{
    AdtId, AdtKind, BinaryOp, BodyId, Definition, Expr, FormatPart, ModuleId, Owner, Program,
    VariantId,
};
use types::{BuiltinTrait, Db, Resolution, Ty};

use super::script::Script;
use crate::names::leaves_out_fields;

/// The inputs that may do something else in the script, each with the reason.
pub(super) fn find(db: Db<'_>, inputs: &[ModuleId], script: &Script) -> Vec<(ModuleId, String)> {
    let mut hazards = Vec::new();

    // A struct prints its name, and an `impl` in a file also holds for the lines above it. Going
    // backwards, this is the set of types that the script prints or orders in another way.
    let renamed = script.new_names.keys().filter_map(|def| match *def {
        Definition::Adt(id) if db.hir[id].kind == AdtKind::Struct => Some(id),
        _ => None,
    });
    let mut changed: HashSet<_> = renamed.collect();
    let built_in =
        [BuiltinTrait::Display, BuiltinTrait::Ord].map(|it| Some(db.lang().trait_id(it)));
    for &input in inputs.iter().rev() {
        if let Some(adt) = observed(db, input)
            .into_iter()
            .find(|it| changed.contains(it))
        {
            let name = &db.hir[adt].name;
            hazards.push((
                input,
                format!("in a file its `{name}` has another name or a later `impl`"),
            ));
        }
        for (index, item) in db.hir[input].items.impls.iter().enumerate() {
            if let Ty::Adt(adt, _) = db.impl_self(hir::ImplId::new(input, index))
                && built_in.contains(&item.trait_id())
            {
                changed.insert(*adt);
            }
        }
    }

    // A module is numbered after the input that first imports it, and runs just before that input.
    // In a file it runs before everything.
    let first_effect = inputs
        .iter()
        .find(|&&input| may_have_effects(db.hir, input));
    for module in (0..db.hir.module_count() as u32).map(ModuleId) {
        let path = db.hir.module_path(module);
        let importer = inputs[..inputs.partition_point(|&input| input < module)].last();
        if let (Some(&importer), Some(&first_effect)) = (importer, first_effect)
            && first_effect < importer
            && !path.is_empty()
            && !db.hir.is_library(module.file())
            && may_have_effects(db.hir, module)
        {
            hazards.push((
                importer,
                format!("in a file the statements of `{path}` run first"),
            ));
        }
    }
    hazards
}

/// Whether the top-level statements of a module call or assign anything, or may run a default.
pub(crate) fn may_have_effects(hir: &Program, module: ModuleId) -> bool {
    let mut exprs = hir.body(BodyId::Script(module)).db.exprs.values();
    exprs.any(|it| {
        matches!(
            it,
            Expr::Call { .. } | Expr::MethodCall { .. } | Expr::Assign { .. }
        ) || leaves_out_fields(hir, it)
    })
}

/// The structs and enums that an input may print or order, with those inside them.
fn observed(db: Db<'_>, input: ModuleId) -> Vec<AdtId> {
    use BinaryOp::{Ge, Gt, Le, Lt};
    let mut pending = Vec::new();
    for body in db.hir.bodies(input) {
        let types = db.body(body);
        for (id, expr) in db.hir.body(body).db.exprs.iter() {
            match (expr, types.resolution(id)) {
                (
                    Expr::Binary {
                        op: Lt | Le | Gt | Ge,
                        lhs,
                        ..
                    },
                    _,
                ) => pending.push(types.expr(*lhs)),
                (Expr::Format(parts), _) => {
                    pending.extend(parts.iter().filter_map(|part| match part {
                        FormatPart::Value { expr, .. } => Some(types.expr(*expr)),
                        FormatPart::Text(_) => None,
                    }))
                }
                (_, Some(Resolution::Function(callee))) => {
                    // The library's methods without bounds, such as `push`, only move values.
                    // The one exception is `join`, which prints them.
                    let function = callee.function;
                    let only_moves = db.hir.is_library(function.module.file())
                        && matches!(db.hir[function].owner, Owner::Impl(_))
                        && db.hir[function].name != "join"
                        && db
                            .signature(function)
                            .generics
                            .iter()
                            .all(|it| it.bounds.is_empty());
                    pending.extend(callee.args.iter().filter(|_| !only_moves));
                }
                _ => {}
            }
        }
    }

    let (mut seen, mut adts) = (HashSet::new(), Vec::new());
    while let Some(ty) = pending.pop() {
        if !seen.insert(ty) {
            continue;
        }
        pending.extend(ty.args());
        if let Ty::Adt(adt, _) = *ty {
            adts.push(adt);
            for index in 0..db.hir[adt].variants.len() as u32 {
                pending.extend(db.fields(VariantId { adt, index }).iter());
            }
        }
    }
    adts
}

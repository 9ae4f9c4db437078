//! Which function a call of a trait's method runs, as far as the types at the call tell.
//!
//! ```text
//! dog.name()         `Dog`'s, or the trait's default if its `impl` has none
//! cage.name()        with `Cage<T>`: that of the only `impl` for a `Cage`
//! pet.name()         with `T` or `dyn Pet`: not known, and it may be any
//! ```

use hir::{Definition, FunctionId, ImplId, Owner};
use types::{Db, Dispatch, FnRef, Ty};

use crate::symbol;

/// The function that surely runs.
pub(crate) fn target(db: Db<'_>, callee: &FnRef) -> Option<FunctionId> {
    if !matches!(db.hir[callee.function].owner, Owner::Trait(_)) {
        return Some(callee.function);
    }
    if callee.args.iter().any(Ty::has_error) {
        return None;
    }
    if !callee.args.iter().any(Ty::has_params) {
        return match db.resolve(callee)? {
            Dispatch::Function(target) => Some(target.function),
            Dispatch::Builtin(_) | Dispatch::Dynamic => None,
        };
    }
    if matches!(callee.args[0], Ty::Param(_) | Ty::Dyn(..)) {
        return None;
    }
    let candidates = own_impls(db).filter(|&block| db.may_choose(callee, block));
    match Vec::from_iter(candidates)[..] {
        [block] => Some(method_in(db, block, callee.function)),
        _ => None,
    }
}

/// Whether a call may run this method of an `impl`.
pub(crate) fn may_run(db: Db<'_>, callee: &FnRef, method: FunctionId) -> bool {
    let Owner::Impl(block) = db.hir[method].owner else {
        return false;
    };
    db.may_choose(callee, block)
        && method_in(db, block, callee.function) == method
        && target(db, callee).is_none_or(|it| it == method)
}

/// What an `impl` has for a method of its trait: its own, or else that method, as a default.
pub(crate) fn method_in(db: Db<'_>, block: ImplId, declared: FunctionId) -> FunctionId {
    let implements = |&method: &FunctionId| {
        symbol::canonical(db, Definition::Function(method)) == Definition::Function(declared)
    };
    let mut methods = db.hir[block].methods.iter().copied();
    methods.find(implements).unwrap_or(declared)
}

/// Every `impl` outside the library.
pub(crate) fn own_impls(db: Db<'_>) -> impl Iterator<Item = ImplId> {
    db.hir.own_modules().flat_map(move |module| {
        (0..db.hir[module].items.impls.len()).map(move |index| ImplId::new(module, index))
    })
}

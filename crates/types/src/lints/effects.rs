//! Whether a call surely does nothing but compute its value, which is a *purity analysis*.
//!
//! It is conservative: whatever is not known to be pure counts as an effect. A call is pure if no
//! function that it can reach assigns to anything but a local, or calls an impure one of the library.

use hir::{Expr, ExprIdx, FunctionId, Variable};
use library::Effect;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checked, target};
use crate::{Argument, Db, FnRef, Ty};

/// A call that reaches more of the program's functions than this is not looked into.
const MAX_FUNCTIONS: usize = 64;

/// For each function read so far, the program's functions that it mentions, or `None` if it has an
/// effect of its own.
#[derive(Default)]
pub(super) struct Summaries(FxHashMap<FunctionId, Option<Vec<FunctionId>>>);

impl Summaries {
    pub(super) fn is_pure(&mut self, body: Checked<'_>, call: ExprIdx) -> bool {
        let db = body.db;
        let Some(mut pending) = callees_if_pure(body, call) else {
            return false;
        };
        let mut seen = FxHashSet::default();
        while let Some(function) = pending.pop() {
            if !seen.insert(function) {
                continue;
            }
            let summary = self.0.entry(function).or_insert_with(|| {
                let body = Checked::of(db, function)?;
                callees_if_pure(body, db.hir.body(body.id).root)
            });
            match summary {
                Some(callees) if seen.len() <= MAX_FUNCTIONS => pending.extend(&*callees),
                _ => return false,
            }
        }
        true
    }
}

/// Whether a method of one of the built-in types changes the value that it is called on.
pub(crate) fn changes_receiver(db: Db<'_>, method: FunctionId) -> bool {
    db.signature(method).result().is_unit()
        || matches!(
            &*db.hir[method].name,
            "pop" | "insert" | "remove" | "get_or_insert"
        )
}

fn callees_if_pure(body: Checked<'_>, root: ExprIdx) -> Option<Vec<FunctionId>> {
    let (mut callees, mut pending) = (Vec::new(), vec![root]);
    while let Some(expr) = pending.pop() {
        let node = &body.code[expr];
        node.walk_children(|child| pending.push(child));
        // An iterator may run any code, and so may a default or the method behind an operator.
        let is_default =
            |it: &Argument| matches!(it, Argument::Default(it) if !body.db.is_library(it.module));
        if body.db.lang().item_of(body.types.expr(expr)).is_some()
            || body.types.implicit_calls(expr).next().is_some()
            || body
                .types
                .arguments(body.db.hir, body.code, expr)
                .iter()
                .any(is_default)
        {
            return None;
        }
        match (node, body.types.function(expr)) {
            (_, Some(function)) if is_pure_in_library(body.db, function) => {}
            (_, Some(function)) => callees.push(target(body.db, function)?.function),
            (Expr::Assign { place, .. }, _) => {
                let is_local =
                    |it: ExprIdx| matches!(body.code[it].as_variable(), Some(Variable::Local(_)));
                if !body.code.places(*place).into_iter().all(is_local) {
                    return None;
                }
            }
            _ if matches!(node, Expr::Closure(_)) || node.as_variant().is_some() => {}
            // Nothing is known of what a function value does, or of the `next` behind a `for`.
            _ if matches!(body.types.expr(expr), Ty::Fn(_) | Ty::Error) => return None,
            (Expr::For { iterable, .. }, _)
                if matches!(
                    body.types.expr(*iterable),
                    Ty::Adt(..) | Ty::Dyn(..) | Ty::Param(_)
                ) =>
            {
                return None;
            }
            _ => {}
        }
    }
    callees.sort_unstable();
    callees.dedup();
    Some(callees)
}

fn is_pure_in_library(db: Db<'_>, function: &FnRef) -> bool {
    let id = function.function;
    let (name, module) = (&*db.hir[id].name, db.hir.module_path(id.module));
    let is_only_failure = |effect: &Effect| matches!(effect, Effect::Fails | Effect::Overflows);
    // `unwrap`, `expect` and `Regex::new` are also called to check a value.
    db.is_library(id.module)
        && !module.starts_with("std::")
        && !matches!(name, "unwrap" | "unwrap_err" | "expect")
        && db.library_effects(id).iter().all(is_only_failure)
}

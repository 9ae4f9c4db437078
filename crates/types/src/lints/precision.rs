//! A precision such as `.2` on a value that is neither a `Float` nor text.
//!
//! On a tuple that is an error, but `fn p(x) { f"{x:.2}" }` takes any type, and cuts the text of
//! `(1.25, 2.0)` to `(1`. So each type argument is followed from its call, through every function
//! that passes it on, to the holes that format it.

use hir::{Expr, ExprIdx, FormatPart, FunctionId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checked, Lint, Site, target};
use crate::{BuiltinTrait, Db, FnRef, Ty};

/// A function, and the position of one of its type parameters.
type TypeParam = (FunctionId, u32);

pub(super) fn find(body: Checked<'_>, found: &mut Vec<(ExprIdx, Lint)>) {
    for (expr, node) in body.code.exprs.iter() {
        cancellation::check();
        let suspect = |expr, callee| {
            let found = None;
            (expr, Lint::GenericPrecision { callee, found })
        };
        if let Some(callee) = body.types.function(expr)
            && callee.args.iter().any(is_cut_short)
        {
            let name = &*body.db.hir[callee.function].name;
            if !body.db.hir.is_privileged(callee.function.module) {
                found.push(suspect(expr, callee.clone()));
            } else if matches!(name, "print" | "eprint" | "to_string") {
                found.extend(shown(body.db, &callee.args[0]).map(|it| suspect(expr, it)));
            }
        }
        for (value, _) in holes(node) {
            found.extend(shown(body.db, body.types.expr(value)).map(|it| suspect(value, it)));
        }
        for value in precise_holes(node) {
            let ty = body.types.expr(value).clone();
            if matches!(ty, Ty::Int | Ty::Bool | Ty::Range | Ty::Fn(_) | Ty::Dyn(..)) {
                found.push((value, Lint::IdlePrecision { ty }));
            }
        }
    }
}

/// The `to_string` of a generic type of the program, if an argument of that would be cut short.
fn shown(db: Db<'_>, ty: &Ty) -> Option<FnRef> {
    let is_suspect = matches!(ty, Ty::Adt(adt, args)
        if !db.hir.is_privileged(adt.module) && args.iter().any(is_cut_short));
    is_suspect.then(|| to_string(db, ty))
}

fn to_string(db: Db<'_>, ty: &Ty) -> FnRef {
    let display = db.lang().trait_id(BuiltinTrait::Display);
    FnRef {
        function: db.hir[display].methods[0],
        args: [ty.clone()].into_iter().collect(),
    }
}

/// Whether a precision would cut the text of such a value, which nobody asks of it.
fn is_cut_short(ty: &Ty) -> bool {
    match ty {
        Ty::Int | Ty::Float | Ty::Char | Ty::String | Ty::Param(_) | Ty::Error | Ty::Var(_) => {
            false
        }
        // A type that nothing decides is `()`, and has no values to format.
        _ => !ty.is_unit(),
    }
}

/// Whether the text of such a value is that of its parts, among which there may be numbers.
pub(crate) fn shows_parts(db: Db<'_>, ty: &Ty) -> bool {
    let Ty::Adt(adt, _) = ty else {
        return !matches!(ty, Ty::Bool | Ty::Fn(_) | Ty::Dyn(..));
    };
    let has_fields = db.hir[*adt].variants.iter().any(|it| !it.fields.is_empty());
    let own_text = target(db, &to_string(db, ty));
    has_fields && own_text.is_none_or(|it| db.hir.is_privileged(it.function.module))
}

fn holes(node: &Expr) -> impl Iterator<Item = (ExprIdx, &hir::FormatSpec)> {
    let parts = match node {
        Expr::Format(parts) => &parts[..],
        _ => &[],
    };
    parts.iter().filter_map(|part| match part {
        FormatPart::Value { expr, spec } => Some((*expr, spec)),
        FormatPart::Text(_) => None,
    })
}

fn precise_holes(node: &Expr) -> impl Iterator<Item = ExprIdx> {
    holes(node).filter_map(|(value, spec)| spec.precision.and(Some(value)))
}

/// What the functions read so far do with their type parameters.
#[derive(Default)]
pub(super) struct Summaries {
    read: FxHashSet<FunctionId>,
    passed_to: FxHashMap<TypeParam, Vec<TypeParam>>,
    /// A hole with a precision that the parameter reaches, or `None` if it is known to reach none.
    holes: FxHashMap<TypeParam, Option<Site>>,
}

impl Summaries {
    /// An argument of the call that a precision cuts short, and the hole that does so.
    pub(super) fn misfit(&mut self, db: Db<'_>, callee: &FnRef) -> Option<(Ty, Site)> {
        let FnRef { function, args } = target(db, callee)?;
        let mut suspects = args.iter().zip(0..).filter(|(ty, _)| is_cut_short(ty));
        suspects.find_map(|(ty, index)| Some((ty.clone(), self.hole(db, (function, index))?)))
    }

    /// Searches the functions that a type parameter is passed to, and remembers the answer for
    /// each parameter on the way, so that all searches together take linear time.
    fn hole(&mut self, db: Db<'_>, start: TypeParam) -> Option<Site> {
        let mut came_from = FxHashMap::from_iter([(start, None)]);
        let mut pending = vec![start];
        while let Some(param) = pending.pop() {
            self.read(db, param.0);
            match self.holes.get(&param).copied() {
                Some(Some(hole)) => {
                    let path = std::iter::successors(Some(param), |it| came_from[it]);
                    self.holes.extend(path.map(|it| (it, Some(hole))));
                    return Some(hole);
                }
                Some(None) => continue,
                None => {}
            }
            for &next in self.passed_to.get(&param).into_iter().flatten() {
                came_from.entry(next).or_insert_with(|| {
                    pending.push(next);
                    Some(param)
                });
            }
        }
        self.holes
            .extend(came_from.into_keys().map(|it| (it, None)));
        None
    }

    fn read(&mut self, db: Db<'_>, function: FunctionId) {
        let Some(body) = Checked::of(db, function).filter(|_| self.read.insert(function)) else {
            return;
        };
        for (expr, node) in body.code.exprs.iter() {
            for value in precise_holes(node) {
                if let Ty::Param(index) = *body.types.expr(value) {
                    self.holes
                        .entry((function, index))
                        .or_insert(Some(body.site(value)));
                }
            }
            let Some(callee) = body.types.function(expr) else {
                continue;
            };
            for (ty, position) in callee.args.iter().zip(0..) {
                if let Ty::Param(index) = *ty {
                    let passed_to = self.passed_to.entry((function, index)).or_default();
                    passed_to.push((callee.function, position));
                }
            }
        }
    }
}

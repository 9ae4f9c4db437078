//! A `()` that is taken for a value.
//!
//! `let sorted = xs.sort()` is well typed, but `sort` changes its list in place, so `sorted` is `()`.
//! The same happens with a method that ends in a value, but whose author forgot its `->`.

use hir::{BodyId, Expr, ExprIdx, FunctionId, Owner, Pat, Stmt, Variable};

use super::{Checked, Lint, Site};
use crate::infer::lacks_else;
use crate::{BodyTypes, Db, Ty};

pub(super) fn find(body: Checked<'_>, found: &mut Vec<(ExprIdx, Lint)>) {
    for (user, _) in body.code.exprs.iter() {
        operands(body, user, |operand| {
            for call in unit_calls(body, operand) {
                found.extend(used_result(body, call).map(|lint| (call, lint)));
            }
        });
    }
    if let BodyId::Function(function) = body.id
        && is_method_without_result(body.db, function)
    {
        // A dropped `Result` has a warning of its own.
        let result = body.db.lang().result;
        let calls = dropped_calls(body)
            .filter(|&it| !matches!(body.types.expr(it), Ty::Adt(adt, _) if *adt == result));
        found.extend(calls.map(|call| (call, Lint::DroppedLastCall)));
    }
}

/// The name of the method that `call` calls, if that is the library's and only changes a value.
pub(crate) fn in_place_name<'a>(db: Db<'a>, types: &BodyTypes, call: ExprIdx) -> Option<&'a str> {
    let method = types.function(call)?.function;
    is_in_place(db, method).then_some(&db.hir[method].name)
}

/// The call that ends a function with an inferred result, if it works in place.
pub(super) fn in_place_ending(db: Db<'_>, function: FunctionId) -> Option<Site> {
    let body = Checked::of(db, function).filter(|_| db.hir[function].ret.is_none())?;
    let works_in_place = |&call: &ExprIdx| {
        body.callee(call)
            .is_some_and(|it| is_in_place(db, it.function))
    };
    let call = endings(body, db.hir.body(body.id).root)
        .into_iter()
        .find(works_in_place)?;
    Some(body.site(call))
}

/// The call that ends a method with no `->`, if it gives a value.
pub(super) fn dropped_ending(db: Db<'_>, method: FunctionId) -> Option<Site> {
    let body = Checked::of(db, method).filter(|_| lacks_arrow(db, method))?;
    dropped_calls(body).next().map(|call| body.site(call))
}

pub(super) fn lacks_arrow(db: Db<'_>, method: FunctionId) -> bool {
    let declaration = db.hir.declaration(hir::Definition::Function(method));
    (declaration.and_then(ast::FnDef::cast)).is_some_and(|it| it.return_type().is_none())
}

fn is_in_place(db: Db<'_>, function: FunctionId) -> bool {
    db.is_library(function.module)
        && db.hir[function].has_self
        && db.signature(function).result().is_unit()
}

fn is_method_without_result(db: Db<'_>, function: FunctionId) -> bool {
    matches!(db.hir[function].owner, Owner::Impl(_) | Owner::Trait(_))
        && !db.is_inferred(function)
        && db.signature(function).result().is_unit()
}

fn used_result(body: Checked<'_>, call: ExprIdx) -> Option<Lint> {
    let (db, callee) = (body.db, body.callee(call)?);
    let (function, last_call) = (callee.function, None);
    if db.hir.is_privileged(function.module) {
        is_in_place(db, function).then_some(Lint::InPlaceResult { method: function })
    } else if is_method_without_result(db, function) {
        let method = callee.clone();
        Some(Lint::UsedMethodResult { method, last_call })
    } else {
        Some(Lint::WrappedInPlaceResult {
            function,
            last_call,
        })
    }
}

/// The calls that end a body and give a value.
fn dropped_calls(body: Checked<'_>) -> impl Iterator<Item = ExprIdx> {
    let endings = endings(body, body.db.hir.body(body.id).root).into_iter();
    endings.filter(move |&expr| {
        let ty = body.types.expr(expr);
        body.callee(expr).is_some() && !ty.is_unit() && !ty.has_error()
    })
}

/// The expressions whose `()` is the value of `operand`, or is in each place of the list that it maps.
fn unit_calls(body: Checked<'_>, operand: ExprIdx) -> Vec<ExprIdx> {
    let source = match (body.types.expr(operand), &body.code[operand]) {
        (ty, _) if ty.is_unit() => operand,
        (Ty::List(element), Expr::MethodCall { name, args, .. })
            if element[0].is_unit()
                && name == "map"
                && let [function] = args[..]
                && let Expr::Closure(closure) = &body.code[function] =>
        {
            closure.body
        }
        _ => return Vec::new(),
    };
    let mut calls = endings(body, source);
    calls.retain(|&call| body.types.expr(call).is_unit());
    calls
}

/// The expressions that may give `expr` its value: itself, or the last of each branch.
fn endings(body: Checked<'_>, expr: ExprIdx) -> Vec<ExprIdx> {
    let (mut endings, mut pending) = (Vec::new(), vec![expr]);
    while let Some(expr) = pending.pop() {
        match &body.code[expr] {
            _ if lacks_else(body.code, expr) => {}
            Expr::Block { tail, .. } => pending.extend(tail),
            Expr::If {
                then, otherwise, ..
            } => pending.extend(otherwise.iter().chain([then])),
            Expr::Match { arms, .. } => pending.extend(arms.iter().rev().map(|arm| arm.body)),
            _ => endings.push(expr),
        }
    }
    endings
}

/// Visits the parts of an expression whose values it keeps or works on.
fn operands(body: Checked<'_>, user: ExprIdx, mut visit: impl FnMut(ExprIdx)) {
    let code = body.code;
    match &code[user] {
        Expr::Block { stmts, .. } => {
            for stmt in stmts {
                if let Stmt::VariableDef { pat, value, .. } = *stmt
                    && !ignores(body, &code[pat])
                {
                    visit(value);
                }
            }
        }
        // `Ok(xs.push(1))` is a way to write two statements.
        Expr::Call { callee, .. } if code[*callee].as_variant().is_some() => {}
        Expr::If { cond: head, .. }
        | Expr::Match {
            scrutinee: head, ..
        }
        | Expr::For { iterable: head, .. } => visit(*head),
        Expr::Closure(_)
        | Expr::Loop { .. }
        | Expr::Break { .. }
        | Expr::Return(_)
        | Expr::Invalid(_) => {}
        other => other.walk_children(visit),
    }
}

fn ignores(body: Checked<'_>, pat: &Pat) -> bool {
    match *pat {
        Pat::Wildcard => true,
        Pat::Bind(Variable::Local(local)) => body.code[local].name.starts_with('_'),
        Pat::Bind(Variable::Global(global)) => body.db.hir[global].name.starts_with('_'),
        Pat::Tuple(ref parts) => parts.is_empty(),
        _ => false,
    }
}

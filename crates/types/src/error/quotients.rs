//! Whether an `Int` comes from a division.
//!
//! Where a `Float` is expected, `total / count` was most likely meant to keep its remainder, as it
//! does in Python, JavaScript and Lua. A fix that converts the result would hide that mistake.
//!
//! The division may be in an earlier statement, so the value is traced back to the expressions that
//! it is computed from. That is a small *backward slice* (Weiser, "Program Slicing", 1981).
//!
//! ```text
//! let mean = total / count    found: a division
//! let y = mean + 1            `y` comes from `mean`
//! let z: Float = y            the search starts here
//! ```

use hir::{BinaryOp, BodyId, Expr, ExprIdx, Pat, Stmt, Value, Variable};
use rustc_hash::FxHashSet;

use crate::{Db, Ty};

/// How many variables and calls are followed. Each costs a reading of a whole body.
const MAX_SEARCHES: usize = 16;

/// Follows the value back through arithmetic, variables and functions whose result is inferred.
pub(super) fn is_quotient(db: Db<'_>, body: BodyId, expr: ExprIdx) -> bool {
    let (mut pending, mut seen) = (vec![(body, expr)], FxHashSet::default());
    let mut searches = 0;
    while let Some((body, expr)) = pending.pop() {
        if !seen.insert((body, expr)) {
            continue;
        }
        let code = &db.hir.body(body).db;
        let is_int = *db.body(body).expr(expr) == Ty::Int;
        match &code[expr] {
            Expr::Assign {
                op: Some(BinaryOp::Div),
                ..
            } => return true,
            Expr::Assign { value, .. }
            | Expr::Block {
                tail: Some(value), ..
            } => {
                pending.push((body, *value));
            }
            Expr::If { .. } | Expr::Match { .. } => {
                code[expr].walk_children(|part| pending.push((body, part)));
            }
            _ if !is_int => {}
            Expr::Binary {
                op: BinaryOp::Div, ..
            } => return true,
            Expr::Binary { .. } | Expr::Unary { .. } | Expr::MethodCall { .. } => {
                code[expr].walk_children(|part| pending.push((body, part)));
            }
            Expr::VariableRef { def, .. } if searches < MAX_SEARCHES => {
                searches += 1;
                pending.extend(values_of(db, body, *def));
            }
            Expr::Call { callee, .. }
                if let Some(Value::Function(function)) = code.referent(*callee)
                    && db.hir[function].ret.is_none()
                    && searches < MAX_SEARCHES =>
            {
                searches += 1;
                pending.extend(results_of(db, BodyId::Function(function)));
            }
            _ => {}
        }
    }
    false
}

/// The initial value of a variable, and the assignments to it in the same body.
fn values_of(db: Db<'_>, user: BodyId, def: Value) -> Vec<(BodyId, ExprIdx)> {
    let (body, variable) = match def {
        Value::Local(local) => (user, Variable::Local(local)),
        Value::Global(global) => (BodyId::Script(global.module), Variable::Global(global)),
        _ => return Vec::new(),
    };
    let code = &db.hir.body(body).db;
    let mut values = Vec::new();
    for (expr, node) in code.exprs.iter() {
        match node {
            Expr::Block { stmts, .. } => {
                for stmt in stmts {
                    if let Stmt::VariableDef {
                        pat,
                        ty: None,
                        value,
                    } = stmt
                        && code[*pat] == Pat::Bind(variable)
                    {
                        values.push((body, *value));
                    }
                }
            }
            Expr::Assign { place, .. } if code.referent(*place) == Some(def) => {
                values.push((body, expr));
            }
            _ => {}
        }
    }
    values
}

fn results_of(db: Db<'_>, function: BodyId) -> Vec<(BodyId, ExprIdx)> {
    let body = db.hir.body(function);
    let returned = body.db.exprs.values().filter_map(|it| match it {
        Expr::Return(value) => *value,
        _ => None,
    });
    returned
        .chain([body.root])
        .map(|it| (function, it))
        .collect()
}

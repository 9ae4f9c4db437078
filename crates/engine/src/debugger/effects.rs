//! What an expression might do besides giving its value. The answers err on the safe side.

use std::collections::HashSet;

use diagnostics::Span;
use hir::{Body, Expr, ModuleId};
use mir::{Callee, FuncId, Program, StmtKind};

/// To make a variant counts as no call.
pub(super) fn has_call_or_assignment(body: &Body) -> bool {
    any_expr(body, |expr| match *expr {
        Expr::Call { callee, .. } => body.db[callee].as_variant().is_none(),
        Expr::MethodCall { .. } | Expr::Assign { .. } | Expr::For { .. } => true,
        _ => false,
    })
}

pub(super) fn has_closure(body: &Body) -> bool {
    any_expr(body, |expr| matches!(expr, Expr::Closure(_)))
}

fn any_expr(body: &Body, test: impl Fn(&Expr) -> bool) -> bool {
    let mut pending = vec![body.root];
    while let Some(expr) = pending.pop() {
        if test(&body.db[expr]) {
            return true;
        }
        body.db[expr].walk_children(|child| pending.push(child));
    }
    false
}

/// Whether all that the expression in `module` can reach is the library's. An operator, an index or an
/// f-string shows no call, but may run an `impl` of the program's.
pub(super) fn runs_only_library(
    hir: &hir::Program,
    mir: &Program,
    entry: FuncId,
    module: ModuleId,
) -> bool {
    let is_programs = |span: Span| span.file != module.file() && !hir.is_library(span.file);
    let (mut pending, mut seen) = (vec![entry], HashSet::from([entry]));
    while let Some(function) = pending.pop() {
        let mut is_known = true;
        mir::walk(&mir[function].body, |stmt| match stmt.kind {
            StmtKind::Call {
                callee: Callee::Direct(callee),
                ..
            } if seen.insert(callee) => pending.push(callee),
            StmtKind::Call {
                callee: Callee::Indirect(_),
                ..
            } => is_known = false,
            _ => {}
        });
        // The sites are also those of whatever has been inlined.
        if !is_known
            || mir[function]
                .sites
                .iter()
                .any(|it| it.span.is_some_and(is_programs))
        {
            return false;
        }
    }
    true
}

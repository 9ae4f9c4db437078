//! The method of a built-in trait that uses the very syntax that it defines.
//!
//! In Rust, `{self:?}` inside `Display` reaches another trait. Here a type has one text, so it is a
//! call of `to_string` from `to_string`. `self < other` in `cmp` and `self + other` in `add` are alike.

use hir::{BinaryOp, BodyId, Expr, ExprIdx, FormatPart, FunctionId, LocalIdx, Owner, Pat, PatIdx};
use hir::{Stmt, UnaryOp, Variable};
use rustc_hash::FxHashMap;

use super::{Checked, Lint, Site};
use crate::{BuiltinTrait, Db, FnRef};

pub(super) fn find(body: Checked<'_>, found: &mut Vec<(ExprIdx, Lint)>) {
    let BodyId::Function(method) = body.id else {
        return;
    };
    let Some(search) = implemented_trait(body, method).and_then(|it| Search::new(body, it)) else {
        return;
    };
    for (expr, _) in body.code.exprs.iter() {
        if let Some(culprit) = search.recursion(expr) {
            found.push((culprit, Lint::EndlessRecursion { method }));
        } else if let Some(helper) = search.helper(expr) {
            let lint = Lint::ShownByHelper {
                method,
                helper: helper.clone(),
                hole: None,
            };
            found.push((expr, lint));
        }
    }
}

/// Where a function of one parameter shows it.
pub(super) fn shown_param(db: Db<'_>, function: FunctionId) -> Option<Site> {
    let body = Checked::of(db, function)?;
    let search = Search::new(body, BuiltinTrait::Display)?;
    let mut exprs = body.code.exprs.iter();
    exprs.find_map(|(expr, _)| Some(body.site(search.recursion(expr)?)))
}

fn implemented_trait(body: Checked<'_>, method: FunctionId) -> Option<BuiltinTrait> {
    let Owner::Impl(id) = body.db.hir[method].owner else {
        return None;
    };
    body.db.lang().builtin(body.db.hir[id].trait_id()?)
}

struct Search<'a> {
    body: Checked<'a>,
    builtin: BuiltinTrait,
    /// The variables that always hold a parameter, with its position.
    params: FxHashMap<LocalIdx, usize>,
    has_branches: bool,
}

impl<'a> Search<'a> {
    /// `None` if the body changes something, and so may take another path the second time.
    fn new(body: Checked<'a>, builtin: BuiltinTrait) -> Option<Self> {
        let nodes = || body.code.exprs.values();
        let assigns_outside = |node: &Expr| match *node {
            Expr::Assign { place, .. } => local(body, place).is_none(),
            _ => false,
        };
        (!nodes().any(assigns_outside)).then(|| Self {
            body,
            builtin,
            params: params_and_aliases(body),
            has_branches: nodes().any(is_branch),
        })
    }

    /// The function that a `to_string` hands its `self` to, with nothing else.
    fn helper(&self, call: ExprIdx) -> Option<&'a FnRef> {
        let callee = self.body.callee(call)?;
        let args = arguments(&self.body.code[call]);
        let is_given_self = matches!(args[..], [only] if self.position(only) == Some(0));
        (self.builtin == BuiltinTrait::Display && is_given_self).then_some(callee)
    }

    /// What to blame, if this expression runs the method again on its own parameters.
    fn recursion(&self, expr: ExprIdx) -> Option<ExprIdx> {
        let body = self.body;
        let operands = match (&body.code[expr], self.builtin) {
            (Expr::Format(parts), BuiltinTrait::Display) => {
                return parts.iter().find_map(|part| match part {
                    FormatPart::Value { expr, .. } => self.shown_self(*expr),
                    FormatPart::Text(_) => None,
                });
            }
            (Expr::Call { args, .. }, BuiltinTrait::Display) if self.prints(expr) => {
                return self.shown_self(*args.first()?);
            }
            (&Expr::Binary { op, lhs, rhs }, builtin) if trait_of(op) == Some(builtin) => {
                vec![lhs, rhs]
            }
            (
                &Expr::Unary {
                    op: UnaryOp::Neg,
                    expr,
                },
                BuiltinTrait::Neg,
            ) => vec![expr],
            _ if self.calls_trait(expr) => arguments(&body.code[expr]),
            _ => return None,
        };
        // In `impl Mul<V> for Float`, `other * self` is the operator of another `impl`.
        let params = body.db.hir.body(body.id).params.iter();
        if (operands.iter().zip(params))
            .any(|(&it, &param)| body.types.expr(it) != body.types.pat(param))
        {
            return None;
        }
        let positions: Option<Vec<_>> = operands.into_iter().map(|it| self.position(it)).collect();
        // With the operands swapped, a test may end the recursion.
        let is_endless = match positions?[..] {
            [0] | [0, 1] => true,
            _ => !self.has_branches,
        };
        is_endless.then_some(expr)
    }

    /// The `self` that is shown with this value.
    fn shown_self(&self, value: ExprIdx) -> Option<ExprIdx> {
        let parts = match &self.body.code[value] {
            Expr::Tuple(parts) | Expr::List(parts) => &parts[..],
            Expr::Call { callee, args } if is_wrapper(&self.body.code[*callee]) => args,
            _ => std::slice::from_ref(&value),
        };
        parts
            .iter()
            .copied()
            .find(|&it| self.position(it) == Some(0))
    }

    fn prints(&self, call: ExprIdx) -> bool {
        let hir = self.body.db.hir;
        self.body.callee(call).is_some_and(|it| {
            it.function.module == hir.prelude()
                && matches!(&*hir[it.function].name, "print" | "eprint")
        })
    }

    fn calls_trait(&self, call: ExprIdx) -> bool {
        let db = self.body.db;
        let owner = Owner::Trait(db.lang().trait_id(self.builtin));
        self.body
            .callee(call)
            .is_some_and(|it| db.hir[it.function].owner == owner)
    }

    fn position(&self, expr: ExprIdx) -> Option<usize> {
        self.params.get(&local(self.body, expr)?).copied()
    }
}

/// Each parameter, and each variable that is given one whole, as by `match self { other => … }`.
fn params_and_aliases(body: Checked<'_>) -> FxHashMap<LocalIdx, usize> {
    let constant = |pat: PatIdx| match body.code[pat] {
        Pat::Bind(Variable::Local(local)) if !body.code[local].mutable => Some(local),
        _ => None,
    };
    let written = body.db.hir.body(body.id).params.iter().enumerate();
    let mut params: FxHashMap<_, _> = written
        .filter_map(|(position, &pat)| Some((constant(pat)?, position)))
        .collect();
    let mut alias = |pat, value| {
        let position = local(body, value).and_then(|it| params.get(&it).copied());
        params.extend(constant(pat).zip(position));
    };
    for node in body.code.exprs.values() {
        match node {
            Expr::Match { scrutinee, arms } => {
                arms.iter().for_each(|arm| alias(arm.pat, *scrutinee))
            }
            Expr::Block { stmts, .. } => {
                for stmt in stmts {
                    if let Stmt::VariableDef { pat, value, .. } = *stmt {
                        alias(pat, value);
                    }
                }
            }
            _ => {}
        }
    }
    params
}

/// The arguments of a call, a method's receiver included.
fn arguments(call: &Expr) -> Vec<ExprIdx> {
    match call {
        Expr::MethodCall { receiver, args, .. } => [&[*receiver], &args[..]].concat(),
        Expr::Call { args, .. } => args.to_vec(),
        _ => Vec::new(),
    }
}

/// Whether this is a variant that surely shows what it holds.
fn is_wrapper(callee: &Expr) -> bool {
    callee.as_variant().is_some()
        && matches!(callee, Expr::VariableRef { var, .. } if matches!(&**var, "Some" | "Ok" | "Err"))
}

fn is_branch(node: &Expr) -> bool {
    matches!(
        node,
        Expr::If { .. }
            | Expr::Match { .. }
            | Expr::Binary {
                op: BinaryOp::And | BinaryOp::Or,
                ..
            }
    )
}

fn local(body: Checked<'_>, expr: ExprIdx) -> Option<LocalIdx> {
    match body.code[expr].as_variable()? {
        Variable::Local(local) => Some(local),
        Variable::Global(_) => None,
    }
}

/// The trait behind an operator, if a program can implement it.
fn trait_of(op: BinaryOp) -> Option<BuiltinTrait> {
    match op {
        BinaryOp::Add => Some(BuiltinTrait::Add),
        BinaryOp::Sub => Some(BuiltinTrait::Sub),
        BinaryOp::Mul => Some(BuiltinTrait::Mul),
        BinaryOp::Div => Some(BuiltinTrait::Div),
        BinaryOp::Rem => Some(BuiltinTrait::Rem),
        BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge => Some(BuiltinTrait::Ord),
        _ => None,
    }
}

//! Messages about code that compiles, but is most likely a mistake.

use ast::Position;
use diagnostics::{Diagnostic, Edit, Span};
use hir::{BinaryOp, BodyId, Definition, Expr, ExprIdx, FunctionId, UnaryOp, Value};
use syntax::SyntaxKind;

use super::Place;
use super::methods::holds_object;
use super::wording::{Writer, span};
use crate::infer::is_variant;
use crate::lints::{Lint, Site, shows_parts};
use crate::{Resolution, Ty};

impl Writer<'_> {
    pub(super) fn dropped_result(&self) -> Diagnostic {
        let diagnostic = self
            .warning(302, "this `Result` is dropped")
            .with_label("if it is an `Err`, nobody will know");
        let is_built_here = self.expr().is_some_and(|it| match self.code()[it] {
            Expr::Call { callee, .. } => is_variant(self.code(), callee),
            _ => false,
        });
        if is_built_here {
            return diagnostic
                .with_help("to make it the function's result, write `return` before it");
        }
        let span = self.span(self.place);
        let edit = Edit::insert(span.file, span.range.start(), "let _ = ");
        diagnostic
            .with_help("pass the error on with `?`, or handle it with `match`")
            .with_edits("to ignore it, write `let _ =`", vec![edit])
            .keep_fix_if(self.position() == Some(Position::Statement))
    }

    pub(super) fn dropped_value(&self) -> Diagnostic {
        let diagnostic = self.warning(303, "this value is computed and dropped");
        let Some(expr) = self.expr() else {
            return diagnostic;
        };
        let focus = self.span(Place::Focus(expr));
        let is_negation =
            |it| matches!(self.code()[it], Expr::Unary { op, .. } if op == UnaryOp::Neg);
        let is_meant_for_effect = !self.may_lack_return(expr);
        match &self.code()[expr] {
            Expr::Binary {
                op: BinaryOp::Eq, ..
            } if matches!(self.body, BodyId::Test(_)) => {
                diagnostic.with_help("to check it, write `assert_eq(a, b)`; to assign, write `=`")
            }
            Expr::Binary {
                op: BinaryOp::Eq,
                lhs,
                ..
            } => diagnostic
                .with_fix("to assign, write `=`", focus, "=")
                .keep_fix_if(is_meant_for_effect && self.can_be_assigned(*lhs)),
            Expr::MethodCall { name, receiver, .. } if name == "sorted" => diagnostic
                .with_fix("to sort in place, write `sort`", focus, "sort")
                .keep_fix_if(is_meant_for_effect && self.is_stored(*receiver)),
            Expr::MethodCall { name, receiver, .. } if name == "rev" => diagnostic
                .with_fix("to reverse in place, write `reverse`", focus, "reverse")
                .keep_fix_if(is_meant_for_effect && self.is_stored(*receiver)),
            Expr::MethodCall { name, .. } => {
                diagnostic.with_help(format!("`{name}` returns a new value and changes nothing"))
            }
            Expr::VariableRef {
                var,
                def: Value::Function(_),
            } => diagnostic.with_help(format!("to call it, write `{var}(…)`")),
            Expr::Unary {
                op: UnaryOp::Neg,
                expr,
            } if is_negation(*expr) => diagnostic.with_help("there is no `--`: write `x -= 1`"),
            Expr::Unary {
                op: UnaryOp::Neg, ..
            } => diagnostic.with_help("to continue the line above, indent this one further"),
            _ => diagnostic.with_help("use it, `print` it or `return` it"),
        }
    }

    /// Whether a dropped value ends its block and has the type that the function returns.
    fn may_lack_return(&self, expr: ExprIdx) -> bool {
        let BodyId::Function(function) = self.body else {
            return false;
        };
        let is_last = (self.syntax(expr)).is_none_or(|it| it.syntax().next_sibling().is_none());
        is_last && self.db.signature(function).result() == self.types().expr(expr)
    }

    /// Whether the value is read from a variable or a part of one, as opposed to being a temporary.
    fn is_stored(&self, mut expr: ExprIdx) -> bool {
        loop {
            expr = match self.code()[expr] {
                Expr::VariableRef { def, .. } => {
                    return matches!(def, Value::Local(_) | Value::Global(_));
                }
                Expr::Index { index, .. } if *self.types().expr(index) == Ty::Range => {
                    return false;
                }
                Expr::Field { base, .. }
                | Expr::TupleField { base, .. }
                | Expr::Index { base, .. } => base,
                _ => return false,
            }
        }
    }

    /// Whether the expression is a place that was declared to change.
    fn can_be_assigned(&self, expr: ExprIdx) -> bool {
        let parent = self.syntax(expr).and_then(|it| it.syntax().parent());
        if parent.is_none_or(|it| it.kind() == SyntaxKind::ParenExpr) {
            return false;
        }
        match self.code()[expr] {
            // The counter of a `for` is mutable only for the sake of its step, so the text is
            // searched for the `mut`.
            Expr::VariableRef {
                def: Value::Local(local),
                ..
            } => {
                let bound = self.def(Definition::Local(self.body, local));
                let before = &self.db.hir.file_text(bound.file)[..bound.range.start().into()];
                self.code()[local].mutable && before.trim_end().ends_with("mut")
            }
            Expr::VariableRef {
                def: Value::Global(id),
                ..
            } => self.db.hir[id].mutable,
            Expr::Field { .. } => {
                matches!(self.types().resolution(expr), Some(Resolution::Field(_)))
            }
            Expr::Index { .. } => self.is_stored(expr),
            _ => false,
        }
    }

    pub(super) fn shared_fill(&self, call: ExprIdx, element: &Ty) -> Diagnostic {
        let message = format!("every element will be the same {}", self.ty(element));
        let diagnostic = self
            .warning(304, message)
            .with_label("this is made once, so changing one element changes all");
        let (Expr::Call { callee, .. }, Some(value)) = (&self.code()[call], self.expr()) else {
            return diagnostic;
        };
        let span = self.span(self.place);
        let edits = vec![
            Edit::replace(self.span(Place::Focus(*callee)), "generate"),
            Edit::insert(span.file, span.range.start(), "|_| "),
        ];
        diagnostic
            .with_edits(
                "to make each afresh, write `List::generate(n, |_| …)`",
                edits,
            )
            .keep_fix_if(self.is_made_afresh(value))
    }

    /// Whether the expression, as the body of a closure, would give a new object at each call. It
    /// would not if it holds the object of a variable, and it cannot move there if it holds a jump.
    fn is_made_afresh(&self, value: ExprIdx) -> bool {
        let mut pending = vec![value];
        while let Some(expr) = pending.pop() {
            let is_object = holds_object(self.db, self.types().expr(expr));
            match &self.code()[expr] {
                Expr::Try(_) | Expr::Return(_) | Expr::Break { .. } | Expr::Continue { .. } => {
                    return false;
                }
                Expr::MethodCall { name, receiver, .. }
                    if matches!(&**name, "copy" | "len") && self.is_stored(*receiver) => {}
                Expr::VariableRef {
                    def: Value::Local(_) | Value::Global(_),
                    ..
                } if is_object => return false,
                Expr::Field { .. } | Expr::TupleField { .. } | Expr::Index { .. }
                    if !is_object && self.is_stored(expr) => {}
                other => other.walk_children(|part| pending.push(part)),
            }
        }
        true
    }

    pub(super) fn lint(&self, lint: &Lint) -> Diagnostic {
        let name = |function: FunctionId| &self.db.hir[function].name;
        match lint {
            Lint::InPlaceResult { method } => {
                let message = format!("`{}` works in place, and gives `()`", name(*method));
                self.warning(305, message)
                    .with_label("this `()` is used as a value")
                    .with_help(in_place_help(name(*method)))
            }
            Lint::WrappedInPlaceResult {
                function,
                last_call,
            } => {
                let message = format!("`{}` works in place, and gives `()`", name(*function));
                let diagnostic = self
                    .warning(305, message)
                    .with_label("this `()` is used as a value")
                    .with_help("to return the changed value, name it on a line after that call");
                self.also_at(
                    diagnostic,
                    *last_call,
                    "it ends in this call, which gives `()`",
                )
            }
            Lint::UsedMethodResult { last_call, .. } => {
                let here = self.span(self.place);
                let mut diagnostic = self.dropped_last_call();
                diagnostic.primary.span = last_call.map_or(here, |it| self.span_of(it));
                diagnostic.with_secondary(here, "so this is `()`")
            }
            Lint::DroppedLastCall => self.dropped_last_call(),
            Lint::EndlessRecursion { method } => self.endless_recursion(name(*method)),
            Lint::ShownByHelper { method, hole, .. } => self.also_at(
                self.endless_recursion(name(*method)),
                *hole,
                "it is shown here",
            ),
            Lint::IdlePrecision { ty } => self.idle_precision(ty),
            Lint::GenericPrecision { found, .. } => {
                let what = lint.ty().map_or("this".to_owned(), |ty| self.a(ty));
                let mut diagnostic = self
                    .warning(308, format!("{what} is formatted with a precision"))
                    .with_label("its text will be cut short");
                if lint.ty().is_some_and(|ty| shows_parts(self.db, ty)) {
                    diagnostic = diagnostic.with_help("a precision suits a `Float` or a `String`: format the numbers inside one by one");
                }
                diagnostic = diagnostic.with_help(
                    "if the cut is intended, pass its `to_string()`, or put `f\"{x}\"` in the hole in place of `x`",
                );
                if let Some(expr) = self.expr() {
                    diagnostic.primary.span = self.span(Place::Focus(expr));
                }
                let hole = found.as_ref().map(|&(_, hole)| hole);
                self.also_at(diagnostic, hole, "it reaches this hole")
            }
        }
    }

    fn endless_recursion(&self, method: &str) -> Diagnostic {
        let help = match method {
            "to_string" => {
                "a type has one text, which `{x}` and `{x:?}` both show: format the fields"
            }
            _ => "work on the fields, or on what a `match` finds inside",
        };
        self.warning(307, format!("`{method}` calls itself without end"))
            .with_label(format!("this runs `{method}` again, on the same value"))
            .with_help(help)
    }

    fn dropped_last_call(&self) -> Diagnostic {
        self.warning(306, "this method has no `->`, so it drops its last value")
            .with_label("this value is dropped")
            .with_help(
                "to return it, write `->` and its type: only a free function's result is inferred",
            )
    }

    fn idle_precision(&self, ty: &Ty) -> Diagnostic {
        let message = format!("{} is formatted with a precision", self.a(ty));
        let diagnostic = self.warning(308, message);
        if *ty != Ty::Int {
            return diagnostic
                .with_label("its text will be cut short")
                .with_help("if that is intended, format its `to_string()`");
        }
        let diagnostic = diagnostic.with_label("it has no decimals to show");
        match self.expr() {
            Some(expr) if self.is_whole_hole(expr) => self.convert_to_float(diagnostic, expr),
            _ => diagnostic,
        }
    }

    /// Whether the expression is all of a hole that formats in base ten.
    fn is_whole_hole(&self, expr: ExprIdx) -> bool {
        let hole = self
            .syntax(expr)
            .and_then(|it| it.syntax().ancestors().find_map(ast::Hole::cast));
        let spec = hole.and_then(|it| it.spec()?.parse());
        spec.is_some_and(|it| matches!(it.notation, ast::Notation::Display | ast::Notation::Debug))
    }

    fn span_of(&self, site: Site) -> Span {
        span(self.db, site.body, Place::Expr(site.expr))
    }

    fn also_at(&self, diagnostic: Diagnostic, site: Option<Site>, label: &str) -> Diagnostic {
        match site {
            Some(site) => self.also(diagnostic, self.span_of(site), label.to_owned()),
            None => diagnostic,
        }
    }
}

/// What to do in place of using the result of a method that only changes its receiver.
pub(super) fn in_place_help(method: &str) -> String {
    let other = match method {
        "sort" => "; `sorted` returns a new list",
        "sort_by" | "sort_by_key" | "shuffle" => "; to keep the old order, call it on a `copy()`",
        "reverse" => "; `rev` returns a new list",
        "retain" => "; `filter` returns a new list",
        "truncate" => "; `take` returns a new list",
        "extend" => "; `a + b` is a new list",
        _ => "",
    };
    format!("call it on a line of its own, and then use what it changed{other}")
}

//! What to do about a value of the wrong type.
//!
//! A conversion is offered as a fix only where the program says which of the two types it means. In
//! `let n: Int = 2.0` it does. In `[1, 2.0]`, the `1` may as well be the mistake. And if `answer`
//! is a `String`, then in `answer == 42` it should more likely become a number than `42` a string.
//! In such cases the conversion is only help, which no tool applies.

use ast::Position;
use diagnostics::Diagnostic;
use hir::{BinaryOp, Definition, Expr, ExprIdx, Literal, UnaryOp};

use super::quotients::is_quotient;
use super::wording::Writer;
use super::{Cause, Place};
use crate::impls::fit::{Fit, equality};
use crate::{LibraryData, Ty};

/// The most bytes of code that the title of a fix repeats.
const MAX_TITLED: usize = 48;

impl Writer<'_> {
    pub(super) fn suggest(
        &self,
        diagnostic: Diagnostic,
        expr: ExprIdx,
        (expected, found): (&Ty, &Ty),
        cause: Cause,
    ) -> Diagnostic {
        let text = self.text(Place::Expr(expr));
        let literal = self.literal(expr);
        let is_declared = self.is_declared(cause);
        let operator = self.operator(cause);
        let appended =
            |suffix: &str| Some(format!("{}{suffix}", self.syntax(expr)?.operand_text()));
        let is_comparison = matches!(operator, Some(BinaryOp::Eq | BinaryOp::Ne));
        match (expected, found, literal) {
            _ if self.names_later_option(cause, text) => {
                diagnostic.with_help(format!("to skip a parameter, name the next: `{text}: {text}`"))
            }
            (Ty::Float, Ty::Int, _) => self.convert_to_float(diagnostic, expr),
            (Ty::Int, Ty::Float, Some(_)) if let Some(whole) = without_point_zero(text) => self
                .rewrite(diagnostic, expr, Some(whole.to_owned()), "remove `.0`")
                .keep_fix_if(is_declared),
            (Ty::Int, Ty::Float | Ty::Char, _) => diagnostic.with_help("convert it with `as Int`"),
            (Ty::String, Ty::Char, Some(Literal::Char(c))) => {
                let string = format!("{:?}", c.to_string());
                self.rewrite(diagnostic, expr, Some(string), "use double quotes")
            }
            (Ty::Char, Ty::String, Some(Literal::String(s))) if s.chars().count() == 1 => {
                let character = s.chars().map(|c| format!("{c:?}")).collect();
                self.rewrite(diagnostic, expr, Some(character), "use single quotes")
                    .keep_fix_if(is_declared || operator.is_some_and(|it| it != BinaryOp::Add))
            }
            (Ty::String, Ty::Int | Ty::Float | Ty::Char | Ty::Bool, _) => {
                let is_text = *found == Ty::Char && is_comparison;
                // Other languages return these to say that there is no text.
                let is_failure = matches!(cause, Cause::Result(_)) && matches!(text, "false" | "-1");
                self.rewrite(diagnostic, expr, appended(".to_string()"), "add `.to_string()`")
                    .keep_fix_if(is_declared && !is_failure || is_text || self.joins_text(cause, found))
            }
            (Ty::List(element), Ty::Range | Ty::Set(_), _) => {
                let fits = found.args().first().unwrap_or(&Ty::Int).same_head(&element[0]);
                // A function that is given a copy of a set cannot change the set.
                let may_change = *found != Ty::Range
                    && matches!(cause, Cause::Param(it, _) if !self.db.is_library(it.module));
                self.rewrite(diagnostic, expr, appended(".to_list()"), "add `.to_list()`")
                    .keep_fix_if(is_declared && !may_change && (fits || element[0].has_vars()))
            }
            (Ty::List(element), ..) if self.db.lang().item_of(found).is_some_and(|item| self.yields_results_of(item, &element[0])) => {
                diagnostic.with_help("each item is a `Result`: `.try_map(|item| item)?` stops at the first `Err`")
            }
            (Ty::List(element), ..) if let Some(item) = self.db.lang().item_of(found) => self
                .rewrite(diagnostic, expr, appended(".to_list()"), "add `.to_list()`")
                .keep_fix_if(is_declared && equality(item, &element[0]) != Fit::No),
            (_, Ty::List(_) | Ty::Set(_) | Ty::Range | Ty::Bytes, _) if let Some(item) = self.db.lang().item_of(expected) => self
                .rewrite(diagnostic, expr, appended(".iter()"), "add `.iter()`")
                .keep_fix_if(is_declared && equality(item, found.element()) != Fit::No),
            (Ty::Bytes, Ty::String, _) => diagnostic.with_help("`to_bytes()` gives its UTF-8"),
            (Ty::Bytes, Ty::List(_), _) => diagnostic.with_help("convert with `Bytes::from_list(ints)` and `to_list()`"),
            (Ty::String, Ty::Bytes, _) if self.is_passed_to(cause, "std::fs", "write") => diagnostic.with_help("`write_bytes` takes `Bytes`"),
            (Ty::Adt(adt, _), Ty::Adt(..) | Ty::List(_) | Ty::Map(_), _) if self.db.library_data(*adt) == Some(LibraryData::Json) && self.payload(found) != Some(expected) => {
                diagnostic.with_help("`json::encode` writes a value of any type")
            }
            (Ty::Adt(..) | Ty::List(_) | Ty::Map(_), Ty::Adt(adt, _), _) if self.db.library_data(*adt) == Some(LibraryData::Json) && self.payload(expected) != Some(found) => {
                diagnostic.with_help("`json::decode` reads text as a value of any type")
            }
            (Ty::String, Ty::Bytes, _) => diagnostic.with_help("read it as UTF-8 with `to_text()` or `to_text_lossy()`"),
            _ if self.payload(expected) == Some(found) => {
                let is_operand = operator.is_some() || cause == Cause::Usage;
                self.wrap(diagnostic, expr, expected).keep_fix_if(!is_operand)
            }
            _ if self.payload(found) == Some(expected) => self.suggest_unwrap(diagnostic),
            _ if found.as_fn().is_some_and(|(_, result)| result == expected) => {
                diagnostic.with_help("this is a function: call it with `(…)`")
            }
            (Ty::Bool, ..) => self.suggest_test(diagnostic, found),
            (Ty::Int | Ty::Float, Ty::String, _) => {
                diagnostic.with_help("`parse_int` and `parse_float` read a number from a string")
            }
            _ if matches!(expected.args().last(), Some(Ty::Dyn(..))) && expected.same_head(found) => {
                diagnostic.with_help(
                    "an existing value keeps its type: build a new one, as with `map(|x| x as dyn …)`",
                )
            }
            (Ty::Param(_), ..) | (_, Ty::Param(_), _) => {
                diagnostic.with_note("a type parameter stands for any type that a caller picks")
            }
            _ => diagnostic,
        }
    }

    fn yields_results_of(&self, item: &Ty, element: &Ty) -> bool {
        let is_result = |ty| self.db.lang().error_of(ty).is_some();
        is_result(item) && !is_result(element) && !matches!(element, Ty::Var(_))
    }

    /// Whether the value is an argument of the function or method of this name in a module of the library.
    fn is_passed_to(&self, cause: Cause, module: &str, name: &str) -> bool {
        let hir = self.db.hir;
        matches!(cause, Cause::Param(function, _) if hir.module_path(function.module) == module && hir[function].name == name)
    }

    /// Whether an argument is spelt like a later parameter, while its own could be left out.
    fn names_later_option(&self, cause: Cause, text: &str) -> bool {
        let Cause::Param(function, index) = cause else {
            return false;
        };
        let params = self.db.hir[function].params.get(index as usize..);
        matches!(params, Some([own, later @ ..]) if own.default.is_some() && later.iter().any(|it| it.name == text))
    }

    pub(super) fn convert_to_float(&self, diagnostic: Diagnostic, expr: ExprIdx) -> Diagnostic {
        let text = self.text(Place::Expr(expr));
        let is_decimal = text
            .chars()
            .all(|c| c.is_ascii_digit() || c == '_' || c == '-');
        if self.literal(expr).is_some() && is_decimal {
            return self.rewrite(diagnostic, expr, Some(format!("{text}.0")), "add `.0`");
        }
        if self.suggests && is_quotient(self.db, self.body, expr) {
            return diagnostic.with_help(
                "`/` on `Int`s drops the remainder: to keep it, convert each side with `as Float`",
            );
        }
        let cast = self.syntax(expr).map(|syntax| {
            let cast = format!("{} as Float", syntax.operand_text());
            match syntax.position() {
                Position::TightOperand | Position::Callee => format!("({cast})"),
                _ => cast,
            }
        });
        self.rewrite(diagnostic, expr, cast, "convert it with `as Float`")
    }

    fn wrap(&self, diagnostic: Diagnostic, expr: ExprIdx, expected: &Ty) -> Diagnostic {
        let text = self.text(Place::Expr(expr));
        let (wrapper, is_surely_success) = match expected.args() {
            [value, error] => ("Ok", value != error),
            _ => ("Some", true),
        };
        // Other languages say "none" or "failed" with this number.
        let is_sure =
            is_surely_success && text != "-1" && self.suggests && self.is_built_in(wrapper);
        let title = format!("wrap it in `{wrapper}(…)`");
        self.rewrite(diagnostic, expr, Some(format!("{wrapper}({text})")), &title)
            .keep_fix_if(is_sure)
    }

    /// Offers to write `code` for the expression, or else gives `summary` as help.
    #[track_caller]
    fn rewrite(
        &self,
        diagnostic: Diagnostic,
        expr: ExprIdx,
        code: Option<String>,
        summary: &str,
    ) -> Diagnostic {
        let syntax = self
            .syntax(expr)
            .filter(|it| it.position() != Position::Assigned);
        let Some(text) = syntax
            .zip(code)
            .and_then(|(it, code)| it.replacement(&code))
        else {
            return diagnostic.with_help(summary);
        };
        let title = match text.len() <= MAX_TITLED && !text.contains(['\r', '\n']) {
            true => format!("write `{text}`"),
            false => summary.to_owned(),
        };
        diagnostic.with_fix(title, self.span(Place::Expr(expr)), text)
    }

    /// The literal that an expression is, with or without a minus.
    fn literal(&self, expr: ExprIdx) -> Option<&Literal> {
        let unsigned = match self.code()[expr] {
            Expr::Unary {
                op: UnaryOp::Neg,
                expr,
            } => expr,
            _ => expr,
        };
        match &self.code()[unsigned] {
            Expr::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// Whether the expected type is written down or built in, and not taken from another value.
    fn is_declared(&self, cause: Cause) -> bool {
        let is_fixed = |ty: Option<&Ty>| ty.is_some_and(|it| !matches!(it, Ty::Param(_)));
        match cause {
            Cause::Declared(place) => !matches!(place, Place::Expr(_)),
            // In `n.pow(2.0)`, it may be `n` that was meant to be a `Float`.
            Cause::Param(function, _)
                if self.db.hir.module_path(function.module) == "int"
                    && self.db.is_library(function.module) =>
            {
                false
            }
            Cause::Param(function, index) => {
                self.db.hir[function].params[index as usize].ty.is_some()
                    && is_fixed(self.db.signature(function).params().get(index as usize))
            }
            Cause::Field(field) => {
                is_fixed(self.db.fields(field.variant).get(field.index as usize))
            }
            Cause::Result(_) | Cause::Operator(_) | Cause::Index | Cause::RangeEnd => true,
            _ => false,
        }
    }

    /// The operator whose other operand has the expected type.
    fn operator(&self, cause: Cause) -> Option<BinaryOp> {
        let Cause::Operand(operation) = cause else {
            return None;
        };
        match self.code()[operation] {
            Expr::Binary { op, .. } | Expr::Assign { op: Some(op), .. } => Some(op),
            _ => None,
        }
    }

    /// Whether a `+` on a string surely appends, as `input + 1` and `"5" + 1` do not.
    fn joins_text(&self, cause: Cause, found: &Ty) -> bool {
        let (Cause::Operand(operation), Some(BinaryOp::Add)) = (cause, self.operator(cause)) else {
            return false;
        };
        let Expr::Binary { lhs, .. } = self.code()[operation] else {
            return true;
        };
        match &self.code()[lhs] {
            Expr::Literal(Literal::String(text)) => text.parse::<f64>().is_err(),
            Expr::Binary { .. } | Expr::Format(_) => true,
            _ => *found == Ty::Char || self.expr().is_some_and(|it| self.literal(it).is_none()),
        }
    }

    /// Whether a name of the prelude is not hidden by one of the program's here.
    fn is_built_in(&self, name: &str) -> bool {
        let hir = self.db.hir;
        let names = hir.names_at(self.body.module(), self.span(self.place).range.start());
        let is_value = |def: &Definition| !matches!(def, Definition::Adt(_) | Definition::Trait(_));
        let mut meanings = names.iter().filter(|it| it.0 == name && is_value(&it.1));
        meanings.all(|it| it.1.module() == Some(hir.prelude()))
    }
}

fn without_point_zero(literal: &str) -> Option<&str> {
    let whole = literal.strip_suffix(".0")?;
    whole
        .replace('_', "")
        .parse::<i64>()
        .is_ok()
        .then_some(whole)
}

//! Messages about a value of the wrong type.
//!
//! A mismatch has two ends: the value, and whatever made another type expected. The message blames
//! the first, labels the second, and then asks `repairs` for a next step.

use diagnostics::{Code, Diagnostic};
use hir::{BinaryOp, Definition, Expr, ExprIdx, Stmt, Sugar};
use syntax::{SyntaxKind, SyntaxNode};

use super::warnings::in_place_help;
use super::wording::{Writer, counted};
use super::{Cause, Place};
use crate::Ty;
use crate::infer::{is_variant, lacks_else};
use crate::lints::in_place_name;

impl Writer<'_> {
    pub(super) fn mismatch(&self, expected: &Ty, found: &Ty, cause: Cause) -> Diagnostic {
        if let Cause::Operand(operation) = cause
            && let Some(diagnostic) = self.operand_mismatch(operation, expected, found)
        {
            return diagnostic;
        }
        let message = format!("expected {}, found {}", self.ty(expected), self.ty(found));
        let label = match self.place {
            Place::Pat(_) if matches!(cause, Cause::Pattern(_)) => "this pattern is for",
            _ => "this is",
        };
        let diagnostic = self
            .error(301, message)
            .with_label(format!("{label} {}", self.a(found)));
        let diagnostic = self.explain_cause(diagnostic, expected, cause);
        // A `?` makes the closure's result an `Option` or a `Result`, and a `return` any type.
        let is_cause = |jump: &SyntaxNode| {
            jump.kind() == SyntaxKind::ReturnExpr || self.payload(expected).is_some()
        };
        if let Some(jump) = self.jump_from_closure().filter(is_cause) {
            return self.explain_jump(diagnostic, &jump);
        }
        match self.expr() {
            Some(expr) if found.is_unit() => self.explain_unit(diagnostic, expr, expected),
            Some(expr) => {
                let suggestion = self.suggest(diagnostic.clone(), expr, (expected, found), cause);
                match self.operands_of(cause) {
                    Some((op, lhs)) if suggestion == diagnostic => {
                        self.suggest_mixed_impl(diagnostic, op, self.types().expr(lhs), found)
                    }
                    _ => suggestion,
                }
            }
            None => diagnostic,
        }
    }

    /// The operator and the left operand of the operation that is the cause, if one is.
    fn operands_of(&self, cause: Cause) -> Option<(BinaryOp, ExprIdx)> {
        let (Cause::Operand(operation) | Cause::Operator(operation)) = cause else {
            return None;
        };
        match self.code()[operation] {
            Expr::Binary { op, lhs, .. }
            | Expr::Assign {
                op: Some(op),
                place: lhs,
                ..
            } => Some((op, lhs)),
            _ => None,
        }
    }

    fn operand_mismatch(&self, operation: ExprIdx, left: &Ty, right: &Ty) -> Option<Diagnostic> {
        let (op, lhs) = self.operands_of(Cause::Operand(operation))?;
        let (a, b) = (self.ty(left), self.ty(right));
        let message = match op {
            BinaryOp::Add => format!("cannot add {a} and {b}"),
            BinaryOp::Sub => format!("cannot subtract {b} from {a}"),
            BinaryOp::Mul => format!("cannot multiply {a} by {b}"),
            BinaryOp::Div | BinaryOp::Rem => format!("cannot divide {a} by {b}"),
            BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::BitOr => {
                format!("cannot use `{}` on {a} and {b}", op.symbol())
            }
            _ => format!("cannot compare {a} with {b}"),
        };
        let rhs = self.expr()?;
        let is_binary = matches!(self.code()[operation], Expr::Binary { .. });
        // The operand to change is the one to blame.
        let blames_left = is_binary
            && (matches!((left, right), (Ty::Int, Ty::Float))
                || (self.payload(left) == Some(right)));
        let [(blamed, found), (other, expected)] = match blames_left {
            true => [(lhs, left), (rhs, right)],
            false => [(rhs, right), (lhs, left)],
        };
        let [blamed_span, other_span] = [blamed, other].map(|it| self.span(Place::Expr(it)));
        let diagnostic = Diagnostic::new(Code::Error(301), message, blamed_span)
            .with_label(format!("this is {}", self.a(found)))
            .with_secondary(other_span, format!("this is {}", self.a(expected)));
        Some(match (op, left, right) {
            (BinaryOp::Mul, Ty::String, Ty::Int) => diagnostic.with_help("write `text.repeat(n)`"),
            (BinaryOp::Mul, Ty::List(_), Ty::Int) => {
                diagnostic.with_help("write `List::filled(n, value)`")
            }
            (BinaryOp::Add, Ty::List(element), _) if element[0] == *right => {
                diagnostic.with_help("add one element with `push`, or put it in `[ ]`")
            }
            (BinaryOp::Add, _, Ty::String) if is_binary => {
                diagnostic.with_help("to join any values into text, write `f\"{a}{b}\"`")
            }
            (BinaryOp::Rem, Ty::String, _) => {
                diagnostic.with_help("to put values in a string, write `f\"x is {x}\"`")
            }
            _ => {
                let cause = Cause::Operand(operation);
                let diagnostic = self.suggest(diagnostic, blamed, (expected, found), cause);
                self.suggest_mixed_impl(diagnostic, op, left, right)
            }
        })
    }

    /// Points at what made the type expected, or says why it is if there is nothing to point at.
    pub(super) fn explain_cause(
        &self,
        diagnostic: Diagnostic,
        expected: &Ty,
        cause: Cause,
    ) -> Diagnostic {
        let hir = self.db.hir;
        let is = |what: &str| format!("{what} {}", self.a(expected));
        let because = || "expected because of this".to_owned();
        let (place, label) = match cause {
            Cause::None
            | Cause::Receiver(_)
            | Cause::Argument(..)
            | Cause::Called
            | Cause::OnlyImpl(_)
            | Cause::OnlyBound(_)
            | Cause::OneType
            | Cause::Yielded(None)
            | Cause::FirstBranch
            | Cause::FirstElement
            | Cause::Operand(_)
            | Cause::Returned(None)
            | Cause::Pattern(None) => {
                return diagnostic;
            }
            Cause::Declared(place) => (place, because()),
            Cause::Result(place) if self.text(place).starts_with("()") || !expected.is_unit() => {
                (place, "the result is declared here".to_owned())
            }
            Cause::Result(_) => {
                return diagnostic.with_help("a method that returns a value must say so with `->`");
            }
            Cause::Returned(Some(value)) => (Place::Expr(value), is("here the result is")),
            Cause::Yielded(Some(value)) => (Place::Expr(value), is("here the item is")),
            Cause::Base => {
                return diagnostic.with_note("the value after `..` has the type of the literal");
            }
            Cause::Param(function, _) if hir.is_privileged(function.module) => {
                let header = self.db.display_header(function);
                return diagnostic.with_note(format!("the signature is `{header}`"));
            }
            Cause::Param(function, index) => match hir[function].params[index as usize].ty {
                Some(ty) => (
                    Place::ItemType(hir::ItemId::Function(function), ty),
                    "the parameter is declared here".to_owned(),
                ),
                None => (
                    Place::Def(Definition::Function(function)),
                    format!("inferred as `{}`", self.db.display_scheme(function)),
                ),
            },
            Cause::Field(field) => (
                Place::ItemType(hir::ItemId::Adt(field.variant.adt), hir[field].ty),
                "the field is declared here".to_owned(),
            ),
            Cause::Branch(first) => (Place::Expr(first), is("this branch gives")),
            Cause::Element(first) => (Place::Expr(first), is("this one is")),
            Cause::Assigned(place) => (Place::Expr(place), is("this holds")),
            Cause::Operator(operation) => (Place::Focus(operation), is("this needs")),
            Cause::Key(index) => match self.code()[index] {
                Expr::Index { base, .. } => match self.types().expr(base) {
                    Ty::Map(_) => (Place::Expr(base), is("a key of this map is")),
                    _ => (Place::Expr(base), is("this is indexed by")),
                },
                _ => return diagnostic,
            },
            Cause::Pattern(Some(subject)) => (Place::Expr(subject), "matched against this".into()),
            Cause::Alternative(local) => {
                let first = Definition::Local(self.body, local);
                (Place::Def(first), is("here the name is"))
            }
            Cause::Condition => return diagnostic.with_note("a condition must be a `Bool`"),
            Cause::Index => {
                return diagnostic.with_note("a list is indexed by an `Int` or a range");
            }
            Cause::RangeEnd => return diagnostic.with_note("the ends of a range are `Int`s"),
            Cause::FormatSpec => return diagnostic.with_note(is("this format needs")),
            Cause::Usage => return diagnostic.with_note(is("elsewhere it is used as")),
        };
        let span = match place {
            Place::Expr(expr) => self.head(expr),
            _ => self.span(place),
        };
        self.also(diagnostic, span, label)
    }

    /// Says why something that looks as if it had a value has none.
    fn explain_unit(&self, mut diagnostic: Diagnostic, expr: ExprIdx, expected: &Ty) -> Diagnostic {
        if let Some(name) = in_place_name(self.db, self.types(), expr) {
            return diagnostic
                .with_label(format!("`{name}` works in place, and gives `()`"))
                .with_help(in_place_help(name));
        }
        let code = self.code();
        let is_loop = matches!(code[expr], Expr::For { .. })
            || matches!(
                code.sugar(expr),
                Some(Sugar::While | Sugar::WhileLet | Sugar::CountedFor)
            );
        let (label, help) = match &code[expr] {
            _ if lacks_else(code, expr) => (
                "an `if` without `else` gives `()`",
                "add an `else` with a value of the same type",
            ),
            _ if is_loop => (
                "this loop gives `()` when it ends",
                "add a value after it, or use `loop`, which ends only by `break`",
            ),
            Expr::Return(None) | Expr::Break { value: None, .. } => {
                ("this gives `()`", "add a value after it")
            }
            Expr::Assign { op: None, .. } => ("an assignment gives `()`", "to compare, write `==`"),
            Expr::Block { stmts, .. } => return self.explain_block(diagnostic, stmts, expected),
            _ => return diagnostic,
        };
        diagnostic.primary.span = self.head(expr);
        diagnostic.with_label(label).with_help(help)
    }

    fn explain_block(&self, diagnostic: Diagnostic, stmts: &[Stmt], expected: &Ty) -> Diagnostic {
        let diagnostic = diagnostic.with_label("this block ends without a value");
        let Some(Stmt::Expr(last)) = stmts.last() else {
            return diagnostic;
        };
        let mut span = self.span(Place::Expr(*last));
        let after = &self.db.hir.file_text(span.file)[span.range.end().into()..];
        let dropped = self.types().expr(*last);
        if !after.starts_with(';') || dropped.is_unit() {
            return diagnostic;
        }
        span.range = diagnostics::TextRange::at(span.range.end(), 1.into());
        let fits = dropped == expected || expected.has_vars() && dropped.same_head(expected);
        diagnostic
            .with_fix("remove the last `;`, which drops the value", span, "")
            .keep_fix_if(fits)
    }

    /// What is inside an `Option` or an `Ok`.
    pub(super) fn payload<'t>(&self, ty: &'t Ty) -> Option<&'t Ty> {
        let lang = self.db.lang();
        matches!(ty, Ty::Adt(adt, _) if *adt == lang.option || *adt == lang.result)
            .then(|| &ty.args()[0])
    }

    pub(super) fn suggest_unwrap(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.with_help("take the value out first, with `?`, `match` or `unwrap()`")
    }

    /// For a value that another language would take as true or false.
    pub(super) fn suggest_test(&self, diagnostic: Diagnostic, found: &Ty) -> Diagnostic {
        diagnostic.with_help(match found {
            Ty::Int => "to test for zero, write `!= 0`",
            Ty::String | Ty::List(_) | Ty::Map(_) | Ty::Set(_) | Ty::Bytes => {
                "test it with `is_empty()`"
            }
            Ty::Adt(adt, _) if *adt == self.db.lang().option => "test it with `is_some()`",
            Ty::Adt(adt, _) if *adt == self.db.lang().result => "test it with `is_ok()`",
            _ => "only a `Bool` is true or false",
        })
    }

    pub(super) fn not_callable(&self, found: &Ty) -> Diagnostic {
        let diagnostic = self
            .error(308, format!("cannot call {}", self.a(found)))
            .with_label("this is not a function");
        let is_constant =
            |it| matches!(self.code()[it], Expr::Associated { .. }) || is_variant(self.code(), it);
        match found {
            _ if self.expr().is_some_and(is_constant) => {
                diagnostic.with_help("it is a value already: remove the parentheses")
            }
            Ty::List(_) | Ty::Map(_) => diagnostic.with_help("to index it, write `[…]`"),
            _ => diagnostic,
        }
    }

    pub(super) fn closure_misfit(&self, expected: &Ty, params: usize) -> Diagnostic {
        let Some((expected_params, _)) = expected.as_fn() else {
            let message = format!("expected {}, found a closure", self.ty(expected));
            return self.error(309, message);
        };
        let message = format!(
            "expected a closure with {}, found one with {params}",
            counted(expected_params.len(), "parameter")
        );
        let mut diagnostic = self
            .error(309, message)
            .with_label(format!("this should be {}", self.a(expected)));
        if let Some(expr) = self.expr() {
            diagnostic.primary.span = self.head(expr);
        }
        match expected_params {
            [Ty::Tuple(items)] if items.len() == params && params > 0 => {
                diagnostic.with_help("to take a tuple apart, write `|(a, b)|`")
            }
            _ => diagnostic,
        }
    }

    pub(super) fn not_bits(&self, found: &Ty) -> Diagnostic {
        let operator = self.text(self.place);
        let diagnostic = self
            .error(
                320,
                format!("cannot use `{operator}` on {}", self.ty(found)),
            )
            .with_label("this needs an `Int` or a `Bool`");
        match (found, operator) {
            (Ty::Float, "^") => diagnostic.with_help("for a power, write `x.pow(y)`"),
            (Ty::Set(_), "|") => diagnostic.with_help("write `a.union(b)`"),
            (Ty::Set(_), "&") => diagnostic.with_help("write `a.intersection(b)`"),
            _ => self.suggest_test(diagnostic, found),
        }
    }

    pub(super) fn no_identity(&self, ty: &Ty) -> Diagnostic {
        self.error(323, format!("cannot use `same` on {}", self.ty(ty)))
            .with_label("only structs and collections are objects")
            .with_help("to compare values, write `==`")
    }

    pub(super) fn no_precision(&self, ty: &Ty) -> Diagnostic {
        let message = format!("{} cannot be formatted with a precision", self.a(ty));
        self.error(324, message).with_help("format the numbers inside it one by one; to cut its text short, format its `to_string()`")
    }

    pub(super) fn bad_cast(&self, from: &Ty, to: &Ty) -> Diagnostic {
        let message = format!(
            "cannot convert {} to {} with `as`",
            self.ty(from),
            self.ty(to)
        );
        self.error(319, message).with_help(match (from, to) {
            (_, Ty::String) => "write `.to_string()`",
            (Ty::String, Ty::Int) => "write `.parse_int()`, which gives an `Option`",
            (Ty::String, Ty::Float) => "write `.parse_float()`, which gives an `Option`",
            (Ty::Int, Ty::Char) => "write `Char::from_int(n)`, which gives an `Option`",
            (Ty::Int, Ty::Bool) => "write `n != 0`",
            (Ty::Char | Ty::Bool, Ty::Float) => "write `as Int as Float`",
            (_, Ty::Int | Ty::Float) => "`as` converts only an `Int`, `Float`, `Char` or `Bool`",
            _ => "`as` gives only an `Int`, a `Float` or a `dyn Trait`",
        })
    }
}

//! Checking what the fixes of earlier stages assume about types.
//!
//! The parser offers to turn `not x` into `!x`. That means the same for a `Bool`, but it flips the
//! bits of an `Int`, and the parser knows no types. So the fix carries an [`Assumption`], which is
//! tested here. If the types contradict it, the fix is replaced by help.

use diagnostics::{Assumption, Diagnostic, TextRange};
use hir::{BinaryOp, BodyId, Expr, ExprIdx, ModuleId, UnaryOp, Value};
use rustc_hash::FxHashMap;
use syntax::{SyntaxNode, SyntaxToken};

use super::members::find;
use super::methods::holds_object;
use crate::infer::is_variant;
use crate::{Db, MemberKind, Ty};

/// The types of a file's expressions, found by their text ranges.
pub(super) struct TypedFile<'a> {
    db: Db<'a>,
    root: SyntaxNode,
    exprs: FxHashMap<TextRange, (BodyId, ExprIdx)>,
    /// Whether any operation in the file would give another result for integers of another width.
    uses_width: bool,
}

enum Verdict {
    Holds,
    /// A type is not known. It may be once another error is mended, and the fix is offered then.
    Unknown,
    /// This help takes the place of the fix.
    Fails(String),
}

impl<'a> TypedFile<'a> {
    pub(super) fn new(db: Db<'a>, module: ModuleId) -> Self {
        let (mut exprs, mut uses_width) = (FxHashMap::default(), false);
        for body in db.hir.bodies(module) {
            let (code, source_map) = (&db.hir.body(body).db, db.hir.source_map(body));
            // What is generated around an expression has its range too, and comes after it.
            for (expr, _) in code.exprs.iter() {
                exprs.entry(source_map.expr(expr)).or_insert((body, expr));
                uses_width |= depends_on_width(db, body, expr);
            }
        }
        let root = db.hir.syntax(module);
        Self {
            db,
            root,
            exprs,
            uses_width,
        }
    }

    /// Withdraws the fix, unless the assumption holds at the blamed place.
    pub(super) fn judge(&self, mut diagnostic: Diagnostic, assumption: Assumption) -> Diagnostic {
        let verdict = self.verdict(assumption, diagnostic.primary.span.range);
        match verdict.unwrap_or(Verdict::Unknown) {
            Verdict::Holds => diagnostic,
            Verdict::Unknown => diagnostic.with_fix_as_help(),
            Verdict::Fails(help) => {
                diagnostic.fix = None;
                diagnostic.with_help(help)
            }
        }
    }

    fn verdict(&self, assumption: Assumption, blamed: TextRange) -> Option<Verdict> {
        let first_byte = TextRange::at(blamed.start(), 1.into());
        let token = self.root.covering_element(first_byte).into_token()?;
        let operands = token.parent()?.children().filter_map(ast::Expr::cast);
        let operands: Vec<_> = operands.filter_map(|it| self.lowered(it)).collect();
        let types: Vec<_> = operands.iter().filter_map(|&it| self.type_of(it)).collect();
        let fails = |help: &str| Verdict::Fails(help.to_owned());
        Some(match assumption {
            Assumption::NegatesBool => match types.first()? {
                Ty::Bool => Verdict::Holds,
                other => fails(self.test_for_false(other)),
            },
            // `&&` and `||` take nothing else, so an operand of unknown type cannot go wrong unseen.
            Assumption::JoinsBools => match types.into_iter().find(|ty| **ty != Ty::Bool) {
                None => Verdict::Holds,
                Some(ty) => Verdict::Fails(self.instead_of_joining(token.text(), ty)),
            },
            Assumption::ComparesValues => {
                let has_no_identity = operands.iter().any(|&it| self.is_bare_variant(it))
                    || types.iter().any(|ty| !holds_object(self.db, ty));
                match has_no_identity {
                    true => Verdict::Holds,
                    false => fails(
                        "`==` and `!=` compare contents, and `same(a, b)` tells whether two are one object",
                    ),
                }
            }
            Assumption::StepsNumber => match types.first()? {
                Ty::Int | Ty::Float => Verdict::Holds,
                _ => fails("only a number can be counted up or down, with `+= 1` or `-= 1`"),
            },
            Assumption::DividesInts if types.is_empty() => Verdict::Unknown,
            Assumption::DividesInts => match types.iter().all(|ty| **ty == Ty::Int) {
                true => Verdict::Holds,
                false => fails(
                    "`/` drops the remainder only of `Int`s; for `Float`s, write `(a / b).floor()`",
                ),
            },
            Assumption::ArgumentHasMethod => self.verdict_on_method(&token)?,
            Assumption::RebindsVariable => match self.is_list_before_plus_equals(&token) {
                Some(true) => fails(
                    "`extend` adds to the list itself; `+=` makes a new one, and needs a `mut` variable",
                ),
                _ => Verdict::Holds,
            },
            Assumption::WidthIsUnused if self.uses_width => fails(
                "an `Int` has 64 bits and a sign: where a result should wrap, mask it, as with `& 0xff`",
            ),
            Assumption::WidthIsUnused => Verdict::Holds,
        })
    }

    /// For `name(argument)`, which is to become `argument.name()`.
    fn verdict_on_method(&self, name: &SyntaxToken) -> Option<Verdict> {
        let call = ast::CallExpr::cast(name.parent()?.parent()?)?;
        let (name, argument) = (name.text(), self.lowered(call.args().next()?)?);
        let (body, ty) = (argument.0, self.type_of(argument)?);
        let has_method = |ty: &Ty| {
            let members = self
                .db
                .members_in(ty, self.db.generics(body), body.module());
            find(&members, name).is_some_and(|it| it.kind == MemberKind::Method)
        };
        let is_ascii =
            matches!(self.code(argument), Expr::Literal(hir::Literal::String(it)) if it.is_ascii());
        Some(Verdict::Fails(match (ty, name) {
            // Python counts characters, and Go and Lua count bytes.
            (Ty::String, "len") if !is_ascii => {
                "`text.len()` counts bytes, and `text.chars().len()` characters".to_owned()
            }
            _ if has_method(ty) => return Some(Verdict::Holds),
            // The method's own fix puts a list in between.
            (Ty::Range | Ty::Set(_), "sum" | "sorted" | "enumerate")
            | (Ty::String, "enumerate") => {
                return Some(Verdict::Holds);
            }
            (Ty::Int, _) if has_method(&Ty::Float) => {
                format!("`{name}` is a method of `Float`: write `(n as Float).{name}()`")
            }
            (Ty::String, "sorted") => "write `text.chars().sorted()`".to_owned(),
            (Ty::Map(_), "sum" | "sorted" | "enumerate") => format!(
                "`{name}` is a method of lists, such as `keys()`, `values()` and `entries()`"
            ),
            _ => format!("`{name}` is a method, and the type of this argument does not have it"),
        }))
    }

    fn is_list_before_plus_equals(&self, name: &SyntaxToken) -> Option<bool> {
        let assignment = name.parent_ancestors().find_map(ast::AssignExpr::cast)?;
        let ty = self.type_of(self.lowered(assignment.place()?)?)?;
        Some(assignment.compound_op().is_some() && matches!(ty, Ty::List(_)))
    }

    fn lowered(&self, mut expr: ast::Expr) -> Option<(BodyId, ExprIdx)> {
        while let ast::Expr::ParenExpr(paren) = &expr {
            expr = paren.expr()?;
        }
        self.exprs.get(&expr.range()).copied()
    }

    fn code(&self, (body, expr): (BodyId, ExprIdx)) -> &'a Expr {
        &self.db.hir.body(body).db[expr]
    }

    /// The type of an expression, or `None` if an error or a lack of evidence has left it open. A
    /// type with no evidence defaults to `()`, so that counts as open too.
    fn type_of(&self, (body, mut expr): (BodyId, ExprIdx)) -> Option<&'a Ty> {
        // As part of something broken, a block or a choice has no type, though its branches do.
        while *self.db.body(body).expr(expr) == Ty::Error {
            expr = match self.code((body, expr)) {
                Expr::Block { tail, .. } => (*tail)?,
                Expr::If { then, .. } => *then,
                Expr::Match { arms, .. } => arms.first()?.body,
                _ => return None,
            };
        }
        let ty = self.db.body(body).expr(expr);
        let is_open = matches!(ty, Ty::Var(_) | Ty::Param(_)) || ty.is_unit();
        (!is_open).then_some(ty)
    }

    /// Whether the expression is a variant that holds nothing, such as `None`.
    fn is_bare_variant(&self, (body, expr): (BodyId, ExprIdx)) -> bool {
        is_variant(&self.db.hir.body(body).db, expr)
    }

    fn instead_of_joining(&self, word: &str, operand: &Ty) -> String {
        let advice = match word {
            "or" if self.is_option(operand) => "for a default, write `unwrap_or(…)`",
            "or" => "between `Bool`s, write `||`",
            _ => "between `Bool`s, write `&&`",
        };
        format!("{advice}; {}", self.test_for_true(operand))
    }

    /// How to test for what other languages count as true in a value of this type.
    fn test_for_true(&self, ty: &Ty) -> &'static str {
        match ty {
            Ty::Int | Ty::Float => "to test a number, write `!= 0`",
            Ty::String | Ty::List(_) | Ty::Map(_) | Ty::Set(_) => "test it with `is_empty()`",
            _ if self.is_option(ty) => "test it with `is_some()`",
            _ => "only a `Bool` is true or false",
        }
    }

    fn test_for_false(&self, ty: &Ty) -> &'static str {
        match ty {
            Ty::Int | Ty::Float => "to test for zero, write `== 0`",
            _ if self.is_option(ty) => "test it with `is_none()`",
            _ => self.test_for_true(ty),
        }
    }

    fn is_option(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Adt(adt, _) if *adt == self.db.lang().option)
    }
}

/// Whether an operation may give another result for integers of another width.
fn depends_on_width(db: Db<'_>, body: BodyId, expr: ExprIdx) -> bool {
    let code = &db.hir.body(body).db;
    match &code[expr] {
        Expr::MethodCall { name, .. } => {
            let prefixes = ["wrapping_", "checked_", "leading_zeros"];
            prefixes.iter().any(|it| name.starts_with(it))
        }
        // `1 << n` picks a bit, unless that is the sign. Any other shift may be meant to drop some.
        Expr::Binary {
            op: BinaryOp::Shl,
            lhs,
            rhs,
        } => {
            !matches!(code[*lhs], Expr::Literal(_) | Expr::Missing)
                || matches!(code[*rhs], Expr::Literal(hir::Literal::Int(63..)))
        }
        Expr::Assign { op, .. } => *op == Some(BinaryOp::Shl),
        // A variable of an unknown type, and a number with a suffix, have no type yet.
        Expr::Unary {
            op: UnaryOp::Not,
            expr,
        } => match db.body(body).expr(*expr) {
            Ty::Error => matches!(
                code[*expr],
                Expr::Missing
                    | Expr::VariableRef {
                        def: Value::Local(_) | Value::Global(_),
                        ..
                    }
            ),
            ty => *ty == Ty::Int,
        },
        _ => false,
    }
}

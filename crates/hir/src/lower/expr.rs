//! Expressions that are not sugar, so that each becomes one node of the HIR.

use cancellation::recurse;
use syntax::{SyntaxKind, SyntaxToken};
use text_size::TextRange;

use super::Context;
use super::pat::PatContext;
use super::variables::Access;
use crate::error::{ExprError, VariableError};
use crate::*;

impl Context<'_> {
    /// Lowers an expression that the grammar requires inside `around`.
    pub(super) fn required(&mut self, expr: Option<ast::Expr>, around: TextRange) -> ExprIdx {
        match expr {
            Some(expr) => self.expr(&expr),
            None => self.missing(around),
        }
    }

    pub(super) fn expr(&mut self, expr: &ast::Expr) -> ExprIdx {
        recurse(|| match expr {
            ast::Expr::VariableRef(it) if let Some(name) = it.name() => {
                self.name_expr(&name, Access::Read)
            }
            ast::Expr::Path(it) => self.path_expr(it),
            ast::Expr::ParenExpr(it) => self.required(it.expr(), it.range()),
            ast::Expr::BinaryExpr(it) => self.binary(it),
            ast::Expr::Block(it) => self.block(it),
            ast::Expr::IfExpr(it) => self.if_expr(it),
            ast::Expr::WhileExpr(it) => self.while_expr(it),
            ast::Expr::ForExpr(it) => self.for_expr(it),
            ast::Expr::ContinueExpr(it) => self.continue_expr(it),
            ast::Expr::ReturnExpr(it) => self.return_expr(it),
            ast::Expr::StructExpr(it) => self.struct_literal(it),
            _ => {
                let range = expr.range();
                let lowered = self.plain(expr, range);
                self.alloc_focused(lowered, range, focus(expr).map(|it| it.text_range()))
            }
        })
    }

    fn exprs(&mut self, exprs: impl Iterator<Item = ast::Expr>) -> Box<[ExprIdx]> {
        exprs.map(|expr| self.expr(&expr)).collect()
    }

    /// Lowers the children of an expression and returns its node, which the caller allocates.
    fn plain(&mut self, expr: &ast::Expr, range: TextRange) -> Expr {
        let text = |name: Option<SyntaxToken>| name.map(|it| it.text().into()).unwrap_or_default();
        match expr {
            ast::Expr::Literal(it) => self.literal_expr(it),
            ast::Expr::UnaryExpr(it) if it.is_min_int() => Expr::Literal(Literal::Int(i64::MIN)),
            ast::Expr::UnaryExpr(it) => self.unary(it),
            ast::Expr::AssignExpr(it) => self.assignment(it),
            ast::Expr::CastExpr(it) => Expr::Cast {
                expr: self.required(it.expr(), range),
                ty: self.resolver.required_type(it.ty(), range),
            },
            ast::Expr::RangeExpr(it) => self.range(it),
            ast::Expr::TupleExpr(it) => Expr::Tuple(self.exprs(it.elements())),
            ast::Expr::ListExpr(it) => Expr::List(self.exprs(it.elements())),
            ast::Expr::MapExpr(it) => {
                let entry = |it: ast::MapEntry| {
                    let key = self.required(it.key(), it.range());
                    (key, self.required(it.value(), it.range()))
                };
                Expr::Map(it.entries().map(entry).collect())
            }
            ast::Expr::FieldExpr(it) => {
                let base = self.required(it.receiver(), range);
                match it.index_token() {
                    Some(_) => Expr::TupleField {
                        base,
                        index: it.index().unwrap_or(u32::MAX),
                    },
                    None => Expr::Field {
                        base,
                        name: text(it.name()),
                    },
                }
            }
            ast::Expr::IndexExpr(it) => Expr::Index {
                base: self.required(it.receiver(), range),
                index: self.required(it.index(), range),
            },
            ast::Expr::CallExpr(it) => Expr::Call {
                callee: self.required(it.callee(), range),
                args: self.arguments(it.args(), it.named_args()),
            },
            ast::Expr::MethodCallExpr(it) => Expr::MethodCall {
                receiver: self.required(it.receiver(), range),
                name: text(it.name()),
                args: self.arguments(it.args(), it.named_args()),
            },
            ast::Expr::TryExpr(it) => self.try_expr(it),
            ast::Expr::FString(it) => self.f_string(it),
            ast::Expr::ClosureExpr(it) => self.closure(it, None),
            ast::Expr::MatchExpr(it) => Expr::Match {
                scrutinee: self.required(it.scrutinee(), range),
                arms: it.arms().map(|arm| self.arm(&arm)).collect(),
            },
            ast::Expr::LoopExpr(it) => self.loop_expr(it),
            ast::Expr::BreakExpr(it) => self.break_expr(it),
            ast::Expr::YieldExpr(it) => self.yield_expr(it),
            ast::Expr::DiscardExpr(_) => {
                self.report_unless_broken(range, VariableError::DiscardAsValue);
                Expr::Invalid(Box::default())
            }
            _ => Expr::Missing,
        }
    }

    fn literal_expr(&mut self, expr: &ast::Literal) -> Expr {
        let value = expr.value().and_then(literal);
        if let Some(Literal::String(text)) = &value {
            if text.contains('{') {
                self.check_for_forgotten_f(expr);
            }
            if text.contains('\0') {
                self.check_for_octal_escape(expr.syntax());
            }
        }
        value.map_or(Expr::Missing, Expr::Literal)
    }

    fn unary(&mut self, unary: &ast::UnaryExpr) -> Expr {
        let expr = self.required(unary.expr(), unary.range());
        let op = match unary.builtin_op() {
            Some(syntax::UnaryOp::Neg) => UnaryOp::Neg,
            Some(syntax::UnaryOp::Not) => UnaryOp::Not,
            None => return Expr::Invalid([expr].into()),
        };
        Expr::Unary { op, expr }
    }

    fn f_string(&mut self, string: &ast::FString) -> Expr {
        let parts: Box<[_]> = string.parts().map(|part| self.format_part(part)).collect();
        let has_nul = |it: &FormatPart| matches!(it, FormatPart::Text(text) if text.contains('\0'));
        if parts.iter().any(has_nul) {
            self.check_for_octal_escape(string.syntax());
        }
        Expr::Format(parts)
    }

    fn range(&mut self, range: &ast::RangeExpr) -> Expr {
        let [start, end] = [range.start(), range.end()].map(|end| end.map(|end| self.expr(&end)));
        let inclusive = range.is_inclusive();
        // An end may be left out only in a slice, as in `xs[1..]`, and never after `..=`.
        let parent = range.syntax().parent().and_then(ast::IndexExpr::cast);
        let index = parent.and_then(|it| it.index());
        let is_index = index.is_some_and(|index| index.syntax() == range.syntax());
        let is_open = start.is_none() || end.is_none();
        if (is_open && !is_index) || (inclusive && end.is_none()) {
            self.report_unless_broken(range.range(), ExprError::OpenRange);
            return Expr::Invalid(start.into_iter().chain(end).collect());
        }
        Expr::Range {
            start,
            end,
            inclusive,
        }
    }

    fn format_part(&mut self, part: ast::FStringPart) -> FormatPart {
        match part {
            ast::FStringPart::Text(text) => FormatPart::Text(text),
            ast::FStringPart::Hole(hole) => FormatPart::Value {
                expr: self.required(hole.expr(), hole.range()),
                spec: hole
                    .spec()
                    .and_then(|spec| self.format_spec(&spec))
                    .unwrap_or_default(),
            },
        }
    }

    fn format_spec(&mut self, written: &ast::FormatSpec) -> Option<FormatSpec> {
        let spec = written.parse()?;
        let mut count = |count| match count {
            ast::Count::Fixed(count) => {
                self.alloc(Expr::Literal(Literal::Int(count.into())), written.range())
            }
            ast::Count::Variable(name) => self.expr(&ast::Expr::VariableRef(name)),
        };
        Some(FormatSpec {
            fill: Some(spec.fill).filter(|&fill| fill != ' '),
            align: spec.align.map(|align| match align {
                ast::Align::Left => Align::Left,
                ast::Align::Center => Align::Center,
                ast::Align::Right => Align::Right,
            }),
            plus: spec.plus,
            alternate: spec.alternate,
            zero: spec.zero,
            width: spec.width.map(&mut count),
            precision: spec.precision.map(&mut count),
            style: match spec.notation {
                ast::Notation::Debug => FormatStyle::Debug,
                ast::Notation::LowerHex => FormatStyle::LowerHex,
                ast::Notation::UpperHex => FormatStyle::UpperHex,
                ast::Notation::Octal => FormatStyle::Octal,
                ast::Notation::Binary => FormatStyle::Binary,
                ast::Notation::LowerExp => FormatStyle::LowerExp,
                ast::Notation::UpperExp => FormatStyle::UpperExp,
                _ => FormatStyle::Display,
            },
        })
    }

    fn arm(&mut self, arm: &ast::MatchArm) -> Arm {
        self.scoped("an arm", arm.range(), |ctx| Arm {
            pat: ctx.declared_pat(PatContext::Refutable, arm.pattern(), arm.range()),
            guard: arm.guard().map(|guard| ctx.expr(&guard)),
            body: ctx.required(arm.body(), arm.range()),
        })
    }
}

pub(super) fn literal(value: ast::Value) -> Option<Literal> {
    Some(match value {
        ast::Value::Int(value) => Literal::Int(value),
        ast::Value::Float(value) => Literal::Float(value),
        ast::Value::Bool(value) => Literal::Bool(value),
        ast::Value::Char(value) => Literal::Char(value),
        ast::Value::String(value) => Literal::String(value),
        _ => return None,
    })
}

/// The token that says most about an expression, to blame when all of it would be too much.
fn focus(expr: &ast::Expr) -> Option<SyntaxToken> {
    match expr {
        ast::Expr::UnaryExpr(it) => it.op(),
        ast::Expr::AssignExpr(it) => it.op(),
        ast::Expr::RangeExpr(it) => it.op(),
        ast::Expr::MethodCallExpr(it) => it.name(),
        ast::Expr::FieldExpr(it) => it.name().or_else(|| it.index_token()),
        ast::Expr::CastExpr(_) => syntax::child_token(expr.syntax(), SyntaxKind::AsKw),
        ast::Expr::YieldExpr(_) => syntax::child_token(expr.syntax(), SyntaxKind::YieldKw),
        ast::Expr::TryExpr(_) => syntax::child_token(expr.syntax(), SyntaxKind::Question),
        _ => None,
    }
}

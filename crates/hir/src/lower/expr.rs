//! Expressions that are not sugar, so that each becomes one node of the HIR.

use cancellation::recurse;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::TextRange;

use super::pat::{Bindings, FieldList, PatContext};
use super::variables::Access;
use super::{Captures, Context, Loop};
use crate::error::ExprError;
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
            ast::Expr::ContinueExpr(it) => self.continue_expr(it.range()),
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
            ast::Expr::StructExpr(it) => self.struct_literal(it),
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
                args: self.exprs(it.args()),
            },
            ast::Expr::MethodCallExpr(it) => Expr::MethodCall {
                receiver: self.required(it.receiver(), range),
                name: text(it.name()),
                args: self.exprs(it.args()),
            },
            ast::Expr::TryExpr(it) => Expr::Try(self.required(it.expr(), range)),
            ast::Expr::FString(it) => self.f_string(it),
            ast::Expr::ClosureExpr(it) => self.closure(it),
            ast::Expr::MatchExpr(it) => Expr::Match {
                scrutinee: self.required(it.scrutinee(), range),
                arms: it.arms().map(|arm| self.arm(&arm)).collect(),
            },
            ast::Expr::LoopExpr(it) => Expr::Loop {
                body: self.in_loop(Loop::Plain, |ctx| ctx.required_block(it.body(), range)),
            },
            ast::Expr::BreakExpr(it) => self.break_expr(it),
            ast::Expr::ReturnExpr(it) => {
                let value = it.value().map(|value| self.expr(&value));
                if self.closures.is_empty() && matches!(self.id, BodyId::Script(_)) {
                    self.report(range, ExprError::ReturnInScript);
                    return Expr::Invalid(value.into_iter().collect());
                }
                Expr::Return(value)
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

    fn struct_literal(&mut self, literal: &ast::StructExpr) -> Expr {
        let path = literal.path();
        let variant = path
            .as_ref()
            .and_then(|path| self.constructor(path, Shape::Named));
        let (names, values): (Vec<_>, Vec<_>) = literal
            .fields()
            .map(|it| (it.name(), self.required(it.value(), it.range())))
            .unzip();
        let head = path.map_or(literal.range(), |path| path.range());
        // The fields that seem to be left out may be in the part that did not parse.
        let is_broken = |node: SyntaxNode| node.kind() == SyntaxKind::Error;
        let variant = variant.filter(|_| !literal.syntax().children().any(is_broken));
        let indexes =
            variant.and_then(|it| self.field_indexes(it, &names, FieldList::Literal(head)));
        let Some((variant, indexes)) = variant.zip(indexes) else {
            return Expr::Invalid(values.into());
        };
        let init = |(index, value)| FieldInit { index, value };
        let fields = indexes.into_iter().zip(values).map(init).collect();
        Expr::Struct {
            variant,
            fields,
            base: None,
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

    fn closure(&mut self, closure: &ast::ClosureExpr) -> Expr {
        // A `break` in the closure cannot leave a loop around it.
        let barrier = match self.innermost_loop {
            Loop::None => Loop::None,
            _ => Loop::BehindClosure,
        };
        self.closures.push(Captures::default());
        let mut bindings = Bindings::new(PatContext::Irrefutable);
        let param = |it: ast::Param| {
            let pat = self.required_pat(&mut bindings, it.pattern(), it.range());
            (pat, it.ty().map(|ty| self.resolver.type_ref(&ty)))
        };
        let params = closure.params().map(param).collect();
        let ret = self.resolver.return_type(closure.return_type());
        let body = self.scoped("a closure", closure.range(), |ctx| {
            ctx.declare(&bindings);
            ctx.in_loop(barrier, |ctx| ctx.required(closure.body(), closure.range()))
        });
        let captures = self.closures.pop().unwrap_or_default().in_order.into();
        Expr::Closure(Box::new(Closure {
            params,
            ret,
            body,
            captures,
            own_name: None,
            is_generator: false,
        }))
    }

    fn arm(&mut self, arm: &ast::MatchArm) -> Arm {
        self.scoped("an arm", arm.range(), |ctx| Arm {
            pat: ctx.declared_pat(PatContext::Refutable, arm.pattern(), arm.range()),
            guard: arm.guard().map(|guard| ctx.expr(&guard)),
            body: ctx.required(arm.body(), arm.range()),
        })
    }

    fn break_expr(&mut self, expr: &ast::BreakExpr) -> Expr {
        let value = expr.value().map(|value| self.expr(&value));
        let error = match self.innermost_loop {
            Loop::While if value.is_some() => Some(ExprError::BreakWithValue { keyword: "while" }),
            Loop::For(_) if value.is_some() => Some(ExprError::BreakWithValue { keyword: "for" }),
            _ => self.outside_loop("break"),
        };
        let Some(error) = error else {
            return Expr::Break { target: 0, value };
        };
        self.report(expr.range(), error);
        Expr::Invalid(value.into_iter().collect())
    }

    fn continue_expr(&mut self, range: TextRange) -> ExprIdx {
        if let Some(error) = self.outside_loop("continue") {
            self.report(range, error);
            return self.alloc(Expr::Invalid(Box::default()), range);
        }
        let expr = self.alloc(Expr::Continue { target: 0 }, range);
        if let Loop::For(continues) = &mut self.innermost_loop {
            continues.push(expr);
        }
        expr
    }

    fn outside_loop(&self, keyword: &'static str) -> Option<ExprError> {
        match self.innermost_loop {
            Loop::None => Some(ExprError::OutsideLoop { keyword }),
            Loop::BehindClosure => Some(ExprError::JumpOutOfClosure { keyword }),
            Loop::Condition => Some(ExprError::JumpInCondition { keyword }),
            Loop::Plain | Loop::While | Loop::For(_) => None,
        }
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
        ast::Expr::StructExpr(it) => it.path()?.segments().last(),
        ast::Expr::CastExpr(_) => syntax::child_token(expr.syntax(), SyntaxKind::AsKw),
        ast::Expr::TryExpr(_) => syntax::child_token(expr.syntax(), SyntaxKind::Question),
        _ => None,
    }
}

//! `if let`, `while`, `for` and `let … else`, in terms of `match` and `loop`. [`Sugar`] shows each shape.

use text_size::{TextRange, TextSize};

use super::pat::{Bindings, PatContext};
use super::{Context, Loop};
use crate::error::Error;
use crate::*;

/// Builds the nodes that stand for one piece of sugar.
struct Generator<'c, 'a> {
    ctx: &'c mut Context<'a>,
    sugar: Sugar,
    range: TextRange,
}

enum Condition {
    Bool(ExprIdx),
    Let(PatIdx, ExprIdx),
}

/// The variables of a counted `for`.
#[derive(Clone, Copy)]
struct Counter {
    index: LocalIdx,
    end: End,
    inclusive: bool,
}

#[derive(Clone, Copy)]
enum End {
    Constant(i64, TextRange),
    Variable(LocalIdx),
}

impl<'a> Context<'a> {
    fn generator(&mut self, sugar: Sugar, range: TextRange) -> Generator<'_, 'a> {
        Generator {
            ctx: self,
            sugar,
            range,
        }
    }

    fn condition(&mut self, condition: Option<ast::Condition>, around: TextRange) -> Condition {
        match condition {
            Some(ast::Condition::LetCondition(it)) => {
                let value = match chaining_and(&it) {
                    Some(and) => {
                        self.report(and, Error::LetChain);
                        self.alloc(Expr::Missing, and)
                    }
                    None => self.required(it.value(), it.range()),
                };
                Condition::Let(
                    self.declared_pat(PatContext::MayFail, it.pattern(), it.range()),
                    value,
                )
            }
            Some(ast::Condition::Expr(it)) => Condition::Bool(self.expr(&it)),
            _ => Condition::Bool(self.missing(around)),
        }
    }

    pub(super) fn if_expr(&mut self, expr: &ast::IfExpr) -> ExprIdx {
        let range = expr.range();
        let (condition, then) = self.scoped(|ctx| {
            (
                ctx.condition(expr.condition(), range),
                ctx.required_block(expr.then_branch(), range),
            )
        });
        let otherwise = expr.else_branch().map(|it| self.expr(&it));
        let (pat, value) = match condition {
            Condition::Bool(cond) => {
                return self.alloc(
                    Expr::If {
                        cond,
                        then,
                        otherwise,
                    },
                    range,
                );
            }
            Condition::Let(pat, value) => (pat, value),
        };
        let mut make = self.generator(Sugar::IfLet, range);
        let (then, otherwise) = match otherwise {
            Some(otherwise) => (then, otherwise),
            None => (
                make.block([Stmt::Expr(then)], None),
                make.expr(Expr::Tuple(Box::default())),
            ),
        };
        make.match_or(value, pat, then, otherwise)
    }

    pub(super) fn while_expr(&mut self, expr: &ast::WhileExpr) -> ExprIdx {
        let range = expr.range();
        let (condition, then) = self.scoped(|ctx| {
            let condition = ctx
                .in_loop(Loop::Condition, |ctx| {
                    ctx.condition(expr.condition(), range)
                })
                .0;
            (
                condition,
                ctx.in_loop(Loop::While, |ctx| ctx.required_block(expr.body(), range))
                    .0,
            )
        });
        match condition {
            Condition::Bool(cond) => self.generator(Sugar::While, range).while_loop(cond, then),
            Condition::Let(pat, value) => {
                let mut make = self.generator(Sugar::WhileLet, range);
                let leave = make.expr(Expr::Break(None));
                let body = make.match_or(value, pat, then, leave);
                make.expr(Expr::Loop { body })
            }
        }
    }

    pub(super) fn for_expr(&mut self, expr: &ast::ForExpr) -> ExprIdx {
        let range = expr.range();
        let mut iterable = expr.iterable();
        while let Some(ast::Expr::ParenExpr(inner)) = &iterable {
            iterable = inner.expr();
        }
        if let Some(ast::Expr::RangeExpr(written)) = &iterable
            && let (Some(start), Some(end)) = (written.start(), written.end())
        {
            return self.counted_for(expr, &start, &end, written.is_inclusive());
        }
        let iterable = self.required(iterable, range);
        let (pat, body, _) = self.for_body(expr);
        self.alloc(
            Expr::For {
                pat,
                iterable,
                body,
            },
            range,
        )
    }

    /// The pattern and the body of a `for`, and each `continue` in it.
    fn for_body(&mut self, expr: &ast::ForExpr) -> (PatIdx, ExprIdx, Vec<ExprIdx>) {
        self.scoped(|ctx| {
            let pat = ctx.declared_pat(PatContext::Certain, expr.pattern(), expr.range());
            match ctx.in_loop(Loop::For(Vec::new()), |ctx| {
                ctx.required_block(expr.body(), expr.range())
            }) {
                (body, Loop::For(continues)) => (pat, body, continues),
                (body, _) => (pat, body, Vec::new()),
            }
        })
    }

    fn counted_for(
        &mut self,
        expr: &ast::ForExpr,
        start: &ast::Expr,
        end: &ast::Expr,
        inclusive: bool,
    ) -> ExprIdx {
        let start = self.expr(start);
        let end_value = self.expr(end);
        let (pat, body, continues) = self.for_body(expr);
        let head = TextRange::new(expr.range().start(), end.range().end());
        let mut make = self.generator(Sugar::CountedFor, head);
        let (mut setup, mut turn) = (Vec::new(), Vec::new());

        // The user's variable can be the counter itself, unless the body could tell.
        let db = &mut make.ctx.resolver.db;
        let index = match db[pat] {
            Pat::Bind(Variable::Local(local)) if !db[local].captured && !db[local].mutable => {
                db.locals[local].mutable = true;
                setup.push(make.int_def(pat, start));
                local
            }
            _ => {
                let (index, index_pat) = make.local("index", true);
                setup.push(make.int_def(index_pat, start));
                turn.push(Stmt::VariableDef {
                    pat,
                    ty: None,
                    value: make.read(index),
                });
                index
            }
        };
        let end = match make.ctx.resolver.db[end_value] {
            Expr::Literal(Literal::Int(constant)) => End::Constant(constant, end.range()),
            _ => {
                let (end, end_pat) = make.local("end", false);
                setup.push(make.int_def(end_pat, end_value));
                End::Variable(end)
            }
        };
        let counter = Counter {
            index,
            end,
            inclusive,
        };

        for written in continues {
            let step = make.step(counter);
            let range = make.ctx.range_of(written);
            let tail = make.ctx.alloc(Expr::Continue, range);
            make.ctx.resolver.db.exprs[written] = Expr::Block {
                stmts: [step].into(),
                tail: Some(tail),
            };
            make.ctx
                .resolver
                .db
                .sugar
                .insert(written, Sugar::CountedFor);
        }
        turn.extend([Stmt::Expr(body), make.step(counter)]);
        let turn = make.block(turn, None);
        let cond = make.compare(
            if inclusive {
                BinaryOp::Le
            } else {
                BinaryOp::Lt
            },
            counter,
        );
        let looped = if counter.may_overflow() {
            let then = make.expr(Expr::Loop { body: turn });
            make.expr(Expr::If {
                cond,
                then,
                otherwise: None,
            })
        } else {
            make.while_loop(cond, turn)
        };
        make.range = expr.range();
        make.block(setup, Some(looped))
    }

    pub(super) fn let_else(
        &mut self,
        def: &ast::VariableDef,
        ty: Option<TypeRefIdx>,
        mut value: ExprIdx,
        otherwise: &ast::Block,
        globals_at: Option<TextSize>,
    ) -> Stmt {
        let otherwise = self.required_block(Some(otherwise.clone()), def.range());
        let mut inner = Bindings::new(PatContext::MayFail);
        let first_reference = self.resolver.source_map.references.len();
        let pat = self.let_pat(&mut inner, def);
        let mut outer = Bindings {
            globals_at,
            ..Bindings::new(PatContext::Certain)
        };
        let mut make = self.generator(Sugar::LetElse, def.range());

        let (mut pats, mut values) = (Vec::new(), Vec::new());
        for binding in &inner.list {
            let Variable::Local(local) = binding.variable else {
                continue;
            };
            let ctx = &mut *make.ctx;
            let mutable = std::mem::take(&mut ctx.resolver.db.locals[local].mutable);
            ctx.resolver.db.locals[local].generated = true;
            let variable = ctx.bind(&mut outer, &binding.name, binding.range, mutable);
            // An or-pattern mentions its names again, and the user means the variables of the `let`.
            let (from, to) = (
                ctx.definition_of(binding.variable),
                ctx.definition_of(variable),
            );
            let mentions = ctx.resolver.source_map.references[first_reference..].iter_mut();
            mentions
                .filter(|it| it.def == from)
                .for_each(|it| it.def = to);
            pats.push(ctx.alloc_pat(Pat::Bind(variable), binding.range));
            values.push(make.read(local));
        }
        if ty.is_some() {
            let (local, pat) = make.local("value", false);
            let tail = make.read(local);
            value = make.block([Stmt::VariableDef { pat, ty, value }], Some(tail));
        }
        let (outer_pat, matched) = match (&pats[..], &values[..]) {
            (&[pat], &[value]) => (pat, value),
            _ => (
                make.ctx.alloc_pat(Pat::Tuple(pats.into()), make.range),
                make.expr(Expr::Tuple(values.into())),
            ),
        };
        let value = make.match_or(value, pat, matched, otherwise);
        self.declare(&outer);
        Stmt::VariableDef {
            pat: outer_pat,
            ty: None,
            value,
        }
    }
}

impl Counter {
    /// Whether the last turn may be that of `Int::MAX`, so that the loop must end before its step.
    fn may_overflow(self) -> bool {
        self.inclusive && !matches!(self.end, End::Constant(end, _) if end < i64::MAX)
    }
}

impl Generator<'_, '_> {
    fn expr(&mut self, expr: Expr) -> ExprIdx {
        let idx = self.ctx.alloc(expr, self.range);
        self.ctx.resolver.db.sugar.insert(idx, self.sugar);
        idx
    }

    fn block(&mut self, stmts: impl Into<Box<[Stmt]>>, tail: Option<ExprIdx>) -> ExprIdx {
        self.expr(Expr::Block {
            stmts: stmts.into(),
            tail,
        })
    }

    fn local(&mut self, name: &str, mutable: bool) -> (LocalIdx, PatIdx) {
        let local = self.ctx.new_local(name.into(), mutable, self.range);
        self.ctx.resolver.db.locals[local].generated = true;
        (
            local,
            self.ctx
                .alloc_pat(Pat::Bind(Variable::Local(local)), self.range),
        )
    }

    fn read(&mut self, local: LocalIdx) -> ExprIdx {
        self.expr(Expr::VariableRef {
            var: self.ctx.resolver.db[local].name.clone(),
            def: Value::Local(local),
        })
    }

    fn int_def(&mut self, pat: PatIdx, value: ExprIdx) -> Stmt {
        let int = TypeRef::Builtin {
            ty: BuiltinType::Int,
            args: Box::default(),
        };
        Stmt::VariableDef {
            pat,
            ty: Some(self.ctx.resolver.alloc_type(int, self.range)),
            value,
        }
    }

    /// `match scrutinee { pat => then, _ => otherwise }`
    fn match_or(
        &mut self,
        scrutinee: ExprIdx,
        pat: PatIdx,
        then: ExprIdx,
        otherwise: ExprIdx,
    ) -> ExprIdx {
        let anything = self.ctx.alloc_pat(Pat::Wildcard, self.range);
        let arms = [(pat, then), (anything, otherwise)].map(|(pat, body)| Arm {
            pat,
            guard: None,
            body,
        });
        self.expr(Expr::Match {
            scrutinee,
            arms: arms.into(),
        })
    }

    /// `if cond { then } else { break }`
    fn if_or_break(&mut self, cond: ExprIdx, then: ExprIdx) -> ExprIdx {
        let otherwise = Some(self.expr(Expr::Break(None)));
        self.expr(Expr::If {
            cond,
            then,
            otherwise,
        })
    }

    fn while_loop(&mut self, cond: ExprIdx, then: ExprIdx) -> ExprIdx {
        let body = self.if_or_break(cond, then);
        self.expr(Expr::Loop { body })
    }

    fn compare(&mut self, op: BinaryOp, counter: Counter) -> ExprIdx {
        let lhs = self.read(counter.index);
        let rhs = match counter.end {
            End::Constant(end, range) => self.ctx.alloc(Expr::Literal(Literal::Int(end)), range),
            End::Variable(end) => self.read(end),
        };
        self.expr(Expr::Binary { op, lhs, rhs })
    }

    fn step(&mut self, counter: Counter) -> Stmt {
        let place = self.read(counter.index);
        let value = self.expr(Expr::Literal(Literal::Int(1)));
        let step = self.expr(Expr::Assign {
            place,
            op: Some(BinaryOp::Add),
            value,
        });
        if !counter.may_overflow() {
            return Stmt::Expr(step);
        }
        let has_more = self.compare(BinaryOp::Lt, counter);
        Stmt::Expr(self.if_or_break(has_more, step))
    }
}

/// The `&&` of `if let Some(x) = a && b`, which cannot mean to match that pattern against a `Bool`.
fn chaining_and(condition: &ast::LetCondition) -> Option<TextRange> {
    use ast::Pattern::{ListPattern, PathPattern, StructPattern, TuplePattern, VariantPattern};
    let (
        ListPattern(_) | PathPattern(_) | StructPattern(_) | TuplePattern(_) | VariantPattern(_),
        ast::Expr::BinaryExpr(value),
    ) = (condition.pattern()?, condition.value()?)
    else {
        return None;
    };
    let and = value
        .op()
        .filter(|op| op.kind() == syntax::SyntaxKind::AmpAmp)?;
    Some(and.text_range())
}

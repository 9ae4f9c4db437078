//! Desugaring: rewrites `if let`, `while`, `for` and `let … else` with `match` and `loop`.
//!
//! *Syntactic sugar* (Landin, "The Mechanical Evaluation of Expressions", 1964) is a form that is
//! convenient to write but adds nothing that other forms cannot say. Removing it here spares every
//! later stage a case.
//!
//! ```text
//! while n < 9 { n *= 3 }      becomes      loop { if n < 9 { n *= 3 } else { break } }
//! ```
//!
//! [`Sugar`] shows what each form becomes. Every generated node is marked with the form that it
//! came from, so that an error can speak of the `while` that the user wrote. A generated variable
//! never enters the symbol table, so it cannot capture one of the user's names: the rewriting is
//! *hygienic*.

use text_size::{TextRange, TextSize};

use super::Context;
use super::conditions::Condition;
use super::jumps::LoopKind;
use super::pat::{Bindings, Mutability, PatContext};
use crate::*;

/// Builds the nodes that stand for one piece of sugar.
struct Generator<'c, 'a> {
    ctx: &'c mut Context<'a>,
    sugar: Sugar,
    range: TextRange,
}

/// The variables of a *counted* `for`, which is one over a written range such as `0..n`.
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

    pub(super) fn if_expr(&mut self, expr: &ast::IfExpr) -> ExprIdx {
        let range = expr.range();
        let (condition, then) = self.scoped("an `if`", range, |ctx| {
            let condition = ctx.condition(expr.condition(), range);
            (condition, ctx.required_block(expr.then_branch(), range))
        });
        let otherwise = expr.else_branch().map(|it| self.expr(&it));
        let (pat, value) = match condition {
            Condition::Bool(cond) => {
                let lowered = Expr::If {
                    cond,
                    then,
                    otherwise,
                };
                return self.alloc(lowered, range);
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
        let (condition, then) = self.scoped("a `while`", range, |ctx| {
            let (parts, _) = ctx.in_loop(LoopKind::Condition, expr.label(), |ctx| {
                let condition = ctx.condition(expr.condition(), range);
                if let Some(this) = ctx.loops.last_mut() {
                    this.kind = LoopKind::While;
                }
                (condition, ctx.required_block(expr.body(), range))
            });
            parts
        });
        match condition {
            Condition::Bool(cond) => self.generator(Sugar::While, range).while_loop(cond, then),
            Condition::Let(pat, value) => {
                let mut make = self.generator(Sugar::WhileLet, range);
                let leave = make.leave(0);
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
            return self.counted_for(expr, written, &start, &end);
        }
        let iterable = self.required(iterable, range);
        let (pat, body, _) = self.for_body(expr);
        let lowered = Expr::For {
            pat,
            iterable,
            body,
        };
        self.alloc(lowered, range)
    }

    /// The pattern and the body of a `for`, and each `continue` in it.
    fn for_body(&mut self, expr: &ast::ForExpr) -> (PatIdx, ExprIdx, Vec<ExprIdx>) {
        self.scoped("a `for`", expr.range(), |ctx| {
            let pat = ctx.declared_pat(PatContext::Irrefutable, expr.pattern(), expr.range());
            let (body, continues) = ctx.in_loop(LoopKind::For, expr.label(), |ctx| {
                ctx.required_block(expr.body(), expr.range())
            });
            (pat, body, continues)
        })
    }

    /// A `for` over the range `written`, whose ends are `start` and `end`. It becomes a loop with a
    /// counter, so no range is ever built.
    fn counted_for(
        &mut self,
        expr: &ast::ForExpr,
        written: &ast::RangeExpr,
        start: &ast::Expr,
        end: &ast::Expr,
    ) -> ExprIdx {
        let inclusive = written.is_inclusive();
        let start = self.expr(start);
        let end_value = self.expr(end);
        let (pat, body, continues) = self.for_body(expr);
        let head = TextRange::new(expr.range().start(), end.range().end());
        let mut make = self.generator(Sugar::CountedFor, head);
        let (mut setup, mut iteration) = (Vec::new(), Vec::new());

        // The user's variable can be the counter itself, unless the body may assign to it or a
        // closure captures it. Then each iteration needs a copy of its own.
        let db = &mut make.ctx.resolver.db;
        let index = match db[pat] {
            Pat::Bind(Variable::Local(local)) if !db[local].captured && !db[local].mutable => {
                db.locals[local].mutable = true;
                setup.push(make.int_def(pat, start));
                local
            }
            _ => {
                let (index, index_pat) = make.local("index");
                make.ctx.resolver.db.locals[index].mutable = true;
                setup.push(make.int_def(index_pat, start));
                iteration.push(Stmt::VariableDef {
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
                let (end, end_pat) = make.local("end");
                setup.push(make.int_def(end_pat, end_value));
                End::Variable(end)
            }
        };
        let counter = Counter {
            index,
            end,
            inclusive,
        };

        // A `continue` skips the step at the end of the body, so it gets one of its own.
        for jump in continues {
            let Expr::Continue { target } = make.ctx.resolver.db[jump] else {
                continue;
            };
            let (stmts, range) = ([make.step(counter, target)].into(), make.ctx.range_of(jump));
            let tail = Some(make.ctx.alloc(Expr::Continue { target }, range));
            let db = &mut make.ctx.resolver.db;
            db.exprs[jump] = Expr::Block { stmts, tail };
            db.sugar.insert(jump, Sugar::CountedFor);
        }
        iteration.extend([Stmt::Expr(body), make.step(counter, 0)]);
        let iteration = make.block(iteration, None);
        let cond = match inclusive {
            true => make.compare(BinaryOp::Le, counter),
            false => make.compare(BinaryOp::Lt, counter),
        };
        let looped = if counter.may_overflow() {
            let then = make.expr(Expr::Loop { body: iteration });
            make.expr(Expr::If {
                cond,
                then,
                otherwise: None,
            })
        } else {
            make.while_loop(cond, iteration)
        };
        make.range = expr.range();
        make.block(setup, Some(looped))
    }

    /// `let Some(x) = value else { … }` becomes `let x = match value { Some(x) => x, _ => … }`.
    /// Each name is thus bound twice: by the `inner` pattern of the arm, and by the `outer` pattern
    /// of the `let`, which is the variable that the user means.
    pub(super) fn let_else(
        &mut self,
        def: &ast::VariableDef,
        ty: Option<TypeRefIdx>,
        mut value: ExprIdx,
        otherwise: &ast::Block,
        globals_at: Option<TextSize>,
    ) -> Stmt {
        let otherwise = self.required_block(Some(otherwise.clone()), def.range());
        let mut inner = Bindings::new(PatContext::Refutable);
        let first_reference = self.resolver.source_map.references.len();
        let pat = self.let_pat(&mut inner, def);
        let mut outer = Bindings {
            globals_at,
            ..Bindings::new(PatContext::Irrefutable)
        };
        let mut make = self.generator(Sugar::LetElse, def.range());

        let (mut pats, mut values) = (Vec::new(), Vec::new());
        for binding in &inner.list {
            let Variable::Local(local) = binding.variable else {
                continue;
            };
            let ctx = &mut *make.ctx;
            ctx.resolver.db.locals[local].mutable = false;
            ctx.resolver.db.locals[local].generated = true;
            let variable = ctx.bind(&mut outer, &binding.name, binding.range, binding.mutability);
            // An or-pattern mentions its names again, and the user means the variables of the `let`.
            let from = binding.variable.definition(ctx.id);
            let to = variable.definition(ctx.id);
            let mentions = ctx.resolver.source_map.references[first_reference..].iter_mut();
            mentions
                .filter(|it| it.def == from)
                .for_each(|it| it.def = to);
            pats.push(ctx.alloc_pat(Pat::Bind(variable), binding.range));
            values.push(make.read(local));
        }
        // The annotation describes the matched value, so that goes through a `let` of its own.
        if ty.is_some() {
            let (local, pat) = make.local("value");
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
    /// Whether the last iteration may be that of `Int::MAX`. A step after it would overflow, so
    /// such a loop tests the counter before the step instead of after it.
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

    /// A new immutable variable, with a pattern that binds it.
    fn local(&mut self, name: &str) -> (LocalIdx, PatIdx) {
        let local = self
            .ctx
            .new_local(name.into(), Mutability::Immutable, self.range);
        self.ctx.resolver.db.locals[local].generated = true;
        let pat = Pat::Bind(Variable::Local(local));
        (local, self.ctx.alloc_pat(pat, self.range))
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

    fn leave(&mut self, target: u32) -> ExprIdx {
        let value = None;
        self.expr(Expr::Break { target, value })
    }

    /// `if cond { then } else { break }`
    fn if_or_break(&mut self, cond: ExprIdx, then: ExprIdx, target: u32) -> ExprIdx {
        let otherwise = Some(self.leave(target));
        self.expr(Expr::If {
            cond,
            then,
            otherwise,
        })
    }

    fn while_loop(&mut self, cond: ExprIdx, then: ExprIdx) -> ExprIdx {
        let body = self.if_or_break(cond, then, 0);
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

    /// Moves a counter on, at a place that is inside `target` more loops than the counter's own.
    fn step(&mut self, counter: Counter, target: u32) -> Stmt {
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
        Stmt::Expr(self.if_or_break(has_more, step, target))
    }
}

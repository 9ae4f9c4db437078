//! `loop`, and the `for`s that the HIR could not lower without types.

use hir::{Expr, ExprIdx, PatIdx};
use mir::{BinaryOp, CompareOp, Cond, Label, Operand, Rvalue, StmtKind};
use smallvec::smallvec;
use types::{FnRef, Iteration, Resolution, Ty};

use super::BodyBuilder;
use crate::Words;
use crate::code::{Locals, Structured, words};
use crate::value::variant;

/// Where `break` and `continue` go.
#[derive(Clone)]
pub(super) struct LoopScope {
    exit: Label,
    next_turn: StmtKind,
    ty: Ty,
    result: Locals,
}

/// The parts of a `for` that do not depend on what it walks.
#[derive(Clone, Copy)]
struct Turn {
    pat: PatIdx,
    body: ExprIdx,
}

/// The numbers from `low` to `high`, both included, `step` apart. Stopping at the last number
/// rather than past it cannot overflow.
struct Steps {
    is_empty: Operand,
    low: Operand,
    high: Operand,
    step: Operand,
    is_reversed: bool,
}

impl BodyBuilder<'_, '_, '_> {
    pub(super) fn loop_expr(&mut self, body: ExprIdx, ty: &Ty) -> Words {
        let result = self.out.locals(ty);
        self.repeat(|this, exit| {
            let (next_turn, ty, result) = (StmtKind::Continue(exit), ty.clone(), result.clone());
            this.loop_body(
                LoopScope {
                    exit,
                    next_turn,
                    ty,
                    result,
                },
                body,
            );
        });
        words(&result)
    }

    pub(super) fn break_expr(&mut self, value: Option<ExprIdx>) -> Words {
        let scope = self.innermost_loop();
        if let Some(value) = value {
            self.branch(value, &scope.ty, &scope.result);
        }
        self.emit(StmtKind::Break(scope.exit));
        Words::new()
    }

    pub(super) fn continue_expr(&mut self) -> Words {
        let scope = self.innermost_loop();
        self.emit(scope.next_turn);
        Words::new()
    }

    pub(super) fn for_expr(
        &mut self,
        expr: ExprIdx,
        pat: PatIdx,
        iterable: ExprIdx,
        body: ExprIdx,
    ) -> Words {
        let turn = Turn { pat, body };
        if self.is_steps(iterable, true) {
            let steps = self.steps(iterable);
            self.walk_steps(steps, turn);
            return Words::new();
        }
        let (ty, value) = (self.source.type_of(iterable), self.expr(iterable));
        match self.source.types.resolution(expr) {
            Some(Resolution::Iteration(Iteration::List)) => self.walk_list(&ty, value[0], turn),
            Some(Resolution::Iteration(Iteration::Next(next))) => {
                self.walk_next(&next.substitute(&self.source.generics), value, turn);
            }
            _ => {
                let start = self.out.library_method(&ty, "_walk");
                let next = self.out.library_method(&self.result_of(&start), "next");
                let walker = self.out.call(&start, &[value]);
                self.walk_next(&next, walker, turn);
            }
        }
        Words::new()
    }

    /// The length is read at every turn, as the body may change it.
    fn walk_list(&mut self, ty: &Ty, list: Operand, turn: Turn) {
        let index = self.copy(&[Operand::Int(0)])[0];
        self.repeat(|this, exit| {
            let len = this.out.len(list);
            this.break_if(Cond::new(CompareOp::Ge, index.into(), len), exit);
            let item = this.out.item(ty, list, index.into());
            let element = this.out.read_item(item, &ty.args()[0]);
            this.turn(turn, element, exit);
            let next = Rvalue::Binary(BinaryOp::WrappingAdd, index.into(), Operand::Int(1));
            this.emit(StmtKind::Assign(index, next));
        });
    }

    fn walk_next(&mut self, next: &FnRef, walker: Words, turn: Turn) {
        let option = self.result_of(next);
        self.repeat(|this, exit| {
            let found = this.out.call(next, &[walker]);
            let tag = this.out.tag(&option, &found);
            this.break_if(
                Cond::new(CompareOp::Eq, tag, Operand::Int(variant::NONE as i64)),
                exit,
            );
            let element = this.out.field(&option, &found, variant::SOME, 0);
            this.turn(turn, element, exit);
        });
    }

    fn walk_steps(&mut self, steps: Steps, turn: Turn) {
        let (first, last, advance) = match steps.is_reversed {
            false => (steps.low, steps.high, BinaryOp::WrappingAdd),
            true => (steps.high, steps.low, BinaryOp::WrappingSub),
        };
        let number = self.copy(&[first])[0];
        self.when(
            Cond::new(CompareOp::Eq, steps.is_empty, Operand::Int(0)),
            |this| {
                this.repeat(|this, exit| {
                    let element = this.copy(&[number.into()]);
                    this.turn(turn, words(&element), exit);
                    this.break_if(Cond::new(CompareOp::Eq, number.into(), last), exit);
                    this.emit(StmtKind::Assign(
                        number,
                        Rvalue::Binary(advance, number.into(), steps.step),
                    ));
                });
            },
        );
    }

    /// Whether an expression is a range under any number of `rev`s and at most one `step_by`.
    fn is_steps(&self, expr: ExprIdx, may_step: bool) -> bool {
        match self.adaptor(expr) {
            Some((receiver, None)) => mir::recurse(|| self.is_steps(receiver, may_step)),
            Some((receiver, Some(_))) => may_step && self.is_steps(receiver, false),
            None => self.source.type_of(expr) == Ty::Range,
        }
    }

    fn steps(&mut self, expr: ExprIdx) -> Steps {
        self.at(expr, |this| {
            let Some((receiver, step)) = this.adaptor(expr) else {
                let range = this.expr(expr);
                let is_empty = this.out.call_library(&Ty::Range, "is_empty", &range)[0];
                let past_end = this.binary(BinaryOp::WrappingAdd, range[1], range[2]);
                let high = this.binary(BinaryOp::WrappingSub, past_end, Operand::Int(1));
                let step = Operand::Int(1);
                return Steps {
                    is_empty,
                    low: range[0],
                    high,
                    step,
                    is_reversed: false,
                };
            };
            let steps = this.steps(receiver);
            let Some(step) = step else {
                return Steps {
                    is_reversed: !steps.is_reversed,
                    ..steps
                };
            };
            let step = this.expr(step)[0];
            let args: Words = smallvec![steps.low, steps.high, step];
            let rest = this.out.call_library(&Ty::Range, "_left_over", &args)[0];
            if steps.is_reversed {
                Steps {
                    low: this.binary(BinaryOp::WrappingAdd, steps.low, rest),
                    step,
                    ..steps
                }
            } else {
                Steps {
                    high: this.binary(BinaryOp::WrappingSub, steps.high, rest),
                    step,
                    ..steps
                }
            }
        })
    }

    /// For a call of the library's `rev` or `step_by`: its receiver, and its step if it has one.
    fn adaptor(&self, expr: ExprIdx) -> Option<(ExprIdx, Option<ExprIdx>)> {
        let Expr::MethodCall {
            receiver,
            name,
            args,
        } = &self.source.body.db[expr]
        else {
            return None;
        };
        let file = self.named_function(expr)?.function.module.file();
        (matches!(name.as_str(), "rev" | "step_by") && self.out.ctx.db.hir.is_library(file))
            .then(|| (*receiver, args.first().copied()))
    }

    fn turn(&mut self, turn: Turn, element: Words, exit: Label) {
        self.bind(turn.pat, element);
        self.labelled(|this, end| {
            let (next_turn, result) = (StmtKind::Break(end), Locals::new());
            this.loop_body(
                LoopScope {
                    exit,
                    next_turn,
                    ty: Ty::UNIT,
                    result,
                },
                turn.body,
            );
        });
    }

    fn loop_body(&mut self, scope: LoopScope, body: ExprIdx) {
        self.loops.push(scope);
        self.effect(body);
        self.loops.pop();
    }

    fn innermost_loop(&self) -> LoopScope {
        self.loops
            .last()
            .expect("the HIR has `break` and `continue` only inside loops")
            .clone()
    }

    fn result_of(&self, function: &FnRef) -> Ty {
        self.out
            .ctx
            .db
            .signature(function.function)
            .result()
            .substitute(&function.args)
    }
}

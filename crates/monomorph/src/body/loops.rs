//! `loop`, and the `for`s that the HIR could not lower without types.
//!
//! A `for` over a list counts through it, and one over a range counts from end to end, even under `rev`
//! and `step_by`. Neither makes an iterator. One over an `Iter` resumes it, and any other calls `next`
//! until that gives `None`.
//!
//! ```text
//! for x in xs { … }        %2 = 0
//!                          loop '0 {
//!                              %3 = len xs%0
//!                              if %2 >= %3 { break '0 }
//!                              x%4 = xs%0[unchecked %2]
//!                              …
//!                              %2 = %2 +% 1
//!                          }
//! ```

use diagnostics::TextRange;
use hir::{Expr, ExprIdx, PatIdx, Sugar};
use mir::{BinaryOp, CompareOp, Cond, Label, Operand, Rvalue, StmtKind};
use types::{FnRef, Iteration, Resolution, Ty};

use super::BodyBuilder;
use crate::Words;
use crate::code::{Locals, Structured, is_equal, words};
use crate::value::variant;

/// Where `break` and `continue` go.
#[derive(Clone)]
pub(super) struct LoopScope {
    exit: Label,
    next_iteration: StmtKind,
    /// The loop, if going on to its next iteration is a sequence point. A `for` has its own.
    point: Option<TextRange>,
    ty: Ty,
    result: Locals,
}

/// The parts of a `for` that do not depend on what it iterates over.
#[derive(Clone, Copy)]
struct ForLoop {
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
    pub(super) fn loop_expr(&mut self, expr: ExprIdx, body: ExprIdx, ty: &Ty) -> Words {
        let result = self.out.locals(ty);
        let is_for = self.source.body.db.sugar(expr) == Some(Sugar::CountedFor);
        let point = (!is_for).then(|| self.source.map.expr(expr));
        self.repeat(|this, exit| {
            let scope = LoopScope {
                exit,
                next_iteration: StmtKind::Continue(exit),
                point,
                ty: ty.clone(),
                result: result.clone(),
            };
            this.loop_body(scope, body);
            point.inspect(|&range| this.point_of_loop(range));
        });
        words(&result)
    }

    pub(super) fn break_expr(&mut self, target: u32, value: Option<ExprIdx>) -> Words {
        let scope = self.enclosing_loop(target);
        if let Some(value) = value {
            self.branch(value, &scope.ty, &scope.result);
        }
        self.emit(StmtKind::Break(scope.exit));
        Words::new()
    }

    pub(super) fn continue_expr(&mut self, target: u32) -> Words {
        let scope = self.enclosing_loop(target);
        scope.point.inspect(|&range| self.point_of_loop(range));
        self.emit(scope.next_iteration);
        Words::new()
    }

    pub(super) fn for_expr(
        &mut self,
        expr: ExprIdx,
        pat: PatIdx,
        iterable: ExprIdx,
        body: ExprIdx,
    ) -> Words {
        let for_loop = ForLoop { pat, body };
        if self.is_steps(iterable) {
            let steps = self.steps(iterable);
            self.for_steps(steps, for_loop);
            return Words::new();
        }
        let (ty, value) = (self.source.type_of(iterable), self.expr(iterable));
        match self.source.types.resolution(expr) {
            _ if matches!(ty, Ty::Adt(adt, _) if adt == self.out.ctx.db.lang().iter) => {
                self.for_generator(&ty, value[0], for_loop);
            }
            Some(Resolution::Iteration(Iteration::List)) => self.for_list(&ty, value[0], for_loop),
            Some(Resolution::Iteration(Iteration::Next(next))) => {
                self.for_iterator(&next.substitute(&self.source.generics), value, for_loop);
            }
            Some(Resolution::Iteration(Iteration::Iter(iter))) => {
                let iter = iter.substitute(&self.source.generics);
                let iterator = self.out.call(&iter, &[value])[0];
                self.for_generator(&self.out.result_of(&iter), iterator, for_loop);
            }
            _ => {
                let start = self.out.library_method(&ty, "_walk");
                let next = self.out.library_method(&self.out.result_of(&start), "next");
                let iterator = self.out.call(&start, &[value]);
                self.for_iterator(&next, iterator, for_loop);
            }
        }
        Words::new()
    }

    /// The length is read in every iteration, as the body may change it.
    fn for_list(&mut self, ty: &Ty, list: Operand, for_loop: ForLoop) {
        let index = self.copy(&[Operand::Int(0)])[0];
        self.repeat(|this, exit| {
            let len = this.out.len(list);
            this.break_if(Cond::new(CompareOp::Ge, index.into(), len), exit);
            let item = this.out.item(ty, list, index.into());
            let element = this.out.read_item(item, ty.element());
            this.iteration(for_loop, element, exit);
            let next = Rvalue::Binary(BinaryOp::WrappingAdd, index.into(), Operand::Int(1));
            this.emit(StmtKind::Assign(index, next));
        });
    }

    fn for_generator(&mut self, ty: &Ty, iterator: Operand, for_loop: ForLoop) {
        self.repeat(|this, exit| {
            let element = this.resume(ty, iterator, exit);
            this.iteration(for_loop, element, exit);
        });
    }

    fn for_iterator(&mut self, next: &FnRef, iterator: Words, for_loop: ForLoop) {
        let option = self.out.result_of(next);
        self.repeat(|this, exit| {
            let found = this.out.call(next, &[iterator]);
            let tag = this.out.tag(&option, &found);
            let is_done = is_equal(tag, variant::NONE as i64);
            let subject = this.out.ctx.test_subject(&option);
            this.about(subject, |this| this.break_if(is_done, exit));
            let element = this.out.field(&option, &found, variant::SOME, 0);
            this.iteration(for_loop, element, exit);
        });
    }

    fn for_steps(&mut self, steps: Steps, for_loop: ForLoop) {
        let (first, last, advance) = match steps.is_reversed {
            false => (steps.low, steps.high, BinaryOp::WrappingAdd),
            true => (steps.high, steps.low, BinaryOp::WrappingSub),
        };
        let number = self.copy(&[first])[0];
        self.when(is_equal(steps.is_empty, 0), |this| {
            this.repeat(|this, exit| {
                let element = this.copy(&[number.into()]);
                this.iteration(for_loop, words(&element), exit);
                this.break_if(Cond::new(CompareOp::Eq, number.into(), last), exit);
                let next = Rvalue::Binary(advance, number.into(), steps.step);
                this.emit(StmtKind::Assign(number, next));
            });
        });
    }

    /// Whether an expression is a range under any number of `rev`s and at most one `step_by`.
    fn is_steps(&self, mut expr: ExprIdx) -> bool {
        let mut step_count = 0;
        while let Some((receiver, step)) = self.adaptor(expr) {
            step_count += usize::from(step.is_some());
            expr = receiver;
        }
        step_count <= 1 && self.source.type_of(expr) == Ty::Range
    }

    fn steps(&mut self, expr: ExprIdx) -> Steps {
        self.at(expr, |this| {
            let Some((receiver, step)) = this.adaptor(expr) else {
                let range = this.expr(expr);
                let is_empty = this.out.call_library(&Ty::Range, "is_empty", &range)[0];
                let past_end = this.binary(BinaryOp::WrappingAdd, range[1], range[2]);
                let high = this.binary(BinaryOp::WrappingSub, past_end, Operand::Int(1));
                return Steps {
                    is_empty,
                    low: range[0],
                    high,
                    step: Operand::Int(1),
                    is_reversed: false,
                };
            };
            let mut steps = this.steps(receiver);
            let Some(step) = step else {
                steps.is_reversed = !steps.is_reversed;
                return steps;
            };
            // The far end moves in to the last number that a whole count of steps reaches.
            steps.step = this.expr(step)[0];
            let args = [steps.low, steps.high, steps.step];
            let rest = this.out.call_library(&Ty::Range, "_left_over", &args)[0];
            if steps.is_reversed {
                steps.low = this.binary(BinaryOp::WrappingAdd, steps.low, rest);
            } else {
                steps.high = this.binary(BinaryOp::WrappingSub, steps.high, rest);
            }
            steps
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

    /// Writes one iteration of a `for`.
    fn iteration(&mut self, for_loop: ForLoop, element: Words, exit: Label) {
        let outer = self.out.code.scope;
        self.bind(for_loop.pat, element);
        self.labelled(|this, end| {
            // `continue` must not skip the step to the next element, which follows the body.
            let scope = LoopScope {
                exit,
                next_iteration: StmtKind::Break(end),
                point: None,
                ty: Ty::UNIT,
                result: Locals::new(),
            };
            this.loop_body(scope, for_loop.body);
        });
        self.point_of_loop(self.out.code.span.unwrap_or_default().range);
        self.out.code.scope = outer;
    }

    fn loop_body(&mut self, scope: LoopScope, body: ExprIdx) {
        self.loops.push(scope);
        self.effect(body);
        self.loops.pop();
    }

    fn enclosing_loop(&self, loops_between: u32) -> LoopScope {
        let scope = self.loops.iter().nth_back(loops_between as usize).cloned();
        scope.expect("the HIR has `break` and `continue` only inside loops")
    }
}

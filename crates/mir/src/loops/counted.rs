//! Recognises counted loops. The test is the first statement, or the last but for the step:
//!
//! ```text
//! for i in 0..n                  for i in 0..=n                 for x in xs, which may grow
//! loop {                         loop {                         loop {
//!     if i >= n { break }            …                              n = len xs
//!     …                              if i >= n { break }            if i >= n { break }
//!     i = i +% 1                     i = i +% 1                     …
//! }                              }                              }
//! ```
//!
//! In each, the test lets the loop go on as long as the counter is short of the bound. A local such as
//! `i`, which gains the same on every iteration, is a *basic induction variable*: see Aho, Lam, Sethi
//! and Ullman, *Compilers: Principles, Techniques, and Tools* (2006), chapter 9.

use super::{MIN_GUARDED_ITERATIONS, Refusal};
use crate::{BinaryOp, CompareOp, Cond, Function, Label, Local, Operand, Rvalue, Stmt, StmtKind};

/// In a larger loop the poll is too small a part of the work to matter.
pub(super) const MAX_SIZE: usize = 80;

pub struct CountedLoop<'a> {
    pub body: &'a [Stmt],
    /// The index of the test among the statements of the body.
    pub test: usize,
    pub is_tested_first: bool,
    pub counter: Induction,
    pub bound: Operand,
    /// Whether the counter approaches the bound from below.
    pub is_rising: bool,
    /// The counter is one of these.
    pub inductions: Vec<Induction>,
    pub(super) function: &'a Function,
    pub(super) label: Label,
    pub(super) survey: Survey<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Induction {
    pub local: Local,
    pub step: Operand,
    /// A constant step never is, and has a sign.
    pub is_subtracted: bool,
}

/// What can run on the way from one iteration to the next.
#[derive(Default)]
pub(super) struct Survey<'a> {
    pub(super) stmts: Vec<&'a Stmt>,
    /// The ends of blocks that leave the loop for good, whose statements are not among the others.
    pub(super) exits: Vec<&'a [Stmt]>,
    /// The destination of each assignment.
    pub(super) writes: Vec<Local>,
}

impl<'a> CountedLoop<'a> {
    pub fn new(
        function: &'a Function,
        label: Label,
        body: &'a [Stmt],
    ) -> Result<Self, Refusal<'a>> {
        check_size(body, &mut { MAX_SIZE })?;
        let mut survey = Survey::default();
        survey.block(label, body, &mut Vec::new())?;
        let inductions = survey.inductions(body);

        let first = match body.first().map(|first| &first.kind) {
            Some(StmtKind::Assign(_, Rvalue::Len(_))) => 1,
            _ => 0,
        };
        let is_counted_at = |test: usize| {
            let cond = survey.exit_condition(body.get(test)?)?;
            [cond, cond.mirrored()].into_iter().find_map(|cond| {
                let counter = *inductions.iter().find(|it| cond.lhs == it.local.into())?;
                let is_rising = counter.direction(cond.op)?;
                let is_growing_len = test == first && is_rising && survey.is_len(body, cond.rhs);
                let is_counted = (survey.is_invariant(cond.rhs) || is_growing_len)
                    && (test == first || body[test + 1].kind.dests() == [counter.local]);
                is_counted.then_some((test, counter, cond.rhs, is_rising))
            })
        };
        let (test, counter, bound, is_rising) = is_counted_at(first)
            .or_else(|| is_counted_at(body.len().checked_sub(2)?))
            .ok_or(Refusal::NotCounted)?;
        Ok(Self {
            body,
            test,
            is_tested_first: test == first,
            counter,
            bound,
            is_rising,
            inductions,
            function,
            label,
            survey,
        })
    }

    /// The statements of an iteration that is known to pass the test.
    pub fn without_test(&self) -> impl Iterator<Item = &'a Stmt> + use<'a> {
        (self.body[..self.test].iter()).chain(&self.body[self.test + 1..])
    }

    /// The number of statements that an iteration may run, less the test.
    pub fn size(&self) -> usize {
        self.survey.stmts.len() - 1
    }

    /// Whether an iteration may end the loop early, with no failure.
    pub fn is_search(&self) -> bool {
        let exits = self.survey.exits.iter();
        exits.filter(|it| !crate::ends_in_failure(it)).count() > 1
    }

    pub(super) fn has(&self, is_wanted: impl Fn(&StmtKind) -> bool) -> bool {
        self.survey.stmts.iter().any(|stmt| is_wanted(&stmt.kind))
    }

    /// A loop up to a small constant nearly always starts near zero.
    pub(super) fn check_length(&self) -> Result<(), Refusal<'a>> {
        match self.bound {
            Operand::Int(..=MIN_GUARDED_ITERATIONS) if self.is_rising => Err(Refusal::Short),
            _ => Ok(()),
        }
    }
}

impl Induction {
    /// The local, if the operation adds to it or subtracts from it.
    fn of(local: Local, rvalue: &Rvalue) -> Option<Self> {
        use BinaryOp::{Add, Sub, WrappingAdd, WrappingSub};

        let (step, is_subtracted) = match *rvalue {
            Rvalue::Binary(Add | WrappingAdd, old, step) if old == local.into() => (step, false),
            Rvalue::Binary(Add | WrappingAdd, step, old) if old == local.into() => (step, false),
            Rvalue::Binary(Sub | WrappingSub, old, step) if old == local.into() => match step {
                Operand::Int(step) => (Operand::Int(step.checked_neg()?), false),
                step => (step, true),
            },
            _ => return None,
        };
        Some(Self {
            local,
            step,
            is_subtracted,
        })
    }

    /// Whether it rises, if it seems to move towards a test that ends the loop on this comparison.
    fn direction(self, op: CompareOp) -> Option<bool> {
        let is_rising = match self.step {
            Operand::Int(0) => return None,
            Operand::Int(step) => step > 0,
            _ => !self.is_subtracted,
        };
        match op {
            CompareOp::Eq => Some(is_rising),
            CompareOp::Ge | CompareOp::Gt if is_rising => Some(true),
            CompareOp::Le | CompareOp::Lt if !is_rising => Some(false),
            _ => None,
        }
    }
}

impl<'a> Survey<'a> {
    /// `open` has the labels of the blocks around this one inside the loop.
    fn block(
        &mut self,
        label: Label,
        block: &'a [Stmt],
        open: &mut Vec<Label>,
    ) -> Result<(), Refusal<'a>> {
        let (staying, exit) = block.split_at(start_of_exit(label, block, open));
        if !exit.is_empty() {
            self.exits.push(exit);
        }
        for stmt in staying {
            match stmt.kind {
                StmtKind::Call { .. } | StmtKind::Truncate { .. } => {
                    return Err(Refusal::Interrupted(stmt));
                }
                StmtKind::Continue(it) if it == label => return Err(Refusal::Interrupted(stmt)),
                _ => self.stmts.push(stmt),
            }
            self.writes.extend(stmt.kind.dests());
            let (depth, mut outcome) = (open.len(), Ok(()));
            open.extend(stmt.kind.declared_label());
            stmt.kind.walk_blocks(|inner| {
                outcome = outcome.and_then(|()| self.block(label, inner, open));
            });
            open.truncate(depth);
            outcome?;
        }
        Ok(())
    }

    /// The statements of a block before its exit, if it has one.
    pub(super) fn before_exit<'b>(&self, block: &'b [Stmt]) -> Option<&'b [Stmt]> {
        let last = std::ptr::from_ref(block.last()?);
        let exit = self
            .exits
            .iter()
            .find(|it| it.as_ptr_range().contains(&last))?;
        Some(&block[..block.len() - exit.len()])
    }

    pub(super) fn is_written_once(&self, local: Local) -> bool {
        self.writes.iter().filter(|&&it| it == local).count() == 1
    }

    pub(super) fn is_invariant(&self, operand: Operand) -> bool {
        (operand.as_local()).is_none_or(|local| !self.writes.contains(&local))
    }

    /// Whether the body starts by reading a length into this. Nothing in the loop shortens a list.
    fn is_len(&self, body: &[Stmt], bound: Operand) -> bool {
        matches!(body[0].kind, StmtKind::Assign(len, Rvalue::Len(list))
            if bound == len.into() && self.is_written_once(len) && self.is_invariant(list))
    }

    fn exit_condition(&self, stmt: &Stmt) -> Option<Cond> {
        match &stmt.kind {
            StmtKind::If {
                cond,
                then,
                otherwise,
            } if self.before_exit(then).is_some_and(<[_]>::is_empty) && otherwise.is_empty() => {
                Some(*cond)
            }
            _ => None,
        }
    }

    /// Finds `i = i + step`, and also `next = i + step` with a later `i = next`.
    fn inductions(&self, body: &[Stmt]) -> Vec<Induction> {
        let mut earlier: Vec<(Local, &Rvalue)> = Vec::new();
        let mut inductions = Vec::new();
        for stmt in body {
            if let StmtKind::Assign(dest, rvalue) = &stmt.kind
                && self.is_written_once(*dest)
            {
                let copied = earlier
                    .iter()
                    .find(|it| *rvalue == Rvalue::Use(it.0.into()));
                let induction = Induction::of(*dest, copied.map_or(rvalue, |it| it.1));
                inductions.extend(induction.filter(|it| self.is_invariant(it.step)));
                earlier.push((*dest, rvalue));
            }
        }
        inductions
    }
}

/// Gives up as soon as it can, so that a nest of loops is not walked once for each level.
fn check_size(block: &[Stmt], left: &mut usize) -> Result<(), Refusal<'static>> {
    for stmt in block {
        if let StmtKind::Loop { .. } = stmt.kind {
            return Err(Refusal::HasInnerLoop);
        }
        *left = left.checked_sub(1).ok_or(Refusal::TooLarge)?;
        let mut outcome = Ok(());
        (stmt.kind).walk_blocks(|inner| outcome = outcome.and_then(|()| check_size(inner, left)));
        outcome?;
    }
    Ok(())
}

/// The place in a block from which control never reaches another iteration of the loop, or else its end.
fn start_of_exit(label: Label, block: &[Stmt], open: &[Label]) -> usize {
    if !block.last().is_some_and(|last| last.kind.is_jump()) {
        return block.len();
    }
    let may_stay = |stmt: &Stmt| {
        let mut may_stay = false;
        stmt.walk(&mut |inner| match inner.kind {
            StmtKind::Break(target) => may_stay |= open.contains(&target),
            StmtKind::Continue(target) => may_stay |= target == label,
            _ => {}
        });
        may_stay
    };
    block.iter().rposition(may_stay).map_or(0, |at| at + 1)
}

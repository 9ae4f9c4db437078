//! What the conditions and checks passed so far say about values, and what follows from that.
//!
//! Inside `if i < n`, the symbol of `i` is noted to be below that of `n`, and its interval ends one
//! short of the largest `Int`. To remove the check of `xs[i - 1]`, where `n` is the length, `proves`
//! is asked for `i - 1 < n`. It steps from `i - 1` to `i`, and finds the note.
//!
//! Proving such differences on demand is the idea of Bodík, Gupta and Sarkar, *ABCD: Eliminating
//! Array Bounds Checks on Demand* (2000).

use mir::{BinaryOp, CompareOp, Cond, Operand, Rvalue, Scalar};

use super::values::{Facts, Value, Values};
use crate::analysis::fold;
use crate::edit::negate;
use mir::interval::Interval;

/// How many steps a proof may take, such as from `j < i` and `i < n` to `j + 1 < n`.
const PROOF_DEPTH: u32 = 3;

impl Values<'_> {
    pub(super) fn interval(&self, value: Value) -> Interval {
        match value {
            Operand::Local(symbol) => self.facts.get(symbol.index()).interval,
            constant => Interval::of_constant(constant),
        }
    }

    /// Nothing is learned from a contradiction: the code that it is in never runs.
    pub(super) fn narrow(&mut self, value: Value, interval: Interval) {
        if let Operand::Local(symbol) = value
            && let facts = self.facts.get(symbol.index())
            && let Some(interval) = facts.interval.intersection(interval)
        {
            self.facts.set(symbol.index(), Facts { interval, ..facts });
        }
    }

    /// The condition over values, with any constant on the right.
    pub(super) fn read_cond(&mut self, cond: Cond) -> Cond {
        let cond = Cond::new(cond.op, self.read(cond.lhs), self.read(cond.rhs));
        match cond.lhs {
            Operand::Local(_) => cond,
            _ => cond.mirrored(),
        }
    }

    /// The most direct way to test a condition that was just read, and whether that is its opposite.
    pub(super) fn write_cond(&self, cond: Cond) -> (Cond, bool) {
        let write = |it: Cond| Some(Cond::new(it.op, self.write(it.lhs)?, self.write(it.rhs)?));
        let direct = (self.comparison_behind(cond))
            .and_then(|(inner, is_inverted)| Some((write(inner)?, is_inverted)));
        direct.unwrap_or_else(|| (write(cond).expect("a value just read has a holder"), false))
    }

    /// For a test of a `Bool`, the comparison that made it, and whether the test is its opposite.
    pub(super) fn comparison_behind(&self, cond: Cond) -> Option<(Cond, bool)> {
        let Rvalue::Compare(inner) = *self.origin(cond.lhs)? else {
            return None;
        };
        Some((inner, is_falsehood_test(cond)?))
    }

    pub(super) fn decide(&self, cond: Cond) -> Option<bool> {
        if let Some(holds) = fold::compare(cond) {
            return Some(holds);
        }
        if let Some((inner, is_inverted)) = self.comparison_behind(cond)
            && let Some(holds) = mir::recurse(|| self.decide_directly(inner))
        {
            return Some(holds != is_inverted);
        }
        self.decide_directly(cond)
    }

    fn decide_directly(&self, cond: Cond) -> Option<bool> {
        let Cond { op, lhs, rhs } = cond;
        if self.scalar(lhs) == Scalar::Float {
            return None;
        }
        match op {
            CompareOp::Eq | CompareOp::Ne => {
                Some(self.are_equal(lhs, rhs)? == (op == CompareOp::Eq))
            }
            CompareOp::Lt | CompareOp::Ge => {
                let is_less = self.is_less(lhs, rhs);
                let is_decided = is_less || self.proves(rhs, 0, lhs, PROOF_DEPTH);
                is_decided.then_some(is_less == (op == CompareOp::Lt))
            }
            CompareOp::Gt | CompareOp::Le => self.decide_directly(cond.mirrored()),
        }
    }

    fn are_equal(&self, lhs: Value, rhs: Value) -> Option<bool> {
        match self.interval(lhs).intersection(self.interval(rhs)) {
            _ if lhs == rhs => Some(true),
            None => Some(false),
            Some(_) => self.recorded(CompareOp::Eq, lhs, rhs),
        }
    }

    pub(super) fn is_less(&self, lhs: Value, rhs: Value) -> bool {
        self.proves(lhs, 1, rhs, PROOF_DEPTH)
    }

    /// Whether `low + gap <= high`.
    fn proves(&self, low: Value, gap: i128, high: Value, depth: u32) -> bool {
        if low == high {
            return gap <= 0;
        }
        if i128::from(self.interval(low).max) + gap <= i128::from(self.interval(high).min) {
            return true;
        }
        let (Operand::Local(symbol), Operand::Local(_)) = (low, high) else {
            return false;
        };
        if (gap <= 1 && self.recorded(CompareOp::Lt, low, high) == Some(true))
            || (gap <= 0 && self.recorded(CompareOp::Lt, high, low) == Some(false))
        {
            return true;
        }
        let Some(depth) = depth.checked_sub(1) else {
            return false;
        };
        let below = match self.origin(low) {
            Some(&Rvalue::Binary(BinaryOp::Rem, _, divisor)) if self.interval(divisor).min >= 0 => {
                Some(divisor)
            }
            _ => self.facts.get(symbol.index()).below.map(Operand::Local),
        };
        (self.as_sum(low)).is_some_and(|(base, by)| self.proves(base, gap + by, high, depth))
            || (self.as_sum(high)).is_some_and(|(base, by)| self.proves(low, gap - by, base, depth))
            || below.is_some_and(|limit| self.proves(limit, gap - 1, high, depth))
    }

    /// A checked sum is exact, or it would have failed.
    fn as_sum(&self, value: Value) -> Option<(Value, i128)> {
        match *self.origin(value)? {
            Rvalue::Binary(BinaryOp::Add, base, Operand::Int(by)) => Some((base, by.into())),
            Rvalue::Binary(BinaryOp::Sub, base, Operand::Int(by)) => Some((base, -i128::from(by))),
            _ => None,
        }
    }

    pub(super) fn assume(&mut self, cond: Cond, holds: bool) {
        if let Some((inner, is_inverted)) = self.comparison_behind(cond) {
            self.assume_directly(inner, holds != is_inverted);
        }
        self.assume_directly(cond, holds);
    }

    fn assume_directly(&mut self, cond: Cond, holds: bool) {
        let scalar = self.scalar(cond.lhs);
        let cond = if holds {
            Some(cond)
        } else {
            negate(cond, scalar)
        };
        let Some(cond @ Cond { op, lhs, rhs }) = cond.filter(|_| scalar != Scalar::Float) else {
            return;
        };
        let (left, right) = (self.interval(lhs), self.interval(rhs));
        match op {
            CompareOp::Eq => {
                self.narrow(lhs, right);
                self.narrow(rhs, left);
                self.record(CompareOp::Eq, lhs, rhs, true);
            }
            CompareOp::Ne => match right.single() {
                Some(end) if end == left.min => self.narrow(lhs, above(end, 1)),
                Some(end) if end == left.max => self.narrow(lhs, below(end, 1)),
                _ => self.record(CompareOp::Eq, lhs, rhs, false),
            },
            CompareOp::Lt | CompareOp::Le => {
                let gap = i64::from(op == CompareOp::Lt);
                self.narrow(lhs, below(right.max, gap));
                self.narrow(rhs, above(left.min, gap));
                match (lhs, rhs) {
                    (Operand::Local(low), Operand::Local(high)) if op == CompareOp::Lt => {
                        self.record(CompareOp::Lt, lhs, rhs, true);
                        let (facts, below) = (self.facts.get(low.index()), Some(high));
                        self.facts.set(low.index(), Facts { below, ..facts });
                    }
                    (Operand::Local(_), Operand::Local(_)) => {
                        self.record(CompareOp::Lt, rhs, lhs, false);
                    }
                    _ => {}
                }
            }
            CompareOp::Gt | CompareOp::Ge => self.assume_directly(cond.mirrored(), true),
        }
    }

    /// A comparison is a value like any other, so its outcome is an interval.
    fn record(&mut self, op: CompareOp, lhs: Value, rhs: Value, holds: bool) {
        let outcome = self.number(&Rvalue::Compare(Cond::new(op, lhs, rhs)), Scalar::Int);
        self.narrow(outcome, Interval::only(holds.into()));
    }

    fn recorded(&self, op: CompareOp, lhs: Value, rhs: Value) -> Option<bool> {
        let outcome = self.find(&Rvalue::Compare(Cond::new(op, lhs, rhs)), Scalar::Int)?;
        Some(self.interval(outcome).single()? == 1)
    }
}

/// For a condition that tests a `Bool`, whether it holds when that is false.
pub(super) fn is_falsehood_test(cond: Cond) -> Option<bool> {
    match (cond.op, cond.rhs) {
        (CompareOp::Ne, Operand::Int(0)) | (CompareOp::Eq, Operand::Int(1)) => Some(false),
        (CompareOp::Eq, Operand::Int(0)) | (CompareOp::Ne, Operand::Int(1)) => Some(true),
        _ => None,
    }
}

fn above(end: i64, gap: i64) -> Interval {
    Interval::new(end.saturating_add(gap), i64::MAX)
}

fn below(end: i64, gap: i64) -> Interval {
    Interval::new(i64::MIN, end.saturating_sub(gap))
}

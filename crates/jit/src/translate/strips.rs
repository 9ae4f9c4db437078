//! Counted loops, which run in [strips](mir::loops). Inside a strip, one comparison does the work of
//! the loop's test, its poll and its jump back:
//!
//! ```text
//! head(length):   if i >= n { break }
//!                 stop = min(n, i + length)
//! top:            …
//!                 i = i + 1
//!                 if i < stop { goto top }
//!                 poll
//!                 goto head(STRIP)
//! ```
//!
//! If the loop has a second version, its first strip is very short, and the poll is followed by
//!
//! ```text
//!                 count = min(n - i, STRIP)
//!                 if count is small, or the guard fails { goto head(STRIP) }
//!                 run `count` iterations of the second version
//!                 goto head(1), or with more if that version has stopped early
//! ```
//!
//! A strip ends whatever the step is: after `length` iterations the counter equals `i + length * step`
//! even if it has wrapped, and `stop` is not beyond that.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mir::loops::{
    CountedLoop, Induction, Kernel, MIN_GUARDED_ITERATIONS, STRIP, Strategy, Version,
};
use mir::{Label, Operand, Stmt};

use super::Translator;
use crate::machine::{Effort, WORD};

enum SecondVersion<'a> {
    Scalar(Version<'a>),
    Vector(Kernel<'a>),
}

/// A strip that is handed to the second version of a loop.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    /// The number of iterations, which are all known to pass the loop's test.
    pub(super) count: Value,
    /// Where to go to leave the rest of the strip to the loop as it is written.
    pub(super) retreat: Block,
}

impl Translator<'_, '_> {
    /// Returns whether the loop could run in strips, as its site advises.
    pub(super) fn counted_loop(&mut self, label: Label, body: &[Stmt]) -> bool {
        let (function, site) = (self.function, self.site);
        let strategy = function.sites[site.index()].strategy;
        // A test that counts polls should be able to stop the run between any two iterations.
        if strategy == Strategy::AsWritten
            || self.plan.effort == Effort::Linear
            || self.outside.counts_polls
        {
            return false;
        }
        let Ok(counted) = CountedLoop::new(function, label, body) else {
            return false;
        };
        let second = match strategy {
            Strategy::Vectorized => Kernel::new(&counted, &self.carried)
                .ok()
                .map(SecondVersion::Vector),
            Strategy::Versioned => Version::new(&counted).ok().map(SecondVersion::Scalar),
            Strategy::StripMined | Strategy::AsWritten => None,
        };
        // A search often ends at once, however far off its bound is.
        let first_length = match second {
            None => STRIP,
            Some(_) if counted.is_search() => MIN_GUARDED_ITERATIONS,
            Some(_) => 1,
        };

        let (head, length) = self.join();
        self.enter_head(head, first_length);
        self.b.switch_to_block(head);
        self.is_in_strip = true;
        if self.strip(&counted, second.as_ref().map(|_| length)) {
            self.site = site;
            self.locate(|_| None);
            let flag = self.test_poll_flag();
            if let Some(second) = &second {
                self.hide_inductions(&counted, flag);
                let retreat = self.b.create_block();
                let length = self.second_version(&counted, second, retreat);
                self.jump(head, &[length]);
                self.begin(retreat);
            }
            self.enter_head(head, STRIP);
        }
        self.b.seal_block(head);
        (self.is_in_strip, self.is_reachable) = (false, false);
        true
    }

    /// Cranelift would rewrite the guard's `(i + 1) + count` to use the old `i`, and keeping both would
    /// cost the strip a move and a jump on each iteration. It does not know that the flag is zero.
    fn hide_inductions(&mut self, counted: &CountedLoop<'_>, poll_flag: Value) {
        let zero = self.b.ins().uextend(WORD, poll_flag);
        for induction in &counted.inductions {
            let value = self.local(induction.local);
            let hidden = self.b.ins().bxor(value, zero);
            self.assign(induction.local, hidden);
        }
    }

    fn enter_head(&mut self, head: Block, length: i64) {
        let length = self.int(length);
        self.jump(head, &[length]);
    }

    /// Runs a strip of the loop as it is written. Returns whether control can come out at its end.
    fn strip(&mut self, counted: &CountedLoop<'_>, length: Option<Value>) -> bool {
        let (before_test, from_test) = counted.body.split_at(counted.test);
        let (site, after_test) = (self.site, &from_test[1..]);
        if counted.is_tested_first {
            self.block(&counted.body[..=counted.test]);
        }
        self.site = site;
        let stop = self.named("end of the strip", |this| this.stop(counted, length));
        let (top, end) = (self.b.create_block(), self.b.create_block());
        self.jump(top, &[]);
        self.b.switch_to_block(top);
        self.block(before_test);
        if counted.is_tested_first {
            self.block(after_test);
        }
        if self.is_reachable {
            let counter = self.local(counted.counter.local);
            let goes_on = self.b.ins().icmp(short_of(counted), counter, stop);
            let again = self.b.create_block();
            self.b.ins().brif(goes_on, again, &[], end, &[]);
            self.begin(again);
            if !counted.is_tested_first {
                self.block(after_test);
            }
            self.jump(top, &[]);
            self.begin(end);
            if !counted.is_tested_first {
                self.block(from_test);
            }
        }
        self.b.seal_block(top);
        self.is_reachable
    }

    /// The value of the counter at which the strip ends. `length` holds only if the loop is long.
    fn stop(&mut self, counted: &CountedLoop<'_>, length: Option<Value>) -> Value {
        let mut chosen = self.int(STRIP);
        if let Some(length) = length {
            let (distance, pace) = (self.distance(counted), self.pace(counted));
            let least = self.b.ins().imul_imm_s(pace, MIN_GUARDED_ITERATIONS);
            let is_long = self.b.ins().icmp(IntCC::SignedGreaterThan, distance, least);
            chosen = self.b.ins().select(is_long, length, chosen);
        }
        let (far, bound) = (
            self.induction_after(counted.counter, chosen),
            self.operand(counted.bound),
        );
        match counted.is_rising {
            true => self.b.ins().smin(far, bound),
            false => self.b.ins().smax(far, bound),
        }
    }

    /// Returns the length of the next strip.
    fn second_version(
        &mut self,
        counted: &CountedLoop<'_>,
        second: &SecondVersion<'_>,
        retreat: Block,
    ) -> Value {
        self.locate(|_| Some("is enough left for the second version?".to_owned()));
        let (counter, bound) = (
            self.local(counted.counter.local),
            self.operand(counted.bound),
        );
        let is_over = self
            .b
            .ins()
            .icmp(short_of(counted).complement(), counter, bound);
        self.retreat_if(is_over, retreat);

        let (distance, pace) = (self.distance(counted), self.pace(counted));
        if let Operand::Local(_) = counted.counter.step {
            let is_stuck = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, pace, 1);
            self.retreat_if(is_stuck, retreat);
        }
        let (left, most) = (self.b.ins().udiv(distance, pace), self.int(STRIP));
        let count = self.b.ins().umin(left, most);
        let is_short =
            (self.b.ins()).icmp_imm_u(IntCC::UnsignedLessThan, count, MIN_GUARDED_ITERATIONS);
        self.retreat_if(is_short, retreat);

        let strip = Strip { count, retreat };
        match second {
            SecondVersion::Scalar(version) => {
                self.unchecked_strip(counted, version, strip);
                self.int(1)
            }
            SecondVersion::Vector(kernel) => self.vector_strip(counted, kernel, strip),
        }
    }

    pub(super) fn retreat_if(&mut self, cond: Value, retreat: Block) {
        let next = self.b.create_block();
        self.b.ins().brif(cond, retreat, &[], next, &[]);
        self.begin(next);
    }

    /// How far the counter is from the bound.
    fn distance(&mut self, counted: &CountedLoop<'_>) -> Value {
        let (counter, bound) = (
            self.local(counted.counter.local),
            self.operand(counted.bound),
        );
        match counted.is_rising {
            true => self.b.ins().isub(bound, counter),
            false => self.b.ins().isub(counter, bound),
        }
    }

    /// How much nearer it gets on each iteration.
    fn pace(&mut self, counted: &CountedLoop<'_>) -> Value {
        match counted.counter.step {
            Operand::Int(step) => self.int(step.wrapping_abs()),
            step => self.operand(step),
        }
    }

    /// What the local will hold so many iterations from now.
    pub(super) fn induction_after(&mut self, induction: Induction, iterations: Value) -> Value {
        let (now, step) = (self.local(induction.local), self.operand(induction.step));
        let change = self.b.ins().imul(iterations, step);
        match induction.is_subtracted {
            true => self.b.ins().isub(now, change),
            false => self.b.ins().iadd(now, change),
        }
    }
}

/// How the counter compares with a value that it has not reached.
fn short_of(counted: &CountedLoop<'_>) -> IntCC {
    match counted.is_rising {
        true => IntCC::SignedLessThan,
        false => IntCC::SignedGreaterThan,
    }
}

//! Limits on a run, and the flag through which other threads stop one.
//!
//! Running code never reads the clock. A time limit is kept by the process's one timer thread,
//! which at the deadline raises the same flag that an interrupt does. Code *polls* the flag:
//!
//! - generated code, between the iterations of a loop and at calls;
//! - a native function, before it starts and after each piece of long work;
//! - the compiler, through [`cancellation`].
//!
//! A run can stop only at a poll or at an allocation. So a change to a value is whole as long as
//! neither comes between its first store and its last, which is how the library is written. A
//! program that is [metered](mir::fuel) runs out of fuel only at such places too.

mod budget;
mod flag;
mod forced;
mod fuel;
mod timer;

use std::hint::cold_path;
use std::time::Duration;

pub use budget::{Budget, CompileLimits};
pub use flag::{InterruptHandle, StopFlag};
pub use forced::ForcedStop;

pub(crate) use flag::Grace;

use crate::{Outcome, Runtime};
use fuel::Tank;
use timer::Alarm;

/// So much compiling is not counted against the time limit, so that a very short limit still
/// leaves time to run.
const FREE_COMPILE_TIME: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The most bytes that live objects may take.
    pub memory: Option<usize>,
    /// The longest that one run may take.
    pub time: Option<Duration>,
    /// Whether the time limit also covers compiling the code of the run.
    pub times_compiling: bool,
    /// The most calls that may be active at once.
    pub depth: usize,
    /// What the tank starts with. Code is metered only if it is compiled under such a limit.
    pub fuel: Option<u64>,
    pub compiling: CompileLimits,
}

/// Arms the stop flag and the alarm for each run.
#[derive(Default)]
pub(crate) struct Watch {
    limits: Limits,
    pub(crate) flag: StopFlag,
    alarm: Option<Alarm>,
    tank: Option<Tank>,
    /// Whether the code of the next run is being compiled.
    is_compiling: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Limits {
    pub const DEFAULT: Self = Self {
        memory: None,
        time: None,
        times_compiling: false,
        depth: 1_000_000,
        fuel: None,
        compiling: CompileLimits {
            time: None,
            memory: None,
        },
    };

    /// The most memory that a back end should give to its stack.
    #[inline]
    pub fn stack_bytes(&self) -> usize {
        self.memory.unwrap_or(usize::MAX).clamp(1 << 20, 1 << 30)
    }
}

impl Runtime {
    #[inline]
    pub fn limits(&self) -> Limits {
        self.watch.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.heap.set_limit(limits.memory);
        self.watch.flag.set_limits(limits);
        self.watch.limits = limits;
        self.stack_room = limits.into();
    }

    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.watch.flag.interrupt_handle()
    }

    /// Says that the next run goes on from the last, so that no stop since that began is forgotten. It
    /// fails if there has been one.
    pub fn continue_watch(&mut self) -> Outcome<()> {
        self.watch.flag.arm_again();
        self.watch.is_compiling = true;
        self.poll()
    }

    #[inline]
    pub fn stop_flag(&self) -> &StopFlag {
        &self.watch.flag
    }

    /// Says that the next run is being prepared, so that an interrupt from now on stops it.
    pub fn expect_run(&mut self) {
        self.watch.flag.arm();
        self.watch.is_compiling = true;
    }

    /// Says that the code of the next run is being compiled, unless that has been said already.
    /// An interrupt from now on stops the compiler or else that run.
    pub fn start_compiling(&mut self) -> Outcome<()> {
        if self.watch.is_compiling {
            return Ok(());
        }
        self.expect_run();
        self.arm_forced_cancellation();
        let watch = &mut self.watch;
        match watch.limits.time.filter(|_| watch.limits.times_compiling) {
            Some(limit) => watch.set_alarm(limit.saturating_add(FREE_COMPILE_TIME)),
            None => Ok(()),
        }
    }

    pub fn is_compiling(&self) -> bool {
        self.watch.is_compiling
    }

    /// Lets the present run go on, although it has been interrupted.
    pub fn forget_interrupt(&mut self) {
        self.watch.flag.arm();
    }

    /// Gives a time limit to a part of a run that has none. A stop of that part is forgotten after it.
    pub(crate) fn within(
        &mut self,
        limit: Duration,
        part: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let limits = self.watch.limits;
        let time = Some(limit);
        self.watch.flag.set_limits(Limits { time, ..limits });
        let outcome = self.watch.set_alarm(limit).and_then(|()| part(self));
        self.watch.alarm.iter().for_each(Alarm::cancel);
        let outcome = outcome.and_then(|()| self.poll());
        self.watch.flag.set_limits(limits);
        if outcome.is_err() {
            self.forget_interrupt();
        }
        outcome
    }

    /// Says that no run follows the compiling after all.
    pub fn stop_compiling(&mut self) {
        self.watch.finish();
    }
}

impl Watch {
    #[inline]
    pub(crate) fn start(&mut self) -> Outcome<()> {
        if self.is_compiling {
            cold_path();
            self.is_compiling = false;
        } else {
            self.flag.arm();
        }
        match self.limits.time {
            Some(limit) => self.set_alarm(limit),
            None => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn finish(&mut self) {
        self.is_compiling = false;
        self.flag.disarm();
        if let Some(alarm) = &self.alarm {
            cold_path();
            alarm.cancel();
        }
    }

    /// Starts the clock for long work that comes before or after a run. A stop that is too early or
    /// too late for that run ends this work.
    pub(crate) fn start_chore(&mut self) -> Outcome<()> {
        self.flag.arm_again();
        self.limits
            .time
            .map_or(Ok(()), |limit| self.set_alarm(limit))
    }

    /// It polls a last time. A run that is being prepared can still be interrupted afterwards.
    pub(crate) fn finish_chore(&mut self) -> Outcome<()> {
        self.alarm.iter().for_each(Alarm::cancel);
        let outcome = self.flag.poll();
        if !self.is_compiling {
            self.flag.disarm();
        }
        outcome
    }

    #[cold]
    fn set_alarm(&mut self, limit: Duration) -> Outcome<()> {
        let alarm = (self.alarm).get_or_insert_with(|| Alarm::new(self.flag.clone()));
        alarm.ring_within(limit)
    }
}

//! The flag that stops a run, shared by the runtime with its timer and its interrupt handles.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cancellation::Signal;

use super::{Budget, Limits};
use crate::abi::Context;
use crate::profile::Activity;
use crate::{Failure, FailureKind, Outcome};

/// The bits of the flag, each a reason to stop.
const INTERRUPTED: u32 = 1;
const TIMED_OUT: u32 = 2;
/// No reason to stop by itself. It sends every poll the slow way, where it is counted.
const COUNTING: u32 = 4;

/// How long output may still take once a run has been told to stop.
const GRACE: Duration = Duration::from_millis(50);

/// What long work polls to learn whether it should stop.
#[derive(Debug, Clone, Default)]
pub struct StopFlag(Arc<Shared>);

/// Stops a runtime's present run. It outlives the runtime harmlessly.
#[derive(Debug, Clone)]
pub struct InterruptHandle(StopFlag);

#[derive(Debug, Default)]
struct Shared {
    context: Context,
    /// Between runs the bits mean nothing, and a poll succeeds.
    is_armed: AtomicBool,
    /// While polls are counted, how many more succeed.
    polls_left: AtomicU64,
    /// If it is not zero, the compiler is interrupted at the check that would make it so.
    checks_left: AtomicU64,
    /// While a native of a metered program runs, one more than the fuel that is left, and else zero.
    fuel: AtomicU64,
    limits: Mutex<Limits>,
}

/// Polls for output, which is better finished than cut off if it is nearly done.
#[derive(Default)]
pub(crate) struct Grace {
    stopped_at: Option<Instant>,
}

impl StopFlag {
    /// A flag for compiling where no runtime waits. Once it is raised, it stays so.
    pub fn for_compiling(limits: Limits) -> Self {
        let flag = Self::default();
        flag.set_limits(limits);
        flag.arm();
        flag
    }

    /// Fails if the run was interrupted or is out of time, and goes on failing until the run ends.
    #[inline]
    pub fn poll(&self) -> Outcome<()> {
        if self.0.context.poll_flag.load(SeqCst) == 0 {
            return Ok(());
        }
        self.poll_slowly()
    }

    /// As [`poll`](Self::poll), for compiling, which the time limit may not cover.
    pub(super) fn poll_compiling(&self) -> Outcome<()> {
        match self.0.is_raised() {
            true => Err(self.reason()),
            false => Ok(()),
        }
    }

    /// Runs a part of the compiler, and turns a stop or a panic in it into a failure.
    pub fn compile<T>(&self, work: impl FnOnce() -> T) -> Outcome<T> {
        let _compiling = self.begin(Activity::Compiling);
        Budget::new(self).compile(work)
    }

    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(self.clone())
    }

    /// Pays for work that a native is about to do. It is free unless the call is metered.
    #[inline]
    pub(crate) fn use_fuel(&self, units: usize) -> Outcome<()> {
        match self.fuel() {
            Some(left) if left < units as u64 => Err(FailureKind::OutOfFuel.into()),
            _ => {
                self.use_fuel_or_all(units);
                Ok(())
            }
        }
    }

    /// Pays for work that has been done, as far as the fuel goes.
    #[inline]
    pub(crate) fn use_fuel_or_all(&self, units: usize) {
        if let Some(left) = self.fuel() {
            self.set_fuel(Some(left.saturating_sub(units as u64)));
        }
    }

    /// What the running native has left, if its call is metered.
    #[inline]
    pub(crate) fn fuel(&self) -> Option<u64> {
        self.0.fuel.load(Relaxed).checked_sub(1)
    }

    #[inline]
    pub(crate) fn set_fuel(&self, units: Option<u64>) {
        self.0.fuel.store(units.map_or(0, |it| it + 1), Relaxed);
    }

    #[cold]
    fn poll_slowly(&self) -> Outcome<()> {
        if !self.0.is_armed.load(Relaxed) {
            return Ok(());
        }
        if self.0.context.poll_flag.load(SeqCst) == COUNTING {
            if let Some(left) = self.0.polls_left.load(SeqCst).checked_sub(1) {
                self.count_polls(left);
                return Ok(());
            }
            self.raise(INTERRUPTED);
        }
        Err(self.reason())
    }

    fn is_interrupted(&self) -> bool {
        self.0.context.poll_flag.load(SeqCst) & INTERRUPTED != 0
    }

    pub(super) fn reason(&self) -> Failure {
        match self.0.limits().time {
            Some(limit) if !self.is_interrupted() => FailureKind::Time { limit }.into(),
            _ => FailureKind::Interrupt.into(),
        }
    }

    #[inline]
    pub(crate) fn context(&self) -> &Context {
        &self.0.context
    }

    pub(super) fn signal(&self) -> Arc<dyn Signal> {
        self.0.clone()
    }

    pub fn limits(&self) -> Limits {
        self.0.limits()
    }

    pub(super) fn set_limits(&self, limits: Limits) {
        *self.0.limits.lock().unwrap_or_else(PoisonError::into_inner) = limits;
    }

    /// Forgets the stops of earlier runs.
    #[inline]
    pub(super) fn arm(&self) {
        // Both are nearly always zero, and a load costs a call by the host less than a store does.
        if self.0.context.poll_flag.load(Relaxed) != 0 || self.0.checks_left.load(Relaxed) != 0 {
            std::hint::cold_path();
            self.0.context.poll_flag.store(0, Relaxed);
            self.0.checks_left.store(0, Relaxed);
        }
        self.arm_again();
    }

    /// Lets the bits mean what they did before the flag was disarmed.
    #[inline]
    pub(super) fn arm_again(&self) {
        self.0.is_armed.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn disarm(&self) {
        self.0.is_armed.store(false, Relaxed);
    }

    pub(super) fn time_out(&self) {
        self.raise(TIMED_OUT);
    }

    /// Lets so many polls succeed, and interrupts the run at the next.
    pub(super) fn count_polls(&self, count: u64) {
        self.0.polls_left.store(count, SeqCst);
        self.raise(COUNTING);
    }

    /// Lets so many of the compiler's checks succeed, and interrupts it at the next.
    pub(super) fn count_checks(&self, count: u64) {
        self.0.checks_left.store(count.saturating_add(1), SeqCst);
    }

    fn raise(&self, bit: u32) {
        self.0.context.poll_flag.fetch_or(bit, SeqCst);
        self.0.context.stack_limit.store(usize::MAX, SeqCst);
    }
}

impl Shared {
    fn limits(&self) -> Limits {
        *self.limits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    fn stops_compiling(&self) -> bool {
        let count_down = |left: u64| left.checked_sub(1);
        if self.checks_left.fetch_update(Relaxed, Relaxed, count_down) == Ok(1) {
            self.context.poll_flag.fetch_or(INTERRUPTED, SeqCst);
        }
        let bits = self.context.poll_flag.load(Relaxed);
        let is_out_of_time = || bits & TIMED_OUT != 0 && self.limits().times_compiling;
        bits != 0 && self.is_armed.load(Relaxed) && (bits & INTERRUPTED != 0 || is_out_of_time())
    }
}

impl Signal for Shared {
    /// The compiler asks at every node, so the usual answer takes only two loads.
    #[inline]
    fn is_raised(&self) -> bool {
        let is_quiet =
            self.context.poll_flag.load(Relaxed) == 0 && self.checks_left.load(Relaxed) == 0;
        !is_quiet && self.stops_compiling()
    }
}

impl InterruptHandle {
    /// It only stores to atomics, so a signal handler may call it.
    pub fn interrupt(&self) {
        self.0.raise(INTERRUPTED);
    }
}

impl Grace {
    /// Fails once the flag has been up for a while.
    pub(crate) fn poll(&mut self, flag: &StopFlag) -> Outcome<()> {
        flag.poll().or_else(|failure| {
            let stopped_at = self.stopped_at.get_or_insert_with(Instant::now);
            match stopped_at.elapsed() < GRACE {
                true => Ok(()),
                false => Err(failure),
            }
        })
    }
}

//! Limits on a run, and the flag through which other threads stop one.
//!
//! Running code never reads the clock. A time limit is kept by a thread that sleeps until the
//! deadline and then raises the same flag that an interrupt does.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::{Failure, FailureKind, Outcome, Runtime};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The most bytes that live objects may take.
    pub memory: Option<usize>,
    /// The longest that one run may take.
    pub time: Option<Duration>,
    /// The most calls that may be active at once.
    pub depth: usize,
}

/// Stops a runtime's present run. It outlives the runtime harmlessly.
#[derive(Debug, Clone)]
pub struct InterruptHandle(Arc<Signals>);

/// The bits of the flag.
const INTERRUPTED: u32 = 1;
const ALARM: u32 = 2;

/// The deadline while no run has one.
const NONE: u64 = 0;

#[derive(Debug, Default)]
struct Signals {
    flag: AtomicU32,
    stack_limit: AtomicUsize,
    /// In nanoseconds since the timer's epoch.
    deadline: AtomicU64,
    /// Held while the timer raises the flag, so that a run never starts with another's alarm.
    ringing: Mutex<()>,
    /// Whether the timer waits to be told of a deadline.
    is_idle: AtomicBool,
    is_closed: AtomicBool,
}

#[derive(Default)]
pub(crate) struct Watch {
    limits: Limits,
    signals: Arc<Signals>,
    timer: Option<Timer>,
}

struct Timer {
    epoch: Instant,
    thread: JoinHandle<()>,
}

impl Signals {
    fn raise(&self, bit: u32) {
        self.flag.fetch_or(bit, SeqCst);
        self.stack_limit.store(usize::MAX, SeqCst);
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory: None,
            time: None,
            depth: 1_000_000,
        }
    }
}

impl Limits {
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
        self.watch.limits = limits;
        // The timer may be asleep until a deadline that is later than the next one.
        if let Some(timer) = &self.watch.timer {
            timer.thread.thread().unpark();
        }
    }

    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(self.watch.signals.clone())
    }
}

impl InterruptHandle {
    /// It only stores to atomics, so a signal handler may call it.
    pub fn interrupt(&self) {
        self.0.raise(INTERRUPTED);
    }

    pub(crate) fn is_for(&self, runtime: &Runtime) -> bool {
        Arc::ptr_eq(&self.0, &runtime.watch.signals)
    }
}

impl Watch {
    #[inline]
    pub(crate) fn flag(&self) -> &AtomicU32 {
        &self.signals.flag
    }

    #[inline]
    pub(crate) fn stack_limit(&self) -> &AtomicUsize {
        &self.signals.stack_limit
    }

    #[inline]
    pub(crate) fn start(&mut self) -> Outcome<()> {
        if self.timer.is_some() {
            // The last run has withdrawn its deadline, but the timer may have seen it just before.
            drop(self.signals.ringing.lock());
        }
        self.signals.flag.store(0, Relaxed);
        self.limits
            .time
            .map_or(Ok(()), |limit| self.set_alarm(limit))
    }

    #[inline]
    pub(crate) fn finish(&mut self) {
        self.signals.deadline.store(NONE, Relaxed);
    }

    #[inline]
    pub(crate) fn poll(&self) -> Outcome<()> {
        if self.signals.flag.load(SeqCst) == 0 {
            Ok(())
        } else {
            self.answer()
        }
    }

    #[cold]
    fn answer(&self) -> Outcome<()> {
        if self.signals.flag.fetch_and(!ALARM, SeqCst) & INTERRUPTED != 0 {
            return Err(FailureKind::Interrupt.into());
        }
        // Between runs, an alarm means nothing.
        match (self.limits.time, &self.timer) {
            (Some(limit), Some(timer))
                if nanos(timer.epoch.elapsed()) >= self.signals.deadline.load(Relaxed) =>
            {
                self.signals.raise(ALARM);
                Err(FailureKind::Time { limit }.into())
            }
            _ => Ok(()),
        }
    }

    fn set_alarm(&mut self, limit: Duration) -> Outcome<()> {
        let timer = match &mut self.timer {
            Some(timer) => timer,
            empty => empty.insert(Timer::spawn(self.signals.clone())?),
        };
        let deadline = nanos(timer.epoch.elapsed().saturating_add(limit)).max(NONE + 1);
        self.signals.deadline.store(deadline, SeqCst);
        if self.signals.is_idle.load(SeqCst) {
            timer.thread.thread().unpark();
        }
        Ok(())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(timer) = self.timer.take() {
            self.signals.is_closed.store(true, SeqCst);
            timer.thread.thread().unpark();
            // The thread cannot panic, so there is nothing to learn from how it ended.
            let _ = timer.thread.join();
        }
    }
}

impl Timer {
    fn spawn(signals: Arc<Signals>) -> Outcome<Self> {
        let epoch = Instant::now();
        let builder = thread::Builder::new()
            .name("eldiro-timer".into())
            .stack_size(64 * 1024);
        let thread = builder
            .spawn(move || keep_time(&signals, epoch))
            .map_err(|error| {
                Failure::message(format!(
                    "cannot start the timer for the time limit: {error}"
                ))
            })?;
        Ok(Self { epoch, thread })
    }
}

/// Under one limit deadlines only get later, so a busy host never has to wake this thread.
fn keep_time(signals: &Signals, epoch: Instant) {
    while !signals.is_closed.load(SeqCst) {
        let (deadline, now) = (signals.deadline.load(SeqCst), nanos(epoch.elapsed()));
        if deadline > now {
            thread::park_timeout(Duration::from_nanos(deadline - now));
            continue;
        }
        let ringing = signals.ringing.lock();
        if deadline != NONE && signals.deadline.load(SeqCst) == deadline {
            signals.raise(ALARM);
        }
        drop(ringing);
        signals.is_idle.store(true, SeqCst);
        if signals.deadline.load(SeqCst) == deadline {
            thread::park();
        }
        signals.is_idle.store(false, SeqCst);
    }
}

fn nanos(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)
}

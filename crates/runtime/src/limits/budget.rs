//! The time and the memory that one job of the compiler may take.
//!
//! A library cannot watch the allocator. So the passes [say](cancellation::spend) how much they are
//! about to make, and a budget is the [`Signal`] that adds those amounts up. What is freed is not
//! given back, which errs on the side of the host.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::time::{Duration, Instant};

use cancellation::{Aborted, Signal};

use super::StopFlag;
use crate::{FailureKind, Outcome};

/// Reading the clock takes as long as this many checks do.
const CHECKS_PER_READING: u32 = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CompileLimits {
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<usize>,
}

/// What stops one job of the compiler: a stop flag, and the [`CompileLimits`] that the flag has.
#[derive(Debug, Clone)]
pub struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    flag: StopFlag,
    limits: CompileLimits,
    deadline: Option<Instant>,
    checks: AtomicU32,
    bytes: AtomicUsize,
}

impl Budget {
    /// Its time starts now.
    pub fn new(flag: &StopFlag) -> Self {
        let limits = flag.limits().compiling;
        Self(Arc::new(Account {
            flag: flag.clone(),
            limits,
            deadline: (limits.time).and_then(|limit| Instant::now().checked_add(limit)),
            checks: AtomicU32::new(0),
            bytes: AtomicUsize::new(0),
        }))
    }

    /// Runs a part of the compiler, and turns a stop or a panic in it into a failure.
    pub fn compile<T>(&self, work: impl FnOnce() -> T) -> Outcome<T> {
        let signal = match self.0.limits == CompileLimits::default() {
            true => self.0.flag.signal(),
            false => self.0.clone(),
        };
        cancellation::catch(signal, work).map_err(|aborted| match aborted {
            Aborted::Cancelled => self.poll().err().unwrap_or_else(|| self.0.flag.reason()),
            Aborted::Panicked(message) => FailureKind::Internal { message }.into(),
        })
    }

    /// Fails if the job must stop.
    pub fn poll(&self) -> Outcome<()> {
        self.0.flag.poll_compiling()?;
        match (self.0.limits.memory, self.0.limits.time) {
            (Some(limit), _) if self.0.bytes.load(Relaxed) > limit => {
                Err(FailureKind::CompileMemory { limit }.into())
            }
            (_, Some(limit)) if self.0.is_late() => Err(FailureKind::CompileTime { limit }.into()),
            _ => Ok(()),
        }
    }
}

impl Account {
    fn is_late(&self) -> bool {
        (self.deadline).is_some_and(|deadline| deadline <= Instant::now())
    }
}

impl Signal for Account {
    fn is_raised(&self) -> bool {
        // A count that is lost between two threads only moves the next reading.
        let checks = self.checks.load(Relaxed);
        self.checks.store(checks.wrapping_add(1), Relaxed);
        self.flag.poll_compiling().is_err()
            || checks.is_multiple_of(CHECKS_PER_READING) && self.is_late()
    }

    fn is_raised_after_spending(&self, bytes: usize) -> bool {
        let total = self.bytes.fetch_add(bytes, Relaxed).saturating_add(bytes);
        self.limits.memory.is_some_and(|limit| total > limit) || self.is_raised()
    }
}

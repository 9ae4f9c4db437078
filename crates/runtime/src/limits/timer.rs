//! The thread that raises the stop flag at a deadline.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::StopFlag;
use crate::{Failure, Outcome};

/// The deadline while no run has one.
const NEVER: u64 = u64::MAX;

pub(super) struct Timer {
    clock: Arc<Clock>,
    /// The last deadline that was set, which the thread may be sleeping towards.
    latest: u64,
    /// Taken when the timer is dropped.
    thread: Option<JoinHandle<()>>,
}

struct Clock {
    epoch: Instant,
    /// In nanoseconds since the epoch.
    deadline: AtomicU64,
    /// Held while the thread raises the flag, so that a run never starts with another's alarm.
    ringing: Mutex<()>,
    /// Whether the thread waits to be told of a deadline.
    is_idle: AtomicBool,
    is_closed: AtomicBool,
}

impl Timer {
    pub(super) fn spawn(flag: StopFlag) -> Outcome<Self> {
        let clock = Arc::new(Clock {
            epoch: Instant::now(),
            deadline: AtomicU64::new(NEVER),
            ringing: Mutex::new(()),
            is_idle: AtomicBool::new(false),
            is_closed: AtomicBool::new(false),
        });
        let shared = clock.clone();
        let thread = thread::Builder::new()
            .name("eldiro-timer".into())
            .stack_size(64 * 1024)
            .spawn(move || shared.keep_time(&flag))
            .map_err(|error| {
                Failure::message(format!(
                    "cannot start the timer for the time limit: {error}"
                ))
            })?;
        Ok(Self {
            clock,
            latest: 0,
            thread: Some(thread),
        })
    }

    /// Sets the deadline, unless an earlier one is set. Under one limit each run's deadline is
    /// later than the last, so a busy host never has to wake the thread.
    pub(super) fn ring_within(&mut self, limit: Duration) {
        let deadline = nanos(self.clock.epoch.elapsed().saturating_add(limit));
        let deadline = deadline.min(self.clock.deadline.load(Relaxed));
        self.clock.deadline.store(deadline, SeqCst);
        let is_sooner = deadline < std::mem::replace(&mut self.latest, deadline);
        if is_sooner || self.clock.is_idle.load(SeqCst) {
            self.wake();
        }
    }

    #[inline]
    pub(super) fn cancel(&self) {
        self.clock.deadline.store(NEVER, Relaxed);
    }

    /// Waits for the thread, which may have seen a deadline just before it was cancelled.
    #[inline]
    pub(super) fn settle(&self) {
        self.cancel();
        drop(self.clock.ringing.lock());
    }

    fn wake(&self) {
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.clock.is_closed.store(true, SeqCst);
        self.wake();
        // The thread cannot panic, so there is nothing to learn from how it ended.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Clock {
    fn keep_time(&self, flag: &StopFlag) {
        while !self.is_closed.load(SeqCst) {
            let (deadline, now) = (self.deadline.load(SeqCst), nanos(self.epoch.elapsed()));
            if deadline != NEVER && deadline > now {
                thread::park_timeout(Duration::from_nanos(deadline - now));
                continue;
            }
            let ringing = self.ringing.lock();
            if deadline != NEVER && self.deadline.load(SeqCst) == deadline {
                flag.time_out();
            }
            drop(ringing);
            self.is_idle.store(true, SeqCst);
            if self.deadline.load(SeqCst) == deadline {
                thread::park();
            }
            self.is_idle.store(false, SeqCst);
        }
    }
}

fn nanos(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(NEVER)
}

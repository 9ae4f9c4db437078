//! The one thread that keeps the time limits of the whole process.
//!
//! Each runtime has an [`Alarm`], which it sets as a run starts and cancels as it ends. Neither
//! usually touches anything that is shared, because an alarm stays in the thread's queue at the
//! first deadline that it had. Under a limit of 10 ms:
//!
//! ```text
//!  0 ms   a run starts     the deadline is 10 ms, and the alarm joins the queue there
//!  1 ms   it ends          there is no deadline
//!  8 ms   a run starts     the deadline is 18 ms, and the queue is left alone
//! 10 ms   the thread wakes and moves the alarm to 18 ms
//! 18 ms   the thread wakes and raises the stop flag, or else forgets the alarm
//! ```
//!
//! The thread starts with the first alarm that is set, and sleeps while the queue is empty.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::StopFlag;
use crate::{Failure, Outcome};

/// Whoever needs both locks takes that of the alarm first.
static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    alarms: BTreeMap::new(),
    has_thread: false,
    wakes_at: None,
});
static HAS_SOONER_ALARM: Condvar = Condvar::new();

/// Raises a stop flag at a deadline.
pub(super) struct Alarm(Arc<Shared>);

struct Shared {
    flag: StopFlag,
    /// It is locked while the flag is raised, so that a run never starts with another's alarm.
    times: Mutex<Times>,
}

#[derive(Default)]
struct Times {
    deadline: Option<Instant>,
    /// When the thread will next look at the alarm, which is never after the deadline.
    queued_at: Option<Instant>,
}

struct Queue {
    /// By their time, and then by their address.
    alarms: BTreeMap<(Instant, usize), Arc<Shared>>,
    has_thread: bool,
    /// When the thread's sleep ends by itself, if it does.
    wakes_at: Option<Instant>,
}

impl Alarm {
    pub(super) fn new(flag: StopFlag) -> Self {
        let times = Mutex::default();
        Self(Arc::new(Shared { flag, times }))
    }

    /// Sets the deadline, unless an earlier one is set.
    pub(super) fn ring_within(&self, limit: Duration) -> Outcome<()> {
        // A time that the clock cannot name never comes.
        let Some(deadline) = Instant::now().checked_add(limit) else {
            return Ok(());
        };
        let mut times = lock(&self.0.times);
        if times.queued_at.is_none_or(|queued_at| deadline < queued_at) {
            let mut queue = lock(&QUEUE);
            queue.start_thread()?;
            queue.reschedule(&self.0, &mut times, Some(deadline));
        }
        times.deadline = Some(times.deadline.map_or(deadline, |it| it.min(deadline)));
        Ok(())
    }

    pub(super) fn cancel(&self) {
        lock(&self.0.times).deadline = None;
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        let mut times = lock(&self.0.times);
        times.deadline = None;
        if times.queued_at.is_some() {
            lock(&QUEUE).reschedule(&self.0, &mut times, None);
        }
    }
}

impl Queue {
    fn start_thread(&mut self) -> Outcome<()> {
        if !self.has_thread {
            let builder = thread::Builder::new().name("eldiro-timer".into());
            let spawned = builder.stack_size(64 * 1024).spawn(keep_time);
            spawned.map_err(|error| {
                Failure::message(format!(
                    "cannot start the timer for the time limit: {error}"
                ))
            })?;
            self.has_thread = true;
        }
        Ok(())
    }

    /// Moves an alarm to another time, or with `None` takes it out.
    fn reschedule(&mut self, alarm: &Arc<Shared>, times: &mut Times, time: Option<Instant>) {
        let address = Arc::as_ptr(alarm).addr();
        if let Some(earlier) = std::mem::replace(&mut times.queued_at, time) {
            self.alarms.remove(&(earlier, address));
        }
        let Some(time) = time else {
            return;
        };
        self.alarms.insert((time, address), alarm.clone());
        if self.wakes_at.is_none_or(|wakes_at| time < wakes_at) {
            self.wakes_at = Some(time);
            HAS_SOONER_ALARM.notify_one();
        }
    }
}

fn keep_time() {
    loop {
        let alarm = wait_for_alarm();
        let mut times = lock(&alarm.times);
        if (times.deadline).is_some_and(|deadline| deadline <= Instant::now()) {
            times.deadline = None;
            alarm.flag.time_out();
        }
        let deadline = times.deadline;
        lock(&QUEUE).reschedule(&alarm, &mut times, deadline);
    }
}

/// Sleeps until the time of the first alarm in the queue.
fn wait_for_alarm() -> Arc<Shared> {
    let mut queue = lock(&QUEUE);
    loop {
        let now = Instant::now();
        queue.wakes_at = match queue.alarms.first_key_value() {
            Some((&(time, _), alarm)) if time <= now => return alarm.clone(),
            Some((&(time, _), _)) => Some(time),
            // Short-lived runtimes leave the queue empty most of the time. To be woken for each
            // would cost them more than all else here.
            None => queue.wakes_at.filter(|&wakes_at| wakes_at > now),
        };
        queue = match queue.wakes_at {
            Some(time) => {
                let woken = HAS_SOONER_ALARM.wait_timeout(queue, time - now);
                woken.unwrap_or_else(PoisonError::into_inner).0
            }
            None => (HAS_SOONER_ALARM.wait(queue)).unwrap_or_else(PoisonError::into_inner),
        };
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

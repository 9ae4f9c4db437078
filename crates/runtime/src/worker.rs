//! Work that may take long inside another crate, where nothing polls.
//!
//! It runs on another thread while the run waits and polls. A run that is stopped leaves the
//! thread behind, which ends with its job. Otherwise the thread waits a moment for a job of any
//! runtime, and then ends. So a loop of long searches starts one thread, and an idle runtime has none.

use std::any::Any;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::io::MAX_WAIT;
use crate::{Failure, FailureKind, Outcome};

/// How long a thread waits for another job. Starting a new one takes a hundredth of this.
const MAX_IDLE_TIME: Duration = Duration::from_millis(10);

static IDLE_THREADS: Mutex<Vec<Thread>> = Mutex::new(Vec::new());

/// Its thread ends once this is dropped.
struct Thread {
    jobs: Sender<Job>,
    is_abandoned: Arc<AtomicBool>,
}

type Job<T = ()> = Box<dyn FnOnce(&AtomicBool) -> T + Send>;
type Answer = Box<dyn Any + Send>;

/// Waits for a job for as long as `poll` succeeds. The job is given a flag that says when nobody
/// waits any more.
pub fn on_worker<T: Send + 'static>(
    poll: impl Fn() -> Outcome<()>,
    job: impl FnOnce(&AtomicBool) -> T + Send + 'static,
) -> Outcome<T> {
    let answer = run_erased(&poll, Box::new(|is_abandoned| Box::new(job(is_abandoned))))?;
    Ok(*answer.downcast().expect("the job returns a `T`"))
}

/// A channel is a lot of code, so all jobs share one type of answer.
fn run_erased(poll: &dyn Fn() -> Outcome<()>, job: Job<Answer>) -> Outcome<Answer> {
    let idle = idle_threads().pop();
    let thread = idle.map_or_else(Thread::spawn, Ok)?;
    let (sender, answers) = mpsc::sync_channel(1);
    // If the thread has gone, the sender is dropped with the job, and the wait notices that.
    let _ = thread.jobs.send(Box::new(move |is_abandoned| {
        let _ = sender.send(crate::host::catch(|| job(is_abandoned)));
    }));
    let answer = loop {
        poll()?;
        match answers.recv_timeout(MAX_WAIT) {
            Ok(answer) => break answer,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break Err("a thread has gone".to_owned()),
        }
    };
    let answer = answer.map_err(|message| FailureKind::Internal { message })?;
    idle_threads().push(thread);
    Ok(answer)
}

impl Thread {
    fn spawn() -> Outcome<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let flag = is_abandoned.clone();
        thread::Builder::new()
            .name("eldiro-worker".into())
            .spawn(move || work(&queue, &flag))
            .map_err(|error| Failure::message(format!("cannot start a thread: {error}")))?;
        Ok(Self { jobs, is_abandoned })
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.is_abandoned.store(true, Relaxed);
    }
}

fn work(jobs: &Receiver<Job>, is_abandoned: &Arc<AtomicBool>) {
    loop {
        match jobs.recv_timeout(MAX_IDLE_TIME) {
            Ok(job) => job(is_abandoned),
            // If it is not in the list, somebody has just taken it, and a job is on its way.
            Err(RecvTimeoutError::Timeout) => {
                idle_threads().retain(|it| !Arc::ptr_eq(&it.is_abandoned, is_abandoned));
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn idle_threads() -> MutexGuard<'static, Vec<Thread>> {
    IDLE_THREADS.lock().unwrap_or_else(PoisonError::into_inner)
}

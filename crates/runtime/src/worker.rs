//! Work that may take long inside another crate, where nothing polls.
//!
//! It runs on another thread while the run waits and polls. A run that is stopped leaves the
//! thread behind, which ends with its job.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;

use crate::io::MAX_WAIT;
use crate::{Failure, FailureKind, Outcome};

/// A thread that is started by the first job, and kept for the next until this is dropped.
#[derive(Default)]
pub struct Worker {
    thread: Option<Thread>,
}

struct Thread {
    jobs: Sender<Job>,
    is_abandoned: Arc<AtomicBool>,
}

type Job<T = ()> = Box<dyn FnOnce(&AtomicBool) -> T + Send>;
type Answer = Box<dyn Any + Send>;

impl Worker {
    /// Waits for a job for as long as `poll` succeeds. The job is given a flag that says when
    /// nobody waits any more.
    pub fn run<T: Send + 'static>(
        &mut self,
        poll: impl Fn() -> Outcome<()>,
        job: impl FnOnce(&AtomicBool) -> T + Send + 'static,
    ) -> Outcome<T> {
        let answer =
            self.run_erased(&poll, Box::new(|is_abandoned| Box::new(job(is_abandoned))))?;
        Ok(*answer.downcast().expect("the job returns a `T`"))
    }

    /// A channel is a lot of code, so all jobs share one type of answer.
    fn run_erased(&mut self, poll: &dyn Fn() -> Outcome<()>, job: Job<Answer>) -> Outcome<Answer> {
        let thread = self.thread.take().map_or_else(Thread::spawn, Ok)?;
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
        self.thread = Some(thread);
        Ok(answer)
    }
}

impl Thread {
    fn spawn() -> Outcome<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let flag = is_abandoned.clone();
        thread::Builder::new()
            .name("eldiro-worker".into())
            .spawn(move || queue.into_iter().for_each(|job| job(&flag)))
            .map_err(|error| Failure::message(format!("cannot start a thread: {error}")))?;
        Ok(Self { jobs, is_abandoned })
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.is_abandoned.store(true, Relaxed);
    }
}

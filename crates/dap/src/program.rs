//! The states of the program, and the thread on which it runs.
//!
//! ```text
//! NotLaunched ──▶ Ready ──▶ Running ──▶ Halted ──▶ Ending ──▶ Ended
//!                   ▲                    │  │
//!                   ├────────────────────┘  ▼
//!                   └─────────────────── Stopped
//! ```
//!
//! A request only changes the state. What follows from that is done after the response has gone.

use std::mem;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use engine::debugger::{Debugger, Event, Motion, Waker};
use engine::{InterruptHandle, Stop};

use crate::outbox::TICK;
use crate::stopped::Stopped;

/// The exit codes that `eldiro run` has for an error and for Ctrl-C.
pub(crate) const FAILED: i32 = 1;
pub(crate) const INTERRUPTED: i32 = 130;

/// How long a request waits for a program that is inside a native function.
const PATIENCE: Duration = Duration::from_millis(500);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

pub(crate) type OwnedDebugger = Box<Debugger<'static>>;

#[derive(Default)]
pub(crate) enum Program {
    #[default]
    NotLaunched,
    Ready(Job),
    Running(Run),
    /// The debugger has come back, and the client has not been told.
    Halted(OwnedDebugger, Event),
    Stopped(Stopped),
    /// The run is over, and the client has not been told.
    Ending(Result<(), Stop>),
    Ended,
}

pub(crate) enum Job {
    Resume(OwnedDebugger, Motion),
    WithoutDebugger(Box<dyn FnOnce() -> Result<(), Stop> + Send>),
}

pub(crate) struct Run {
    waker: Option<Waker>,
    next_state: Receiver<Program>,
}

impl Job {
    /// `notify` is called when [`Program::poll`] has something to find.
    pub(crate) fn start(self, notify: impl FnOnce() + Send + 'static) -> Program {
        let waker = match &self {
            Self::Resume(debugger, _) => Some(debugger.waker()),
            Self::WithoutDebugger(_) => None,
        };
        let (sender, next_state) = mpsc::channel();
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        let spawned = thread.spawn(move || {
            _ = sender.send(self.run());
            notify();
        });
        match spawned {
            Ok(_) => Program::Running(Run { waker, next_state }),
            Err(error) => Program::Ending(Err(Stop::Output(error))),
        }
    }

    fn run(self) -> Program {
        match self {
            Self::Resume(mut debugger, motion) => {
                let event = debugger.resume(motion);
                Program::Halted(debugger, event)
            }
            Self::WithoutDebugger(run) => Program::Ending(run()),
        }
    }
}

impl Program {
    pub(crate) fn exiting(code: i32) -> Self {
        Self::Ending(Err(Stop::Exit(code)))
    }

    /// The debugger, unless the program's thread has it.
    pub(crate) fn debugger(&mut self) -> Option<&mut Debugger<'static>> {
        match self {
            Self::Ready(Job::Resume(debugger, _)) | Self::Halted(debugger, _) => Some(debugger),
            Self::Stopped(stopped) => Some(&mut stopped.debugger),
            _ => None,
        }
    }

    /// Waits at most so long for a running program to halt.
    pub(crate) fn poll(&mut self, timeout: Duration) {
        let Self::Running(run) = self else { return };
        match run.next_state.recv_timeout(timeout) {
            Ok(state) => *self = state,
            Err(RecvTimeoutError::Timeout) => {}
            // The thread has panicked, and has said so on standard error.
            Err(RecvTimeoutError::Disconnected) => *self = Self::exiting(FAILED),
        }
    }

    /// Asks a running program to halt at its next statement. Returns whether it has been asked.
    pub(crate) fn wake(&self) -> bool {
        let Self::Running(run) = self else {
            return false;
        };
        run.waker.as_ref().map(Waker::wake).is_some()
    }

    /// Gets the debugger back from a running program, if that can be done soon.
    pub(crate) fn break_in(&mut self) {
        if self.wake() {
            self.poll(PATIENCE);
        }
    }

    /// Abandons the run, which flushes its files and ends its child processes.
    pub(crate) fn kill(&mut self, interrupt: &InterruptHandle) {
        // A run that is only just starting forgets an interrupt, so one is not enough.
        while matches!(self, Self::Running(_)) {
            interrupt.interrupt();
            self.poll(TICK);
        }
        *self = match mem::take(self) {
            Self::Halted(_, Event::Ended(result)) | Self::Ending(result)
                if !matches!(result, Err(Stop::Interrupted(_))) =>
            {
                Self::Ending(result)
            }
            Self::Ended => Self::Ended,
            _ => Self::exiting(INTERRUPTED),
        };
    }
}

//! Turns Ctrl-C into an interrupt of the running session.
//!
//! The handler only raises a flag. Running code notices that at its next safepoint, and stops with
//! an error that says where it was. A program in the debugger is paused instead.

use std::sync::{Mutex, Once};
use std::time::Duration;
use std::{process, thread};

use engine::debugger::Waker;
use engine::{InterruptHandle, Session};

use crate::failure::Failure;

/// How long a script gets to flush its output and say where it was.
const GRACE: Duration = Duration::from_millis(300);

/// What the next Ctrl-C pauses, in place of an interrupt.
static PAUSABLE: Mutex<Option<Waker>> = Mutex::new(None);

/// What follows the interrupt.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Then {
    /// End the process, even if it is waiting outside a run and never sees the interrupt.
    Exit,
    Continue,
}

/// From now on, Ctrl-C stops whatever this session is running.
pub(crate) fn stop_on_ctrl_c(session: &Session, then: Then) {
    static CURRENT: Mutex<Option<(InterruptHandle, Then)>> = Mutex::new(None);
    static HANDLER: Once = Once::new();

    if let Ok(mut current) = CURRENT.lock() {
        *current = Some((session.interrupt_handle(), then));
    }
    HANDLER.call_once(|| {
        // Without a handler Ctrl-C still ends the process, so a failure here is not worth a word.
        let _ = ctrlc::set_handler(|| {
            if let Some(waker) = PAUSABLE.lock().ok().and_then(|mut it| it.take()) {
                waker.wake();
            } else if let Some((interrupt, then)) = CURRENT.lock().ok().and_then(|it| it.clone()) {
                interrupt.interrupt();
                if then == Then::Exit {
                    thread::sleep(GRACE);
                    process::exit(Failure::INTERRUPTED.into());
                }
            }
        });
    });
}

/// Lets one Ctrl-C pause a debugged program. A pause waits for the next statement, which a program
/// that sleeps or reads may never reach, so a second Ctrl-C interrupts it as usual.
pub(crate) fn pause_on_ctrl_c(waker: Option<Waker>) {
    if let Ok(mut pausable) = PAUSABLE.lock() {
        *pausable = waker;
    }
}

//! Ctrl-C.

use std::sync::{Mutex, Once};
use std::time::Duration;
use std::{process, thread};

use engine::{InterruptHandle, Session};

use crate::failure::Failure;

/// How long a script gets to flush its output and say where it was.
const GRACE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Then {
    /// End the process, even if it is waiting outside a run and never sees the interrupt.
    Exit,
    Continue,
}

/// From now on, Ctrl-C stops whatever this session is running.
pub(crate) fn stop_on_ctrl_c(session: &Session, then: Then) {
    static TARGET: Mutex<Option<(InterruptHandle, Then)>> = Mutex::new(None);
    static HANDLER: Once = Once::new();

    if let Ok(mut target) = TARGET.lock() {
        *target = Some((session.interrupt_handle(), then));
    }
    HANDLER.call_once(|| {
        // Without a handler Ctrl-C still ends the process, so a failure here is not worth a word.
        let _ = ctrlc::set_handler(|| {
            if let Some((interrupt, then)) = TARGET.lock().ok().and_then(|it| it.clone()) {
                interrupt.interrupt();
                if then == Then::Exit {
                    thread::sleep(GRACE);
                    process::exit(Failure::INTERRUPTED.into());
                }
            }
        });
    });
}

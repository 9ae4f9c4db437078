//! Work that may take long inside another crate, where we cannot poll.
//!
//! It runs on a thread of its own while the run waits and polls. A run that is stopped leaves the
//! thread behind, which ends when it next has something to send.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use super::NAP;
use crate::{Cx, Failure, FailureKind, Outcome};

/// Gives `receive` all that `work` sends.
pub(super) fn run<'a, T: Send + 'static>(
    cx: &mut Cx<'a>,
    work: impl FnOnce(&dyn Fn(T) -> Outcome<()>) -> Outcome<()> + Send + 'static,
    mut receive: impl FnMut(&mut Cx<'a>, T) -> Outcome<()>,
) -> Outcome<()> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let send = move |message| {
        sender
            .send(message)
            .map_err(|_| FailureKind::Interrupt.into())
    };
    let worker = thread::Builder::new()
        .name("eldiro-worker".into())
        .spawn(move || work(&send))
        .map_err(|error| Failure::message(format!("cannot start a thread: {error}")))?;
    loop {
        cx.poll()?;
        match receiver.recv_timeout(NAP) {
            Ok(message) => receive(cx, message)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    worker
        .join()
        .map_err(|_| Failure::message("a thread of the library panicked"))?
}

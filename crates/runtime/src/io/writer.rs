//! Writing a file through a buffer, so that no failure goes unnoticed.
//!
//! The runtime lists each writer that holds something back. It flushes them all before the program
//! uses a path, starts a process or waits, and at the end of every run, however that went. So a
//! buffer is never seen from outside, and nothing is left for a destructor, which could not report.
//!
//! ```text
//! log.write("a")    Ok, as it is only buffered
//! fs::exists(p)     flushes it; the disk is full, and the writer keeps that error
//! log.close()       gives the error; without such a call, the run ends with it
//! ```

use std::io::{self, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{FILE_PIECE_BYTES, File, cannot, write_all};
use crate::heap::Charge;
use crate::{Cx, Heap, Outcome, StopFlag};

/// Once a write has failed, the file has a gap, so every later call gives the same error.
pub(crate) struct Writer(Arc<Mutex<State>>);

struct State {
    file: File,
    path: String,
    pending: Vec<u8>,
    /// Whether it is among the runtime's [`Writers`].
    is_listed: bool,
    error: Option<String>,
    /// Whether the program has been given that error.
    is_reported: bool,
    _charge: Charge,
}

/// The writers that hold bytes back, or an error that the program has not been given.
#[derive(Default)]
pub(crate) struct Writers {
    listed: Vec<Writer>,
    /// The first error that the program can no longer be given, and how many there are.
    lost: Option<(String, usize)>,
}

impl Writer {
    pub(crate) fn new(heap: &mut Heap, file: File, path: &str) -> Outcome<Self> {
        Ok(Self(Arc::new(Mutex::new(State {
            _charge: heap.charge_external(FILE_PIECE_BYTES)?,
            file,
            path: path.to_owned(),
            pending: Vec::with_capacity(FILE_PIECE_BYTES),
            is_listed: false,
            error: None,
            is_reported: false,
        }))))
    }

    pub(crate) fn write(&self, cx: &mut Cx<'_>, bytes: &[u8]) -> Outcome<Result<(), String>> {
        cx.commit();
        let mut state = self.lock();
        // Someone may be waiting at a pipe or a terminal, and a later flush could wait for them.
        let may_block = state.file.may_block();
        if may_block {
            // The path may be that of standard output.
            cx.flush()?;
        }
        if state.pending.len() + bytes.len() > FILE_PIECE_BYTES {
            state.flush(&cx.flag);
        }
        if may_block || bytes.len() > FILE_PIECE_BYTES {
            state.send(&cx.flag, bytes)?;
        } else if state.error.is_none() {
            state.pending.extend_from_slice(bytes);
            if !std::mem::replace(&mut state.is_listed, true) {
                cx.runtime.writers.listed.push(Self(self.0.clone()));
            }
        }
        Ok(state.report())
    }

    pub(crate) fn flush(&self, flag: &StopFlag) -> Result<(), String> {
        let mut state = self.lock();
        state.flush(flag);
        state.report()
    }

    /// Flush it first.
    pub(crate) fn seek(&self, offset: u64) -> io::Result<()> {
        self.lock().file.seek(SeekFrom::Start(offset)).map(drop)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// A stop cannot come before the first write, which takes all of a buffer unless the file is
    /// an odd device. If one does cut the flush short, that is the writer's error.
    fn flush(&mut self, flag: &StopFlag) {
        let mut pending = std::mem::take(&mut self.pending);
        if let Err(stop) = self.send(flag, &pending) {
            self.error = Some(cannot("write", &self.path, stop));
        }
        pending.clear();
        self.pending = pending;
    }

    fn send(&mut self, flag: &StopFlag, bytes: &[u8]) -> Outcome<()> {
        if self.error.is_none() {
            let error = write_all(flag, &mut self.file, &[bytes])?.err();
            self.error = error.map(|error| cannot("write", &self.path, error));
        }
        Ok(())
    }

    fn report(&mut self) -> Result<(), String> {
        self.is_reported = self.error.is_some();
        self.error.clone().map_or(Ok(()), Err)
    }
}

impl Writers {
    /// A writer that fails keeps its error, for the program's next call of it.
    pub(crate) fn flush(&mut self, flag: &StopFlag) {
        self.settle(flag, |writer| Arc::strong_count(&writer.0) > 1);
    }

    /// Whether there is nothing to flush and no error to give.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.listed.is_empty() && self.lost.is_none()
    }

    /// Flushes them for the end of a run, and gives the error that the program has not had, if any.
    pub(crate) fn finish(&mut self, flag: &StopFlag) -> Option<String> {
        if !self.listed.is_empty() {
            self.settle(flag, |_| false);
        }
        self.lost.take().map(|(error, count)| match count {
            1 => error,
            _ => format!("{error}, which is the first of {count} files that failed"),
        })
    }

    /// Flushes every writer, and keeps only those with an error that may still be reported.
    fn settle(&mut self, flag: &StopFlag, may_report: impl Fn(&Writer) -> bool) {
        self.listed.retain(|writer| {
            let mut state = writer.lock();
            state.flush(flag);
            state.is_listed = false;
            if state.is_reported || state.error.is_none() {
                return false;
            }
            if may_report(writer) {
                state.is_listed = true;
            } else if let Err(error) = state.report() {
                self.lost.get_or_insert((error, 0)).1 += 1;
            }
            state.is_listed
        });
    }
}

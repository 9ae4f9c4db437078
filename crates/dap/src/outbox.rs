//! Messages to the client, from the adapter and from the running program, in one order.
//!
//! Each `print` is an `output` event at once. A client takes long over an event, though, so the
//! rest of a burst is joined into large ones, which go out when they are full or at the next tick.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use filedescriptor::FileDescriptor;
use serde::Serialize;
use serde_json::{Value, json};

/// How often [`Outbox::tick`] is called while the program runs.
pub(crate) const TICK: Duration = Duration::from_millis(20);
const SINGLE_PRINTS_PER_TICK: usize = 20;
const FULL_EVENT_BYTES: usize = 32 * 1024;
/// No pipe holds more.
const MAX_PIPE_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub(crate) struct Outbox(Arc<Mutex<State>>);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Category {
    Stdout,
    Stderr,
    /// The debugger's own remarks.
    Console,
}

struct State {
    output: FileDescriptor,
    /// Why the output takes no more.
    error: Option<io::Error>,
    sent: u64,
    captured: Vec<(Category, FileDescriptor)>,
    /// What has been printed and not sent, all of one category.
    held: Vec<u8>,
    category: Category,
    prints_since_tick: usize,
}

/// One of the program's output streams.
struct Writer(Outbox, Category);

impl Outbox {
    pub(crate) fn new(output: FileDescriptor, captured: Vec<(Category, FileDescriptor)>) -> Self {
        Self(Arc::new(Mutex::new(State {
            output,
            error: None,
            sent: 0,
            captured,
            held: Vec::new(),
            category: Category::Stdout,
            prints_since_tick: 0,
        })))
    }

    /// Sends a message after all that has been printed.
    pub(crate) fn send(&self, message: Value) {
        let mut state = self.lock();
        state.send_printed();
        state.send(message);
    }

    pub(crate) fn event(&self, name: &str, body: Value) {
        self.send(event(name, body));
    }

    pub(crate) fn print_line(&self, category: Category, text: &str) {
        let mut state = self.lock();
        state.print(category, format!("{text}\n").as_bytes());
        state.end_print();
    }

    pub(crate) fn writer(&self, category: Category) -> Box<dyn Write + Send> {
        Box::new(Writer(self.clone(), category))
    }

    /// Sends what has been held back. It fails once the client takes no more.
    pub(crate) fn tick(&self) -> io::Result<()> {
        let mut state = self.lock();
        state.send_printed();
        state.prints_since_tick = 0;
        state.error.take().map_or(Ok(()), Err)
    }

    /// Sends even the start of a character whose end was never printed.
    pub(crate) fn end_output(&self) {
        let mut state = self.lock();
        state.collect_captured();
        state.send_all_held();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn print(&mut self, category: Category, bytes: &[u8]) {
        self.collect_captured();
        self.hold(category, bytes);
    }

    fn end_print(&mut self) {
        self.prints_since_tick += 1;
        if self.prints_since_tick <= SINGLE_PRINTS_PER_TICK {
            self.send_whole_characters();
        }
    }

    fn send_printed(&mut self) {
        self.collect_captured();
        self.send_whole_characters();
    }

    fn collect_captured(&mut self) {
        for index in 0..self.captured.len() {
            let (category, ref mut pipe) = self.captured[index];
            let mut bytes = Vec::new();
            // This ends with an error when the pipe is empty, and keeps what it has read.
            _ = pipe.take(MAX_PIPE_BYTES).read_to_end(&mut bytes);
            self.hold(category, &bytes);
        }
    }

    fn hold(&mut self, category: Category, bytes: &[u8]) {
        if category != self.category && !bytes.is_empty() {
            self.send_all_held();
            self.category = category;
        }
        self.held.extend_from_slice(bytes);
        if self.held.len() >= FULL_EVENT_BYTES {
            self.send_whole_characters();
        }
    }

    /// A long text is written in pieces, which may end inside a character.
    fn send_whole_characters(&mut self) {
        let last = self.held.utf8_chunks().last();
        let unfinished = last.map_or(0, |chunk| chunk.invalid().len());
        self.send_held(self.held.len() - unfinished);
    }

    fn send_all_held(&mut self) {
        self.send_held(self.held.len());
    }

    fn send_held(&mut self, len: usize) {
        if len > 0 {
            let text = String::from_utf8_lossy(&self.held[..len]);
            let body = json!({ "category": self.category, "output": text });
            self.held.drain(..len);
            self.send(event("output", body));
        }
    }

    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        if let Err(error) = framing::write(&mut self.output, &message.to_string()) {
            self.error = Some(error);
        }
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().print(self.1, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.lock().end_print();
        Ok(())
    }
}

fn event(name: &str, body: Value) -> Value {
    json!({ "type": "event", "event": name, "body": body })
}

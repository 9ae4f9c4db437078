//! The crate as a Rust program meets it. Every test runs on both back ends.

#![cfg(test)]

mod asynchronous;
mod bytes;
mod call_backs;
mod conversions;
mod copies;
mod cycles;
mod declarations;
mod functions;
mod host;
mod lending;
mod limits;
mod members;
mod mistakes;
mod parking;
mod permissions;
mod programs;
mod reloading;
mod scripts;
mod serde_forms;
mod serde_types;
mod tagged_enums;
mod traced_types;
mod values;

use std::fmt::Debug;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use eldiro::{Backend, Engine, Error, ErrorKind};
use expect_test::Expect;

fn engines() -> [Engine; 2] {
    [Backend::Vm, Backend::Jit].map(|backend| {
        let mut engine = Engine::new();
        engine.set_backend(backend);
        engine
    })
}

/// The same, but they collect at every allocation.
fn collecting_engines() -> [Engine; 2] {
    engines().map(|mut engine| {
        engine.set_collect_always(true);
        engine
    })
}

#[track_caller]
fn check_error<T: Debug>(result: Result<T, Error>, kind: ErrorKind, text: Expect) {
    let error = result.unwrap_err();
    text.assert_eq(&error.to_string());
    assert_eq!(error.kind(), kind);
}

#[derive(Clone, Default)]
struct Output(Arc<Mutex<Vec<u8>>>);

impl Output {
    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

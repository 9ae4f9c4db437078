//! The crate as a Rust program meets it. Every test runs on both back ends.

#![cfg(test)]

mod bytes;
mod copies;
mod declarations;
mod functions;
mod host;
mod limits;
mod members;
mod permissions;
mod scripts;
mod serde_types;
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

//! Stands in for the `jit` crate when its feature is off: a machine that it does not support.

use mir::{FuncId, Program};
use runtime::{Outcome, Runtime};

pub(crate) enum Jit {}

impl Jit {
    pub(crate) fn new() -> Option<Self> {
        None
    }

    pub(crate) fn call(
        &mut self,
        _: &mut Runtime,
        _: &Program,
        _: FuncId,
        _: &[u64],
        _: &mut [u64],
    ) -> Outcome<()> {
        match *self {}
    }
}

pub(crate) fn is_supported() -> bool {
    false
}

pub(crate) fn disassemble(_: &Program, _: FuncId) -> String {
    String::new()
}

//! Stands in for the `jit` crate when its feature is off or the target is not one of its own.

use mir::listing::Line;
use mir::{FuncId, Program};
use runtime::{Outcome, Runtime};

#[derive(Default)]
pub(crate) struct Code {}

impl Code {
    pub(crate) fn counting_polls() -> Self {
        Self {}
    }
}

pub(crate) enum Jit {}

impl Jit {
    pub(crate) fn new(_: &Code) -> Option<Self> {
        None
    }

    pub(crate) unsafe fn call(
        &mut self,
        _: &mut Runtime,
        _: &Program,
        _: &Code,
        _: FuncId,
        _: &[u64],
        _: &mut [u64],
    ) -> Outcome<()> {
        match *self {}
    }

    pub(crate) unsafe fn run(
        &mut self,
        _: &mut Runtime,
        _: &Program,
        _: &Code,
        _: FuncId,
        _: &[u64],
        _: &mut [u64],
    ) -> Outcome<()> {
        match *self {}
    }

    pub(crate) unsafe fn resume(
        &mut self,
        _: &mut Runtime,
        _: &Program,
        _: &Code,
        _: Outcome<&[u64]>,
        _: &mut [u64],
    ) -> Outcome<()> {
        match *self {}
    }
}

pub(crate) fn is_supported() -> bool {
    false
}

pub(crate) fn disassemble(_: &Program, _: FuncId) -> Vec<Line> {
    Vec::new()
}

pub(crate) fn cranelift_ir(_: &Program, _: FuncId) -> Vec<Line> {
    Vec::new()
}

pub(crate) fn is_available() -> bool {
    false
}

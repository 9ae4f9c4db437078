//! Stands in for the `jit` crate when its feature is off or the target is not one of its own.

use std::sync::Arc;

use mir::listing::Line;
use mir::{FuncId, Program};
use runtime::profile::Recorder;
use runtime::{Limits, Outcome, Runtime};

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

pub(crate) struct Sampler(Arc<Code>);

impl Sampler {
    pub(crate) const IS_SUPPORTED: bool = false;

    pub(crate) fn new(_: Arc<Recorder>, _: Limits) -> Self {
        Self(Arc::default())
    }

    pub(crate) fn code(&self) -> &Arc<Code> {
        &self.0
    }

    pub(crate) fn listen<T>(&self, run: impl FnOnce() -> T) -> T {
        run()
    }

    pub(crate) unsafe fn sample(&self) {}

    pub(crate) fn end_call(&self) {}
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

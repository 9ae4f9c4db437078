//! A runtime and the back end that runs on it.

use mir::{FuncId, Program};
use runtime::{Outcome, Runtime, Stream};

use crate::{Engine, Host, Options, jit};

pub(crate) struct Machine {
    /// Boxed because machine code holds its address.
    pub(crate) runtime: Box<Runtime>,
    /// It is there beside a JIT too, for tracing.
    vm: vm::Vm,
    jit: Option<jit::Jit>,
    is_buffered: bool,
}

impl Machine {
    pub(crate) fn new(options: &Options, host: Host) -> Self {
        let mut runtime = Box::new(Runtime::new());
        runtime.set_limits(options.limits);
        runtime.set_collect_always(options.collect_always);
        runtime.set_writer(Stream::Out, host.out);
        runtime.set_writer(Stream::Err, host.err);
        runtime.set_buffered(host.is_buffered);
        *runtime.capabilities_mut() = host.capabilities;
        Self {
            runtime,
            is_buffered: host.is_buffered,
            vm: vm::Vm::new(),
            jit: (options.engine == Engine::Jit)
                .then(jit::Jit::new)
                .flatten(),
        }
    }

    /// Runs a function of no arguments and no results. Its output comes between the right steps.
    pub(crate) fn trace(
        &mut self,
        program: &Program,
        function: FuncId,
        watcher: &mut dyn FnMut(vm::Step) -> vm::Resume,
    ) -> Outcome<()> {
        self.runtime.link(program)?;
        self.runtime.set_buffered(false);
        let outcome = self
            .vm
            .trace(&mut self.runtime, program, function, &[], &mut [], watcher);
        self.runtime.set_buffered(self.is_buffered);
        outcome
    }

    pub(crate) fn call(
        &mut self,
        program: &Program,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        self.runtime.link(program)?;
        self.call_linked(program, function, args, results)
    }

    #[inline]
    pub(crate) fn call_linked(
        &mut self,
        program: &Program,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        match &mut self.jit {
            Some(jit) => jit.call(&mut self.runtime, program, function, args, results),
            None => self
                .vm
                .call(&mut self.runtime, program, function, args, results),
        }
    }
}

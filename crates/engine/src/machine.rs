//! A runtime and the back end that runs on it.

use mir::{FuncId, Program};
use runtime::{Outcome, Runtime, Stream};

use crate::{Engine, Host, Options, jit};

pub(crate) struct Machine {
    /// Boxed because machine code holds its address.
    pub(crate) runtime: Box<Runtime>,
    backend: Backend,
    is_buffered: bool,
}

enum Backend {
    Vm(vm::Vm),
    Jit(jit::Jit),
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
        let jit = (options.engine == Engine::Jit).then(jit::Jit::new);
        Self {
            runtime,
            is_buffered: host.is_buffered,
            backend: jit
                .flatten()
                .map_or_else(|| Backend::Vm(vm::Vm::new()), Backend::Jit),
        }
    }

    /// Runs a function of no arguments and no results. Its output comes between the right steps.
    /// No bytecode is kept, so the functions that were new to the trace may change afterwards.
    pub(crate) fn trace(
        &mut self,
        program: &Program,
        function: FuncId,
        watcher: &mut dyn FnMut(vm::Step) -> vm::Resume,
    ) -> Outcome<()> {
        self.runtime.link(program)?;
        self.runtime.set_buffered(false);
        let outcome =
            vm::Vm::new().trace(&mut self.runtime, program, function, &[], &mut [], watcher);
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
        match &mut self.backend {
            Backend::Jit(jit) => jit.call(&mut self.runtime, program, function, args, results),
            Backend::Vm(vm) => vm.call(&mut self.runtime, program, function, args, results),
        }
    }
}

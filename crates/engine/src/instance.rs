//! The state that a module's code runs on.

use mir::FuncId;
use runtime::{Continuation, Outcome, Runtime, Stream};

use crate::{Engine, Host, Module, Options, Stop, jit};

/// One life of a [`Module`]: a heap, top-level variables, limits and a stack of activations.
///
/// It does not own the module, which is handed to each call, so that it can be either shared or
/// appended to between calls.
pub struct Instance {
    pub runtime: Runtime,
    executor: Executor,
    /// The version of the module that the runtime has linked.
    linked: u64,
}

/// What runs code on one back end, with the functions that it has called so far.
///
/// An instance has one for the host's calls. A host function that
/// [calls back](runtime::HostCall::call_back) brings another, which may be of the other engine.
pub struct Executor(Backend);

enum Backend {
    Vm(vm::Vm),
    Jit(jit::Jit),
}

impl Instance {
    /// None of the module's code runs yet, and every variable is unset.
    pub fn new(module: &Module, options: &Options, host: Host) -> Self {
        let mut runtime = Runtime::new();
        runtime.set_limits(options.limits);
        runtime.set_collect_always(options.collect_always);
        runtime.set_check_barrier(options.check_barrier);
        runtime.set_writer(Stream::Out, host.out);
        runtime.set_writer(Stream::Err, host.err);
        runtime.set_buffered(host.is_buffered);
        *runtime.capabilities_mut() = host.capabilities;
        Self {
            runtime,
            executor: Executor::new(module, options.engine),
            linked: 0,
        }
    }

    pub(crate) fn has_jit(&self) -> bool {
        matches!(self.executor.0, Backend::Jit(_))
    }

    /// Takes in the constants, variables and layouts that are new in the module. A call does so too.
    #[inline]
    pub fn link(&mut self, module: &Module) -> Outcome<()> {
        match self.linked == module.version {
            true => Ok(()),
            false => self.link_again(module),
        }
    }

    #[cold]
    fn link_again(&mut self, module: &Module) -> Outcome<()> {
        self.runtime.link_sharing(module.mir(), &module.tables)?;
        self.linked = module.version;
        Ok(())
    }

    /// Runs a function to its end, with its arguments and results as bare words.
    ///
    /// # Safety
    ///
    /// - `module` must be the one that the instance was made for or a later clone of it, and no older
    ///   than one that its runtime has linked.
    /// - Each of `args` must be what the [schema](crate::Compiler::schema) of its parameter says.
    /// - Code does not test that a variable is set if its `let` was compiled earlier. So each
    ///   [`Script`](crate::Script) compiled before the function must have run to its end on this
    ///   instance, or have been [abandoned](crate::Compiler::abandon_script) before that was compiled.
    #[inline(always)]
    pub unsafe fn call(
        &mut self,
        module: &Module,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        self.link(module)?;
        // SAFETY: the module is linked, and the rest is the caller's promise.
        unsafe { (self.executor).call(&mut self.runtime, module, function, args, results) }
    }

    /// As [`call`](Self::call), for a run that a host function may park. If one does, it gives the
    /// continuation and no results.
    ///
    /// # Safety
    ///
    /// As for [`call`](Self::call).
    pub unsafe fn start(
        &mut self,
        module: &Module,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<Option<Continuation>> {
        self.link(module)?;
        // SAFETY: the module is linked, and the rest is the caller's promise.
        unsafe {
            self.runtime.parkable(None, |runtime| {
                (self.executor).call(runtime, module, function, args, results)
            })
        }
    }

    /// Goes on with a parked run, whose host function gives `reply`.
    ///
    /// # Safety
    ///
    /// The continuation must be of this instance, and the module as for [`call`](Self::call). The
    /// reply must be a live value of that function's result type, and `results` must fit the function
    /// that the run began with.
    #[inline]
    pub unsafe fn resume(
        &mut self,
        module: &Module,
        continuation: Continuation,
        reply: Outcome<&[u64]>,
        results: &mut [u64],
    ) -> Outcome<Option<Continuation>> {
        self.link(module)?;
        let mir = module.mir();
        // SAFETY: only this executor parks the instance's runs, and the rest is the caller's promise.
        unsafe {
            self.runtime
                .parkable(Some(continuation), |runtime| match &mut self.executor.0 {
                    Backend::Vm(vm) => vm.resume(runtime, mir, &module.bytecode, reply, results),
                    Backend::Jit(jit) => {
                        jit.resume(runtime, mir, &module.machine_code, reply, results)
                    }
                })
        }
    }

    /// Compiles the code of the next run. From here until that run ends, an interrupt is not lost,
    /// and the time limit applies if it [covers compiling](runtime::Limits::times_compiling).
    pub fn compiling<T>(&mut self, compile: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        let started = self.runtime.start_compiling();
        let started = started.map_err(|failure| Stop::while_compiling("eldiro", "", &failure));
        (started.and_then(|()| compile())).inspect_err(|_| self.runtime.stop_compiling())
    }
}

impl Executor {
    /// Where the JIT is not [available](Engine::is_available), it is one for the VM.
    pub fn new(module: &Module, engine: Engine) -> Self {
        let jit = match engine {
            Engine::Jit | Engine::Auto => jit::Jit::new(&module.machine_code),
            Engine::Vm => None,
        };
        Self(jit.map_or_else(|| Backend::Vm(vm::Vm::new()), Backend::Jit))
    }

    /// The bytes in the tables of one, which has at most three words for each function.
    pub fn size(module: &Module) -> usize {
        module.mir().functions.len() * size_of::<[usize; 3]>()
    }

    /// # Safety
    ///
    /// As for [`Instance::call`], and the runtime must have linked the module as it is now.
    #[inline(always)]
    pub unsafe fn call(
        &mut self,
        runtime: &mut Runtime,
        module: &Module,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        let Module {
            bytecode,
            machine_code,
            ..
        } = module;
        let mir = module.mir();
        // SAFETY: only a `Compiler` appends to a module, and it appends valid MIR and changes none.
        unsafe {
            match &mut self.0 {
                Backend::Vm(vm) => vm.call(runtime, mir, bytecode, function, args, results),
                Backend::Jit(jit) => jit.call(runtime, mir, machine_code, function, args, results),
            }
        }
    }
}

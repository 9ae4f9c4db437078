//! A program, a module and instances, put together by hand as an embedder does it.

use engine::{Compiler, Host, Instance, Module, NoModules, Options, Script};
use hir::{Definition, ModuleId};
use mir::FuncId;
use runtime::{HostFunctions, Outcome, StopFlag};
use types::{CheckedProgram, FnRef};

use crate::source;

pub(crate) struct Parts {
    program: CheckedProgram,
    compiler: Compiler,
    pub(crate) module: Module,
    file: ModuleId,
    script: Script,
}

impl Parts {
    /// Compiles a file that may call the functions that `host` declares.
    pub(crate) fn new(mut module: Module, options: &Options, host: &str, text: &str) -> Self {
        let mut program = CheckedProgram::new();
        let mut compiler = Compiler::new(options, StopFlag::default());
        compiler.keep_variables();
        let host = compiler.check(&mut program, source(host), CheckedProgram::add_host);
        let host = host.unwrap().into_report();
        assert!(!host.has_errors(), "{host}");
        let unit = compiler.check(&mut program, source(text), |program, source| {
            program.add_file(source, &mut NoModules)
        });
        let unit = unit.unwrap();
        assert!(!unit.report().has_errors(), "{}", unit.report());
        let script = compiler.build_script(&program, &mut module, &unit).unwrap();
        Self {
            program,
            compiler,
            module,
            file: unit.module(),
            script,
        }
    }

    pub(crate) fn function(&mut self, name: &str) -> FuncId {
        let found = self.program.hir().find_value(self.file, name);
        let Some(Definition::Function(function)) = found else {
            panic!("there is no `{name}`");
        };
        let function = FnRef {
            function,
            args: Default::default(),
        };
        let built = self
            .compiler
            .build_function(&self.program, &mut self.module, &function);
        built.unwrap()
    }

    /// A new instance, on which the file's statements have run.
    pub(crate) fn instantiate(&self, options: &Options) -> Instance {
        self.instantiate_with(options, HostFunctions::default())
    }

    /// The same with host functions, each of which gives an `Int`.
    pub(crate) fn instantiate_with(&self, options: &Options, functions: HostFunctions) -> Instance {
        let mut instance = Instance::new(&self.module, options, Host::default());
        // SAFETY: any word is an `Int`.
        unsafe { instance.runtime.provide(functions.into()) };
        self.call::<0>(&mut instance, self.script.function, &[])
            .unwrap();
        instance
    }

    /// Calls a function whose parameters are all `Int`s, on one of [this module's](Self::instantiate) instances.
    pub(crate) fn call<const N: usize>(
        &self,
        instance: &mut Instance,
        function: FuncId,
        args: &[u64],
    ) -> Outcome<[u64; N]> {
        let mut results = [0; N];
        // SAFETY: any word is an `Int`, and the only script runs before anything else does.
        unsafe { instance.call(&self.module, function, args, &mut results)? };
        Ok(results)
    }
}

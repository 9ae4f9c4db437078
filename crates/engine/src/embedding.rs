//! What the embedding API needs of a session: calls and variables as bare words.
//!
//! Words are not checked. The caller makes and reads them as the [`Schema`] of their type says.

use hir::{GlobalId, ModuleId, Source};
use mir::FuncId;
use monomorph::Entry;
use monomorph::schema::Schema;
use runtime::{Failure, Outcome, Runtime};
use types::{FnRef, Ty};

use crate::{Frame, Session, Stop, Unit};

impl Session {
    /// Checks a host's declarations, which every later text sees. From here on, every top-level
    /// variable is kept where the host can reach it.
    pub fn add_host(&mut self, source: Source) -> Result<Unit, Stop> {
        self.compiler.builder.keep_variables();
        self.add(false, source, types::CheckedProgram::add_host)
    }

    pub fn set_input_type(&mut self, ty: Ty) {
        self.program.set_input_type(ty);
    }

    pub fn compile_script(&mut self, unit: &Unit) -> Result<FuncId, Stop> {
        let function = self.compile(unit)?.function;
        self.link(unit.module()).map(|()| function)
    }

    pub fn compile_function(&mut self, function: &FnRef) -> Result<FuncId, Stop> {
        let (module, is_before_run) = (function.function.module, self.runtime().is_compiling());
        let built = self.build(module, Entry::Function(function))?;
        if !is_before_run {
            // The host may call it much later, and an interrupt until then is not meant for that.
            self.runtime_mut().stop_compiling();
        }
        self.link(module).map(|()| built)
    }

    /// Describes a concrete type, and readies the heap for values of it. `None` means that the type
    /// has too many parts.
    pub fn schema(&mut self, ty: &Ty) -> Option<Schema> {
        let (db, program) = (self.program.db(), &mut self.compiler.program);
        let schema = self.compiler.builder.schema(db, program, ty)?;
        self.machine.runtime.link(program).ok()?;
        Some(schema)
    }

    pub fn variable_words(&self, variable: GlobalId) -> Option<Vec<mir::GlobalId>> {
        self.compiler.builder.variable_words(variable)
    }

    #[inline]
    pub fn runtime(&self) -> &Runtime {
        &self.machine.runtime
    }

    #[inline]
    pub fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.machine.runtime
    }

    #[inline]
    pub fn call_words(
        &mut self,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        self.machine
            .call_linked(&self.compiler.program, function, args, results)
    }

    /// A failure as a diagnostic, with its whole call trace.
    pub fn explain(&self, module: ModuleId, failure: &Failure) -> (Stop, Vec<Frame<'_>>) {
        let frames = crate::stop::frames(
            self.program.hir(),
            &self.compiler.program,
            failure,
            self.options.limits,
        );
        (self.stop(module, failure), frames)
    }

    /// Done once for each function, and not at each call.
    fn link(&mut self, module: ModuleId) -> Result<(), Stop> {
        let linked = self.machine.runtime.link(&self.compiler.program);
        linked.map_err(|failure| self.stop(module, &failure))
    }
}

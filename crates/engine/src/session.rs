//! One program with one instance, as the command line and the REPL use them.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use diagnostics::Span;
use hir::{GlobalId, Loader, ModuleId, ModuleKind, Source, TestId};
use monomorph::Entry;
use runtime::{ForcedStop, InterruptHandle, Outcome};
use types::{Addition, CheckedProgram, Db};

use crate::{
    Compiler, Engine, Host, Instance, Module, Options, Script, Stop, Thresholds, Tiers, Unit,
};

/// Checks, compiles and runs one unit after another, each as a transaction:
///
/// ```text
/// add_file, add_input ──▶ checked ── compile ──▶ compiled ── run ──▶ settled
///                            │                                  │
///                         discard: as if                     fails: its effects stay,
///                         it was never added                 and its names go
/// ```
///
/// Its calls are safe because it keeps that order, which [`Instance::call`] relies on. A call out of
/// order is a bug in the caller, and panics.
///
/// An interrupt or the time limit applies from when a unit is added until it has run, so it stops
/// the compiler too.
pub struct Session {
    options: Options,
    pub(crate) program: CheckedProgram,
    pub(crate) compiler: Compiler,
    pub(crate) module: Module,
    pub(crate) instance: Instance,
    latest: Option<Transaction>,
    script_count: usize,
}

/// How far the latest unit has got.
struct Transaction {
    unit: Arc<()>,
    module: ModuleId,
    before: types::Checkpoint,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Checked,
    Compiled(Script),
    Settled(Script),
}

/// How a string or a character is written when it is the whole value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quotes {
    /// As `print` writes it.
    Bare,
    Literal,
}

impl Session {
    pub fn new(options: Options, host: Host) -> Self {
        let module = Module::default();
        let instance = Instance::new(&module, &options, host);
        Self {
            program: CheckedProgram::new(),
            compiler: Compiler::new(&options, instance.runtime.stop_flag().clone()),
            module,
            instance,
            options,
            latest: None,
            script_count: 0,
        }
    }

    /// A session that keeps debug information, so that its [heap](Self::heap) and its
    /// [traces](Self::trace) can be shown in the terms of the source, and the history of inference, so
    /// that it can be asked [why](Db::why).
    pub fn inspectable(options: Options, host: Host) -> Self {
        let mut session = Self::new(options, host);
        session.compiler.middle_end.builder.keep_debug_info();
        session.program.keep_history();
        session
    }

    /// A session for [debugging](Self::debug) one file, which need not be optimised.
    pub fn for_debugging(options: Options, host: Host) -> Self {
        let options = Options {
            engine: Engine::Vm,
            optimize: false,
            ..options
        };
        let mut session = Self::new(options, host);
        session.compiler.middle_end.builder.keep_debug_info();
        session.keep_variables();
        session
    }

    /// Keeps a file's top-level variables after its script has ended, as those of an input are.
    pub fn keep_variables(&mut self) {
        self.compiler.keep_variables();
    }

    pub fn program(&self) -> &CheckedProgram {
        &self.program
    }

    /// The program's HIR and types.
    pub fn db(&self) -> Db<'_> {
        self.program.db()
    }

    /// For what is made of the program without changing it, such as listings and shaders.
    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    /// Stops whatever this session is running, from any thread, until it is restarted.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.instance.runtime.interrupt_handle()
    }

    /// Makes the next unit stop at a chosen place, for a test.
    pub fn force_stop(&mut self, stop: ForcedStop) {
        self.instance.runtime.force_stop(stop);
    }

    /// Checks an entry file and the modules that it imports. It fails only if that is stopped, or
    /// meets a bug, and the session is then as it was. Errors in the text are in the unit.
    pub fn add_file(
        &mut self,
        source: Source,
        loader: &mut (dyn Loader + Send),
    ) -> Result<Unit, Stop> {
        self.add(source, |program, source| program.add_file(source, loader))
    }

    /// As [`add_file`](Self::add_file), for a REPL input, which sees the names of those before it.
    pub fn add_input(
        &mut self,
        source: Source,
        loader: &mut (dyn Loader + Send),
    ) -> Result<Unit, Stop> {
        self.add_input_after(&[], source, loader)
    }

    /// As [`add_input`](Self::add_input), after copies of some statements of earlier inputs.
    pub fn add_input_after(
        &mut self,
        statements: &[Span],
        source: Source,
        loader: &mut (dyn Loader + Send),
    ) -> Result<Unit, Stop> {
        self.instance.runtime.make_room_for_input();
        self.add(source, |program, source| {
            program.add_input_after(statements, source, loader)
        })
    }

    fn add(
        &mut self,
        source: Source,
        add: impl FnOnce(&mut CheckedProgram, Source) -> Addition + Send,
    ) -> Result<Unit, Stop> {
        self.discard();
        let check = || self.compiler.check(&mut self.program, source, add);
        let unit = self.instance.compiling(check)?;
        self.latest = Some(Transaction {
            unit: unit.identity.clone(),
            module: unit.module(),
            before: unit.before,
            state: State::Checked,
        });
        Ok(unit)
    }

    /// Ends the transaction of the latest unit, and takes it back unless it has run.
    pub fn discard(&mut self) {
        match self.latest.as_ref().map(|it| (it.state, it.before)) {
            Some((State::Checked, before)) => self.program.rollback(before),
            Some((State::Compiled(_), _)) => self.withdraw(),
            Some((State::Settled(_), _)) | None => {}
        }
        self.latest = None;
        self.instance.runtime.stop_compiling();
    }

    /// Counts the latest unit as failed, if it has been compiled. An input loses its names and its
    /// `impl`s, but its types and code stay, as older values may hold them.
    pub fn withdraw(&mut self) {
        let is_compiled = |it: &&Transaction| !matches!(it.state, State::Checked);
        if let Some(latest) = self.latest.as_ref().filter(is_compiled) {
            self.compiler.abandon_script();
            if self.program.hir().kind(latest.module) == ModuleKind::Input {
                self.program.withdraw(latest.before, latest.module);
            }
        }
    }

    /// Compiles the latest unit, unless that is done. One that does not compile is discarded.
    pub fn compile(&mut self, unit: &Unit) -> Result<Script, Stop> {
        if let State::Compiled(script) | State::Settled(script) = *self.state_of(unit) {
            return Ok(script);
        }
        // Declarations may use the library's unchecked internals, and nothing here binds them.
        assert!(
            !self.program.hir().has_host(),
            "a program that stands on a host's declarations is only checked"
        );
        let build = || (self.compiler).build_script(&self.program, &mut self.module, unit);
        let script = self.instance.compiling(build);
        let script = script.inspect_err(|_| self.discard())?;
        *self.state_of(unit) = State::Compiled(script);
        self.script_count += 1;
        Ok(script)
    }

    /// Runs the top-level statements of the latest unit, after those of its new modules.
    pub fn run(&mut self, unit: &Unit) -> Result<(), Stop> {
        let script = self.compile(unit)?;
        // SAFETY: a script has no parameters, and each one before it has been settled or discarded.
        let outcome = unsafe { (self.instance).call(&self.module, script.function, &[], &mut []) };
        self.settle(unit, script, &outcome);
        self.explain(unit.module(), outcome)
    }

    /// As [`run`](Self::run), for a unit that is the whole program, and so ends the session.
    ///
    /// The session is not dropped, as the process is about to end. That frees a large heap faster than
    /// walking it would.
    pub fn run_program(self, unit: &Unit) -> Result<(), Stop> {
        let this = &mut *ManuallyDrop::new(self);
        let script = this.compile_program(unit, this.engine())?;
        if this.engine() != Engine::Auto {
            return this.run(unit);
        }
        let thresholds = Thresholds::default();
        let Some(tiers) = Tiers::new(&this.module, &mut this.compiler, thresholds) else {
            return this.run(unit);
        };
        let tiers = &mut *ManuallyDrop::new(tiers);
        // SAFETY: it is the module's only script, and nothing runs after it.
        let outcome = unsafe { tiers.run(&mut this.instance, script) };
        outcome.map_err(|failure| {
            let (trace, limits) = (tiers.trace(&failure), this.options.limits);
            Stop::explain_trace(&this.program, trace, limits, unit.module(), &failure).0
        })
    }

    /// The engine of the options, if that is available.
    pub(crate) fn engine(&self) -> Engine {
        match self.instance.has_jit() {
            true => self.options.engine,
            false => Engine::Vm,
        }
    }

    /// Compiles a unit that is the whole program, for an engine.
    pub(crate) fn compile_program(&mut self, unit: &Unit, engine: Engine) -> Result<Script, Stop> {
        assert_eq!(self.script_count, 0, "no other unit has been compiled");
        self.compiler.assume_whole_program();
        if engine == Engine::Auto {
            self.compiler.defer_optimising(Thresholds::default());
        }
        self.compile(unit)
    }

    /// Ends the transaction of a unit that has run.
    pub(crate) fn settle(&mut self, unit: &Unit, script: Script, outcome: &Outcome<()>) {
        *self.state_of(unit) = State::Settled(script);
        if outcome.is_err() {
            self.withdraw();
        }
    }

    fn state_of(&mut self, unit: &Unit) -> &mut State {
        let latest = self.latest.as_mut();
        let latest = latest.filter(|it| Arc::ptr_eq(&it.unit, &unit.identity));
        &mut latest.expect("the unit is the session's latest").state
    }

    /// Gives the only unit a new instance, on which it can run again. Its code is kept.
    pub fn restart(&mut self, unit: &Unit, host: Host) -> Result<(), Stop> {
        let script = self.compile(unit)?;
        assert_eq!(self.script_count, 1, "no other unit has been compiled");
        *self.state_of(unit) = State::Compiled(script);
        self.instance = Instance::new(&self.module, &self.options, host);
        let budget = runtime::Budget::new(self.instance.runtime.stop_flag());
        self.compiler.set_budget(budget);
        Ok(())
    }

    /// Runs a test of a unit that has run.
    pub fn run_test(&mut self, test: TestId) -> Result<(), Stop> {
        self.call(test.module, Entry::Test(test), &mut [])
    }

    /// The text of a variable of a unit that has run. It may run a type's own `to_string`.
    pub fn text_of(&mut self, variable: GlobalId, quotes: Quotes) -> Result<&str, Stop> {
        let word = self.string_of(variable, quotes)?;
        // SAFETY: the result of a run is live until the next.
        let text = unsafe { self.instance.runtime.object(word) }.text();
        Ok(text.expect("the entry gives a string"))
    }

    /// Writes a variable of a unit that has run as `print` would, and within the same limits.
    pub fn print(&mut self, variable: GlobalId) -> Result<(), Stop> {
        let text = self.string_of(variable, Quotes::Bare)?;
        // SAFETY: the result of a run is live until the next.
        let written = unsafe { self.instance.runtime.print(text) };
        self.explain(variable.module, written)
    }

    /// The result lives until the next run.
    fn string_of(&mut self, variable: GlobalId, quotes: Quotes) -> Result<u64, Stop> {
        let entry = Entry::Text {
            global: variable,
            quoted: quotes == Quotes::Literal,
        };
        let mut text = [0];
        self.call(variable.module, entry, &mut text)?;
        Ok(text[0])
    }

    /// Builds and runs an entry that has no parameters, between transactions.
    fn call(
        &mut self,
        origin: ModuleId,
        entry: Entry<'_>,
        results: &mut [u64],
    ) -> Result<(), Stop> {
        let is_settled = |it: &Transaction| matches!(it.state, State::Settled(_));
        assert!(
            self.latest.as_ref().is_none_or(is_settled),
            "the latest unit has run"
        );
        let build = || (self.compiler).build(&self.program, &mut self.module, origin, entry);
        let function = self.instance.compiling(build)?;
        // SAFETY: there are no arguments, and every script has run to its end or been abandoned.
        let outcome = unsafe { self.instance.call(&self.module, function, &[], results) };
        self.explain(origin, outcome)
    }

    fn explain(&self, origin: ModuleId, outcome: Outcome<()>) -> Result<(), Stop> {
        self.explain_in(&self.module, origin, outcome)
    }

    /// `module` has the functions that ran, whose sites the call trace refers to.
    pub(crate) fn explain_in(
        &self,
        module: &Module,
        origin: ModuleId,
        outcome: Outcome<()>,
    ) -> Result<(), Stop> {
        let limits = self.options.limits;
        outcome.map_err(|it| Stop::explain(&self.program, module, limits, origin, &it).0)
    }
}

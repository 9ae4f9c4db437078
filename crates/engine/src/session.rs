//! One program, from its texts to its heap.

use cancellation::Token;
use diagnostics::{Report, Span};
use hir::{Added, FunctionId, GlobalId, Loader, ModuleId, Source, TestId};
use mir::FuncId;
use monomorph::Entry;
use rayon::{ThreadPool, ThreadPoolBuilder};
use runtime::{InterruptHandle, Outcome, StopFlag, Str, Stream};
use types::{Addition, Checked, CheckedProgram, Db};

use crate::compiler::Compiler;
use crate::machine::Machine;
use crate::{Host, Options, Stop};

/// More threads than this only get in each other's way.
const MAX_JOBS: usize = 256;
const SMALL_PROGRAM_LEN: usize = 100_000;

/// A program that grows by files and REPL inputs, and the state of its runs.
///
/// An interrupt or the time limit applies from when a unit is added until it has run, so it stops
/// the compiler too.
pub struct Session {
    pub(crate) options: Options,
    pub(crate) program: CheckedProgram,
    pub(crate) compiler: Compiler,
    pub(crate) machine: Machine,
    pub(crate) pool: Option<ThreadPool>,
    /// The state before the latest unit, until that is compiled or discarded.
    uncompiled: Option<types::Checkpoint>,
}

/// A text that has been added to a session and checked, with the modules that it brought in.
///
/// A REPL input is a transaction: before the next is added, it is either run or
/// [discarded](Session::discard).
pub struct Unit {
    added: Added,
    checked: Checked,
    pub(crate) is_input: bool,
    report: Report,
    before: types::Checkpoint,
}

/// The compiled top-level statements of a unit.
#[derive(Debug, Clone, Copy)]
pub struct Compiled {
    pub(crate) function: FuncId,
    before: monomorph::Checkpoint,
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
        let pool = options
            .jobs
            .map(|jobs| ThreadPoolBuilder::new().num_threads(jobs.get().min(MAX_JOBS)));
        Self {
            program: CheckedProgram::new(),
            compiler: Compiler::new(options.optimize),
            machine: Machine::new(&options, host),
            // The results do not depend on the threads, so any pool will do if this one cannot start.
            pool: pool.and_then(|pool| pool.build().ok()),
            options,
            uncompiled: None,
        }
    }

    /// Checks an entry file and the modules that it imports. It fails only if that is stopped, or
    /// meets a bug, and the session is then as it was. Errors in the text are in the unit.
    pub fn add_file(
        &mut self,
        source: Source,
        loader: &mut (dyn Loader + Send),
    ) -> Result<Unit, Stop> {
        self.add(false, source, |hir, source| hir.add_file(source, loader))
    }

    /// As [`add_file`](Self::add_file), for a REPL input, which sees the names of those before it.
    pub fn add_input(
        &mut self,
        source: Source,
        loader: &mut (dyn Loader + Send),
    ) -> Result<Unit, Stop> {
        self.add(true, source, |hir, source| hir.add_input(source, loader))
    }

    pub(crate) fn add(
        &mut self,
        is_input: bool,
        source: Source,
        lower: impl FnOnce(&mut CheckedProgram, Source) -> Addition + Send,
    ) -> Result<Unit, Stop> {
        let before = self.program.checkpoint();
        self.uncompiled = Some(before);
        let check = || {
            let Addition {
                added,
                checked,
                diagnostics,
            } = lower(&mut self.program, source.clone());
            Unit {
                added,
                checked,
                is_input,
                report: self.program.report(diagnostics),
                before,
            }
        };
        let runtime = &mut self.machine.runtime;
        let unit = runtime
            .start_compiling()
            .and_then(|()| compile_on(&self.pool, runtime.stop_flag(), check));
        unit.map_err(|failure| {
            self.recover();
            Stop::while_compiling(&source.name, &source.text, &failure)
        })
    }

    /// Takes back the latest unit, which has not been compiled.
    pub fn discard(&mut self, unit: &Unit) {
        self.uncompiled = Some(unit.before);
        self.recover();
    }

    /// Takes back the latest unit if it has not been compiled, for a caller that has lost it.
    pub fn recover(&mut self) {
        if let Some(before) = self.uncompiled.take() {
            self.program.rollback(before);
        }
        self.machine.runtime.stop_compiling();
    }

    /// Hides the names of the latest input. Its types and code stay, as older values may hold them.
    pub fn forget_names(&mut self, unit: &Unit) {
        self.program.hir_mut().forget_names(unit.before.hir);
    }

    /// Runs the top-level statements of the latest unit, after those of its new modules.
    ///
    /// An input that does not compile is discarded, and one that fails binds no names.
    pub fn run(&mut self, unit: &Unit) -> Result<(), Stop> {
        let compiled = self.compile(unit)?;
        self.run_compiled(unit, compiled)
    }

    /// The first half of [`run`](Self::run).
    pub fn compile(&mut self, unit: &Unit) -> Result<Compiled, Stop> {
        let before = self.compiler.builder.checkpoint(&self.compiler.program);
        let built = unit
            .require_valid()
            .and_then(|()| self.build(unit.module(), unit.entry()));
        if built.is_err() && unit.is_input {
            self.discard(unit);
        }
        self.uncompiled = None;
        built.map(|function| Compiled { function, before })
    }

    /// The second half of [`run`](Self::run).
    pub fn run_compiled(&mut self, unit: &Unit, compiled: Compiled) -> Result<(), Stop> {
        let result = self.call(unit.module(), compiled.function, &mut []);
        self.settle(unit, compiled, result)
    }

    /// Ends the transaction of a unit that has run.
    pub(crate) fn settle(
        &mut self,
        unit: &Unit,
        compiled: Compiled,
        result: Result<(), Stop>,
    ) -> Result<(), Stop> {
        if result.is_err() {
            self.compiler.builder.script_failed(compiled.before);
            if unit.is_input {
                self.forget_names(unit);
            }
        } else if unit.is_input && self.value_of(unit).is_none() {
            self.program.hir_mut().forget_it();
        }
        result
    }

    /// The variable that holds an input's last value, unless that is `()`.
    pub fn value_of(&self, unit: &Unit) -> Option<GlobalId> {
        let it = self.program.hir()[unit.module()].items.it;
        it.filter(|&it| !self.db().global(it).is_unit())
    }

    /// The text of a variable of an input that has run. It may run a type's own `to_string`.
    pub fn text_of(&mut self, variable: GlobalId, quotes: Quotes) -> Result<&str, Stop> {
        Ok(self.string_of(variable, quotes)?.as_str())
    }

    /// Writes a variable of an input that has run as `print` would, and within the same limits.
    pub fn print(&mut self, variable: GlobalId) -> Result<(), Stop> {
        let text = self.string_of(variable, Quotes::Bare)?;
        let runtime = &mut self.machine.runtime;
        let _kept = runtime.root(text.word());
        let written = runtime
            .start(&[], &[])
            .and_then(|()| runtime.write_line(Stream::Out, text.as_str()));
        let written = runtime.finish(written);
        written.map_err(|failure| self.stop(variable.module, &failure))
    }

    /// The result lives until the next run.
    fn string_of<'a>(&mut self, variable: GlobalId, quotes: Quotes) -> Result<Str<'a>, Stop> {
        let entry = Entry::Text {
            global: variable,
            quoted: quotes == Quotes::Literal,
        };
        let function = self.build(variable.module, entry)?;
        let mut text = [0];
        self.call(variable.module, function, &mut text)?;
        Ok(Str::from_word(text[0]))
    }

    /// Finds the few errors of a valid unit that show only when generic code meets its types.
    pub fn check_instances(&self, unit: &Unit) -> Result<(), Stop> {
        unit.require_valid()?;
        let db = self.db();
        let modules = || unit.added.run_order.iter().copied();
        let mut functions = modules().flat_map(|module| {
            (0..self.program.hir()[module].items.functions.len())
                .map(move |index| FunctionId::new(module, index))
        });
        let len: usize = modules()
            .map(|module| self.program.hir().file_text(module.file()).len())
            .sum();
        // Without generic code they are too rare to be worth doubling the time of a large check.
        if len <= SMALL_PROGRAM_LEN || functions.any(|it| !db.signature(it).generics.is_empty()) {
            self.guard(unit.module(), || {
                Compiler::new(false).build(db, unit.entry())
            })?;
        }
        Ok(())
    }

    /// The tests of a unit's own file, with their names.
    pub fn tests(&self, unit: &Unit) -> Vec<(TestId, String)> {
        let tests = self.program.hir()[unit.module()]
            .items
            .tests
            .iter()
            .enumerate();
        let tests =
            tests.map(|(index, test)| (TestId::new(unit.module(), index), test.name.to_string()));
        tests.collect()
    }

    /// Runs a test, after [`run_compiled`](Self::run_compiled) has run the statements of its file.
    pub fn run_test(&mut self, test: TestId) -> Result<(), Stop> {
        let function = self.build(test.module, Entry::Test(test))?;
        self.call(test.module, function, &mut [])
    }

    /// Starts again with an empty heap and the same files. No REPL input may have run.
    pub fn restart(&mut self, host: Host) {
        self.machine = Machine::new(&self.options, host);
    }

    /// Stops whatever this session is running, from any thread, until it is restarted.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.machine.runtime.interrupt_handle()
    }

    /// The program's HIR and types.
    pub fn db(&self) -> Db<'_> {
        self.program.db()
    }

    /// Compiles the code of the next run. After an error, none of it is left.
    pub(crate) fn build(&mut self, module: ModuleId, entry: Entry<'_>) -> Result<FuncId, Stop> {
        let (db, runtime) = (self.program.db(), &mut self.machine.runtime);
        let before = self.compiler.builder.checkpoint(&self.compiler.program);
        let build = || self.compiler.build(db, entry);
        let built = runtime
            .start_compiling()
            .and_then(|()| compile_on(&self.pool, runtime.stop_flag(), build));
        let built = built.unwrap_or_else(|failure| {
            let Compiler {
                builder, program, ..
            } = &mut self.compiler;
            builder.rollback(program, before);
            Err(self.stop_while_compiling(module, &failure))
        });
        built.inspect_err(|_| self.machine.runtime.stop_compiling())
    }

    /// Runs a part of the compiler that changes nothing, so that it can be stopped.
    pub(crate) fn guard<T: Send>(
        &self,
        module: ModuleId,
        work: impl FnOnce() -> Result<T, Stop> + Send,
    ) -> Result<T, Stop> {
        let outcome = compile_on(&self.pool, self.machine.runtime.stop_flag(), work);
        outcome.map_err(|failure| self.stop_while_compiling(module, &failure))?
    }

    fn stop_while_compiling(&self, module: ModuleId, failure: &runtime::Failure) -> Stop {
        let file = module.file();
        Stop::while_compiling(
            self.program.hir().file_name(file),
            self.program.hir().file_text(file),
            failure,
        )
    }

    fn call(
        &mut self,
        module: ModuleId,
        function: FuncId,
        results: &mut [u64],
    ) -> Result<(), Stop> {
        let outcome = self
            .machine
            .call(&self.compiler.program, function, &[], results);
        outcome.map_err(|failure| self.stop(module, &failure))
    }

    /// A failure with no place in the user's code is put at the start of `module`.
    pub(crate) fn stop(&self, module: ModuleId, failure: &runtime::Failure) -> Stop {
        let fallback = Span::new(module.file(), Default::default());
        Stop::from_failure(
            self.program.hir(),
            &self.compiler.program,
            failure,
            self.options.limits,
            fallback,
        )
    }
}

impl Unit {
    /// The module of the text itself.
    pub fn module(&self) -> ModuleId {
        self.added.module
    }

    /// Its errors and warnings, in the order of the files and then of the text.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn into_report(self) -> Report {
        self.report
    }

    pub(crate) fn require_valid(&self) -> Result<(), Stop> {
        match self.report.has_errors() {
            true => Err(Stop::Error(self.report.clone())),
            false => Ok(()),
        }
    }

    pub(crate) fn entry(&self) -> Entry<'_> {
        Entry::Script(&self.added, &self.checked)
    }
}

/// Runs a part of the compiler, which fails if the flag is raised or if it panics.
fn compile_on<T: Send>(
    pool: &Option<ThreadPool>,
    flag: &StopFlag,
    work: impl FnOnce() -> T + Send,
) -> Outcome<T> {
    flag.compile(|| match pool {
        Some(pool) => {
            let token = Token::current();
            pool.install(|| token.enter(work))
        }
        None => work(),
    })
}

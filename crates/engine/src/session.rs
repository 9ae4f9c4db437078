//! One program, from its texts to its heap.

use diagnostics::{Report, Span};
use hir::{Added, FunctionId, GlobalId, Loader, ModuleId, Source, TestId};
use mir::FuncId;
use monomorph::Entry;
use rayon::{ThreadPool, ThreadPoolBuilder};
use runtime::{InterruptHandle, Str};
use types::{Checked, Db, Types};

use crate::compiler::Compiler;
use crate::machine::Machine;
use crate::stop::report;
use crate::{Host, Options, Stop};

/// More threads than this only get in each other's way.
const MAX_JOBS: usize = 256;
const SMALL_PROGRAM_LEN: usize = 100_000;

/// A program that grows by files and REPL inputs, and the state of its runs.
pub struct Session {
    pub(crate) options: Options,
    pub(crate) hir: hir::Program,
    pub(crate) types: Types,
    pub(crate) compiler: Compiler,
    pub(crate) machine: Machine,
    pub(crate) pool: Option<ThreadPool>,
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
    before: (hir::Checkpoint, types::Checkpoint),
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
        let hir = hir::Program::new();
        let pool = options
            .jobs
            .map(|jobs| ThreadPoolBuilder::new().num_threads(jobs.get().min(MAX_JOBS)));
        Self {
            types: Types::new(&hir),
            hir,
            compiler: Compiler::new(options.optimize),
            machine: Machine::new(&options, host),
            // The results do not depend on the threads, so any pool will do if this one cannot start.
            pool: pool.and_then(|pool| pool.build().ok()),
            options,
        }
    }

    /// Checks an entry file and the modules that it imports.
    pub fn add_file(&mut self, source: Source, loader: &mut (dyn Loader + Send)) -> Unit {
        self.add(false, |hir| hir.add_file(source, loader))
    }

    /// Checks a REPL input, which sees the names of those before it.
    pub fn add_input(&mut self, source: Source, loader: &mut (dyn Loader + Send)) -> Unit {
        self.add(true, |hir| hir.add_input(source, loader))
    }

    pub(crate) fn add(
        &mut self,
        is_input: bool,
        lower: impl FnOnce(&mut hir::Program) -> Added + Send,
    ) -> Unit {
        let before = (self.hir.checkpoint(), self.types.checkpoint());
        let (mut added, mut checked) = on_pool(&self.pool, || {
            let added = lower(&mut self.hir);
            let checked = self.types.check(&self.hir, &added);
            (added, checked)
        });
        let mut diagnostics = std::mem::take(&mut added.diagnostics);
        diagnostics.append(&mut checked.diagnostics);
        diagnostics.sort_by_key(|it| (it.primary.span.file, it.primary.span.range.start()));
        Unit {
            added,
            checked,
            is_input,
            report: report(&self.hir, diagnostics),
            before,
        }
    }

    /// Takes back the latest unit, which has not been compiled.
    pub fn discard(&mut self, unit: &Unit) {
        self.hir.rollback(unit.before.0);
        self.types.rollback(unit.before.1);
    }

    /// Hides the names of the latest input. Its types and code stay, as older values may hold them.
    pub fn forget_names(&mut self, unit: &Unit) {
        self.hir.forget_names(unit.before.0);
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
        let built = unit.require_valid().and_then(|()| self.build(unit.entry()));
        if built.is_err() && unit.is_input {
            self.discard(unit);
        }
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
            self.hir.forget_it();
        }
        result
    }

    /// The variable that holds an input's last value, unless that is `()`.
    pub fn value_of(&self, unit: &Unit) -> Option<GlobalId> {
        let it = self.hir[unit.module()].items.it;
        it.filter(|&it| !self.db().global(it).is_unit())
    }

    /// The text of a variable of an input that has run. It may run a type's own `to_string`.
    pub fn text_of(&mut self, variable: GlobalId, quotes: Quotes) -> Result<String, Stop> {
        let function = self.build(Entry::Text {
            global: variable,
            quoted: quotes == Quotes::Literal,
        })?;
        let mut text = [0];
        self.call(variable.module, function, &mut text)?;
        Ok(Str::from_word(text[0]).as_str().to_owned())
    }

    /// Finds the few errors of a valid unit that show only when generic code meets its types.
    pub fn check_instances(&self, unit: &Unit) -> Result<(), Stop> {
        unit.require_valid()?;
        let db = self.db();
        let modules = || unit.added.run_order.iter().copied();
        let mut functions = modules().flat_map(|module| {
            (0..self.hir[module].items.functions.len())
                .map(move |index| FunctionId::new(module, index))
        });
        let len: usize = modules()
            .map(|module| self.hir.file_text(module.file()).len())
            .sum();
        // Without generic code they are too rare to be worth doubling the time of a large check.
        if len <= SMALL_PROGRAM_LEN || functions.any(|it| !db.signature(it).generics.is_empty()) {
            Compiler::new(false).build(db, unit.entry())?;
        }
        Ok(())
    }

    /// The tests of a unit's own file, with their names.
    pub fn tests(&self, unit: &Unit) -> Vec<(TestId, String)> {
        let tests = self.hir[unit.module()].items.tests.iter().enumerate();
        let tests =
            tests.map(|(index, test)| (TestId::new(unit.module(), index), test.name.to_string()));
        tests.collect()
    }

    /// Runs a test, after [`run_compiled`](Self::run_compiled) has run the statements of its file.
    pub fn run_test(&mut self, test: TestId) -> Result<(), Stop> {
        let function = self.build(Entry::Test(test))?;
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
        self.types.db(&self.hir)
    }

    pub(crate) fn build(&mut self, entry: Entry<'_>) -> Result<FuncId, Stop> {
        let db = self.types.db(&self.hir);
        on_pool(&self.pool, || self.compiler.build(db, entry))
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
        Stop::from_failure(&self.hir, &self.compiler.program, failure, fallback)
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

pub(crate) fn on_pool<T: Send>(pool: &Option<ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

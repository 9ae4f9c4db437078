//! The compiler's driver: it runs the passes in order, in such a way that they can be stopped.

use std::sync::Arc;

use cancellation::Token;
use hir::{GlobalId, ModuleId, Source};
use mir::fuel::Meter;
use mir::schema::Schema;
use mir::{FuncId, Program};
use monomorph::{Builder, Entry, Structs};
use optimizer::passes::{PassSet, VALUE_STRUCTS};
use optimizer::{Optimizer, Settings};
use rayon::{ThreadPool, ThreadPoolBuilder};
use runtime::{Budget, Outcome, StopFlag};
use types::{Addition, CheckedProgram, FnRef, Ty};

use crate::{Module, Options, Stop, Thresholds, Unit};

/// More threads than this only get in each other's way.
const MAX_JOBS: usize = 256;
const SMALL_PROGRAM_LEN: usize = 100_000;

/// Takes texts into one [`CheckedProgram`], and from there into one [`Module`].
///
/// It remembers which functions it has built, and is needed only while the module is to grow. A step
/// that is stopped, or that meets a bug, leaves the program and the module as they were.
pub struct Compiler {
    pub(crate) middle_end: MiddleEnd,
    pub(crate) supervisor: Supervisor,
    pub(crate) skipped_passes: PassSet,
    growth: Growth,
}

/// What may still be appended to the module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Growth {
    Anything,
    OneScript,
    Nothing,
}

/// The compiled top-level statements of a unit, after those of the modules that it brought in.
#[derive(Debug, Clone, Copy)]
pub struct Script {
    pub function: FuncId,
}

/// The passes from checked HIR to MIR. By default the MIR is left as it is built.
#[derive(Default)]
pub(crate) struct MiddleEnd {
    pub(crate) builder: Builder,
    pub(crate) optimizer: Option<Optimizer>,
    /// Whether it must be lowered and given barriers even with no optimiser, which would end with that.
    pub(crate) is_for_back_end: bool,
    /// Whether its code must count its fuel.
    pub(crate) is_metered: bool,
    /// It is made for the first code that does.
    pub(crate) meter: Option<Meter>,
    /// They say whether the next code is better left unoptimised until it gets hot.
    pub(crate) deferral: Option<Thresholds>,
}

/// The threads that passes run on, and the budget that stops them.
pub(crate) struct Supervisor {
    threads: Threads,
    budget: Budget,
}

enum Threads {
    /// The caller's own, and no other.
    One,
    /// The rayon pool that the caller is in, or else the global one.
    Ambient,
    Pool(ThreadPool),
}

impl Compiler {
    /// It stops when `flag` is raised, which is usually that of the instance that waits for it.
    pub fn new(options: &Options, flag: StopFlag) -> Self {
        let threads = match options.jobs.map(|jobs| jobs.get().min(MAX_JOBS)) {
            None => Threads::Ambient,
            Some(1) => Threads::One,
            // The results do not depend on the threads, so one will do if the pool cannot start.
            Some(count) => (ThreadPoolBuilder::new().num_threads(count).build())
                .map_or(Threads::One, Threads::Pool),
        };
        let budget = Budget::new(&flag);
        Self {
            middle_end: MiddleEnd {
                builder: Builder::default(),
                optimizer: options.optimize.then(|| optimizer(options.skipped_passes)),
                is_for_back_end: true,
                is_metered: options.limits.fuel.is_some(),
                meter: None,
                deferral: None,
            },
            supervisor: Supervisor { threads, budget },
            skipped_passes: options.skipped_passes,
            growth: Growth::Anything,
        }
    }

    /// Holds the steps from now on to another budget, and to the flag of that.
    pub fn set_budget(&mut self, budget: Budget) {
        self.supervisor.budget = budget;
    }

    /// Keeps every top-level variable of later scripts where a host can reach it, even one that no
    /// function uses.
    pub fn keep_variables(&mut self) {
        self.middle_end.builder.keep_variables();
    }

    /// Promises that one script is all that will be built, so that no later code can change a struct
    /// or ask `same` about it. To build anything else is then a bug in the caller, and panics.
    pub fn assume_whole_program(&mut self) {
        self.growth = Growth::OneScript;
    }

    /// Whether a whole program would have its small structs as values. Fuel is counted on the code as
    /// it is built, and so must not depend on that.
    pub(crate) fn structs(&self, skipped_passes: PassSet) -> Structs {
        let are_values = self.middle_end.optimizer.is_some()
            && !self.middle_end.is_metered
            && !skipped_passes.contains(VALUE_STRUCTS);
        if are_values {
            Structs::Values
        } else {
            Structs::Objects
        }
    }

    /// Lets the first script, which must also be the last, start unoptimised if it runs in
    /// [tiers](crate::Tiers) with these thresholds.
    pub fn defer_optimising(&mut self, thresholds: Thresholds) {
        self.middle_end.deferral = Some(thresholds);
    }

    pub(crate) fn has_deferred_optimising(&self) -> bool {
        self.middle_end.deferral.is_some()
    }

    /// Optimises the new functions of a copy of the module's MIR, if that has been deferred.
    pub(crate) fn optimize_deferred(&mut self, mir: &mut Program, first_new: usize) -> Outcome<()> {
        let (Some(optimizer), Some(_)) = (&mut self.middle_end.optimizer, self.middle_end.deferral)
        else {
            return Ok(());
        };
        self.supervisor.run(|| {
            mir.functions[first_new..]
                .iter_mut()
                .for_each(mir::barrier::remove);
            optimizer.run(mir, first_new);
        })
    }

    /// Runs the front end: `add` is one of the program's own ways to add a text. Mistakes in the
    /// text are no failure, and are in the unit's report.
    pub fn check(
        &self,
        program: &mut CheckedProgram,
        source: Source,
        add: impl FnOnce(&mut CheckedProgram, Source) -> Addition + Send,
    ) -> Result<Unit, Stop> {
        let before = program.checkpoint();
        let checked = self.supervisor.run(|| {
            let mut addition = add(program, source.clone());
            Unit {
                report: program.report(std::mem::take(&mut addition.diagnostics)),
                addition,
                before,
                identity: Arc::default(),
            }
        });
        checked.map_err(|failure| {
            program.rollback(before);
            Stop::while_compiling(&source.name, &source.text, &failure)
        })
    }

    /// Finds the few errors of a valid unit that show only when generic code meets its types.
    pub fn check_instantiations(&self, program: &CheckedProgram, unit: &Unit) -> Result<(), Stop> {
        unit.require_valid()?;
        let db = program.db();
        let modules = || unit.addition.added.run_order.iter().copied();
        let mut functions = modules().flat_map(|module| db.hir.functions(module));
        let len: usize = modules().map(|it| db.hir.file_text(it.file()).len()).sum();
        // Without generic code they are too rare to be worth doubling the time of a large check.
        if len <= SMALL_PROGRAM_LEN || functions.any(|it| !db.signature(it).generics.is_empty()) {
            self.supervisor.run_on(program, unit.module(), || {
                MiddleEnd::default().build(program, &mut Program::default(), unit.entry())
            })?;
        }
        Ok(())
    }

    /// Appends a unit's statements and all that they reach. It fails if the unit has errors.
    pub fn build_script(
        &mut self,
        program: &CheckedProgram,
        module: &mut Module,
        unit: &Unit,
    ) -> Result<Script, Stop> {
        unit.require_valid()?;
        let is_whole = self.growth == Growth::OneScript;
        let entry = match is_whole {
            true => unit.whole_program(self.structs(self.skipped_passes)),
            false => unit.entry(),
        };
        let function = self.build(program, module, unit.module(), entry)?;
        Ok(Script { function })
    }

    /// Appends a function of a valid unit at concrete types, and all that it reaches.
    pub fn build_function(
        &mut self,
        program: &CheckedProgram,
        module: &mut Module,
        function: &FnRef,
    ) -> Result<FuncId, Stop> {
        let origin = function.function.module;
        self.build(program, module, origin, Entry::Function(function))
    }

    /// As [`build_function`](Self::build_function), for the code of a value that holds the function.
    pub fn build_function_value(
        &mut self,
        program: &CheckedProgram,
        module: &mut Module,
        function: &FnRef,
    ) -> Result<FuncId, Stop> {
        let origin = function.function.module;
        self.build(program, module, origin, Entry::FunctionValue(function))
    }

    /// A stop is blamed on the text of `origin`.
    pub(crate) fn build(
        &mut self,
        program: &CheckedProgram,
        module: &mut Module,
        origin: ModuleId,
        entry: Entry<'_>,
    ) -> Result<FuncId, Stop> {
        assert!(self.growth != Growth::Nothing, "the program was whole");
        if self.growth == Growth::OneScript {
            self.growth = Growth::Nothing;
        }
        module.append(|mir| {
            let build = || self.middle_end.build(program, mir, entry);
            self.supervisor.run_on(program, origin, build)
        })
    }

    /// Notes that the latest script has not run to its end, so that later code tests whether its variables
    /// are set.
    pub fn abandon_script(&mut self) {
        self.middle_end.builder.abandon_script();
    }

    /// Says how the values of a concrete type are laid out in words, and appends the layouts of its
    /// objects. `None` means that the type has too many parts.
    pub fn schema(
        &mut self,
        program: &CheckedProgram,
        module: &mut Module,
        ty: &Ty,
    ) -> Option<Schema> {
        module.append(|mir| self.middle_end.builder.schema(program.db(), mir, ty))
    }

    /// As [`schema`](Self::schema), [in full](Builder::full_schema) and with the type of each shape.
    /// A stop is blamed on the text of `origin`.
    pub fn full_schema(
        &mut self,
        program: &CheckedProgram,
        module: &mut Module,
        origin: ModuleId,
        ty: &Ty,
    ) -> Result<Option<(Schema, Vec<Ty>)>, Stop> {
        module.append(|mir| {
            let describe = || Ok(self.middle_end.builder.full_schema(program.db(), mir, ty));
            self.supervisor.run_on(program, origin, describe)
        })
    }

    /// The words of one of the host's variables, in which the host must store a value before it runs
    /// any code that is built after this.
    pub fn host_variable(
        &mut self,
        program: &CheckedProgram,
        module: &mut Module,
        variable: GlobalId,
    ) -> Vec<mir::GlobalId> {
        module.append(|mir| (self.middle_end.builder).host_variable(program.db(), mir, variable))
    }

    /// The words of a top-level variable whose `let` has been built.
    pub fn variable_words(&self, variable: GlobalId) -> Option<Vec<mir::GlobalId>> {
        self.middle_end.builder.variable_words(variable)
    }
}

pub(crate) fn optimizer(skipped_passes: PassSet) -> Optimizer {
    Optimizer::new(Settings {
        skipped_passes: skipped_passes.iter().collect(),
        ..Settings::default()
    })
}

impl MiddleEnd {
    /// Builds one function and all that it reaches, and optimises what is new.
    pub(crate) fn build(
        &mut self,
        program: &CheckedProgram,
        mir: &mut Program,
        entry: Entry<'_>,
    ) -> Result<FuncId, Stop> {
        let first_new = mir.functions.len();
        if self.is_metered && self.meter.is_none() {
            self.meter = Some(Meter::new(mir));
        }
        let built = self.builder.build_and(program.db(), mir, entry, |mir| {
            if let Some(meter) = &mut self.meter {
                meter.add_payments(mir, first_new);
            }
            self.deferral.take_if(|it| {
                self.optimizer.is_none() || self.is_metered || !it.defers_optimising(mir)
            });
            if let (Some(optimizer), None) = (&mut self.optimizer, self.deferral) {
                optimizer.run(mir, first_new);
            } else if self.is_for_back_end {
                mir::barrier::lower_unoptimized(mir, first_new);
            }
            if let Some(meter) = &self.meter {
                meter.lower_payments(mir, first_new);
            }
        });
        built.map_err(|error| Stop::Error(program.report(vec![*error])))
    }
}

impl Supervisor {
    /// Runs a part of the compiler, which fails if its budget stops it or if it panics.
    fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Outcome<T> {
        self.budget.compile(|| match &self.threads {
            Threads::One => cancellation::on_this_thread(work),
            Threads::Pool(pool) if !observation::is_observing() => {
                let token = Token::current();
                pool.install(|| token.enter(work))
            }
            Threads::Pool(_) | Threads::Ambient => work(),
        })
    }

    /// As [`run`](Self::run), and blames such a failure on the text of `origin`.
    pub(crate) fn run_on<T: Send>(
        &self,
        program: &CheckedProgram,
        origin: ModuleId,
        work: impl FnOnce() -> Result<T, Stop> + Send,
    ) -> Result<T, Stop> {
        self.run(work).map_err(|failure| {
            let (hir, file) = (program.hir(), origin.file());
            Stop::while_compiling(hir.file_name(file), hir.file_text(file), &failure)
        })?
    }
}

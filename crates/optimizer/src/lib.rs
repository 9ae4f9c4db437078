//! The optimiser: rewrites the MIR so that it does the same with less work.
//!
//! ```text
//! fn square(x: Int) -> Int { x * x }
//! fn f(a: Int) -> Int { square(a) + square(3) }
//!
//! fn f(a%0: Int) -> Int {                      fn f(a%0: Int) -> Int {
//!     %1 = call square(a%0)                        %1 = a%0 * a%0
//!     %2 = call square(3)               →          %2 = %1 + 9
//!     %3 = %1 + %2                                 return %2
//!     return %3                                }
//! }
//! ```
//!
//! The work is done by small passes, each in a module of its own. [`passes`] lists them and gives
//! their order, `driver` runs them over one function, and `schedule` orders the functions. Most are
//! as old as Allen and Cocke's *A Catalogue of Optimizing Transformations* (1972). `watch` tells an
//! observer what each of them changed, and why.
//!
//! An optimised function has the same effects in the same order as the original, and fails at the
//! same line with the same trace. Only the depth of calls and the memory in use may differ.
//! Ids and signatures never change, and the result does not depend on the number of threads. As its
//! last step it [lowers](mir::generator::lower) the generators that it could not remove, and inserts
//! the [write barriers](mir::barrier).
//!
//! Each pass takes time in proportion to its function: where a better answer would cost more, a
//! named limit settles for a worse one. This crate knows nothing of source types or of any back
//! end, which says what it needs in [`Settings`]. It is internal to Eldiro.

#![forbid(unsafe_code)]

mod analysis;
mod barriers;
mod coalesce;
mod compact;
mod dead_code;
mod devirtualize;
mod divisibility;
mod driver;
mod edit;
mod evaluate;
mod fast_forward;
mod fuse;
mod hoist;
mod inline;
mod lists;
mod lookups;
mod merge_steps;
mod osr;
pub mod passes;
mod peel;
mod propagate;
mod records;
mod resume;
mod schedule;
mod settings;
mod sink;
mod strategy;
mod strings;
mod thread;
mod three_way;
mod tidy;
mod unroll;
mod validate;
mod watch;

use mir::listing::Selection;
use mir::{FuncId, Function, GlobalId, Operand, Program, StmtKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::effects::Regions;
use crate::inline::{Refusal, Template};
use crate::schedule::{Batch, Schedule};
use crate::watch::Watcher;

pub use crate::inline::{CallSite, Frequency, Limit};
pub use crate::osr::rest_of_call;
pub use crate::settings::Settings;
pub use crate::validate::{Invalid, validate};

/// A batch of fewer statements is done before threads would have started.
const PARALLEL_BATCH_SIZE: usize = 5_000;

/// What has been learned about the functions of one program.
#[derive(Debug, Default)]
pub struct Optimizer {
    settings: Settings,
    /// There is one for each function. One that is not yet optimised has none.
    summaries: Vec<Option<Summary>>,
    /// The set-once globals that hold a constant, each with the function that stores it.
    constants: FxHashMap<GlobalId, (Operand, FuncId)>,
    /// There are some only if the program joins strings.
    string_natives: Option<strings::Natives>,
}

/// The set-once globals that a function stores a constant in.
type StoredConstants = FxHashMap<GlobalId, Operand>;

/// What the callers of an optimised function need to know.
#[derive(Debug)]
struct Summary {
    /// The memory that a call may change.
    writes: Regions,
    /// What to put in place of a call, or why there is nothing.
    template: Result<Template, Refusal>,
}

/// All that a pass is given besides its function.
struct Context<'a> {
    /// The functions that are being rewritten have only their signatures here.
    program: &'a Program,
    optimizer: &'a Optimizer,
    /// The function that the pass is given.
    id: FuncId,
    /// How many statements that function may still gain by inlining.
    inline_budget: usize,
    /// Whether that function has been seen to start a generator. Until then no pass looks for one.
    starts_generator: bool,
    /// Whether the present iteration has fused or inlined one.
    has_removed_generator: bool,
    /// A pass of a phase that repeats sets this when it changes something, to ask for another
    /// iteration.
    has_progressed: bool,
    /// There is one only while somebody watches this function being optimised.
    watcher: Option<Watcher<'a>>,
}

impl Optimizer {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// Rewrites `program.functions[first_new..]` in place.
    pub fn run(&mut self, program: &mut Program, first_new: usize) {
        self.run_observed(program, first_new, None);
    }

    /// As [`run`](Self::run), and tells the [observer](observation::Observer) what is done to the
    /// selected code.
    pub fn run_observed(
        &mut self,
        program: &mut Program,
        first_new: usize,
        selection: Option<&Selection<'_>>,
    ) {
        debug_assert_eq!(validate(program, first_new), Ok(()), "in the input");
        self.forget_from(first_new);
        self.summaries.resize_with(program.functions.len(), || None);
        self.string_natives = strings::Natives::declare(program);

        let ids = (first_new..program.functions.len()).map(|index| FuncId(index as u32));
        let generators = Vec::from_iter(ids.filter(|&id| program[id].generator.is_some()));

        let schedule = Schedule::new(program, first_new);
        for &id in &schedule.initializers {
            self.learn_constants(program, id, selection);
        }
        for batch in &schedule.batches {
            self.optimize_batch(program, batch, selection);
        }
        debug_assert_eq!(validate(program, first_new), Ok(()), "in the output");

        watch::lower_generators(program, first_new, selection);
        for &id in &generators {
            let mut function = check_out(program, id);
            let ctx = &mut self.context(program, id, &function, selection);
            driver::run_phase(ctx, passes::AFTER_LOWERING, &mut function);
            program[id] = function;
        }
        if !generators.is_empty() {
            debug_assert_eq!(validate(program, first_new), Ok(()), "after lowering");
        }
        for id in (first_new..program.functions.len()).map(|index| FuncId(index as u32)) {
            self.add_barriers(program, id, selection);
        }
    }

    /// For each global, its value if it is set once and that follows from constants alone.
    pub fn constant_globals(mut self, mut program: Program) -> FxHashMap<GlobalId, Operand> {
        for id in Schedule::new(&program, 0).initializers {
            self.learn_constants(&mut program, id, None);
        }
        let constants = self.constants.into_iter();
        constants
            .map(|(global, (value, _))| (global, value))
            .collect()
    }

    /// The caller may have dropped functions and used their ids again.
    fn forget_from(&mut self, first_new: usize) {
        if self.summaries.len() > first_new {
            self.summaries.truncate(first_new);
            self.constants
                .retain(|_, (_, stored_by)| stored_by.index() < first_new);
        }
    }

    /// Finds the constants that a script stores, ahead of its place in the schedule. It calls the
    /// functions that read them, so it is optimised after those functions, when it would be too late.
    fn learn_constants(
        &mut self,
        program: &mut Program,
        id: FuncId,
        selection: Option<&Selection<'_>>,
    ) {
        let mut function = check_out(program, id);
        let ctx = &mut self.context(program, id, &function, selection);
        driver::run_phase(ctx, passes::FIND_CONSTANTS, &mut function);
        for (global, value) in stored_constants(program, &function) {
            self.constants.insert(global, (value, id));
        }
        program[id] = function;
    }

    fn add_barriers(&self, program: &mut Program, id: FuncId, selection: Option<&Selection<'_>>) {
        if mir::barrier::insert(&mut program[id]) == 0 {
            return;
        }
        let mut function = check_out(program, id);
        let ctx = &mut self.context(program, id, &function, selection);
        driver::run_phase(ctx, passes::AFTER_BARRIERS, &mut function);
        program[id] = function;
    }

    fn optimize_batch(
        &mut self,
        program: &mut Program,
        batch: &Batch,
        selection: Option<&Selection<'_>>,
    ) {
        let ids = &batch.functions;
        let mut functions: Vec<_> = ids.iter().map(|&id| (id, check_out(program, id))).collect();
        let optimize = |(id, function): &mut (_, _)| {
            let mut ctx = self.context(program, *id, function, selection);
            driver::optimize(&mut ctx, function)
        };
        let is_large = ids.len() > 1 && batch.size >= PARALLEL_BATCH_SIZE;
        let summaries: Vec<_> =
            if is_large && cancellation::may_use_threads() && !observation::is_observing() {
                let optimize = cancellation::carry(optimize);
                functions.par_iter_mut().map(optimize).collect()
            } else {
                functions.iter_mut().map(optimize).collect()
            };
        for ((id, function), summary) in functions.into_iter().zip(summaries) {
            program[id] = function;
            self.summaries[id.index()] = Some(summary);
        }
    }

    fn context<'a>(
        &'a self,
        program: &'a Program,
        id: FuncId,
        function: &Function,
        selection: Option<&'a Selection<'a>>,
    ) -> Context<'a> {
        Context {
            program,
            optimizer: self,
            id,
            inline_budget: 0,
            starts_generator: false,
            has_removed_generator: false,
            has_progressed: false,
            watcher: selection.and_then(|it| Watcher::new(program, it, id, function)),
        }
    }
}

impl<'a> Context<'a> {
    fn settings(&self) -> &'a Settings {
        &self.optimizer.settings
    }

    fn summary(&self, id: FuncId) -> Option<&'a Summary> {
        self.optimizer.summaries.get(id.index())?.as_ref()
    }

    fn note_generator(&mut self) {
        if !std::mem::replace(&mut self.starts_generator, true) {
            self.inline_budget += self.settings().inline_budget_for_generators;
        }
    }

    /// Pays for the statements that removing a generator adds, if the budget allows.
    fn spend_on_generator(&mut self, growth: usize) -> bool {
        let Some(left) = self.inline_budget.checked_sub(growth) else {
            return false;
        };
        self.inline_budget = left;
        (self.has_progressed, self.has_removed_generator) = (true, true);
        true
    }

    /// The value of a global, if an earlier function or this one has `stored` a constant in it.
    fn constant(&self, stored: &StoredConstants, global: GlobalId) -> Option<Operand> {
        let known = self.optimizer.constants.get(&global);
        known
            .map(|(value, _)| value)
            .or(stored.get(&global))
            .copied()
    }
}

fn stored_constants(program: &Program, function: &Function) -> StoredConstants {
    let mut stored = StoredConstants::default();
    mir::walk(&function.body, |stmt| {
        if let StmtKind::SetGlobal(global, value) = stmt.kind
            && program[global].is_set_once
            && value.as_local().is_none()
        {
            stored.insert(global, value);
        }
    });
    stored
}

/// Takes a function out of the program and leaves its signature, so that a pass can change the one
/// while it reads the other.
fn check_out(program: &mut Program, id: FuncId) -> Function {
    let function = &program[id];
    let signature = Function {
        name: function.name.clone(),
        param_tags: function.param_tags.clone(),
        param_count: function.param_count,
        locals: function.params().to_vec(),
        results: function.results.clone(),
        ..Function::default()
    };
    std::mem::replace(&mut program[id], signature)
}

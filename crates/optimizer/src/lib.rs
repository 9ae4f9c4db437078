//! Rewrites the MIR so that it does the same with less work.
//!
//! An optimised function has the same effects in the same order as the original, and fails at the
//! same line with the same trace. Only the depth of calls and the memory in use may differ.
//! Ids and signatures never change, and the result does not depend on the number of threads.
//!
//! Each pass takes time in proportion to its function: where a better answer would cost more, a
//! named limit settles for a worse one. This crate knows nothing of source types or of any back
//! end, and is internal to Eldiro.

#![forbid(unsafe_code)]

mod analysis;
mod coalesce;
mod compact;
mod dead_code;
mod divisibility;
mod edit;
mod evaluate;
mod hoist;
mod inline;
mod lookups;
mod peel;
mod pipeline;
mod propagate;
mod records;
mod schedule;
mod thread;
mod tidy;
mod validate;

use mir::{FuncId, Function, GlobalId, Operand, Program};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::effects::Regions;
use crate::inline::Template;
use crate::schedule::Schedule;

pub use crate::validate::{Invalid, validate};

/// A batch of fewer statements is done before threads would have started.
const PARALLEL_BATCH_SIZE: usize = 5_000;

/// What has been learned about the functions of one program.
#[derive(Debug, Default)]
pub struct Optimizer {
    target: Target,
    /// By function. One that is not yet optimised has none.
    summaries: Vec<Option<Summary>>,
    /// The set-once globals that hold a constant, each with the function that stores it.
    constants: FxHashMap<GlobalId, (Operand, FuncId)>,
}

/// What the code will run on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Cpu,
    /// It has no heap and no globals, so removing their uses is worth more time and more code.
    Shader,
}

/// What the callers of an optimised function need to know.
#[derive(Debug)]
struct Summary {
    writes: Regions,
    template: Option<Template>,
}

/// All that a pass may read besides its function.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// The functions that are being rewritten have only their signatures here.
    program: &'a Program,
    optimizer: &'a Optimizer,
}

impl Optimizer {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            ..Self::default()
        }
    }

    /// Rewrites `program.functions[first_new..]` in place.
    pub fn run(&mut self, program: &mut Program, first_new: usize) {
        debug_assert_eq!(validate(program, first_new), Ok(()), "in the input");
        self.forget_from(first_new);
        self.summaries.resize_with(program.functions.len(), || None);

        let schedule = Schedule::new(program, first_new);
        for &id in &schedule.initializers {
            self.learn_constants(program, id);
        }
        for batch in &schedule.batches {
            self.optimize_batch(program, &batch.functions, batch.size);
        }
        debug_assert_eq!(validate(program, first_new), Ok(()), "in the output");
    }

    /// The caller may have dropped functions and used their ids again.
    fn forget_from(&mut self, first_new: usize) {
        if self.summaries.len() > first_new {
            self.summaries.truncate(first_new);
            self.constants
                .retain(|_, (_, stored_by)| stored_by.index() < first_new);
        }
    }

    /// A script calls the functions that read its constants, so it would otherwise be seen last.
    fn learn_constants(&mut self, program: &mut Program, id: FuncId) {
        let mut function = check_out(program, id);
        let stored = pipeline::stored_constants(self.context(program), &mut function);
        let stored = stored.into_iter();
        self.constants
            .extend(stored.map(|(global, value)| (global, (value, id))));
        program[id] = function;
    }

    fn optimize_batch(&mut self, program: &mut Program, ids: &[FuncId], size: usize) {
        let mut functions: Vec<_> = ids.iter().map(|&id| (id, check_out(program, id))).collect();
        let ctx = self.context(program);
        let optimize = |(id, function): &mut (_, _)| pipeline::optimize(ctx, *id, function);
        let summaries: Vec<_> = if ids.len() > 1 && size >= PARALLEL_BATCH_SIZE {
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

    fn context<'a>(&'a self, program: &'a Program) -> Context<'a> {
        Context {
            program,
            optimizer: self,
        }
    }
}

/// For each global, its value if it is set once and that follows from constants alone.
pub fn constant_globals(mut program: Program) -> Vec<Option<Operand>> {
    let mut optimizer = Optimizer::new(Target::Shader);
    for id in Schedule::new(&program, 0).initializers {
        optimizer.learn_constants(&mut program, id);
    }
    let globals = (0..program.globals.len() as u32).map(GlobalId);
    globals
        .map(|id| optimizer.context(&program).constant(id))
        .collect()
}

impl<'a> Context<'a> {
    fn target(self) -> Target {
        self.optimizer.target
    }

    fn summary(self, id: FuncId) -> Option<&'a Summary> {
        self.optimizer.summaries.get(id.index())?.as_ref()
    }

    fn constant(self, global: GlobalId) -> Option<Operand> {
        let (value, _) = self.optimizer.constants.get(&global)?;
        Some(*value)
    }
}

/// Takes a function out of the program and leaves its signature.
fn check_out(program: &mut Program, id: FuncId) -> Function {
    let function = &program[id];
    let signature = Function {
        param_count: function.param_count,
        locals: function.params().to_vec(),
        results: function.results.clone(),
        ..Function::default()
    };
    std::mem::replace(&mut program[id], signature)
}

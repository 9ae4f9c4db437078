//! From checked HIR to optimised MIR.

use mir::{FuncId, Program};
use monomorph::{Builder, Entry};
use optimizer::Optimizer;
use types::Db;

use crate::Stop;
use crate::stop::report;

/// A program in the MIR, with the state that lets it grow.
pub(crate) struct Compiler {
    pub(crate) program: Program,
    pub(crate) builder: Builder,
    pub(crate) optimizer: Option<Optimizer>,
}

impl Compiler {
    pub(crate) fn new(optimize: bool) -> Self {
        Self {
            program: Program::default(),
            builder: Builder::default(),
            optimizer: optimize.then(Optimizer::default),
        }
    }

    /// Builds one function and all that it reaches, and optimises what is new.
    pub(crate) fn build(&mut self, db: Db<'_>, entry: Entry<'_>) -> Result<FuncId, Stop> {
        let first_new = self.program.functions.len();
        let built = self.builder.build(db, &mut self.program, entry);
        let function = built.map_err(|error| Stop::Error(report(db.hir, vec![*error])))?;
        self.optimize(first_new);
        Ok(function)
    }

    pub(crate) fn optimize(&mut self, first_new: usize) {
        if let Some(optimizer) = &mut self.optimizer {
            optimizer.run(&mut self.program, first_new);
        }
    }
}

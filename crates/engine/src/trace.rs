//! Runs a unit one instruction at a time.

use vm::{Resume, Step};

use crate::{Session, Stop, Unit};

/// An instruction that has just run, with where it came from.
pub struct TracedStep<'a> {
    pub step: Step,
    /// The name of the compiled function that holds it.
    pub function: &'a str,
    /// Empty in code that was generated for a type.
    pub source: &'a str,
}

impl Session {
    /// As [`run`](Self::run), but on the VM, showing the watcher each instruction.
    ///
    /// New code is optimised only afterwards, as folding would leave little of it to watch.
    pub fn trace(
        &mut self,
        unit: &Unit,
        mut watcher: impl FnMut(TracedStep<'_>) -> Resume,
    ) -> Result<(), Stop> {
        let first_new = self.compiler.program.functions.len();
        let optimizer = self.compiler.optimizer.take();
        let compiled = self.compile(unit);
        self.compiler.optimizer = optimizer;
        let compiled = compiled?;

        let program = &self.compiler.program;
        let outcome = self.machine.trace(program, compiled.function, &mut |step| {
            let function = &program[step.function];
            let span = function.sites[step.site.index()].span;
            watcher(TracedStep {
                step,
                function: &function.name,
                source: span.map_or("", |span| {
                    &self.program.hir().file_text(span.file)[span.range]
                }),
            })
        });
        let result = outcome.map_err(|failure| self.stop(unit.module(), &failure));
        self.compiler.optimize(first_new);
        self.settle(unit, compiled, result)
    }
}

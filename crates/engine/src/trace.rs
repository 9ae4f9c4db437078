//! Runs a unit one instruction at a time.

use vm::{Resume, Step, Vm};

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
        let first_new = self.module.mir().functions.len();
        let optimizer = self.compiler.middle_end.optimizer.take();
        let script = self.compile(unit);
        self.compiler.middle_end.optimizer = optimizer;
        let script = script?;

        let (hir, mir) = (self.program.hir(), self.module.mir());
        let mut show = |step: Step| {
            let function = &mir[step.function];
            let span = function.sites[step.site.index()].span;
            watcher(TracedStep {
                step,
                function: &function.name,
                source: span.map_or("", |span| &hir.file_text(span.file)[span.range]),
            })
        };
        let outcome = self.instance.link(&self.module).and_then(|()| {
            // Unbuffered, the output comes between the right steps.
            let runtime = &mut self.instance.runtime;
            let was_buffered = runtime.set_buffered(false);
            // SAFETY: as in `run`, and the module has just been linked.
            let outcome = unsafe { Vm::trace(runtime, mir, script.function, &mut show) };
            runtime.set_buffered(was_buffered);
            outcome
        });
        // The call trace is read first, as the optimiser changes the functions that it names.
        let result = self.settle(unit, script, outcome);
        let middle_end = &mut self.compiler.middle_end;
        self.module
            .append(|mir| middle_end.optimize(mir, first_new));
        result
    }
}

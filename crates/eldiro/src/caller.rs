//! Calls from a host function back into the script that is running.

#![allow(unsafe_code, reason = "a call's words carry no types")]

use std::fmt;
use std::sync::PoisonError;

use engine::{Executor, Module};
use runtime::{HostCall, Runtime};

use crate::arguments::{Arguments, Pass, Room, read_result};
use crate::function::FunctionRef;
use crate::loan::Loans;
use crate::ties::Ties;
use crate::{Error, FromScript};

/// Each run of machine code takes a large stack of its own. Calls back that nest deeper than this use
/// the VM, which gives the same results.
const MAX_NESTED_STACKS: usize = 6;

/// The script that has called a host function. With a parameter of the type `&mut Caller`, which
/// scripts do not see, the function can [call back](crate::Function::call_back).
///
/// ```
/// use eldiro::{Caller, Function};
///
/// let mut engine = eldiro::Engine::new();
/// engine.register_fn("twice", |caller: &mut Caller, step: Function<fn(i64) -> i64>, n: i64| {
///     let once = step.call_back(caller, n)?;
///     step.call_back(caller, once)
/// });
/// assert_eq!(engine.eval::<i64>("let by = 10; twice(|n| n * by, 3)")?, 300);
/// # Ok::<(), eldiro::Error>(())
/// ```
///
/// An error of the inner call that the host function returns keeps its kind, and its trace goes on.
#[repr(transparent)]
pub struct Caller<'a>(HostCall<'a>);

impl Caller<'_> {
    pub(crate) fn call<R: FromScript>(
        &mut self,
        function: &FunctionRef,
        arguments: Arguments<impl Pass>,
    ) -> Result<R, Error> {
        let ties = Ties::of(self.0.runtime().embedder());
        let module = ties
            .module
            .upgrade()
            .expect("a running script holds its module");
        // Each level has an executor of its own. The first is a fixed cost, as the script's own is.
        let is_nested = self.0.runtime().suspended_runs() > 0;
        let bytes = if is_nested {
            Executor::size(&module)
        } else {
            0
        };
        let run = |runtime: &mut Runtime| call(runtime, &module, function, arguments);
        // SAFETY: a host function makes no object until it returns, and `call` does not link.
        let outcome = unsafe { self.0.call_back(bytes, run) };
        outcome.unwrap_or_else(|failure| Err(Error::from_call_back(self.0.runtime(), failure)))
    }
}

fn call<R: FromScript>(
    runtime: &mut Runtime,
    module: &Module,
    function: &FunctionRef,
    arguments: Arguments<impl Pass>,
) -> Result<R, Error> {
    let ties = Ties::of(runtime.embedder());
    let (callee, environment) = ties.value_of(function).map_err(Error::mismatch)?;
    let (mut room, mut result_room, mut loans) = (Room::new(), Room::<4>::new(), Loans::default());
    let mut args = arguments.write(runtime, (&callee, Some(environment)), &mut room, &mut loans)?;
    let mut results = result_room.for_result(callee.shape(), R::WIDTH);
    let (args, results) = (args.words(), results.words());
    // SAFETY: `value_of` has checked that the runtime has linked the function and may call it, and the
    // arguments were written by its schema.
    let outcome = with_executor(runtime, module, |executor, runtime| unsafe {
        executor.call(runtime, module, callee.function, args, results)
    });
    match outcome {
        Ok(()) => read_result(runtime, &callee, results),
        Err(failure) => Err(Error::from_call_back(runtime, failure)),
    }
}

/// Lends an executor that no outer run is using.
fn with_executor<T>(
    runtime: &mut Runtime,
    module: &Module,
    run: impl FnOnce(&mut Executor, &mut Runtime) -> T,
) -> T {
    fn spare(runtime: &Runtime) -> std::sync::MutexGuard<'_, Vec<Executor>> {
        let executors = Ties::of(runtime.embedder()).executors.lock();
        executors.unwrap_or_else(PoisonError::into_inner)
    }

    if runtime.suspended_runs() > MAX_NESTED_STACKS {
        return run(&mut Executor::new(module, engine::Engine::Vm), runtime);
    }
    let backend = Ties::of(runtime.embedder()).program.0.engine.options.engine;
    let kept = spare(runtime).pop();
    let mut executor = kept.unwrap_or_else(|| Executor::new(module, backend));
    let result = run(&mut executor, runtime);
    spare(runtime).push(executor);
    result
}

impl fmt::Debug for Caller<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").finish_non_exhaustive()
    }
}

//! Async host functions, which are parked runs and a loop.
//!
//! Such a function parks its run with its future as the request. [`drive`] awaits that future and
//! resumes the run with the output, until the run ends. Nothing here spawns a task or needs a timer, so
//! any executor will do.

#![allow(unsafe_code, reason = "a run's loans are opened again after each wait")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::Poll;
use std::time::{Duration, Instant};

use mir::schema::Schema;
use runtime::{Failure, FailureKind, HostCall, Outcome};

use crate::arguments::{ArgumentWriter, Arguments, Room};
use crate::convert::{Converted, Encode};
use crate::declarations::Role;
use crate::function::Callee;
use crate::host_function::{Arity, Erase, Erased, Fallible, Return};
use crate::loaded::Loaded;
use crate::loan::Loans;
use crate::rust_type::RustType;
use crate::{Engine, Error, FromScript, Run, Script, ScriptBuilder};

/// A closure or function for [`Engine::register_async_fn`]. It is a
/// [`HostFunction`](crate::HostFunction) but that it returns a future of its result, which is `Send` and
/// borrows no argument.
#[diagnostic::on_unimplemented(
    message = "this cannot be registered as an async function",
    note = "it must return a future that is `Send + 'static`, such as an `async move` block",
    note = "each parameter needs a written type that is `FromScript`, and the output must be `IntoScript`"
)]
pub trait AsyncHostFunction<Marker>: Erase<Marker, Awaited> {}

impl<Types, Markers, F> AsyncHostFunction<(Types, Markers)> for F where
    F: Arity<Types> + Erase<(Types, Markers), Awaited>
{
}

/// The mode of a function whose result is a future.
pub struct Awaited;

/// The request of a run that waits for an async function.
struct Pending(Pin<Box<dyn Future<Output = Result<Reply, Error>> + Send>>);

/// Writes the output of a future.
type Reply = Box<dyn FnOnce(&mut Loaded, &Schema) -> Converted<Vec<u64>> + Send>;

impl<F, M> Return<Awaited, M> for F
where
    F: Future<Output: Fallible<M, Value: Encode + Send + 'static>> + Send + 'static,
{
    fn result_type() -> RustType {
        <F::Output as Fallible<M>>::Value::rust_type()
    }

    fn give(self, host: &mut HostCall<'_>, _: &Schema) -> Outcome<()> {
        let output = async move {
            let value = self.await.into_result()?;
            let reply = |loaded: &mut Loaded, of: &Schema| {
                Ok(loaded
                    .write_reply(&mut Room::new(), of, value)?
                    .words()
                    .to_vec())
            };
            Ok(Box::new(reply) as Reply)
        };
        Err(host.park(Box::new(Pending(Box::pin(output)))))
    }
}

impl Engine {
    /// As [`register_fn`](Self::register_fn), for a function that returns a future. A script calls it
    /// like any other, under [`call_async`](crate::Function::call_async).
    ///
    /// ```
    /// async fn serve() -> Result<String, eldiro::Error> {
    ///     let mut engine = eldiro::Engine::new();
    ///     engine.register_async_fn("fetch", |id: i64| async move { format!("row {id}") });
    ///     let mut script = engine.load("rows.eld", r#"fn both() { fetch(1) + ", " + fetch(2) }"#)?;
    ///     let both = script.function::<fn() -> String>("both")?;
    ///     both.call_async(&mut script).await
    /// }
    /// ```
    pub fn register_async_fn<M>(
        &mut self,
        name: &str,
        function: impl AsyncHostFunction<M>,
    ) -> &mut Self {
        let erased: Erased = function.erase();
        self.declarations.add_function(Role::Function, name, erased);
        self
    }

    /// The same for a [method](Self::register_method). The future cannot borrow the `&T`, so the closure
    /// first clones what it needs from that.
    pub fn register_async_method<M>(
        &mut self,
        name: &str,
        method: impl AsyncHostFunction<M>,
    ) -> &mut Self {
        let erased: Erased = method.erase();
        self.declarations.add_function(Role::Method, name, erased);
        self
    }
}

impl ScriptBuilder {
    /// As [`start`](Self::start), for a top level that calls
    /// [async functions](Engine::register_async_fn).
    pub async fn start_async(self) -> Result<Script, Error> {
        let mut script = self.into_script()?;
        let start = |script: &mut Script| {
            let loaded = &mut script.loaded;
            let callee = Callee {
                function: loaded.program.0.statements,
                schema: loaded.grow(|it| it.describe_statements())?,
                shape: 0,
            };
            let pass = |_: &mut ArgumentWriter<'_>| Ok(());
            let (none, mut loans) = (
                Arguments {
                    width: Some(0),
                    pass,
                },
                Loans::default(),
            );
            // SAFETY: the top level is what must run first, and it takes no arguments.
            let progress = unsafe { loaded.start::<()>((&callee, None), none, &mut loans)? };
            Ok(Run::new(loaded, &callee, progress, loans.close()))
        };
        // SAFETY: nothing is lent.
        unsafe { drive(&mut script, start) }.await?;
        script.loaded.note_start();
        Ok(script)
    }
}

/// Starts a run, and takes it to its end.
///
/// The time limit is for all of the run's stretches together, and an interrupt while it waits ends it
/// when it next goes on.
///
/// # Safety
///
/// What `start` lends must stay valid for as long as the future is polled.
pub(crate) async unsafe fn drive<R: FromScript>(
    script: &mut Script,
    start: impl FnOnce(&mut Script) -> Result<Run<R>, Error>,
) -> Result<R, Error> {
    let mut stopwatch = Stopwatch::new(script);
    let mut run = stopwatch.time(|| start(script))?;
    while run.is_parked() {
        let output = match run.request_mut() {
            Some(Pending(future)) => Some(catch_panic(future.as_mut()).await),
            None => None,
        };
        let loaded = &mut script.loaded;
        loaded.catch_up()?;
        let (function, signature) = run.awaited(loaded)?;
        let written = match output {
            Some(Ok(Ok(reply))) => {
                let write = || reply(loaded, &signature.schema).map_err(Failure::from);
                catch_unwind(AssertUnwindSafe(write))
            }
            Some(Ok(Err(error))) => Ok(Err(error.into_failure(&loaded.instance.runtime))),
            Some(Err(panic)) => Err(panic),
            None => Ok(Err(Failure::message(format!(
                "`{}` parks the run for the host to resume, which needs `start` and not `call_async`",
                loaded.host_function_name(function)
            )))),
        };
        let written = written.unwrap_or_else(|panic| {
            let function = loaded.host_function_name(function).to_owned();
            let message = cancellation::panic_message(&*panic);
            Err(FailureKind::HostPanic { function, message }.into())
        });
        let written = (loaded.instance.runtime.continue_watch())
            .and(stopwatch.check())
            .and(written);
        let (reply, loans) = (
            written.as_deref().map_err(Failure::clone),
            run.first_loans(),
        );
        // SAFETY: `awaited` has found the run parked here, and the caller vouches for its loans.
        stopwatch.time(|| unsafe { run.proceed(loaded, reply, loans) })?;
    }
    Ok(run
        .into_result()
        .expect("a run that has failed gives its error"))
}

/// Awaits the host's future, and gives its panic if there is one.
async fn catch_panic<F: Future + ?Sized>(
    mut future: Pin<&mut F>,
) -> std::thread::Result<F::Output> {
    std::future::poll_fn(|context| {
        match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
            Ok(poll) => poll.map(Ok),
            Err(panic) => Poll::Ready(Err(panic)),
        }
    })
    .await
}

/// Adds up how long a run has been running, if it has a time limit.
struct Stopwatch {
    limit: Option<Duration>,
    used: Duration,
}

impl Stopwatch {
    fn new(script: &Script) -> Self {
        Self {
            limit: script.loaded.instance.runtime.limits().time,
            used: Duration::ZERO,
        }
    }

    fn time<T>(&mut self, stretch: impl FnOnce() -> T) -> T {
        let start = self.limit.map(|_| Instant::now());
        let result = stretch();
        self.used += start.map_or(Duration::ZERO, |it| it.elapsed());
        result
    }

    fn check(&self) -> Outcome<()> {
        match self.limit {
            Some(limit) if self.used >= limit => Err(FailureKind::Time { limit }.into()),
            _ => Ok(()),
        }
    }
}

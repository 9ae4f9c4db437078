//! Calls that a host function parks, and that the host resumes when it likes.

#![allow(unsafe_code, reason = "a run is checked here before it is resumed")]

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::mem;
use std::sync::Arc;

use mir::NativeId;
use runtime::{Continuation, Outcome};

use crate::arguments::Room;
use crate::function::Callee;
use crate::host_module::HostSignature;
use crate::loaded::{Loaded, Progress};
use crate::loan::{ClosedLoans, Loans, Renewal};
use crate::{Error, FromScript, IntoScript, Lend, Opaque, Script};

/// The result of a host function that may park the script. To the script, the function returns a `T`.
///
/// ```
/// use eldiro::Suspend;
///
/// struct Question(String);
///
/// let mut engine = eldiro::Engine::new();
/// engine.register_fn("ask", |text: String| Suspend::<i64>::park(Question(text)));
/// let text = r#"fn area() -> Int { ask("width?") * ask("height?") }"#;
/// let mut script = engine.load("area.eld", text)?;
/// let mut run = script.function::<fn() -> i64>("area")?.start(&mut script)?;
/// while let Some(Question(text)) = run.request() {
///     let answer = if text == "width?" { 6 } else { 7 };
///     run.resume(&mut script, answer)?;
/// }
/// assert_eq!(run.into_result(), Some(42));
/// # Ok::<(), eldiro::Error>(())
/// ```
#[must_use = "it parks the script only when the host function returns it"]
pub struct Suspend<T>(pub(crate) Result<T, Box<dyn Any + Send>>);

/// A call from [`Function::start`](crate::Function::start), which is parked or has ended. `R` is its
/// result.
///
/// A script can have any number of parked runs, and can be called meanwhile. Dropping one frees it,
/// and none can be resumed after a reload.
#[must_use = "a run that is dropped never goes on"]
pub struct Run<R> {
    state: State<R>,
    /// A subtype of `R` may be converted in another way.
    invariant: PhantomData<fn(R) -> R>,
}

enum State<R> {
    Parked(Continuation, Box<Call>),
    Done(R),
    Failed,
}

/// What a parked run was started with.
struct Call {
    callee: Callee,
    /// The identity of the runtime that it is parked on.
    runtime: Arc<()>,
    loans: ClosedLoans,
    /// The host function that it waits in, with its type.
    awaited: (NativeId, Arc<HostSignature>),
}

/// A [`Run`] that is about to be resumed with references that it was started with.
#[must_use = "the references are lent only when it is resumed"]
pub struct Lending<'a, R> {
    run: &'a mut Run<R>,
    renewals: Result<Vec<Renewal>, Error>,
    references: PhantomData<&'a mut ()>,
}

impl<T> Suspend<T> {
    /// Parks the run. The host finds the request in [`Run::request`], and gives the `T` to
    /// [`Run::resume`].
    pub fn park(request: impl Any + Send) -> Self {
        Self(Err(Box::new(request)))
    }

    /// Goes on at once, as there is no need to wait this time.
    pub fn ready(value: T) -> Self {
        Self(Ok(value))
    }
}

impl<R> Run<R> {
    /// Whether it waits to be resumed.
    pub fn is_parked(&self) -> bool {
        matches!(self.state, State::Parked(..))
    }

    /// What the host function gave to [`Suspend::park`], if the run is parked and that is a `Q`.
    pub fn request<Q: Any>(&self) -> Option<&Q> {
        match &self.state {
            State::Parked(continuation, _) => continuation.request().downcast_ref(),
            _ => None,
        }
    }

    /// The same to be changed, such as a time that is counted down.
    pub fn request_mut<Q: Any>(&mut self) -> Option<&mut Q> {
        match &mut self.state {
            State::Parked(continuation, _) => continuation.request_mut().downcast_mut(),
            _ => None,
        }
    }

    /// What the function has returned, unless it is parked or has failed.
    pub fn into_result(self) -> Option<R> {
        match self.state {
            State::Done(result) => Some(result),
            _ => None,
        }
    }

    /// Lends again a reference that the run was started with, until it next parks. The host has each
    /// one back while the run is parked, and may lend another value of the same type in its place.
    /// Several of one type are lent in the order of the parameters.
    pub fn lend<'a>(&'a mut self, reference: impl Lend + 'a) -> Lending<'a, R> {
        let lending = Lending {
            run: self,
            renewals: Ok(Vec::new()),
            references: PhantomData,
        };
        lending.lend(reference)
    }

    pub(crate) fn new(
        loaded: &Loaded,
        callee: &Callee,
        progress: Progress<R>,
        loans: ClosedLoans,
    ) -> Self {
        let state = match progress {
            Progress::Done(result) => State::Done(result),
            Progress::Parked(continuation) => {
                let call = Call {
                    callee: callee.clone(),
                    runtime: loaded.instance.runtime.identity().clone(),
                    loans,
                    awaited: awaited(loaded, &continuation),
                };
                State::Parked(continuation, Box::new(call))
            }
        };
        Self {
            state,
            invariant: PhantomData,
        }
    }

    /// Each of its loans, with the reference that it was started with.
    pub(crate) fn first_loans(&self) -> Vec<Renewal> {
        match &self.state {
            State::Parked(_, call) => call.loans.unchanged(),
            _ => Vec::new(),
        }
    }

    /// The host function that it waits in, with its type, if it is parked on this load.
    #[inline(always)]
    pub(crate) fn awaited(&self, loaded: &Loaded) -> Result<(NativeId, &HostSignature), Error> {
        let State::Parked(_, call) = &self.state else {
            return Err(Error::mismatch(
                "the run has ended, so it cannot be resumed",
            ));
        };
        if !Arc::ptr_eq(&call.runtime, loaded.instance.runtime.identity()) {
            return Err(Error::mismatch(
                "the run is another script's, or from before a reload",
            ));
        }
        Ok((call.awaited.0, &call.awaited.1))
    }
}

impl<R: FromScript> Run<R> {
    /// Makes the host function return `value`, and goes on until the run ends or parks again.
    ///
    /// If the script is another or the value does not fit, the run stays parked. After any other error
    /// it has ended.
    #[inline]
    pub fn resume<V: IntoScript>(&mut self, script: &mut Script, value: V) -> Result<(), Error> {
        // SAFETY: there is nothing to lend.
        unsafe { self.resume_lending(script, value, Vec::new()) }
    }

    /// # Safety
    ///
    /// The references of the renewals must be valid, and they must be this run's.
    #[inline(always)]
    unsafe fn resume_lending<V: IntoScript>(
        &mut self,
        script: &mut Script,
        value: V,
        renewals: Vec<Renewal>,
    ) -> Result<(), Error> {
        let loaded = &mut script.loaded;
        loaded.catch_up()?;
        let (function, HostSignature { schema, ty }) = self.awaited(loaded)?;
        if let Some(wanted) = ty
            .parts()
            .last()
            .filter(|it| !it.is_same_as(V::rust_type()))
        {
            let (name, given) = (loaded.host_function_name(function), V::rust_type());
            return Err(Error::mismatch(format!(
                "`{name}` returns `{wanted}`, but the run is resumed with `{given}`"
            )));
        }
        let mut room = Room::new();
        let mut reply = (loaded.write_reply(&mut room, schema, value)).map_err(Error::of_fault)?;
        // SAFETY: the reply has been written, and the rest is the caller's promise.
        unsafe { self.proceed(loaded, Ok(reply.words()), renewals) }
    }

    /// # Safety
    ///
    /// The run must be parked on this load. A reply must just have been
    /// [written](Loaded::write_reply). The renewals are as for [`resume_lending`](Self::resume_lending).
    #[inline(always)]
    pub(crate) unsafe fn proceed(
        &mut self,
        loaded: &mut Loaded,
        reply: Outcome<&[u64]>,
        renewals: Vec<Renewal>,
    ) -> Result<(), Error> {
        if let State::Parked(continuation, mut call) = mem::replace(&mut self.state, State::Failed)
        {
            // SAFETY: the caller's promise. The loans close as this block ends.
            let (_loans, progress) = unsafe {
                let loans = Loans::renew(renewals);
                (loans, loaded.resume(&call.callee, continuation, reply)?)
            };
            self.state = match progress {
                Progress::Done(result) => State::Done(result),
                Progress::Parked(continuation) => {
                    if call.awaited.0 != continuation.function() {
                        call.awaited = awaited(loaded, &continuation);
                    }
                    State::Parked(continuation, call)
                }
            };
        }
        Ok(())
    }
}

fn awaited(loaded: &Loaded, run: &Continuation) -> (NativeId, Arc<HostSignature>) {
    (
        run.function(),
        loaded.host_signature(run.function()).clone(),
    )
}

impl<'a, R> Lending<'a, R> {
    /// Lends one more reference.
    pub fn lend<L: Lend + 'a>(mut self, reference: L) -> Self {
        if let (Ok(renewals), State::Parked(_, call)) = (&mut self.renewals, &self.run.state) {
            match call.loans.renewal(reference, renewals) {
                Some(renewal) => renewals.push(renewal),
                None => {
                    let (how, name) = (if L::IS_MUTABLE { "&mut " } else { "&" }, L::Target::NAME);
                    let message = format!(
                        "the run was started with no reference that this `{how}{name}` can replace"
                    );
                    self.renewals = Err(Error::mismatch(message));
                }
            }
        }
        self
    }

    /// As [`Run::resume`].
    pub fn resume<V: IntoScript>(self, script: &mut Script, value: V) -> Result<(), Error>
    where
        R: FromScript,
    {
        // SAFETY: the references last for `'a`, and were paired with this run's loans.
        unsafe { self.run.resume_lending(script, value, self.renewals?) }
    }
}

impl<T> fmt::Debug for Suspend<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_ok() {
            "Suspend::ready(..)"
        } else {
            "Suspend::park(..)"
        })
    }
}

impl<R> fmt::Debug for Run<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.state {
            State::Parked(..) => "Run(parked)",
            State::Done(_) => "Run(done)",
            State::Failed => "Run(failed)",
        })
    }
}

impl<R> fmt::Debug for Lending<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Lending").field(self.run).finish()
    }
}

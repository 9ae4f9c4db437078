//! What can go wrong, as data and as text.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use diagnostics::{Report, SourceFile, Span};
use engine::{Module, Stop};
use runtime::{Failure, FailureKind, HostError, Limits, Runtime};

use crate::Program;
use crate::ties::Ties;

/// The error of a call back that has come through more calls than this has only its headline. Each
/// host function on the way out would otherwise put the whole trace into words again.
const MAX_EXPLAINED_FRAMES: usize = 200;

/// Why a script did not compile, did not finish, or does not fit what the host asked of it.
///
/// It displays as it would on the command line, with the source lines and the call trace.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    text: String,
    diagnostics: Vec<Diagnostic>,
    trace: Vec<Frame>,
    is_missing: bool,
    host_error: Option<HostError>,
    /// For a call back, its failure and the identity of the runtime that it can go on through.
    call_back: Option<(Failure, Arc<()>)>,
}

/// The sorts of [`Error`] that a host may want to tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The script has errors, and none of it ran.
    Compile,
    /// The script failed as it ran, or a host function that it called did.
    Runtime,
    /// The script needed more memory than it may have, to run or to be compiled.
    MemoryLimit,
    /// The script took longer than it may, to run or to be compiled.
    TimeLimit,
    /// The script's calls nested deeper than they may.
    DepthLimit,
    /// An [`InterruptHandle`](crate::InterruptHandle) stopped the script.
    Interrupted,
    /// The script called `exit` with this code, as [`Permission::Exit`](crate::Permission) allows.
    Exit(i32),
    /// A name, a type, a value or a handle from the host does not fit the script.
    Mismatch,
    /// Eldiro has met a bug of its own. The engine and its other scripts are not affected.
    Internal,
    /// The script has used up its [fuel](crate::Engine::set_fuel_limit).
    FuelLimit,
}

/// One error or warning about a place in a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    code: String,
    message: String,
    is_error: bool,
    location: Location,
}

/// One line of a call trace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    function: String,
    location: Location,
    repeats: usize,
}

/// A place in a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    file: String,
    range: Range<usize>,
    line: usize,
    column: usize,
}

impl Error {
    /// An error for a host function to return. It stops the script at the line of the call.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::plain(ErrorKind::Runtime, message.to_string())
    }

    /// The same from an error of the host's own, which [`downcast_ref`](Self::downcast_ref) finds again
    /// in the error of the script's call.
    ///
    /// ```
    /// use std::num::ParseIntError;
    ///
    /// use eldiro::{Engine, Error};
    ///
    /// let mut engine = Engine::new();
    /// engine.register_fn("port", |text: &str| text.parse::<u32>().map_err(Error::wrap));
    /// let error = engine.eval::<u32>(r#"port("http")"#).unwrap_err();
    /// assert!(error.downcast_ref::<ParseIntError>().is_some());
    /// ```
    pub fn wrap(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        match error.into().downcast::<Self>() {
            Ok(error) => *error,
            Err(error) => Self::new(&error).with_host_error(Some(HostError(error.into()))),
        }
    }

    /// The [host's own error](Self::wrap) that has stopped the script, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.host_error()?.0.downcast_ref()
    }

    /// Whether the host has asked for a function or a variable that the script does not have at all. One
    /// that has another type is an error of the same [kind](ErrorKind::Mismatch), but is not missing.
    pub fn is_missing(&self) -> bool {
        self.0.is_missing
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The errors and warnings in the order of the text. There are none if no script is to blame.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The calls that were active when a script failed, innermost first.
    pub fn trace(&self) -> &[Frame] {
        &self.0.trace
    }

    #[cold]
    pub(crate) fn mismatch(message: impl Into<String>) -> Self {
        Self::plain(ErrorKind::Mismatch, message.into())
    }

    pub(crate) fn missing(message: String) -> Self {
        let mut error = Self::mismatch(message);
        error.0.is_missing = true;
        error
    }

    /// Says why a reload has looked for a function that is missing or does not fit.
    pub(crate) fn of_held_function(mut self) -> Self {
        if self.kind() == ErrorKind::Mismatch {
            self.0.text += " (the host holds a handle to it, so a reload must keep it)";
        }
        self
    }

    pub(crate) fn host_error(&self) -> Option<&HostError> {
        self.0.host_error.as_ref()
    }

    pub(crate) fn with_host_error(mut self, host_error: Option<HostError>) -> Self {
        self.0.host_error = host_error;
        self
    }

    /// The error of a call that a host function has made into its own script.
    #[cold]
    pub(crate) fn from_call_back(runtime: &Runtime, failure: Failure) -> Self {
        let ties = Ties::of(runtime.embedder());
        let mut error = match ties.module.upgrade() {
            Some(module) if failure.trace().len() <= MAX_EXPLAINED_FRAMES => {
                Self::from_failure(&ties.program, &module, runtime.limits(), &failure)
            }
            _ => Self::plain(ErrorKind::of(&failure), failure.to_string()),
        };
        error.0.host_error = failure.host_error().cloned();
        error.0.call_back = Some((failure, runtime.identity().clone()));
        error
    }

    /// How a host function that returns this error stops its script.
    #[cold]
    pub(crate) fn into_failure(self, runtime: &Runtime) -> Failure {
        match self.0.call_back {
            Some((failure, identity)) if Arc::ptr_eq(&identity, runtime.identity()) => failure,
            _ => Failure::message(self.0.text).with_host_error(self.0.host_error),
        }
    }

    pub(crate) fn from_compiler(stop: Stop) -> Self {
        let kind = match stop {
            Stop::Interrupted(_) => ErrorKind::Interrupted,
            _ if stop.is_timeout() => ErrorKind::TimeLimit,
            _ if stop.is_out_of_memory() => ErrorKind::MemoryLimit,
            _ if stop.is_internal() => ErrorKind::Internal,
            _ => ErrorKind::Compile,
        };
        Self::from_stop(kind, stop)
    }

    pub(crate) fn from_stop(kind: ErrorKind, stop: Stop) -> Self {
        match stop {
            Stop::Error(report) | Stop::Interrupted(report) => {
                let mut error = Self::plain(kind, report.to_string());
                error.0.diagnostics = Diagnostic::all(&report);
                error
            }
            Stop::Exit(code) => Self::plain(
                ErrorKind::Exit(code),
                format!("the script exited with code {code}"),
            ),
            Stop::Output(cause) => Self::new(format!("cannot write the script's output: {cause}")),
        }
    }

    pub(crate) fn from_failure(
        program: &Program,
        module: &Module,
        limits: Limits,
        failure: &Failure,
    ) -> Self {
        let (checked, origin) = (
            &program.0.compilation.checked,
            program.0.compilation.scopes[0],
        );
        let (stop, frames) = Stop::explain(checked, module, limits, origin, failure);
        let hir = checked.hir();
        let mut error = Self::from_stop(ErrorKind::of(failure), stop);
        let mut files = HashMap::new();
        let frame = |frame: engine::Frame<'_>| {
            let id = frame.span.file;
            let open = || SourceFile::new(hir.file_name(id), hir.file_text(id));
            let location = Location::new(files.entry(id).or_insert_with(open), frame.span);
            Frame {
                function: frame.function.to_owned(),
                location,
                repeats: frame.count,
            }
        };
        error.0.trace = frames.into_iter().map(frame).collect();
        error.with_host_error(failure.host_error().cloned())
    }

    pub(crate) fn plain(kind: ErrorKind, text: String) -> Self {
        Self(Box::new(Details {
            kind,
            text,
            diagnostics: Vec::new(),
            trace: Vec::new(),
            is_missing: false,
            host_error: None,
            call_back: None,
        }))
    }
}

impl ErrorKind {
    pub(crate) fn of(failure: &Failure) -> Self {
        match failure.kind() {
            FailureKind::MemoryLimit { .. }
            | FailureKind::OutOfMemory
            | FailureKind::CompileMemory { .. } => Self::MemoryLimit,
            FailureKind::Time { .. } | FailureKind::CompileTime { .. } => Self::TimeLimit,
            FailureKind::OutOfFuel => Self::FuelLimit,
            FailureKind::Depth => Self::DepthLimit,
            FailureKind::Interrupt => Self::Interrupted,
            FailureKind::Internal { .. } => Self::Internal,
            &FailureKind::Exit(code) => Self::Exit(code),
            _ => Self::Runtime,
        }
    }
}

impl Diagnostic {
    /// The stable code that `eldiro explain` takes, such as `E0301`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The headline.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether it is an error and not a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// The place that it blames.
    pub fn location(&self) -> &Location {
        &self.location
    }

    pub(crate) fn all(report: &Report) -> Vec<Self> {
        let convert = |it: &diagnostics::Diagnostic| Self {
            code: it.code.to_string(),
            message: it.message.clone(),
            is_error: it.is_error(),
            location: Location::new(report.file(it.primary.span.file), it.primary.span),
        };
        report.diagnostics().iter().map(convert).collect()
    }
}

impl Frame {
    /// The function that was running, or `None` for the top level of a script.
    pub fn function(&self) -> Option<&str> {
        Some(self.function.as_str()).filter(|name| !name.is_empty())
    }

    /// Where that function was.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// How many calls in a row were at this place: 1, unless the function is recursive.
    pub fn repeats(&self) -> usize {
        self.repeats
    }
}

impl Location {
    /// The name that the script was loaded with, or that of a module.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The bytes of the text.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The first line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The first column, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    fn new(file: &SourceFile, span: Span) -> Self {
        let diagnostics::Position { line, column } = file.position(span.range.start());
        Self {
            file: file.name().to_owned(),
            range: span.range.into(),
            line,
            column,
        }
    }
}

impl std::error::Error for Error {}

// The host's error inside it is only ever read, so a panic cannot leave that half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text)
    }
}

/// The same as `Display`, as this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `file:line:column: code: message`
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: {}", self.location, self.code, self.message)
    }
}

/// `file:line:column`
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

//! The ways a run can end early, and the wording of each.
//!
//! A failure is a value that is returned, because a Rust panic cannot unwind through machine code.
//! `1 / 0` makes one with no trace, each back end adds the frames that were active, and the engine
//! turns those into source lines.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use diagnostics::Code;
use mir::{FuncId, Site};

use crate::{Capability, Str};

/// The most of a program's own text that goes into a message.
const MAX_QUOTED_BYTES: usize = 1 << 20;
/// The frames that are kept when the system has no memory to spare.
const SHORT_TRACE_LEN: usize = 10_000;

pub type Outcome<T> = Result<T, Failure>;

/// Why and where a run stopped. It is one word, so an [`Outcome`] fits in registers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    kind: FailureKind,
    trace: Vec<(FuncId, Site)>,
    lost_write: Option<String>,
    host_error: Option<HostError>,
}

/// An error of the host's own, which is carried out through the script to the host again.
#[derive(Debug, Clone)]
pub struct HostError(pub Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for HostError {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for HostError {}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FailureKind {
    /// A `panic`, or a library function's complaint.
    Message(String),
    Overflow(Operation),
    DivisionByZero,
    BadShift {
        count: i64,
    },
    BadIndex {
        index: i64,
        len: usize,
    },
    /// `==` or hashing met a value that contains itself.
    Cycle,
    Depth,
    MemoryLimit {
        limit: usize,
    },
    /// The system refused an allocation, or its size does not fit in a word.
    OutOfMemory,
    Time {
        limit: Duration,
    },
    OutOfFuel,
    CompileMemory {
        limit: usize,
    },
    CompileTime {
        limit: Duration,
    },
    Interrupt,
    Denied(Capability),
    Output {
        cause: String,
    },
    /// A write to a file failed after its call had returned, and the program was never told.
    LostWrite(String),
    HostPanic {
        function: String,
        message: String,
    },
    /// The program calls a native function that nobody has provided.
    Unlinked {
        name: String,
    },
    /// A bug in Eldiro itself, such as a panic of the compiler.
    Internal {
        message: String,
    },
    /// Not an error: the program asked to end.
    Exit(i32),
    /// Not an error: nobody reads the output any more.
    ClosedPipe,
    /// Not an error: a host function tells its back end to park the run. It goes no further.
    Parked,
}

/// Arithmetic that can overflow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    Div,
    Neg,
}

impl Failure {
    #[cold]
    pub fn message(text: impl Into<String>) -> Self {
        FailureKind::Message(text.into()).into()
    }

    /// The failure of a `Fail` statement, whose operand is the message.
    ///
    /// # Safety
    ///
    /// The word must be a live string.
    #[cold]
    pub unsafe fn from_string(word: u64) -> Self {
        // SAFETY: passed on from the caller.
        Self::message(abridged(unsafe { Str::from_word(word) }.as_str()))
    }

    pub fn kind(&self) -> &FailureKind {
        &self.0.kind
    }

    /// The statement that each active function was running, innermost first.
    pub fn trace(&self) -> &[(FuncId, Site)] {
        &self.0.trace
    }

    /// The error of a [lost write](FailureKind::LostWrite), in a run that also failed otherwise.
    pub fn lost_write(&self) -> Option<&str> {
        self.0.lost_write.as_deref()
    }

    pub fn host_error(&self) -> Option<&HostError> {
        self.0.host_error.as_ref()
    }

    pub fn with_host_error(mut self, error: Option<HostError>) -> Self {
        self.0.host_error = error;
        self
    }

    #[inline]
    pub fn is_parked(&self) -> bool {
        matches!(self.0.kind, FailureKind::Parked)
    }

    /// Adds the next frame outwards to the trace.
    pub fn push_frame(&mut self, function: FuncId, site: Site) {
        let Details { kind, trace, .. } = &mut *self.0;
        let is_too_long = *kind == FailureKind::OutOfMemory && trace.len() == SHORT_TRACE_LEN;
        if !is_too_long && trace.try_reserve(1).is_ok() {
            trace.push((function, site));
        }
    }

    pub(crate) fn is_memory(&self) -> bool {
        matches!(
            self.kind(),
            FailureKind::MemoryLimit { .. } | FailureKind::OutOfMemory
        )
    }

    /// Whether the stop flag is its cause.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(
            self.kind(),
            FailureKind::Interrupt | FailureKind::Time { .. }
        )
    }

    /// A program that asks to exit has not succeeded if its last output was lost.
    pub(crate) fn or_unflushed(mut self, flushed: Outcome<()>) -> Self {
        if let (FailureKind::Exit(_), Err(lost)) = (self.kind(), flushed) {
            self.0.kind = lost.0.kind;
        }
        self
    }

    /// The failure of a run that has lost a write, and may have ended early as well.
    #[cold]
    pub(crate) fn with_lost_write(ending: Option<Self>, error: String) -> Self {
        let Some(mut failure) = ending else {
            return FailureKind::LostWrite(error).into();
        };
        match failure.kind() {
            // These have no diagnostic to add it to.
            FailureKind::Exit(_) | FailureKind::ClosedPipe | FailureKind::Output { .. } => {
                failure.0.kind = FailureKind::LostWrite(error);
            }
            _ => failure.0.lost_write = Some(error),
        }
        failure
    }
}

impl From<FailureKind> for Failure {
    #[cold]
    #[inline(never)]
    fn from(kind: FailureKind) -> Self {
        Self(Box::new(Details {
            kind,
            trace: Vec::new(),
            lost_write: None,
            host_error: None,
        }))
    }
}

impl FailureKind {
    pub fn code(&self) -> Code {
        Code::Error(match self {
            Self::Message(_) => 601,
            Self::Overflow(_) => 602,
            Self::DivisionByZero => 603,
            Self::BadShift { .. } => 604,
            Self::BadIndex { .. } => 605,
            Self::Cycle => 606,
            Self::Depth => 607,
            Self::MemoryLimit { .. } | Self::OutOfMemory | Self::CompileMemory { .. } => 608,
            Self::Time { .. } | Self::CompileTime { .. } => 609,
            Self::OutOfFuel => 615,
            Self::Interrupt | Self::Exit(_) | Self::Parked => 610,
            Self::Denied(_) => 611,
            Self::Output { .. } | Self::ClosedPipe | Self::LostWrite(_) => 612,
            Self::HostPanic { .. } | Self::Unlinked { .. } => 613,
            Self::Internal { .. } => 614,
        })
    }

    /// The next step to offer under the headline.
    pub fn help(&self) -> Option<&'static str> {
        Some(match self {
            Self::Overflow(Operation::Add) => "to wrap around on purpose, use `wrapping_add`",
            Self::Overflow(Operation::Sub) => "to wrap around on purpose, use `wrapping_sub`",
            Self::Overflow(Operation::Mul) => "to wrap around on purpose, use `wrapping_mul`",
            Self::BadIndex { .. } => "`get` gives `None` for an index that is out of range",
            Self::Cycle => "`same(a, b)` tests whether two values are one object",
            Self::Depth => "look for a recursion that never reaches its base case",
            Self::LostWrite(_) => {
                "a `File` held this write back; call its `close` to get such an error as an `Err`"
            }
            Self::Internal { .. } => "this is a bug in Eldiro; please report it with the program",
            _ => return None,
        })
    }
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(text) | Self::LostWrite(text) => f.write_str(text),
            Self::Overflow(operation) => {
                let operation = match operation {
                    Operation::Add => "addition",
                    Operation::Sub => "subtraction",
                    Operation::Mul => "multiplication",
                    Operation::Div => "division",
                    Operation::Neg => "negation",
                };
                write!(f, "integer overflow in {operation}")
            }
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::BadShift { count } => {
                write!(f, "cannot shift by {count}: the count must be from 0 to 63")
            }
            Self::BadIndex { index, len } => {
                write!(
                    f,
                    "index {index} is out of range for a list of length {len}"
                )
            }
            Self::Cycle => f.write_str("cannot compare or hash a value that contains itself"),
            Self::Depth => f.write_str("stack overflow: the call depth limit was reached"),
            Self::MemoryLimit { limit } => {
                write!(
                    f,
                    "out of memory: the limit of {} was reached",
                    Bytes(*limit)
                )
            }
            Self::OutOfMemory => f.write_str("out of memory: the system cannot provide that much"),
            Self::Time { limit } => write!(f, "timed out: the time limit of {limit:?} was reached"),
            Self::OutOfFuel => f.write_str("out of fuel: the host allows no more steps"),
            Self::CompileMemory { limit } => {
                let limit = Bytes(*limit);
                write!(
                    f,
                    "out of memory: the limit of {limit} for compiling was reached"
                )
            }
            Self::CompileTime { limit } => {
                write!(
                    f,
                    "timed out: the limit of {limit:?} for compiling was reached"
                )
            }
            Self::Interrupt => f.write_str("interrupted"),
            Self::Parked => f.write_str("parked"),
            Self::Denied(capability) => {
                let action = capability.action();
                write!(f, "the host does not allow this program to {action}")
            }
            Self::Output { cause } => write!(f, "cannot write the output: {cause}"),
            Self::HostPanic { function, message } => {
                write!(f, "the host function `{function}` panicked: {message}")
            }
            Self::Unlinked { name } => write!(f, "the host provides no function `{name}`"),
            Self::Internal { message } => write!(f, "internal error: {message}"),
            Self::Exit(code) => write!(f, "the program exited with code {code}"),
            Self::ClosedPipe => f.write_str("cannot write the output: the pipe is closed"),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

impl std::error::Error for Failure {}

/// A program's text as a message quotes it, so that no message takes long or much memory.
pub(crate) fn abridged(text: &str) -> Cow<'_, str> {
    match text.split_at(text.floor_char_boundary(MAX_QUOTED_BYTES)) {
        (_, "") => text.into(),
        (start, rest) => format!("{start}… ({} more bytes)", rest.len()).into(),
    }
}

/// A size in the largest unit that divides it.
struct Bytes(usize);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
        let exact = units
            .into_iter()
            .find(|(shift, _)| self.0 != 0 && self.0.trailing_zeros() >= *shift);
        let (shift, unit) = exact.unwrap_or((0, "bytes"));
        write!(f, "{} {unit}", self.0 >> shift)
    }
}

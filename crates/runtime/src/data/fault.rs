//! Why a value cannot be read or made, and where in it.

use std::fmt::{self, Display};

use mir::schema::{Family, Kind, Shape};

use crate::{Failure, HostError};

/// The most characters of the input, and the most variants, that go into a message.
const MAX_QUOTED_CHARS: usize = 60;
const MAX_LISTED_VARIANTS: usize = 12;

pub type Converted<T> = Result<T, Fault>;

#[derive(Debug)]
pub struct Fault(Box<Cause>);

#[derive(Debug)]
enum Cause {
    /// `path` leads from the whole value to the part that does not fit: `.items[0].price`.
    Mismatch {
        path: String,
        message: String,
        host_error: Option<HostError>,
    },
    /// What stopped the run, which is not the value's fault.
    Failure(Failure),
}

impl Fault {
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self(Box::new(Cause::Mismatch {
            path: String::new(),
            message: message.to_string(),
            host_error: None,
        }))
    }

    /// Says that what was found is no value of the shape.
    #[cold]
    pub(crate) fn expected(shape: &Shape, found: impl Display) -> Self {
        Self::new(format!("expected {}, found {found}", expectation(shape)))
    }

    /// Notes that the fault is in a field or an element of the value.
    #[cold]
    pub fn inside(mut self, step: impl Display) -> Self {
        if let Cause::Mismatch { path, .. } = &mut *self.0 {
            path.insert_str(0, &step.to_string());
        }
        self
    }

    /// Adds the error of the host's own conversion that has refused the value.
    pub fn with_host_error(mut self, error: Option<HostError>) -> Self {
        if let Cause::Mismatch { host_error, .. } = &mut *self.0 {
            *host_error = error;
        }
        self
    }

    pub fn host_error(&self) -> Option<&HostError> {
        match &*self.0 {
            Cause::Mismatch { host_error, .. } => host_error.as_ref(),
            Cause::Failure(failure) => failure.host_error(),
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &*self.0 {
            Cause::Failure(failure) => Some(failure),
            Cause::Mismatch { .. } => None,
        }
    }
}

/// What a text must be to have this shape, in the words of somebody who does not read the script.
fn expectation(shape: &Shape) -> String {
    let name = &shape.name;
    let meaning = match &shape.kind {
        Kind::Int => "a whole number",
        Kind::Float => "a number",
        Kind::Bool => "true or false",
        Kind::Char => "one character",
        Kind::String => "text",
        Kind::Map { .. } => "an object",
        Kind::Compound(compound) => match compound.family {
            Family::Struct => "an object",
            Family::Tuple if compound.variants[0].fields.is_empty() => "null",
            Family::Tuple | Family::Deque => "an array",
            Family::Date => "a date such as 2031-12-24",
            Family::DateTime => "a time such as 2031-12-24T18:30:00Z",
            Family::Option | Family::Json => return format!("a value (`{name}`)"),
            Family::Enum => {
                let mut names = Vec::from_iter(compound.variants.iter().map(|it| &*it.name));
                if names.len() > MAX_LISTED_VARIANTS {
                    names.splice(MAX_LISTED_VARIANTS.., ["…"]);
                }
                return format!("one of {} (`{name}`)", names.join(", "));
            }
        },
        _ => "an array",
    };
    format!("{meaning} (`{name}`)")
}

/// The start of some input, between quotes and with nothing that a terminal would obey.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

impl From<Failure> for Fault {
    #[cold]
    fn from(failure: Failure) -> Self {
        Self(Box::new(Cause::Failure(failure)))
    }
}

/// For a fault that the script is given no chance to handle.
impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match *fault.0 {
            Cause::Failure(failure) => failure,
            Cause::Mismatch { .. } => {
                Self::message(fault.to_string()).with_host_error(fault.host_error().cloned())
            }
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Failure(failure) => failure.kind().fmt(f),
            Cause::Mismatch { path, message, .. } if path.is_empty() => f.write_str(message),
            Cause::Mismatch { path, message, .. } => {
                write!(f, "in `{}`: {message}", path.trim_start_matches('.'))
            }
        }
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

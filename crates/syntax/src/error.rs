//! An error as tools outside Eldiro see it.
//!
//! A [`Diagnostic`] is internal, and changes as the messages get better. This is the part of it that
//! every release keeps.

use std::fmt;

use diagnostics::Diagnostic;

use crate::TextRange;

/// A mistake in a source text. It displays as its message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceError {
    code: String,
    message: String,
    range: TextRange,
}

impl SourceError {
    /// The errors among some diagnostics, without the warnings.
    #[doc(hidden)]
    pub fn among(diagnostics: Vec<Diagnostic>) -> Vec<Self> {
        let errors = diagnostics.into_iter().filter(Diagnostic::is_error);
        errors
            .map(|error| Self {
                code: error.code.to_string(),
                message: error.message,
                range: error.primary.span.range,
            })
            .collect()
    }

    /// The name of this kind of mistake, such as `E0101`, which `eldiro explain` takes.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// One line for people. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The bytes to blame. It may be empty where something is missing.
    pub fn range(&self) -> TextRange {
        self.range
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SourceError {}

//! Why a change is not made, and how that is put to the user.

use std::fmt;
use std::path::Path;

use diagnostics::Span;
use types::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    NoName,
    NotAName {
        text: String,
    },
    InLibrary {
        name: String,
    },
    InHost {
        name: String,
    },
    Module {
        name: String,
    },
    /// A word that may be a use, in code too broken to tell.
    Unclear(Quote),
    NewError {
        message: String,
    },
    Captured(Quote),
    Regrouped(Quote),
    Retyped(Quote),
    Unnameable {
        name: String,
    },
    Exported {
        name: String,
    },
    Assigned(Quote),
    Unused {
        name: String,
    },
    Converted {
        name: String,
    },
    Place,
    Reordered(Quote),
    Skipped(Quote),
    Repeated(Quote),
    Copied(Quote),
    Deferred(Quote),
}

/// The start of a piece of code, and where it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    code: String,
    file: String,
    line: usize,
}

impl Quote {
    const MAX_CHARS: usize = 30;

    pub(super) fn new(db: Db<'_>, span: Span) -> Self {
        let text = db.hir.file_text(span.file);
        let whole = &text[span.range];
        let start = whole.chars().take(Self::MAX_CHARS);
        let mut code: String = start.take_while(|c| !matches!(c, '\n' | '\r')).collect();
        if code.len() < whole.len() {
            code.push('…');
        }
        let file = Path::new(db.hir.file_name(span.file)).file_name();
        let before = &text[..span.range.start().into()];
        Self {
            code,
            file: file.unwrap_or_default().to_string_lossy().into_owned(),
            line: before.matches(super::layout::line_end(text)).count() + 1,
        }
    }
}

impl fmt::Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({}:{})", self.code, self.file, self.line)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoName => write!(f, "there is nothing to rename here"),
            Self::NotAName { text } => write!(f, "`{text}` cannot be a name"),
            Self::InLibrary { name } => write!(f, "`{name}` belongs to the library"),
            Self::InHost { name } => {
                write!(f, "`{name}` belongs to the host, which must rename it")
            }
            Self::Module { name } => write!(f, "the module `{name}` is named after its file"),
            Self::Unclear(it) => write!(f, "an error hides what {it} means; fix that first"),
            Self::NewError { message } => write!(f, "it would cause an error: {message}"),
            Self::Captured(it) => write!(f, "{it} would mean something else"),
            Self::Regrouped(it) => write!(f, "{it} would be read differently"),
            Self::Retyped(it) => write!(f, "{it} would have another type"),
            Self::Unnameable { name } => write!(f, "`{name}` cannot be named here"),
            Self::Exported { name } => write!(f, "`{name}` is `pub`, so other files may use it"),
            Self::Assigned(it) => write!(f, "{it} is assigned to"),
            Self::Unused { name } => write!(f, "`{name}` is never used"),
            Self::Converted { name } => {
                write!(f, "the type of `{name}` turns its value into a `dyn`")
            }
            Self::Place => write!(f, "this is assigned to, and a copy would not be"),
            Self::Reordered(it) => write!(f, "{it} would run in another order, and that matters"),
            Self::Skipped(it) => {
                write!(
                    f,
                    "{it} does not always run, and the value may fail or have an effect"
                )
            }
            Self::Repeated(it) => {
                write!(
                    f,
                    "{it} is in a loop, and the value may differ in each iteration"
                )
            }
            Self::Copied(it) => write!(f, "{it} has an effect or makes a new value each time"),
            Self::Deferred(it) => write!(
                f,
                "{it} runs when it is called, and the value may differ then"
            ),
        }
    }
}

impl std::error::Error for Refusal {}

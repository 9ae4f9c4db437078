//! Diagnostics: the one form that every stage gives its errors and warnings.
//!
//! The parts of a [`Diagnostic`] are those of rustc's:
//!
//! ```text
//! error[E0301]: expected `Float`, found `Int`     the code and the message
//!  --> a.eld:1:16
//!   |
//! 1 | let x: Float = 1
//!   |        -----   ^ this is an `Int`           the primary label
//!   |        |
//!   |        expected because of this             a secondary label
//!   |
//!   = help: write `1.0`                           the title of a fix
//! ```
//!
//! A diagnostic is plain data: it does not know whether a terminal, a JSON reader or an editor will
//! show it. A [`Report`] joins diagnostics to the texts that they point into, and can be printed
//! whatever ranges it holds. Each code has a longer explanation in `explanations/`.
//!
//! This crate does no I/O, and is internal to Eldiro.

#![forbid(unsafe_code)]

mod excerpt;
mod explanation;
mod render;
mod report;
mod source_file;
mod spelling;

use std::fmt;
use std::panic::Location;

pub use explanation::{Explanation, explanations};
pub use render::Style;
pub use report::Report;
pub use source_file::{Position, SourceFile};
pub use spelling::is_misspelling;
pub use text_size::{TextRange, TextSize};

/// An error or a warning about a program.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub code: Code,
    /// The headline: lower case, no full stop, code in backticks.
    pub message: String,
    /// The place to blame.
    pub primary: Label,
    /// Other places that explain the cause.
    pub secondary: Vec<Label>,
    /// Facts that belong to no one place, such as a call trace.
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub fix: Option<Fix>,
    /// Kept out of [`Fix`], which code outside Eldiro builds and matches field by field.
    fix_basis: Option<FixBasis>,
}

/// The stable name of a kind of diagnostic, such as `E0301` or `W0201`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Code {
    Error(u16),
    Warning(u16),
}

/// A source text: a file, a library module or one REPL input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a source text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub range: TextRange,
}

/// A span with a remark, which may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// Edits that remove a diagnostic.
///
/// A tool may apply them with nobody looking, so they must give the program that was meant,
/// wherever the mistake stands. A mere guess is offered as help instead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// Where a fix comes from, and what it rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct FixBasis {
    origin: &'static Location<'static>,
    assumption: Option<Assumption>,
}

/// What a fix that is made before type checking assumes about the types. Once they are known, the
/// fix is withdrawn unless the assumption holds. Each variant shows the code that is being fixed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assumption {
    /// `not x`
    NegatesBool,
    /// `a and b`, `a or b`
    JoinsBools,
    /// `a === b`, which between objects asks whether they are one.
    ComparesValues,
    /// `x++`
    StepsNumber,
    /// `a div b`
    DividesInts,
    /// `len(x)`
    ArgumentHasMethod,
    /// `x += y` on a variable that is not `mut`, which in Python extends a list in place.
    RebindsVariable,
    /// `u32` or `1u8`, which an `Int` can stand for only if no code counts on the width.
    WidthIsUnused,
}

/// Replaces the text of a span.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>, span: Span) -> Self {
        Self {
            code,
            message: counted(message),
            primary: Label {
                span,
                message: String::new(),
            },
            secondary: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            fix: None,
            fix_basis: None,
        }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.code, Code::Error(_))
    }

    /// The blamed place, then the others.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        std::iter::once(&self.primary).chain(&self.secondary)
    }

    /// Sets the remark under the blamed span.
    pub fn with_label(mut self, message: impl Into<String>) -> Self {
        self.primary.message = counted(message);
        self
    }

    pub fn with_secondary(mut self, span: Span, message: impl Into<String>) -> Self {
        self.secondary.push(Label {
            span,
            message: counted(message),
        });
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(counted(note));
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help.push(counted(help));
        self
    }

    /// Offers a fix of one edit. Its title is shown as help too.
    #[track_caller]
    pub fn with_fix(self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        self.with_edits(title, vec![Edit::replace(span, text)])
    }

    /// Offers a fix of several edits, which are in source order and do not overlap.
    #[track_caller]
    pub fn with_edits(mut self, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        self.fix = Some(Fix {
            title: counted(title),
            edits,
        });
        self.fix_basis = Some(FixBasis {
            origin: Location::caller(),
            assumption: None,
        });
        self
    }

    /// Makes the fix depend on the types.
    pub fn assuming(mut self, assumption: impl Into<Option<Assumption>>) -> Self {
        if let Some(basis) = &mut self.fix_basis {
            basis.assumption = assumption.into();
        }
        self
    }

    /// What the fix assumes, if there is one.
    pub fn assumption(&self) -> Option<Assumption> {
        self.fix.as_ref().and(self.fix_basis)?.assumption
    }

    /// The line of the compiler that offers the fix. The tests require a program for each such line.
    pub fn fix_origin(&self) -> Option<&'static Location<'static>> {
        Some(self.fix.as_ref().and(self.fix_basis)?.origin)
    }

    /// Takes back the edits of the fix, and keeps its title as help.
    pub fn with_fix_as_help(mut self) -> Self {
        self.help.extend(self.fix.take().map(|fix| fix.title));
        self
    }

    /// Keeps the fix if the condition holds, and otherwise only its title, as help.
    pub fn keep_fix_if(self, is_sure: bool) -> Self {
        if is_sure {
            self
        } else {
            self.with_fix_as_help()
        }
    }
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: counted(text),
        }
    }

    pub fn insert(file: FileId, offset: TextSize, text: impl Into<String>) -> Self {
        Self::replace(Span::new(file, TextRange::empty(offset)), text)
    }
}

/// Counts a text against the compiler's budget, since one long name may be quoted many times over.
/// Each text is copied once or twice more on its way to a host.
fn counted(text: impl Into<String>) -> String {
    let text = text.into();
    cancellation::spend(3 * text.len());
    text
}

impl Span {
    pub fn new(file: FileId, range: TextRange) -> Self {
        Self { file, range }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Error(number) => write!(f, "E{number:04}"),
            Self::Warning(number) => write!(f, "W{number:04}"),
        }
    }
}

//! The mistakes in a host's declarations, or in the use of them.

use diagnostics::{Code, Diagnostic, Span};
use smol_str::SmolStr;

use super::Error;

pub(crate) enum HostError {
    /// A statement or a test.
    Code,
    /// The value of a `let`.
    Value,
    ModuleNamedStd,
    Unreadable {
        reason: String,
    },
    /// A constant in the `impl` of a trait, or of a type that is no struct or enum.
    MisplacedConstant,
    /// `first` is in another file, or in another part of the same `mod` or type.
    DeclaredTwice {
        name: SmolStr,
        first: Span,
    },
    AssignedConstant {
        name: String,
    },
}

impl Error for HostError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let error = |code, message: &str| Diagnostic::new(Code::Error(code), message, span);
        match self {
            Self::Code => error(222, "a host's declarations cannot hold code to run")
                .with_help("move it to a script, whose name does not end in `.d.eld`"),
            Self::Value => error(222, "a variable of the host gets its value from the host")
                .with_help("write only its name and its type, as in `pub let LIMIT: Int`"),
            Self::ModuleNamedStd => error(204, "the module `std` is the library")
                .with_help("give the host's module another name"),
            Self::Unreadable { reason } => {
                error(205, "cannot load the host's declarations").with_note(reason)
            }
            Self::MisplacedConstant => error(222, "a constant cannot belong to this `impl`")
                .with_help("put it in an `impl` of a struct or an enum that names no trait"),
            Self::AssignedConstant { name } => error(
                209,
                &format!("cannot assign to `{name}`, which only the host can set"),
            )
            .with_help("copy it to a variable of the script, with `let mut`"),
            Self::DeclaredTwice { name, first } => {
                error(204, &format!("the host declares `{name}` twice"))
                    .with_label("declared again here")
                    .with_secondary(first, "first declared here")
            }
        }
    }
}

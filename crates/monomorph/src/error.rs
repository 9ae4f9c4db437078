//! The errors that show only once every type is concrete.

use diagnostics::{Code, Diagnostic, Span};
use smol_str::SmolStr;

use crate::instance::{MAX_DEPTH, MAX_INSTANCES};

pub(crate) enum Error {
    EndlessInstantiation { name: SmolStr },
    TooManyInstances,
    MatchTooComplex,
    NotComparable { ty: String },
    NotOrdered { ty: String },
}

impl Error {
    pub(crate) fn at(self, span: Span) -> Diagnostic {
        match self {
            Self::EndlessInstantiation { name } => {
                let message = format!("`{name}` is needed for ever larger types");
                Diagnostic::new(Code::Error(501), message, span).with_help(format!(
                    "generic code is compiled once for each choice of types, which may nest \
                     {MAX_DEPTH} deep and have {} parts; a `dyn` type ends the growth",
                    types::MAX_TYPE_SIZE
                ))
            }
            Self::TooManyInstances => {
                let message = format!("generic code is needed for over {MAX_INSTANCES} types");
                Diagnostic::new(Code::Error(501), message, span)
                    .with_help("generic code is compiled once for each choice of types")
            }
            Self::MatchTooComplex => Diagnostic::new(
                Code::Error(502),
                "this pattern has too many combinations",
                span,
            )
            .with_help("test some of its parts in a guard, or in a nested `match`"),
            Self::NotComparable { ty } => Diagnostic::new(
                Code::Error(503),
                format!("cannot test `{ty}` for equality"),
                span,
            )
            .with_label("this uses `==` on it")
            .with_help("it holds a function or a `dyn` value; compare with `cmp` instead"),
            Self::NotOrdered { ty } => {
                Diagnostic::new(Code::Error(503), format!("cannot order `{ty}`"), span)
                    .with_label("this compares a value that holds one")
                    .with_help(
                        "the `impl Ord` of that value has a bound that its type arguments lack",
                    )
            }
        }
    }
}

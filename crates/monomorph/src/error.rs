//! The errors that show only once every type is concrete.

use diagnostics::{Code, Diagnostic, Span};
use smol_str::SmolStr;

use crate::instance::{MAX_DEPTH, MAX_INSTANCES};
use crate::schema::MAX_SHAPES;

pub(crate) enum Error {
    EndlessInstantiation {
        name: SmolStr,
    },
    TooManyInstances,
    MatchTooComplex,
    NotComparable {
        ty: String,
    },
    NotOrdered {
        ty: String,
    },
    /// A method that changes a host's value type is used where its result cannot be stored back.
    LostChange {
        method: SmolStr,
        ty: String,
    },
    NotJsonKey {
        map: String,
        key: String,
    },
    /// The type is no struct, or has this field of this type.
    NotFlat {
        ty: String,
        role: &'static str,
        field: Option<(SmolStr, String)>,
    },
    TooManyParts {
        ty: String,
    },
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
            Self::LostChange { method, ty } => {
                let message = format!("the change that `{method}` makes would be lost");
                Diagnostic::new(Code::Error(321), message, span)
                    .with_label(format!("this runs it on a copy, as `{ty}` is a value"))
                    .with_help(format!(
                        "use it directly on a `mut` variable or a field whose type is known to be `{ty}`"
                    ))
            }
            Self::NotJsonKey { map, key } => {
                Diagnostic::new(Code::Error(504), format!("`{map}` cannot be JSON"), span)
                    .with_label(format!("the key of an object cannot be `{key}`"))
                    .with_help(
                        "use keys that are strings, `Int`s or plain variants, or a list of pairs",
                    )
            }
            Self::NotFlat { ty, role, field } => {
                let label = match field {
                    Some((name, ty)) => format!("its field `{name}` is `{ty}`, not a single value"),
                    None => "it is not a struct".to_owned(),
                };
                Diagnostic::new(Code::Error(504), format!("`{ty}` cannot be {role}"), span)
                    .with_label(label)
                    .with_help(
                        "use a struct whose fields are numbers, text, `Bool`s, dates or plain \
                         variants, or `Option`s of them",
                    )
            }
            Self::TooManyParts { ty } => Diagnostic::new(
                Code::Error(504),
                format!("`{ty}` is too large to be data"),
                span,
            )
            .with_label(format!("it is made of over {MAX_SHAPES} types")),
        }
    }
}

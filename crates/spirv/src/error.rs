//! Why a function cannot be a shader, in the user's words.

use diagnostics::{Code, Diagnostic, Span};
use mir::SiteData;
use smol_str::SmolStr;

use crate::Environment;

/// A longer call path shows only its ends.
const MAX_CALLS_SHOWN: usize = 8;

/// Why a function's signature is not a kernel's.
#[derive(Debug)]
pub enum SignatureError {
    Param { ty: String },
    Result { ty: String },
    Generic,
}

impl SignatureError {
    pub fn at(self, kernel: &str, span: Span) -> Diagnostic {
        let (label, help) = match self {
            Self::Param { ty } => (format!("this takes `{ty}`"), ELEMENTS),
            Self::Result { ty } => (format!("this returns `{ty}`"), ELEMENTS),
            Self::Generic => (
                "this is generic".to_owned(),
                "write the types of its parameters, or call it from a function that has them",
            ),
        };
        let message = format!("`{kernel}` cannot be a kernel");
        let diagnostic = Diagnostic::new(Code::Error(701), message, span);
        diagnostic.with_label(label).with_help(help)
    }
}

const ELEMENTS: &str = "a kernel takes `Int`s, `Float`s and `Bool`s, and returns one of them";

/// Something that the kernel reaches and a shader cannot do.
pub(crate) enum Problem {
    Strings,
    Lists,
    Maps,
    FunctionValues,
    Panic,
    Native { name: SmolStr },
    Recursion { name: SmolStr },
    SharedRecord,
    Iterator,
    NotConstant { name: SmolStr },
    NeedsSinglePrecision { name: &'static str },
    TooLarge,
}

impl Problem {
    /// `path` runs from the kernel inwards, and ends at the statement to blame.
    pub(crate) fn at(self, env: Environment<'_>, path: &[&SiteData]) -> Diagnostic {
        let own_span = |site: &SiteData| site.span.filter(|span| !(env.is_library)(span.file));
        let own: Vec<_> = (path.iter())
            .filter_map(|site| Some((site.function.as_str(), own_span(site)?)))
            .collect();
        let span = own.last().map(|&(_, span)| span).unwrap_or_default();
        let in_library = path.iter().rev().take_while(|it| own_span(it).is_none());
        let library_call = in_library.map(|site| site.function.as_str()).last();
        let library_call = library_call.filter(|name| !name.is_empty() && !name.contains("::_"));
        // The default of a parameter is a function such as `assert.message`.
        let library_call = library_call.and_then(|name| name.split('.').next());
        let mut diagnostic = self.describe(library_call, span);

        let calls = own.windows(2).enumerate();
        let is_shown = |at: usize| at.min(own.len() - at - 2) < MAX_CALLS_SHOWN / 2;
        let mut names = Vec::from_iter(own.first().map(|(kernel, _)| format!("`{kernel}`")));
        for (at, call) in calls {
            let [(caller, span), (callee, _)] = [call[0], call[1]];
            if is_shown(at) {
                diagnostic =
                    diagnostic.with_secondary(span, format!("`{caller}` calls `{callee}`"));
                names.push(format!("`{callee}`"));
            } else if is_shown(at - 1) {
                names.push("…".to_owned());
            }
        }
        diagnostic.with_note(format!("call path: {}", names.join(" → ")))
    }

    fn describe(self, library_call: Option<&str>, span: Span) -> Diagnostic {
        let error = |code, message: String| Diagnostic::new(code, message, span);
        let unsupported = |what: &str| {
            let diagnostic = match library_call {
                Some(name) => error(Code::Error(702), format!("a shader cannot call `{name}`")),
                None => error(Code::Error(702), format!("a shader cannot {what}")),
            };
            diagnostic.with_help("it can compute with numbers, tuples, enums and structs")
        };
        match self {
            Self::Strings => unsupported("use strings"),
            Self::Lists => unsupported("use lists"),
            Self::Maps => unsupported("use maps or sets"),
            Self::FunctionValues => unsupported("use closures, function values or `dyn`"),
            Self::Native { name } => unsupported(&format!("call `{name}`")),
            Self::Panic => {
                let mut diagnostic = unsupported("panic");
                diagnostic.help.clear();
                diagnostic.with_help("it has no way to fail; return a value that means failure")
            }
            Self::Recursion { name } => {
                error(Code::Error(703), "a shader cannot use recursion".to_owned())
                    .with_label(format!("`{name}` is called while it is still running"))
                    .with_help("write it as a loop")
            }
            Self::SharedRecord => error(
                Code::Error(704),
                "a shader has no heap for this value to live on".to_owned(),
            )
            .with_help(
                "a shader cannot hold a recursive type, or change a struct that several variables \
                 may share; make a new struct instead",
            ),
            Self::Iterator => error(
                Code::Error(704),
                "a shader has no heap for this iterator to live on".to_owned(),
            )
            .with_help(
                "it must become a plain loop: do not let a branch or a loop choose which iterator a \
                 variable holds",
            ),
            Self::NotConstant { name } => error(
                Code::Error(705),
                format!("a shader cannot use `{name}`, which is not a constant"),
            )
            .with_help(
                "a constant is a top-level `let` of numbers that nothing changes, made of other \
                 constants, operators and short calls; pass anything else as a parameter",
            ),
            Self::NeedsSinglePrecision { name } => error(
                Code::Error(706),
                format!("Vulkan has no `{name}` for 64-bit floats"),
            )
            .with_help("`--float32` makes every `Float` 32 bits wide, and allows it"),
            Self::TooLarge => error(
                Code::Error(702),
                "this is more than SPIR-V allows in one function".to_owned(),
            )
            .with_help("split it up, with less nesting or fewer parameters and arms in each part"),
        }
    }
}

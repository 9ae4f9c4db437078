//! The words of each error and warning, with one function for each topic. Those about the code in
//! bodies are in `code`.

mod code;

use diagnostics::{Assumption, Code};

use super::*;
use crate::habits::has_other_width;

impl Error for NameError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::Unknown {
                expected,
                name,
                hint,
            } => unknown_name(expected, &name, hint, span),
            Self::NoMember {
                parent,
                name,
                similar,
                is_type,
            } => {
                let what = if is_type { "variant" } else { "item" };
                let diagnostic = error(span, 202, format!("{parent} has no {what} `{name}`"));
                if is_type && similar.is_none() && !parent.starts_with("enum") {
                    return diagnostic.with_help("a pattern cannot name a constant or a function; compare in a guard: `x if x == …`");
                }
                did_you_mean(diagnostic, similar)
            }
            Self::Private {
                name,
                noun,
                defined,
                make_public,
            } => {
                let message = format!("{noun} `{name}` is private to its module");
                let diagnostic =
                    error(span, 203, message).with_secondary(defined, "defined here without `pub`");
                match make_public {
                    Some(edit) => diagnostic.with_edits("mark it `pub`", vec![edit]),
                    None => diagnostic,
                }
            }
            Self::HiddenFields { name } => {
                let message = format!("the fields of `{name}` are private to the library");
                error(span, 203, message).with_help(match name.as_str() {
                    "Iter" => "make one with `yield`, `.iter()` or `Iter::from_fn`".to_owned(),
                    _ => format!("use its functions, such as `{name}::new`"),
                })
            }
            Self::AmbiguousGlob {
                name,
                places: [first, second],
            } => error(span, 206, format!("two glob imports bring a `{name}`"))
                .with_secondary(first, "it could be this one")
                .with_secondary(second, "or this one")
                .with_help("import the one you mean by name, or write its path"),
            Self::WrongKind {
                name,
                noun,
                expected,
                defined,
                help,
            } => {
                let message = format!("expected {expected}, found {noun} `{name}`");
                let mut diagnostic = error(span, 207, message);
                diagnostic.help.extend(help);
                match defined {
                    Some(defined) => diagnostic.with_secondary(defined, "defined here"),
                    None => diagnostic,
                }
            }
            Self::SelfOutsideMethod => error(span, 222, "`self` outside a method").with_help(
                "a function in an `impl` or a trait has `self` if that is its first parameter",
            ),
            Self::SelfTypeOutsideImpl => {
                let message = "`Self` outside the methods of an `impl` or a trait";
                error(span, 222, message).with_help("write the type's name")
            }
            Self::UsedBeforeLet {
                name,
                bound,
                is_own_value,
            } => {
                let help = match is_own_value {
                    true => {
                        "a variable is not in scope in its own value; a closure that calls itself is written `let fn`"
                    }
                    false => {
                        "a top-level variable is visible only below its `let`, to functions too"
                    }
                };
                error(span, 223, format!("`{name}` is used before it is defined"))
                    .with_secondary(here(bound), "defined here")
                    .with_help(help)
            }
            Self::NestedFnCaptures { name, bound } => {
                let message = format!("a nested function cannot use the variable `{name}`");
                error(span, 223, message)
                    .with_secondary(here(bound), "it is defined outside the function")
                    .with_help("pass it as an argument, or make the function a closure by writing `let fn`")
            }
        }
    }
}

impl Error for ImportError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::UnknownModule {
                name,
                files,
                in_std,
            } => {
                let diagnostic = error(span, 205, format!("cannot find module `{name}`"))
                    .with_label(format!("there is no file {}", list(&files, "or")));
                match in_std {
                    true => diagnostic.with_fix(
                        format!("for the library's module, write `std::{name}`"),
                        point(span, span.range.start()),
                        "std::",
                    ),
                    false => diagnostic.with_help("paths start from the folder of the entry file"),
                }
            }
            Self::UnknownStdModule { name, similar } => {
                let message = if name.is_empty() {
                    "`std` is not a module itself".into()
                } else {
                    format!("`std` has no module `{name}`")
                };
                let modules: Vec<_> = suggest::std_modules().collect();
                did_you_mean(error(span, 205, message), similar)
                    .with_help(format!("its modules are {}", list(&modules, "and")))
            }
            Self::UnreadableModule { file, reason } => {
                error(span, 205, format!("cannot load `{file}`")).with_label(reason)
            }
            Self::FileOrItem { name, file, outer } => {
                let message =
                    format!("`{name}` is both the file `{file}` and an item of `{outer}`");
                error(span, 206, message).with_help("rename one of them")
            }
            Self::UntypedExportInCycle { name } => {
                let message = format!("`pub let {name}` needs its type written");
                error(span, 219, message)
                    .with_label("this module is in a cycle of imports")
                    .with_help(format!("write `pub let {name}: Type = …`"))
            }
            Self::UnusedImport { name, removal } => {
                let diagnostic = match name {
                    Some(name) => warning(span, 202, format!("unused import `{name}`")),
                    None => warning(span, 202, "unused import"),
                };
                match removal {
                    Some(range) => diagnostic.with_fix("remove it", here(range), ""),
                    None => diagnostic,
                }
            }
        }
    }
}

impl Error for ItemError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::Duplicate { what, name, first } => {
                error(span, 204, format!("the {what} `{name}` is defined twice"))
                    .with_label("defined again here")
                    .with_secondary(here(first), "first defined here")
            }
            Self::DuplicateTypeParam { name } => {
                let message = format!("there is already a type parameter `{name}`");
                error(span, 204, message)
            }
            Self::TypeArgumentCount {
                name,
                expected,
                found,
            } => {
                let message = format!("`{name}` takes {}", count(expected, "type argument"));
                let diagnostic = error(span, 208, message)
                    .with_label(format!("found {}", count(found, "argument")));
                match expected {
                    0 => diagnostic,
                    _ => diagnostic.with_help(format!(
                        "write `{name}<{}>`",
                        vec!["…"; expected].join(", ")
                    )),
                }
            }
            Self::UntypedMethodParam { name } => {
                error(span, 219, format!("the parameter `{name}` needs a type")).with_help(
                    "a method writes its signature in full; only a free function's is inferred",
                )
            }
            Self::UntypedGenerator => {
                error(span, 219, "a generator of a trait must write its result")
                    .with_help("write `-> Iter<T>`, with the type of the items for `T`")
            }
            Self::InferInSignature => {
                error(span, 219, "`_` is not allowed in the types of an item").with_help(
                    "write the type; a free function may also leave the whole annotation out",
                )
            }
            Self::NoBody { name } => error(span, 220, format!("function `{name}` has no body"))
                .with_help("only a method of a trait may leave it out"),
            Self::StructWithoutBraces { name, end } => {
                let diagnostic = error(span, 220, format!("struct `{name}` has no braces"));
                let title = format!("for a struct with no fields, write `{name} {{}}`");
                match end {
                    Some(end) => diagnostic.with_fix(title, point(span, end), " {}"),
                    None => diagnostic.with_help("put its fields between `{` and `}`"),
                }
            }
            Self::BareImpl { name } => {
                let message = format!("cannot add methods to `{name}` without a trait");
                error(span, 221, message)
                    .with_label("not a struct or an enum of this program")
                    .with_help(format!(
                        "declare a trait with the methods, and write `impl YourTrait for {name}`"
                    ))
            }
            Self::NestedPub => error(span, 222, "only the top level of a file can be `pub`"),
            Self::NestedTest => error(span, 222, "a test belongs at the top level of a file"),
            Self::UncalledMain => warning(span, 204, "`main` is never called")
                .with_label("a program starts at its top-level statements, and this has none")
                .with_help("add `main()` at the end of the file"),
        }
    }
}

impl Error for DefaultError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::Untyped { name } => {
                let message = format!("the parameter `{name}` has a default, so it needs a type");
                error(span, 219, message).with_help(format!("write `{name}: Type = …`"))
            }
            Self::NotLast { name, first } => error(
                span,
                225,
                format!("`{name}` has no default, but follows a parameter with one"),
            )
            .with_secondary(here(first), "this has a default")
            .with_help("put the parameters with defaults last"),
            Self::InImplOfTrait => error(span, 225, "the `impl` of a trait cannot give a default")
                .with_help("a trait's method has the defaults of its declaration in the trait"),
            Self::NamesSibling {
                name,
                noun,
                declared,
            } => error(
                span,
                225,
                format!("a default cannot use the {noun} `{name}`"),
            )
            .with_secondary(here(declared), "declared here")
            .with_help(
                "make it an `Option` that is `None` by default, and choose where it is used",
            ),
            Self::Exit { keyword } => error(span, 225, format!("a default cannot use `{keyword}`"))
                .with_help("it must give a value; call a function that does the rest"),
        }
    }
}

impl Error for AliasError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        match self {
            Self::Cycle { name, through } => {
                let diagnostic = error(span, 226, format!("the alias `{name}` mentions itself"))
                    .with_help("a type that holds itself is a struct or an enum");
                match through {
                    Some(next) => diagnostic.with_secondary(next, "by way of this one"),
                    None => diagnostic,
                }
            }
            Self::TooLarge { limit } => error(span, 226, "this alias stands for too large a type")
                .with_label(format!("written out, it has more than {limit} parts"))
                .with_help("make a struct of some of them"),
            Self::Bound => error(span, 226, "the parameter of an alias cannot have a bound")
                .with_help("write the bound on the functions that need it"),
        }
    }
}

fn error(span: Span, code: u16, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Error(code), message, span)
}

fn warning(span: Span, code: u16, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Warning(code), message, span)
}

/// The empty span at `offset` in the file of `span`, where a fix can insert text.
fn point(span: Span, offset: TextSize) -> Span {
    Span::new(span.file, TextRange::empty(offset))
}

fn did_you_mean(error: Diagnostic, similar: Option<Similar>) -> Diagnostic {
    let Some(Similar { name, is_sure }) = similar else {
        return error;
    };
    let span = error.primary.span;
    error
        .with_fix(format!("did you mean `{name}`?"), span, name)
        .keep_fix_if(is_sure)
}

fn unknown_name(expected: Expected, name: &str, hint: Option<Hint>, span: Span) -> Diagnostic {
    let code = match expected {
        Expected::Variant => 215,
        _ => 201,
    };
    let (noun, _) = expected.nouns();
    let error =
        error(span, code, format!("unknown {noun} `{name}`")).with_label("not found in this scope");
    match hint {
        None => error,
        Some(Hint::Edit { title, range, text }) => error
            .with_fix(title, Span { range, ..span }, text)
            .assuming(has_other_width(name).then_some(Assumption::WidthIsUnused)),
        Some(Hint::Method { range, text }) => {
            let title = format!("`{name}` is a method: write `{text}`");
            error
                .with_fix(title, Span { range, ..span }, text)
                .assuming(Assumption::ArgumentHasMethod)
        }
        Some(Hint::Similar(name)) => error.with_help(format!("did you mean `{name}`?")),
        Some(Hint::Replace(text)) => error.with_help(format!("perhaps write `{text}`")),
        Some(Hint::Import { path, .. }) => error.with_help(format!("add `use {path}`")),
        Some(Hint::Note(note)) => error.with_help(note),
    }
}

fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

/// `` `a`, `b` and `c` ``
fn list(names: &[impl AsRef<str>], conjunction: &str) -> String {
    let quoted: Vec<_> = names
        .iter()
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => quoted.concat(),
    }
}

//! The words of each error and warning, with one function for each topic.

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
                error(span, 203, message)
                    .with_help(format!("use its functions, such as `{name}::new`"))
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
                        "a variable is not in scope in its own value; for recursion, write a `fn`"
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
                    .with_help("pass it as an argument, or write a closure: `let f = || …`")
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

impl Error for VariableError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        match self {
            Self::Immutable {
                name,
                bound,
                is_copy,
                owns_list,
                make_mutable,
            } => {
                let message = format!("cannot assign to `{name}`, which is not `mut`");
                let diagnostic = error(span, 209, message).with_secondary(bound, "bound here");
                match make_mutable {
                    Some(edits) => diagnostic
                        .with_edits(format!("declare it as `mut {name}`"), edits)
                        .assuming((!owns_list).then_some(Assumption::RebindsVariable)),
                    None if is_copy => diagnostic.with_help(
                        "`mut` would change only this name: assign to a field or an index, or return the new value",
                    ),
                    None => diagnostic.with_help(format!(
                        "make a variable that can change: `let mut {name} = {name}`"
                    )),
                }
            }
            Self::NotAPlace {
                is_tuple_field: true,
                ..
            } => error(span, 210, "cannot assign to a part of a tuple")
                .with_help("tuples never change; assign a whole new one, or use a struct"),
            Self::NotAPlace { is_tuple: true, .. } => {
                error(span, 210, "cannot assign to several places at once")
                    .with_help("assign one at a time, or bind new variables with `let (a, b) = …`")
            }
            Self::NotAPlace { .. } => error(span, 210, "cannot assign to this")
                .with_label("not a variable, a field or an index"),
            Self::UnusedVariable {
                name,
                is_assigned: true,
                ..
            } => {
                let message = format!("variable `{name}` is assigned but never read");
                warning(span, 201, message)
            }
            Self::UnusedVariable {
                name, mark_unused, ..
            } => unused_variable(&name, mark_unused.unwrap_or_default(), span),
        }
    }
}

impl Error for FieldError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::UnknownField {
                owner,
                name,
                similar,
                shorthand,
                defined,
            } => {
                let diagnostic = error(span, 212, format!("`{owner}` has no field `{name}`"))
                    .with_secondary(defined, "defined here");
                match (similar, shorthand) {
                    (Some(Similar { name, is_sure }), Some((range, value))) => {
                        let field = format!("{name}: {value}");
                        diagnostic
                            .with_fix(format!("did you mean `{field}`?"), here(range), field)
                            .keep_fix_if(is_sure)
                    }
                    (similar, _) => did_you_mean(diagnostic, similar),
                }
            }
            Self::FieldTwice { name, first } => {
                error(span, 212, format!("the field `{name}` is written twice"))
                    .with_secondary(here(first), "first written here")
            }
            Self::MissingFields {
                owner,
                first,
                count,
                in_pattern,
            } => {
                let fields = if count == 1 { "field" } else { "fields" };
                let names = match count - first.len() {
                    0 => list(&first, "and"),
                    more => format!("`{}` and {more} more", first.join("`, `")),
                };
                let message = format!("this `{owner}` lacks the {fields} {names}");
                let diagnostic = error(span, 212, message);
                if in_pattern {
                    diagnostic.with_help("to ignore the other fields, end the pattern with `..`")
                } else {
                    diagnostic
                }
            }
            Self::WrongShape {
                name,
                shape,
                example,
                defined,
            } => {
                let has = match shape {
                    Shape::Unit => "no fields",
                    Shape::Tuple => "fields in parentheses",
                    Shape::Named => "named fields",
                };
                error(span, 213, format!("`{name}` has {has}"))
                    .with_secondary(defined, "defined here")
                    .with_help(format!("write `{example}`"))
            }
            Self::FieldCount {
                name,
                expected,
                found,
                defined,
            } => {
                let message = format!("`{name}` has {}", count(expected, "field"));
                error(span, 213, message)
                    .with_label(format!("this pattern has {}", count(found, "field")))
                    .with_secondary(defined, "defined here")
            }
        }
    }
}

impl Error for PatternError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::BoundTwice { name, first } => {
                error(span, 204, format!("`{name}` is bound twice"))
                    .with_label("bound again here")
                    .with_secondary(here(first), "first bound here")
            }
            Self::RestInTuple => error(span, 213, "a tuple pattern cannot hold `..`")
                .with_help("write `_` for each part to ignore"),
            Self::NotInEveryAlternative { name, bound } => {
                let message = format!("`{name}` is not bound in every alternative");
                error(span, 214, message)
                    .with_label(format!("this one does not bind `{name}`"))
                    .with_secondary(here(bound), "bound here")
            }
            Self::MutInOneAlternative { name, first } => {
                let message = format!("`{name}` is `mut` in only some alternatives");
                error(span, 214, message).with_secondary(here(first), "first bound here")
            }
            Self::VariantInIrrefutablePattern { name } => {
                let message = format!("`{name}` is a variant, so it cannot name a variable here");
                error(span, 215, message)
                    .with_help("to test for it, use `match`, `if let` or `let … else`")
            }
            Self::EmptyRangePattern => {
                error(span, 216, "this range matches nothing").with_label("it starts after its end")
            }
            Self::RangePatternType => {
                let message = "the ends of a range pattern are two `Int`s or two `Char`s";
                error(span, 216, message)
                    .with_help("for other types, use a guard: `x if a <= x && x <= b`")
            }
        }
    }
}

impl Error for ExprError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::OutsideLoop { keyword } => {
                error(span, 211, format!("`{keyword}` outside a loop"))
            }
            Self::JumpOutOfClosure { keyword } => {
                error(span, 211, format!("`{keyword}` cannot leave a closure"))
                    .with_help("the loop is outside the closure; `return` ends the closure itself")
            }
            Self::JumpInCondition { keyword } => {
                let message = format!("`{keyword}` in the condition of a `while`");
                error(span, 211, message).with_help("move it into the body, or use `loop`")
            }
            Self::BreakWithValue { keyword } => {
                let message = format!("`break` cannot give a `{keyword}` a value");
                error(span, 211, message).with_help("only `loop` has a value")
            }
            Self::ReturnInScript => error(span, 211, "`return` outside a function")
                .with_help("to end the program, `use std::process` and call `process::exit(0)`"),
            Self::LetChain => error(span, 218, "a `let` condition cannot be joined with `&&`")
                .with_help("nest a second `if`, or write a `match` with a guard"),
            Self::OpenRange => error(span, 216, "this range needs both its ends")
                .with_help("only an index may leave one out, as in `xs[1..]`"),
            Self::NotInfix { name, fits_symbol } => not_infix(&name, span).keep_fix_if(fits_symbol),
            Self::MixedGrouping {
                first,
                second,
                first_range,
                level,
            } => {
                let message = format!("`{first}` and `{second}` group in opposite directions");
                error(span, 218, message)
                    .with_secondary(here(first_range), format!("both are at level {level}"))
                    .with_help("add parentheses")
            }
            Self::ChainedComparison { first_range } => error(span, 218, "comparisons do not chain")
                .with_secondary(here(first_range), "the first comparison")
                .with_help("join them with `&&`, or add parentheses"),
            Self::ForgottenF { name, is_sure } => {
                let message = format!("this string does not interpolate `{name}`");
                warning(span, 203, message)
                    .with_fix(
                        "for an f-string, write `f` before the quote",
                        point(span, span.range.start()),
                        "f",
                    )
                    .keep_fix_if(is_sure)
                    .with_help("if the braces are meant as text, a raw string `r\"…\"` says so")
            }
            Self::HashedRawString { is_known } => {
                let message = "a raw string takes no `#`, which starts a comment";
                let diagnostic = match is_known {
                    true => warning(span, 205, message),
                    false => error(span, 115, message),
                };
                diagnostic
                    .with_label("this is a name, and the rest of the line is a comment")
                    .with_help(r#"write `r"…"`, or `r"""…"""` if it holds quotes or line breaks"#)
            }
            Self::OctalEscape { digits } => octal_escape(&digits, span),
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

fn not_infix(name: &str, span: Span) -> Diagnostic {
    let error = error(span, 217, format!("`{name}` is not an operator"));
    let (symbol, meaning) = match name {
        "and" => ("&&", "between `Bool`s"),
        "or" => ("||", "between `Bool`s"),
        "xor" => ("^", "between `Bool`s or `Int`s"),
        "div" => ("/", "to divide"),
        "is" => ("==", "to compare values"),
        _ => {
            return error.with_help(format!(
                "call it as `{name}(a, b)`, or declare `infix 8 {name}` above"
            ));
        }
    };
    let assumption = match name {
        "and" | "or" => Some(Assumption::JoinsBools),
        "div" => Some(Assumption::DividesInts),
        _ => None,
    };
    error
        .with_fix(format!("{meaning}, write `{symbol}`"), span, symbol)
        .assuming(assumption)
}

fn unused_variable(name: &str, edits: Vec<(TextRange, String)>, span: Span) -> Diagnostic {
    let warning = warning(span, 201, format!("unused variable `{name}`"));
    let title = match edits.first() {
        None => return warning.with_help("if that is intended, start its name with `_`"),
        Some((_, text)) if text.is_empty() => "if that is intended, leave the name out".to_owned(),
        Some((_, text)) => format!("if that is intended, write `{text}`"),
    };
    let edit = |(range, text)| Edit::replace(Span { range, ..span }, text);
    warning.with_edits(title, edits.into_iter().map(edit).collect())
}

fn octal_escape(digits: &str, span: Span) -> Diagnostic {
    let message = format!(r"`\{digits}` is `\0` and two digits, not an octal escape");
    let code = u8::from_str_radix(digits, 8).unwrap_or_default();
    warning(span, 206, message)
        .with_help(format!(
            r"for the character with that code, write `\u{{{code:x}}}`"
        ))
        .with_help(r"for a zero before digits, write `\u{0}`")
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

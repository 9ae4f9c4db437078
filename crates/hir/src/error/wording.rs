//! The words of each error and warning.

use diagnostics::{Assumption, Code, Diagnostic, Edit, Span};
use text_size::TextRange;

use super::{Error, Hint, Similar};
use crate::Shape;
use crate::habits::has_other_width;
use crate::suggest::{self, Expected};

impl Error {
    pub(crate) fn into_diagnostic(self, span: Span) -> Diagnostic {
        let new = |code, message: String| Diagnostic::new(code, message, span);
        let here = |range| Span::new(span.file, range);
        let insertion = |offset| here(TextRange::empty(offset));
        match self {
            Self::Unknown {
                expected,
                name,
                hint,
            } => {
                let code = if expected == Expected::Variant {
                    Code::Error(215)
                } else {
                    Code::Error(201)
                };
                let error = new(code, format!("unknown {} `{name}`", expected.nouns().0))
                    .with_label("not found in this scope");
                match hint {
                    None => error,
                    Some(Hint::Edit { title, range, text }) => error
                        .with_fix(title, here(range), text)
                        .assuming(has_other_width(&name).then_some(Assumption::WidthIsUnused)),
                    Some(Hint::Method { range, text }) => error
                        .with_fix(
                            format!("`{name}` is a method: write `{text}`"),
                            here(range),
                            text,
                        )
                        .assuming(Assumption::ArgumentHasMethod),
                    Some(Hint::Similar(name)) => error.with_help(format!("did you mean `{name}`?")),
                    Some(Hint::Replace(text)) => error.with_help(format!("perhaps write `{text}`")),
                    Some(Hint::Import { path, .. }) => error.with_help(format!("add `use {path}`")),
                    Some(Hint::Note(note)) => error.with_help(note),
                }
            }
            Self::NoMember {
                parent,
                name,
                similar,
                is_type,
            } => {
                let what = if is_type { "variant" } else { "item" };
                let error = new(Code::Error(202), format!("{parent} has no {what} `{name}`"));
                if is_type && similar.is_none() && !parent.starts_with("enum") {
                    return error.with_help("a pattern cannot name a constant or a function; compare in a guard: `x if x == …`");
                }
                did_you_mean(error, similar)
            }
            Self::Private {
                name,
                noun,
                defined,
                make_public,
            } => {
                let error = new(
                    Code::Error(203),
                    format!("{noun} `{name}` is private to its module"),
                )
                .with_secondary(defined, "defined here without `pub`");
                match make_public {
                    Some(edit) => error.with_edits("mark it `pub`", vec![edit]),
                    None => error,
                }
            }
            Self::HiddenFields { name } => new(
                Code::Error(203),
                format!("the fields of `{name}` are private to the library"),
            )
            .with_help(format!("use its functions, such as `{name}::new`")),

            Self::Duplicate { what, name, first } => new(
                Code::Error(204),
                format!("the {what} `{name}` is defined twice"),
            )
            .with_label("defined again here")
            .with_secondary(here(first), "first defined here"),
            Self::DuplicateTypeParam { name } => new(
                Code::Error(204),
                format!("there is already a type parameter `{name}`"),
            ),
            Self::BoundTwice { name, first } => {
                new(Code::Error(204), format!("`{name}` is bound twice"))
                    .with_label("bound again here")
                    .with_secondary(here(first), "first bound here")
            }

            Self::UnknownModule {
                name,
                files,
                in_std,
            } => {
                let error = new(Code::Error(205), format!("cannot find module `{name}`"))
                    .with_label(format!("there is no file {}", list(&files, "or")));
                match in_std {
                    true => error.with_fix(
                        format!("for the library's module, write `std::{name}`"),
                        insertion(span.range.start()),
                        "std::",
                    ),
                    false => error.with_help("paths start from the folder of the entry file"),
                }
            }
            Self::UnknownStdModule { name, similar } => {
                let message = if name.is_empty() {
                    "`std` is not a module itself".into()
                } else {
                    format!("`std` has no module `{name}`")
                };
                let modules: Vec<_> = suggest::std_modules().collect();
                did_you_mean(new(Code::Error(205), message), similar)
                    .with_help(format!("its modules are {}", list(&modules, "and")))
            }
            Self::UnreadableModule { file, reason } => {
                new(Code::Error(205), format!("cannot load `{file}`")).with_label(reason)
            }

            Self::FileOrItem { name, file, outer } => new(
                Code::Error(206),
                format!("`{name}` is both the file `{file}` and an item of `{outer}`"),
            )
            .with_help("rename one of them"),
            Self::AmbiguousGlob {
                name,
                places: [first, second],
            } => new(
                Code::Error(206),
                format!("two glob imports bring a `{name}`"),
            )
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
                let mut error = new(
                    Code::Error(207),
                    format!("expected {expected}, found {noun} `{name}`"),
                );
                error.help.extend(help);
                defined.into_iter().fold(error, |error, defined| {
                    error.with_secondary(defined, "defined here")
                })
            }

            Self::TypeArgumentCount {
                name,
                expected,
                found,
            } => {
                let error = new(
                    Code::Error(208),
                    format!("`{name}` takes {}", count(expected, "type argument")),
                )
                .with_label(format!("found {}", count(found, "argument")));
                match expected {
                    0 => error,
                    _ => error.with_help(format!(
                        "write `{name}<{}>`",
                        vec!["…"; expected].join(", ")
                    )),
                }
            }

            Self::Immutable {
                name,
                bound,
                is_copy,
                owns_list,
                make_mutable,
            } => {
                let error = new(
                    Code::Error(209),
                    format!("cannot assign to `{name}`, which is not `mut`"),
                )
                .with_secondary(bound, "bound here");
                match make_mutable {
                    Some(edits) => error
                        .with_edits(format!("declare it as `mut {name}`"), edits)
                        .assuming((!owns_list).then_some(Assumption::RebindsVariable)),
                    None if is_copy => error.with_help(
                        "`mut` would change only this name: assign to a field or an index, or return the new value",
                    ),
                    None => error.with_help(format!(
                        "make a variable that can change: `let mut {name} = {name}`"
                    )),
                }
            }
            Self::NotAPlace {
                is_tuple_field: true,
                ..
            } => new(
                Code::Error(210),
                "cannot assign to a part of a tuple".into(),
            )
            .with_help("tuples never change; assign a whole new one, or use a struct"),
            Self::NotAPlace { is_tuple: true, .. } => new(
                Code::Error(210),
                "cannot assign to several places at once".into(),
            )
            .with_help("assign one at a time, or bind new variables with `let (a, b) = …`"),
            Self::NotAPlace { .. } => new(Code::Error(210), "cannot assign to this".into())
                .with_label("not a variable, a field or an index"),

            Self::OutsideLoop { keyword } => {
                new(Code::Error(211), format!("`{keyword}` outside a loop"))
            }
            Self::JumpOutOfClosure { keyword } => new(
                Code::Error(211),
                format!("`{keyword}` cannot leave a closure"),
            )
            .with_help("the loop is outside the closure; `return` ends the closure itself"),
            Self::JumpInCondition { keyword } => new(
                Code::Error(211),
                format!("`{keyword}` in the condition of a `while`"),
            )
            .with_help("move it into the body, or use `loop`"),
            Self::BreakWithValue { keyword } => new(
                Code::Error(211),
                format!("`break` cannot give a `{keyword}` a value"),
            )
            .with_help("only `loop` has a value"),
            Self::ReturnInScript => new(Code::Error(211), "`return` outside a function".into())
                .with_help("to end the program, `use std::process` and call `process::exit(0)`"),

            Self::UnknownField {
                owner,
                name,
                similar,
                shorthand,
                defined,
            } => {
                let error = new(Code::Error(212), format!("`{owner}` has no field `{name}`"))
                    .with_secondary(defined, "defined here");
                match (similar, shorthand) {
                    (Some(Similar { name, is_sure }), Some((range, value))) => {
                        let field = format!("{name}: {value}");
                        error
                            .with_fix(format!("did you mean `{field}`?"), here(range), field)
                            .keep_fix_if(is_sure)
                    }
                    (similar, _) => did_you_mean(error, similar),
                }
            }
            Self::FieldTwice { name, first } => new(
                Code::Error(212),
                format!("the field `{name}` is written twice"),
            )
            .with_secondary(here(first), "first written here"),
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
                let error = new(
                    Code::Error(212),
                    format!("this `{owner}` lacks the {fields} {names}"),
                );
                if in_pattern {
                    error.with_help("to ignore the other fields, end the pattern with `..`")
                } else {
                    error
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
                new(Code::Error(213), format!("`{name}` has {has}"))
                    .with_secondary(defined, "defined here")
                    .with_help(format!("write `{example}`"))
            }
            Self::FieldCount {
                name,
                expected,
                found,
                defined,
            } => new(
                Code::Error(213),
                format!("`{name}` has {}", count(expected, "field")),
            )
            .with_label(format!("this pattern has {}", count(found, "field")))
            .with_secondary(defined, "defined here"),
            Self::LetChain => new(
                Code::Error(218),
                "a `let` condition cannot be joined with `&&`".into(),
            )
            .with_help("nest a second `if`, or write a `match` with a guard"),
            Self::RestInTuple => new(Code::Error(213), "a tuple pattern cannot hold `..`".into())
                .with_help("write `_` for each part to ignore"),

            Self::NotInEveryAlternative { name, bound } => new(
                Code::Error(214),
                format!("`{name}` is not bound in every alternative"),
            )
            .with_label(format!("this one does not bind `{name}`"))
            .with_secondary(here(bound), "bound here"),
            Self::MutInOneAlternative { name, first } => new(
                Code::Error(214),
                format!("`{name}` is `mut` in only some alternatives"),
            )
            .with_secondary(here(first), "first bound here"),
            Self::VariantInIrrefutablePattern { name } => new(
                Code::Error(215),
                format!("`{name}` is a variant, so it cannot name a variable here"),
            )
            .with_help("to test for it, use `match`, `if let` or `let … else`"),

            Self::EmptyRangePattern => new(Code::Error(216), "this range matches nothing".into())
                .with_label("it starts after its end"),
            Self::RangePatternType => new(
                Code::Error(216),
                "the ends of a range pattern are two `Int`s or two `Char`s".into(),
            )
            .with_help("for other types, use a guard: `x if a <= x && x <= b`"),
            Self::OpenRange => new(Code::Error(216), "this range needs both its ends".into())
                .with_help("only an index may leave one out, as in `xs[1..]`"),

            Self::NotInfix { name, fits_symbol } => not_infix(&name, span).keep_fix_if(fits_symbol),
            Self::MixedGrouping {
                first,
                second,
                first_range,
                level,
            } => new(
                Code::Error(218),
                format!("`{first}` and `{second}` group in opposite directions"),
            )
            .with_secondary(here(first_range), format!("both are at level {level}"))
            .with_help("add parentheses"),
            Self::ChainedComparison { first_range } => {
                new(Code::Error(218), "comparisons do not chain".into())
                    .with_secondary(here(first_range), "the first comparison")
                    .with_help("join them with `&&`, or add parentheses")
            }

            Self::UntypedMethodParam { name } => new(
                Code::Error(219),
                format!("the parameter `{name}` needs a type"),
            )
            .with_help("a method writes its signature in full; only a free function's is inferred"),
            Self::UntypedExportInCycle { name } => new(
                Code::Error(219),
                format!("`pub let {name}` needs its type written"),
            )
            .with_label("this module is in a cycle of imports")
            .with_help(format!("write `pub let {name}: Type = …`")),
            Self::InferInSignature => new(
                Code::Error(219),
                "`_` is not allowed in the types of an item".into(),
            )
            .with_help("write the type; a free function may also leave the whole annotation out"),

            Self::NoBody { name } => {
                new(Code::Error(220), format!("function `{name}` has no body"))
                    .with_help("only a method of a trait may leave it out")
            }
            Self::StructWithoutBraces { name, end } => {
                let error = new(Code::Error(220), format!("struct `{name}` has no braces"));
                let title = format!("for a struct with no fields, write `{name} {{}}`");
                match end {
                    Some(end) => error.with_fix(title, insertion(end), " {}"),
                    None => error.with_help("put its fields between `{` and `}`"),
                }
            }
            Self::BareImpl { name } => new(
                Code::Error(221),
                format!("cannot add methods to `{name}` without a trait"),
            )
            .with_label("not a struct or an enum of this program")
            .with_help(format!(
                "declare a trait with the methods, and write `impl YourTrait for {name}`"
            )),

            Self::SelfOutsideMethod => new(Code::Error(222), "`self` outside a method".into())
                .with_help(
                    "a function in an `impl` or a trait has `self` if that is its first parameter",
                ),
            Self::SelfTypeOutsideImpl => new(
                Code::Error(222),
                "`Self` outside the methods of an `impl` or a trait".into(),
            )
            .with_help("write the type's name"),
            Self::NestedPub => new(
                Code::Error(222),
                "only the top level of a file can be `pub`".into(),
            ),
            Self::NestedTest => new(
                Code::Error(222),
                "a test belongs at the top level of a file".into(),
            ),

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
                new(
                    Code::Error(223),
                    format!("`{name}` is used before it is defined"),
                )
                .with_secondary(here(bound), "defined here")
                .with_help(help)
            }
            Self::NestedFnCaptures { name, bound } => new(
                Code::Error(223),
                format!("a nested function cannot use the variable `{name}`"),
            )
            .with_secondary(here(bound), "it is defined outside the function")
            .with_help("pass it as an argument, or write a closure: `let f = || …`"),

            Self::UnusedVariable {
                name,
                is_assigned: true,
                ..
            } => new(
                Code::Warning(201),
                format!("variable `{name}` is assigned but never read"),
            ),
            Self::UnusedVariable {
                name, mark_unused, ..
            } => unused_variable(&name, mark_unused.unwrap_or_default(), span),
            Self::UnusedImport { name, removal } => {
                let warning = new(
                    Code::Warning(202),
                    name.map_or("unused import".into(), |name| {
                        format!("unused import `{name}`")
                    }),
                );
                removal.into_iter().fold(warning, |warning, range| {
                    warning.with_fix("remove it", here(range), "")
                })
            }
            Self::UncalledMain => new(Code::Warning(204), "`main` is never called".into())
                .with_label("a program starts at its top-level statements, and this has none")
                .with_help("add `main()` at the end of the file"),
            Self::ForgottenF { name, is_sure } => new(
                Code::Warning(203),
                format!("this string does not interpolate `{name}`"),
            )
            .with_fix(
                "for an f-string, write `f` before the quote",
                insertion(span.range.start()),
                "f",
            )
            .keep_fix_if(is_sure)
            .with_help("if the braces are meant as text, a raw string `r\"…\"` says so"),
            Self::HashedRawString { is_known } => new(
                if is_known {
                    Code::Warning(205)
                } else {
                    Code::Error(115)
                },
                "a raw string takes no `#`, which starts a comment".into(),
            )
            .with_label("this is a name, and the rest of the line is a comment")
            .with_help(r#"write `r"…"`, or `r"""…"""` if it holds quotes or line breaks"#),
            Self::OctalEscape { digits } => octal_escape(&digits, span),
        }
    }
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

fn not_infix(name: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::new(
        Code::Error(217),
        format!("`{name}` is not an operator"),
        span,
    );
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
    let warning = Diagnostic::new(
        Code::Warning(201),
        format!("unused variable `{name}`"),
        span,
    );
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
    Diagnostic::new(Code::Warning(206), message, span)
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

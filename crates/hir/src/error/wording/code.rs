//! The words of the errors and warnings in expressions and patterns.

use super::*;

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
            Self::AssignedLetFn { name, bound } => error(
                span,
                209,
                format!("cannot assign to `{name}`, which is a `let fn`"),
            )
            .with_secondary(bound, "defined here")
            .with_help(format!(
                "make a variable that can change: `let mut {name} = {name}`"
            )),
            Self::CompoundOnTuple { op } => error(
                span,
                210,
                format!("`{op}` cannot assign to several places at once"),
            )
            .with_help("only `=` can; update each place on its own"),
            Self::DiscardAsValue => error(span, 210, "`_` is not a value")
                .with_help("it skips a part of a pattern, or of a tuple on the left of `=`"),
            Self::NotAPlace {
                is_tuple_field: true,
            } => error(span, 210, "cannot assign to a part of a tuple")
                .with_help("tuples never change; assign a whole new one, or use a struct"),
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
            Self::BaseWithoutComma { value_end } => error(
                span,
                212,
                "a comma must come before the `..` that gives the other fields",
            )
            .with_label("without one, this makes a range of the field before it")
            .with_fix("add a comma", point(span, value_end), ","),
            Self::BaseOfVariant { name } => error(
                span,
                212,
                format!("the variant `{name}` cannot take its fields from another value"),
            )
            .with_label("that value may be another variant")
            .with_help("take it apart with a pattern, and write each field"),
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

impl Error for JumpError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        match self {
            Self::OutsideLoop { keyword } => {
                error(span, 211, format!("`{keyword}` outside a loop"))
            }
            Self::OutOfClosure { keyword } => {
                error(span, 211, format!("`{keyword}` cannot leave a closure"))
                    .with_help("the loop is outside the closure; `return` ends the closure itself")
            }
            Self::InCondition { keyword } => {
                let message = format!("`{keyword}` in the condition of a `while`");
                error(span, 211, message).with_help("move it into the body, or use `loop`")
            }
            Self::UnknownLabel { name, similar } => {
                let diagnostic = error(span, 211, format!("unknown label `{name}`"))
                    .with_label("no loop around this has it");
                match similar {
                    Some(_) => did_you_mean(diagnostic, similar),
                    None => diagnostic.with_help(format!("label a loop as in `{name}: for …`")),
                }
            }
            Self::UnquotedLabel { name } => error(span, 211, "a label starts with a quote")
                .with_fix(format!("write `{name}`"), span, name.as_str()),
            Self::BreakWithValue { keyword } => {
                let message = format!("`break` cannot give a `{keyword}` a value");
                error(span, 211, message).with_help("only `loop` has a value")
            }
            Self::ReturnInScript => error(span, 211, "`return` outside a function")
                .with_help("to end the program, `use std::process` and call `process::exit(0)`"),
            Self::YieldOutsideFunction => error(span, 227, "`yield` outside a function")
                .with_help("put it in a function or a closure, which then returns an `Iter`"),
            Self::ValueFromGenerator { first_yield } => {
                error(span, 227, "a generator cannot return a value")
                    .with_secondary(
                        Span::new(span.file, first_yield),
                        "this makes it a generator",
                    )
                    .with_help("`yield` the value, and finish with a bare `return`")
            }
        }
    }
}

impl Error for ExprError {
    fn into_diagnostic(self, span: Span) -> Diagnostic {
        let here = |range| Span::new(span.file, range);
        match self {
            Self::ArgumentTwice { name, first } => {
                error(span, 204, format!("the argument `{name}` is given twice"))
                    .with_secondary(here(first), "first given here")
            }
            Self::NamedWithEquals { name, value_start } => {
                let head = here(TextRange::new(span.range.start(), value_start));
                error(span, 224, "a named argument takes a colon, not `=`")
                    .with_label(format!("this would assign to a variable `{name}`"))
                    .with_fix(format!("write `{name}: …`"), head, format!("{name}: "))
            }
            Self::NameStartsChain { name } => {
                error(span, 218, "a `let` of a plain name cannot start a chain")
                    .with_label("this takes the whole condition as its value, `&&` and all")
                    .with_help(format!(
                        "put `let {name} = …` on a line of its own, before the condition"
                    ))
            }
            Self::ChainBeforeElse => error(span, 218, "`let … else` takes no chain")
                .with_help("test the rest in an `if` after it, or write `if let`"),
            Self::LooseInChain { name } => {
                let message = format!("`{name}` binds too loosely for a condition with a `let`");
                error(span, 218, message)
                    .with_label("`&&` must be the loosest operator here")
                    .with_help("put it in parentheses with its operands")
            }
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

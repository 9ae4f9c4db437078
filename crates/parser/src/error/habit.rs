//! What to say about a habit from another language.

use diagnostics::{Assumption, Code, Diagnostic, Edit, Span};
use syntax::{TextRange, TextSize};

use super::macros;

/// Syntax from another language. A field called `right` is what Eldiro has in place of it.
#[derive(Debug)]
pub(crate) enum Habit {
    Spelling {
        wrong: Box<str>,
        right: &'static str,
    },
    /// `++` or `--`.
    Increment {
        wrong: &'static str,
        right: &'static str,
    },
    EqualsInCondition,
    EqualsInField,
    Not {
        operand: TextRange,
        reach: Reach,
    },
    IsNot {
        is_before_none: bool,
    },
    Statement {
        word: Box<str>,
        help: &'static str,
    },
    TypeBeforeName {
        word: Box<str>,
        name: Box<str>,
    },
    CallWithoutParens {
        name: Box<str>,
        args: TextRange,
    },
    Macro {
        name: Box<str>,
        right: Option<String>,
    },
    Borrow,
    MutableBorrow(Borrowed),
    /// Rust's `::<T>`. `right` is the text that should replace it, if any would do the same.
    Turbofish {
        right: Option<&'static str>,
    },
    /// `f'…'` or `b"…"`.
    PrefixedString {
        prefix: Box<str>,
        literal: Box<str>,
    },
    HashedRawString,
    /// `{code=}`
    NamingHole {
        code: Box<str>,
    },
    /// `{x!r}`
    Conversion,
    Power,
    AnonymousFn,
    BarePoint {
        right: String,
    },
    MapInBraces,
    SliceType {
        element: Option<Box<str>>,
    },
    RepeatedElement,
    ForInParens,
    FnTrait,
    /// `outer: for …`
    UnquotedLabel {
        name: Box<str>,
    },
    /// `yield from` or `yield*`.
    Delegation,
    /// `type Item`, in a trait or an `impl`.
    AssociatedType {
        name: Box<str>,
    },
    /// `<Item = Int>`
    TypeBinding,
}

/// What follows a `&mut`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Borrowed {
    Expression,
    /// A collection or a struct, whose changes a caller sees.
    SharedType,
    /// A number or the like, which a function cannot change for its caller.
    ValueType,
}

impl Borrowed {
    /// Judges by the first token of the type. A lone capital is a type parameter.
    pub(crate) fn of_type(first: &str) -> Self {
        let is_value = matches!(
            first,
            "Int" | "Float" | "Bool" | "Char" | "String" | "Option" | "Result"
        );
        let is_named = first.starts_with(char::is_uppercase) && first.len() > 1;
        match is_named && !is_value || matches!(first, "[" | "dyn") {
            true => Self::SharedType,
            false => Self::ValueType,
        }
    }
}

/// What a `not` applies to. Python's `not` binds more loosely than a comparison and `!` more
/// tightly, so `not a == b` must become `!(a == b)`.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Reach {
    Operand,
    Operation,
    Unknown,
}

impl Habit {
    /// The habit behind a statement that starts with `word`.
    pub(crate) fn of_statement(word: &str, is_reserved: bool) -> Option<Self> {
        let help = match word {
            "class" => "put the fields in a `struct` and the methods in an `impl`",
            "interface" => "declare a `trait`",
            "import" | "require" | "include" => "load a module with `use`, as in `use std::io`",
            "mod" => "each file is a module; load it with `use`",
            "switch" => "write `match value { pattern => … }`",
            "try" | "throw" | "raise" => {
                "return a `Result` and pass errors on with `?`, or call `panic`"
            }
            "typedef" | "typealias" => "write `type Name = Type`",
            "type" => return None,
            _ if is_reserved => "the word is reserved for future use",
            _ => return None,
        };
        Some(Self::Statement {
            word: word.into(),
            help,
        })
    }

    pub(crate) fn of_macro(name: &str, inside: &str, args: &[&str]) -> Self {
        Self::Macro {
            name: name.into(),
            right: macros::translate(name, inside, args),
        }
    }

    pub(super) fn to_diagnostic(&self, span: Span) -> Diagnostic {
        let error = |message: &str| Diagnostic::new(Code::Error(115), message, span);
        let expected =
            |right: &str, wrong: &str| error(&format!("expected `{right}`, found `{wrong}`"));
        match self {
            Self::Spelling { wrong, right } => {
                let is_strict = matches!(&**wrong, "===" | "!==");
                expected(right, wrong)
                    .with_fix(write(right), span, *right)
                    .assuming(is_strict.then_some(Assumption::ComparesValues))
            }
            Self::Increment { wrong, right } => expected(right, wrong)
                .with_fix(write(right), span, format!(" {right}"))
                .assuming(Assumption::StepsNumber),
            Self::EqualsInCondition => expected("==", "=").with_fix(write("=="), span, "=="),
            Self::EqualsInField => expected(":", "=").with_fix(write(":"), span, ":"),
            Self::Not { operand, reach } => not(*operand, *reach, span),
            Self::IsNot { is_before_none } => error("there is no `is not`")
                .with_fix("to compare values, write `!=`", span, "!=")
                .keep_fix_if(*is_before_none),
            Self::Statement { word, help } => {
                error(&format!("there is no `{word}` statement")).with_help(*help)
            }
            Self::TypeBeforeName { word, name } => type_before_name(word, name, span),
            Self::CallWithoutParens { name, args } => call_without_parens(name, *args, span),
            Self::Macro { name, right } => macro_call(name, right.as_deref(), span),
            Self::Borrow | Self::MutableBorrow(_) => error("there are no references to take")
                .with_label("lists, maps, sets and structs are already shared")
                .with_fix("remove it", span, ""),
            Self::Turbofish { right } => {
                let error = error("type arguments cannot be written here").with_help(
                    "where a type cannot be inferred, annotate a variable: `let xs: List<Int> = …`",
                );
                match *right {
                    None => error,
                    Some("") => error.with_fix("remove them", span, ""),
                    Some(suffix) => error.with_fix(format!("write `parse{suffix}`"), span, suffix),
                }
            }
            Self::PrefixedString { prefix, literal } => prefixed_string(prefix, literal, span),
            Self::HashedRawString => error("a raw string takes no `#`, which starts a comment")
                .with_help(r#"write `r"…"`, or `r"""…"""` if it holds quotes or line breaks"#),
            Self::NamingHole { code } => error("a hole cannot end in `=`, as it can in Python")
                .with_help(format!("to show the code too, write `{code}={{{code}:?}}`")),
            Self::Conversion => error("a hole takes no `!r` or `!s`, as it does in Python")
                .with_help("`{x:?}` shows a string in quotes, and `{x}` as it is"),
            Self::Power => {
                error("there is no `**` operator").with_help("write `base.pow(exponent)`")
            }
            Self::AnonymousFn => {
                error("a `fn` needs a name").with_help("a closure is written `|x| x + 1`")
            }
            Self::BarePoint { right } => {
                let is_decimal = right
                    .chars()
                    .all(|c| c.is_ascii_digit() || "._eE".contains(c));
                error("a `Float` has digits on both sides of its point")
                    .with_fix(format!("write `{right}`"), span, right)
                    .keep_fix_if(is_decimal)
            }
            Self::MapInBraces => {
                error("a map is written in square brackets").with_help("write `[\"key\": value]`")
            }
            Self::SliceType { element } => {
                let error = error("the type of a list is written `List<T>`");
                match element {
                    Some(element) => {
                        let right = format!("List<{element}>");
                        error.with_fix(format!("write `{right}`"), span, right)
                    }
                    None => error,
                }
            }
            Self::RepeatedElement => error("a list literal cannot repeat an element")
                .with_help("write `List::filled(count, element)`"),
            Self::FnTrait => error("functions and closures have a type, not a trait")
                .with_help("write the parameter as `f: fn(A) -> B`"),
            Self::UnquotedLabel { name } => error("a label starts with a quote").with_help(
                format!("write `'{name}:` here, and `break '{name}` or `continue '{name}` inside"),
            ),
            Self::Delegation => error("a `yield` gives one element")
                .with_help("to give all of a sequence, write `for x in xs { yield x }`"),
            Self::AssociatedType { name } => associated_type(name, span),
            Self::TypeBinding => error("a type between `<` and `>` takes no `=`")
                .with_help("a trait has parameters, which are given by position: `Source<Int>`"),
            Self::ForInParens => error("expected a pattern and `in` after `for`")
                .with_help("write `for x in xs { … }` or `for i in 0..n { … }`"),
        }
    }
}

/// The title of a fix that writes `right`. Only a macro's replacement can be too long to repeat.
fn write(right: &str) -> String {
    match right.len() <= 60 && !right.contains(['\r', '\n']) {
        true => format!("write `{right}`"),
        false => "write it without the macro".to_owned(),
    }
}

fn associated_type(name: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::new(Code::Error(114), "there are no associated types", span);
    error.with_help(match name {
        "Output" => "write the type itself: an operator gives what its method declares, and a trait of your own can have a parameter, as in `trait Parser<Output>`".to_owned(),
        _ => format!("give the trait a parameter: `trait Source<{name}> {{ … }}` and `impl Source<Int> for …`"),
    })
}

/// `name args`, where `span` covers both.
fn call_without_parens(name: &str, args: TextRange, span: Span) -> Diagnostic {
    if name == "test" {
        let message = "a `test` must be at the top level of its file";
        return Diagnostic::new(Code::Error(112), message, span);
    }
    let message = format!("expected `(` or an operator after `{name}`");
    let error = Diagnostic::new(Code::Error(115), message, span);
    if is_type_name(name) || name == "var" {
        return error.with_help("a variable is declared with its value: `let mut name = value`");
    }
    let gap = TextRange::new(span.range.start() + TextSize::of(name), args.start());
    let edits = vec![
        Edit::replace(Span::new(span.file, gap), "("),
        Edit::insert(span.file, args.end(), ")"),
    ];
    // Any other word may be another language's keyword, or a misspelt one.
    let is_function = matches!(
        name,
        "print" | "eprint" | "println" | "puts" | "echo" | "assert" | "panic"
    );
    error
        .with_edits(format!("to call it, write `{name}(…)`"), edits)
        .keep_fix_if(is_function)
}

fn macro_call(name: &str, right: Option<&str>, span: Span) -> Diagnostic {
    let message = format!("`{name}!` is a macro, and Eldiro has none");
    let error = Diagnostic::new(Code::Error(115), message, span);
    match (right, name) {
        (Some(right), _) => error.with_fix(write(right), span, right),
        (None, "vec") => error.with_help("write `List::filled(count, element)`"),
        (None, _) => error.with_help("call a function, and build text with `f\"x is {x}\"`"),
    }
}

/// Whether a word that stands before a name would be its type in C or Java.
pub(super) fn is_type_name(word: &str) -> bool {
    const LOWER_CASE: &str = "auto bool boolean char double final float int long short str string";
    word.starts_with(char::is_uppercase) || LOWER_CASE.split(' ').any(|it| it == word)
}

/// `word name = …`, where `span` covers the two words.
fn type_before_name(word: &str, name: &str, span: Span) -> Diagnostic {
    let blamed = TextRange::at(span.range.start(), TextSize::of(word));
    let message = format!("a variable is declared with `let`, not `{word}`");
    let error = Diagnostic::new(Code::Error(115), message, Span::new(span.file, blamed));
    // The value of `double x = 1` does not say that it is a `Float`, nor that of `int n = x` an `Int`.
    let right = match word {
        "float" | "double" | "Float" | "Double" => format!("let {name}: Float"),
        "int" | "long" | "short" | "Int" | "Integer" => format!("let {name}: Int"),
        "str" | "string" | "String" => format!("let {name}: String"),
        _ => format!("let {name}"),
    };
    // `global x = 1` and `set x = 1` assign to a variable that exists.
    error
        .with_fix(format!("write `{right}`"), span, right)
        .keep_fix_if(is_type_name(word))
}

/// `not operand`, where `span` covers the word and the blanks after it.
fn not(operand: TextRange, reach: Reach, span: Span) -> Diagnostic {
    let error = Diagnostic::new(Code::Error(115), "expected `!`, found `not`", span);
    match reach {
        Reach::Operand => error
            .with_fix("write `!`", span, "!")
            .assuming(Assumption::NegatesBool),
        Reach::Operation => {
            let closer = Edit::insert(span.file, operand.end(), ")");
            error
                .with_edits("write `!(…)`", vec![Edit::replace(span, "!("), closer])
                .assuming(Assumption::NegatesBool)
        }
        Reach::Unknown => error.with_help("write `!(…)` around a `Bool`"),
    }
}

fn prefixed_string(prefix: &str, literal: &str, span: Span) -> Diagnostic {
    let error = |message: String| Diagnostic::new(Code::Error(115), message, span);
    if !matches!(prefix, "f" | "r" | "fr" | "rf") {
        return error(format!("there is no `{prefix}` before a string")).with_help(
            "the prefixes are `f` and `r`; `text.to_bytes()` gives the bytes of a string",
        );
    }
    let inside = &literal[1..literal.len() - 1];
    let has_quotes = inside.contains(['"', '\'']);
    error(format!("a string after `{prefix}` takes double quotes"))
        .with_fix(
            format!("write `{prefix}\"…\"`"),
            span,
            format!("{prefix}\"{inside}\""),
        )
        .keep_fix_if(!has_quotes)
}

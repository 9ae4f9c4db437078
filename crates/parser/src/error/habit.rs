//! What to say about a habit from another language.

use diagnostics::{Code, Diagnostic, Edit, Span};
use syntax::TextRange;

#[derive(Debug)]
pub(crate) enum Habit {
    Spelling {
        wrong: Box<str>,
        right: &'static str,
    },
    Statement {
        word: Box<str>,
        help: &'static str,
    },
    TypeBeforeName {
        word: Box<str>,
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
    Turbofish,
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
            "type" => "declare a `struct` or an `enum`; there are no type aliases",
            _ if is_reserved => "the word is reserved for future use",
            _ => return None,
        };
        Some(Self::Statement {
            word: word.into(),
            help,
        })
    }

    pub(crate) fn of_macro(name: &str, args: &[&str]) -> Self {
        let call = |function| Some(format!("{function}({})", interpolate(args)?));
        let right = match name {
            "println" | "print" => call("print"),
            "eprintln" | "eprint" => call("eprint"),
            "panic" | "unreachable" | "todo" | "unimplemented" => call("panic"),
            "format" => interpolate(args),
            "vec" => Some(format!("[{}]", args.join(", "))).filter(|list| !list.contains(';')),
            "assert" | "assert_eq" => Some(format!("{name}({})", args.join(", "))),
            _ => None,
        };
        Self::Macro {
            name: name.into(),
            right,
        }
    }

    pub(super) fn to_diagnostic(&self, span: Span) -> Diagnostic {
        let error = |message: &str| Diagnostic::new(Code::Error(115), message, span);
        let rewrite = |error: Diagnostic, right: &str| {
            let is_short = right.len() <= 60 && !right.contains('\n');
            let title = if is_short {
                format!("write `{}`", right.trim())
            } else {
                "write it as a call".into()
            };
            error.with_fix(title, span, right)
        };
        match self {
            Self::Spelling { wrong, right } => rewrite(
                error(&format!("expected `{}`, found `{wrong}`", right.trim())),
                right,
            ),
            Self::Statement { word, help } => {
                error(&format!("there is no `{word}` statement")).with_help(*help)
            }
            Self::TypeBeforeName { word } => rewrite(
                error(&format!("a variable is declared with `let`, not `{word}`")),
                "let",
            ),
            Self::CallWithoutParens { name, .. } if &**name == "test" => Diagnostic::new(
                Code::Error(112),
                "a `test` must be at the top level of its file",
                span,
            ),
            Self::CallWithoutParens { name, args } => {
                let edit = |start, end, text: &str| Edit {
                    span: Span::new(span.file, TextRange::new(start, end)),
                    text: text.into(),
                };
                let name_end = span.range.start() + syntax::TextSize::of(&**name);
                let edits = vec![
                    edit(name_end, args.start(), "("),
                    edit(args.end(), args.end(), ")"),
                ];
                error(&format!("expected `(` or an operator after `{name}`"))
                    .with_edits(format!("to call it, write `{name}(…)`"), edits)
            }
            Self::Macro { name, right } => {
                let error = error(&format!("`{name}!` is a macro, and Eldiro has none"));
                match right {
                    Some(right) => rewrite(error, right),
                    None => error.with_help("call a function, and build text with `f\"x is {x}\"`"),
                }
            }
            Self::Borrow => error("there are no references to take")
                .with_label("lists, maps, sets and structs are already shared")
                .with_fix("remove it", span, ""),
            Self::Turbofish => error("type arguments cannot be written here")
                .with_help(
                    "where a type cannot be inferred, annotate a variable: `let xs: List<Int> = …`",
                )
                .with_fix("remove them", span, ""),
            Self::Power => {
                error("there is no `**` operator").with_help("write `base.pow(exponent)`")
            }
            Self::AnonymousFn => {
                error("a `fn` needs a name").with_help("a closure is written `|x| x + 1`")
            }
            Self::BarePoint { right } => rewrite(
                error("a `Float` has digits on both sides of its point"),
                right,
            ),
            Self::MapInBraces => {
                error("a map is written in square brackets").with_help("write `[\"key\": value]`")
            }
            Self::SliceType { element } => {
                let error = error("the type of a list is written `List<T>`");
                match element {
                    Some(element) => rewrite(error, &format!("List<{element}>")),
                    None => error,
                }
            }
            Self::RepeatedElement => error("a list literal cannot repeat an element")
                .with_help("write `List::filled(count, element)`"),
            Self::FnTrait => error("functions and closures have a type, not a trait")
                .with_help("write the parameter as `f: fn(A) -> B`"),
            Self::ForInParens => error("expected a pattern and `in` after `for`")
                .with_help("write `for x in xs { … }` or `for i in 0..n { … }`"),
        }
    }
}

/// The string that Rust's formatting arguments stand for: `"{} {:?}", a, b` is `f"{a} {b:?}"`.
fn interpolate(args: &[&str]) -> Option<String> {
    let Some((template, values)) = args.split_first() else {
        return Some("\"\"".into());
    };
    let mut values = values.iter();
    let mut rest = *template;
    let mut string = String::from(if rest.contains('{') { "f" } else { "" });
    while let Some((text, after)) = rest.split_once('{') {
        string.extend([text, "{"]);
        rest = after;
        if let Some(after) = after.strip_prefix('{') {
            string.push('{');
            rest = after;
        } else if after.starts_with(['}', ':']) {
            string.push_str(values.next()?);
        }
    }
    string.push_str(rest);
    (template.starts_with('"') && values.next().is_none()).then_some(string)
}

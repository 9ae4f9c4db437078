//! The mistakes that the parser can find, and the words for them.
//!
//! The grammar records a [`Mistake`] as data, and it is worded only when someone asks. Many come
//! with a fix, which tools apply unseen, so a fix must pass two tests. `doubt` looks at the code
//! around it in the finished tree, and `trial` applies it and parses the text again. A fix that
//! fails either becomes a line of help.

mod doubt;
mod habit;
mod macros;
pub(crate) mod raw_string;
mod redeclaration;
mod trial;

use diagnostics::{Code, Diagnostic, Edit, FileId, Span};
use syntax::{BinaryOp, SyntaxKind, TextRange, TextSize};

use crate::Parse;
use doubt::Doubt;
pub(crate) use habit::{Borrowed, Habit, Reach};

/// Judging a fix walks the tree from its root, so only this many errors of a text get one.
const MAX_FIXES: usize = 1000;

/// The errors of a text in words, with the fixes that are sure and have passed their trial.
pub(crate) fn diagnostics(parse: &Parse, file: FileId) -> Vec<Diagnostic> {
    let untried = untried_diagnostics(parse, file);
    if untried.iter().all(|it| it.fix.is_none()) {
        return untried;
    }
    let text = parse.syntax().to_string();
    let failures = trial::failures(&text, &untried, |mended| {
        untried_diagnostics(&crate::parse(mended), file)
    });
    let tried = untried.into_iter().zip(parse.errors.iter()).zip(failures);
    tried
        .map(|((diagnostic, error), has_failed)| match error.mistake {
            _ if !has_failed => diagnostic,
            Mistake::MissingComma => Doubt::Wrong.withdraw_fix(diagnostic),
            _ => Doubt::Unsure.withdraw_fix(diagnostic),
        })
        .collect()
}

fn untried_diagnostics(parse: &Parse, file: FileId) -> Vec<Diagnostic> {
    let root = parse.syntax();
    let removable = doubt::removable_borrow(&parse.errors);
    let judge = |(index, error): (usize, &SyntaxError)| {
        cancellation::check();
        let diagnostic = error.to_diagnostic(file);
        let doubt = match diagnostic.fix {
            None => None,
            Some(_) if index >= MAX_FIXES => Some(Doubt::Unsure),
            Some(_) => doubt::about(error, &root, removable),
        };
        match doubt {
            Some(doubt) => doubt.withdraw_fix(diagnostic),
            None => diagnostic,
        }
    };
    parse.errors.iter().enumerate().map(judge).collect()
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub(crate) range: TextRange,
    mistake: Mistake,
}

#[derive(Debug)]
pub(crate) enum Mistake {
    /// `found` is `None` at the end of a line.
    Expected {
        what: &'static str,
        after: SyntaxKind,
        found: Option<SyntaxKind>,
    },
    MissingComma,
    SemicolonForComma,
    Unclosed {
        opener: SyntaxKind,
        expected_at: TextSize,
    },
    StrayCloser {
        found: SyntaxKind,
    },
    WrongCloser {
        opener: SyntaxKind,
        opener_range: TextRange,
        found: SyntaxKind,
    },
    UnclosedString {
        is_triple: bool,
    },
    StrayCharacter {
        found: char,
    },
    CurlyQuotes {
        text: Box<str>,
    },
    ForeignComment {
        text: Box<str>,
        ends_line: bool,
    },
    KeywordAsName {
        word: Box<str>,
        is_reserved: bool,
    },
    Chained {
        is_range: bool,
    },
    OpenRange,
    ExclusiveRangePattern,
    StructInHead,
    TooDeep,
    NeedlessPub {
        keyword: SyntaxKind,
    },
    MutBeforePattern,
    LateSelf,
    SecondRest,
    BadLevel,
    TupleStruct,
    BareYield,
    LabelWithoutColon,
    LabelWithoutLoop,
    OrInChain,
    LooseInChain,
    MisplacedLet,
    LetInParens,
    SeveralIndexes,
    PositionalAfterNamed,
    NamedSelf,
    ClosureDefault,
    BaseNotLast,
    MissingBase,
    MutLetFn,
    GenericLetFn,
    SelfInLetFn,
    Habit(Habit),
}

impl Mistake {
    pub(crate) fn at(self, range: TextRange) -> SyntaxError {
        SyntaxError {
            range,
            mistake: self,
        }
    }

    pub(crate) fn unclosed_string(opener: &str) -> Self {
        Self::UnclosedString {
            is_triple: opener.ends_with("\"\"\""),
        }
    }
}

impl From<Habit> for Mistake {
    fn from(habit: Habit) -> Self {
        Self::Habit(habit)
    }
}

impl SyntaxError {
    pub(crate) fn to_diagnostic(&self, file: FileId) -> Diagnostic {
        let span = Span::new(file, self.range);
        let point = |offset| Span::new(file, TextRange::empty(offset));
        let error = |code, message: &str| Diagnostic::new(Code::Error(code), message, span);
        match &self.mistake {
            Mistake::Expected { what, after, found } => expected(what, *after, *found, span),
            Mistake::MissingComma => error(101, "expected `,`").with_fix("add a comma", span, ","),
            Mistake::SemicolonForComma => {
                error(101, "expected `,`, found `;`").with_fix("write `,`", span, ",")
            }
            Mistake::Unclosed {
                opener,
                expected_at,
            } => {
                let (opener, closer) = brackets(*opener);
                error(102, &format!("this `{opener}` is never closed"))
                    .with_secondary(point(*expected_at), format!("expected `{closer}` by here"))
            }
            Mistake::StrayCloser { found } => error(
                103,
                &format!("this {} closes nothing", describe(*found)),
            )
            .with_fix("remove it", span, ""),
            Mistake::WrongCloser {
                opener,
                opener_range,
                found,
            } => {
                let (_, closer) = brackets(*opener);
                error(
                    103,
                    &format!("expected `{closer}`, found {}", describe(*found)),
                )
                .with_secondary(Span::new(file, *opener_range), "to close this")
                .with_fix(format!("write `{closer}`"), span, closer)
            }
            Mistake::UnclosedString { is_triple } => error(104, "this string is never closed")
                .with_help(match is_triple {
                    true => "end it with `\"\"\"`",
                    false => "end it with `\"` on the same line, or use `\"\"\"` for several lines",
                }),
            Mistake::StrayCharacter { found } => stray_character(*found, span),
            Mistake::CurlyQuotes { text } => curly_quotes(text, span),
            Mistake::ForeignComment { text, ends_line } => foreign_comment(text, *ends_line, span),
            Mistake::KeywordAsName { word, is_reserved } => {
                let what = match is_reserved {
                    true => "reserved for future use",
                    false => "a keyword",
                };
                error(107, &format!("`{word}` is {what}, so it cannot be a name"))
                    .with_help(format!("choose another name, such as `{word}_`"))
            }
            Mistake::Chained { is_range: false } => error(108, "comparisons cannot be chained")
                .with_help("join two comparisons with `&&`: `a < b && b < c`"),
            Mistake::Chained { is_range: true } => error(108, "ranges cannot be chained")
                .with_help("for a step, write `(a..b).step_by(n)`"),
            Mistake::OpenRange => error(109, "this range needs both of its ends")
                .with_help("an end may be left out only in an index, as in `xs[1..]`"),
            Mistake::ExclusiveRangePattern => error(109, "a range in a pattern includes its end")
                .with_help("write `..=` and the last value that should match"),
            Mistake::StructInHead => {
                let edits = vec![
                    Edit::insert(file, self.range.start(), "("),
                    Edit::insert(file, self.range.end(), ")"),
                ];
                error(110, "a struct literal needs parentheses here")
                    .with_label("its `{` would open the block")
                    .with_edits("put it in parentheses", edits)
            }
            Mistake::TooDeep => error(111, "this code is nested too deeply")
                .with_label("more than 2,000 levels, counting brackets and chained operators")
                .with_help("move parts of it into variables or functions"),
            Mistake::NeedlessPub { keyword } => {
                error(112, &format!("{} cannot be `pub`", describe(*keyword)))
                    .with_fix("remove `pub`", span, "")
                    // The methods of an `impl` come with its type, but nothing else here is passed on.
                    .keep_fix_if(*keyword == SyntaxKind::ImplKw)
            }
            Mistake::MutBeforePattern => error(112, "`mut` goes before a name")
                .with_help("mark each name that changes: `let (mut a, mut b) = …`"),
            Mistake::LateSelf => error(112, "`self` must be the first parameter"),
            Mistake::SecondRest => error(112, "a pattern can have only one `..`"),
            Mistake::BadLevel => error(113, "an operator's level goes from 1 to 9")
                .with_help("`||` is at 1, `==` at 3, `+` at 8 and `*` at 9"),
            Mistake::TupleStruct => error(114, "a struct's fields need names")
                .with_help("write `struct Meters { value: Float }`, or an enum with one variant"),
            Mistake::BareYield => error(101, "`yield` needs a value")
                .with_help("start it on the same line; to give nothing, write `yield ()`"),
            Mistake::LabelWithoutColon => {
                let edit = Edit::insert(file, self.range.end(), ":");
                error(116, "a label needs a `:` before its loop").with_edits("add the colon", vec![edit])
            }
            Mistake::LabelWithoutLoop => error(116, "only a loop can have a label")
                .with_help("write it before `for`, `while` or `loop`; a `loop` that ends in `break` runs once"),
            Mistake::OrInChain => error(117, "a condition with `let` can be joined only by `&&`")
                .with_help("put `a || b` in parentheses; to try another pattern, write `else if let`"),
            Mistake::LooseInChain => error(117, "this needs parentheses in a condition with `let`")
                .with_label("its operator binds more loosely than `&&`"),
            Mistake::MisplacedLet => error(117, "a `let` cannot be tested here")
                .with_help("it must be the condition of an `if` or a `while`, or be joined to that by `&&` alone"),
            Mistake::SeveralIndexes => error(115, "an index is one value")
                .with_help("for several, make a tuple: `grid[(x, y)]`"),
            Mistake::LetInParens => error(117, "a `let` in a condition takes no parentheses")
                .with_help("remove them: the value of a `let` ends at the next `&&`"),
            Mistake::PositionalAfterNamed => error(118, "this argument has no name, but follows one that has")
                .with_help("move it before the named ones, or name it too"),
            Mistake::NamedSelf => error(118, "`self` cannot be passed by name")
                .with_help("pass it first, with no name"),
            Mistake::ClosureDefault => error(118, "a closure's parameter cannot have a default")
                .with_help("declare a function with `fn`"),
            Mistake::BaseNotLast => error(119, "`..` and its value must come last in a struct literal")
                .with_help("move it after the fields, which win over it"),
            Mistake::MissingBase => error(119, "expected a value after `..`")
                .with_help("write `..other` to copy the other fields; those with a default can just be left out"),
            Mistake::MutLetFn => error(112, "a `let fn` cannot be `mut`").with_fix("remove `mut`", span, ""),
            Mistake::GenericLetFn => error(112, "a `let fn` cannot have type parameters")
                .with_label("it is a closure, which has one type")
                .with_help("declare a generic function with `fn` alone"),
            Mistake::SelfInLetFn => error(112, "a `let fn` cannot take `self`")
                .with_help("inside a method, it can use `self` as any closure can"),
            Mistake::Habit(habit) => habit.to_diagnostic(span),
        }
    }
}

/// "expected …, found …", with advice where the tokens suggest a common mistake.
fn expected(what: &str, after: SyntaxKind, found: Option<SyntaxKind>, span: Span) -> Diagnostic {
    let message = match (found, after.text()) {
        (Some(found), _) => format!("expected {what}, found {}", describe(found)),
        (None, Some(after)) => format!("expected {what} after `{after}`"),
        (None, None) => format!("expected {what}"),
    };
    let is_operator = |kind| kind == SyntaxKind::AsKw || BinaryOp::from_token(kind).is_some();
    let help = match (what, after, found) {
        ("`{`", _, Some(SyntaxKind::Colon)) => {
            Some("a block goes between braces, and a result type after `->`")
        }
        (_, SyntaxKind::HoleStart, Some(SyntaxKind::HoleEnd | SyntaxKind::Colon)) => {
            Some("put a value in the hole, as in `{x}`, or write `{{` and `}}` for braces")
        }
        ("a statement", SyntaxKind::RBrace, Some(found)) if is_operator(found) => Some(
            "a statement that starts with a block ends at its brace; put the block in parentheses",
        ),
        ("the end of the statement" | "`,`", _, Some(SyntaxKind::FatArrow | SyntaxKind::Arrow)) => {
            Some("a closure is written `|x| x + 1`")
        }
        ("the end of the statement" | "`,`" | "`{`", _, Some(SyntaxKind::InKw)) => {
            Some("to look for an element, write `xs.contains(x)`")
        }
        ("`in`", _, Some(SyntaxKind::Comma)) => {
            Some("a pair goes in parentheses: `for (key, value) in …`")
        }
        ("the end of the statement" | "`,`" | "`}`" | "`]`", SyntaxKind::Question, _)
        | ("the end of the statement" | "`,`" | "`}`" | "`]`", _, Some(SyntaxKind::IfKw)) => {
            Some("to choose between two values, write `if condition { a } else { b }`")
        }
        ("a pattern", _, Some(SyntaxKind::DotDotEquals)) => {
            Some("a range in a pattern has both ends; or use a guard: `x if x <= 0`")
        }
        ("`,`", _, Some(SyntaxKind::ForKw)) => Some("to build a list, write `xs.map(|x| …)`"),
        ("the end of the statement", _, Some(SyntaxKind::Colon)) => {
            Some("a variable is declared as `let name: Type = value`")
        }
        (
            "the end of the statement",
            SyntaxKind::Ident | SyntaxKind::RBracket,
            Some(SyntaxKind::Comma),
        ) => Some("several values go in parentheses, as in `(a, b) = (b, a)`"),
        ("`{`", _, Some(SyntaxKind::Comma)) => Some("to join two conditions, write `&&`"),
        ("the end of the statement", ..) => Some("put a line break or `;` between statements"),
        ("a field or a method", _, None) => {
            Some("to continue on the next line, start it with the `.`")
        }
        ("a field", _, Some(SyntaxKind::FnKw)) => Some("methods go in an `impl` block"),
        ("a type", _, Some(SyntaxKind::ImplKw)) => {
            Some("write `dyn Trait`, or declare a type parameter: `fn f<T: Trait>(x: T)`")
        }
        ("a statement", _, Some(SyntaxKind::Underscore)) => {
            Some("to drop a value, write `let _ = …`")
        }
        _ => None,
    };
    let diagnostic = Diagnostic::new(Code::Error(101), message, span);
    help.into_iter().fold(diagnostic, Diagnostic::with_help)
}

fn stray_character(found: char, span: Span) -> Diagnostic {
    let message = match found.is_ascii_graphic() {
        true if found == '`' => "unexpected backtick".to_owned(),
        true => format!("unexpected character `{found}`"),
        false => format!(
            "unexpected character `{}` (U+{:04X})",
            found.escape_debug(),
            found as u32
        ),
    };
    let diagnostic = Diagnostic::new(Code::Error(105), message, span);
    let replace = |right: &str| {
        diagnostic
            .clone()
            .with_fix(format!("write `{right}`"), span, right)
    };
    match found {
        '−' | '–' | '—' => replace("-"),
        '×' => replace("*"),
        '÷' => replace("/"),
        '≠' => replace("!="),
        '≤' => replace("<="),
        '≥' => replace(">="),
        '“' | '”' => replace("\""),
        '~' => replace("!"),
        '\'' => diagnostic.with_help("a `Char` is written `'a'`, and a label `'name:`; there are no lifetimes"),
        '`' | '$' => diagnostic.with_help("to put values in a string, write `f\"x is {x}\"`"),
        '\\' => diagnostic.with_help("outside the text of a string, nothing needs a backslash"),
        '@' => diagnostic.with_help("to name the rest of a list, write `[first, ..rest]`; to name and test a value, `x if …`"),
        '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
            diagnostic.with_help("write a plain line break")
        }
        _ if found.is_whitespace() => diagnostic.with_fix("write a plain space", span, " "),
        _ => diagnostic,
    }
}

fn curly_quotes(text: &str, span: Span) -> Diagnostic {
    let mut inside = text.chars();
    let is_single = inside.next().is_some_and(|quote| "‘’".contains(quote));
    inside.next_back();
    let inside = inside.as_str();
    let straight = if is_single && inside.chars().count() == 1 {
        format!("'{inside}'")
    } else {
        // Each quote inside ends up escaped once, whether or not it was before.
        format!("\"{}\"", inside.replace("\\\"", "\"").replace('"', "\\\""))
    };
    Diagnostic::new(Code::Error(105), "curly quotes do not make a string", span).with_fix(
        "use straight quotes",
        span,
        straight,
    )
}

fn foreign_comment(text: &str, ends_line: bool, span: Span) -> Diagnostic {
    let prefix = |len: u32| Span::new(span.file, TextRange::at(span.range.start(), len.into()));
    let marker = prefix(2);
    let diagnostic = Diagnostic::new(Code::Error(106), "a comment starts with `#`", marker);
    if text.starts_with("///") {
        return diagnostic.with_fix("write `##` to document an item", prefix(3), "##");
    }
    match text.strip_prefix("/*").map(|rest| rest.strip_suffix("*/")) {
        None => diagnostic.with_fix("write `#`", marker, "#"),
        Some(Some(inside)) if ends_line => {
            let line_end = if inside.contains('\n') { '\n' } else { '\r' };
            let lines = inside.trim_end().split_inclusive(line_end);
            let comment: String = lines.flat_map(|line| ["#", line]).collect();
            diagnostic.with_fix("start each line with `#`", span, comment)
        }
        Some(_) => {
            diagnostic.with_help("it runs to the end of its line; there are no block comments")
        }
    }
}

fn brackets(opener: SyntaxKind) -> (&'static str, &'static str) {
    match opener {
        SyntaxKind::LParen => ("(", ")"),
        SyntaxKind::LBracket => ("[", "]"),
        _ => ("{", "}"),
    }
}

fn describe(kind: SyntaxKind) -> String {
    let description = match kind {
        SyntaxKind::Ident => "a name",
        SyntaxKind::Number | SyntaxKind::Float => "a number",
        SyntaxKind::Char => "a character",
        SyntaxKind::Label => "a label",
        SyntaxKind::String | SyntaxKind::FStringStart => "a string",
        SyntaxKind::FStringEnd => "the end of the string",
        SyntaxKind::HoleEnd => "`}`",
        SyntaxKind::ReservedKw => "a reserved word",
        SyntaxKind::Eof => "the end of the input",
        _ => {
            return kind
                .text()
                .map_or("other text".into(), |text| format!("`{text}`"));
        }
    };
    description.into()
}

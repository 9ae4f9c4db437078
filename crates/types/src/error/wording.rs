//! Turning reports into diagnostics: every code, and the messages that need no file of their own.

use std::borrow::Cow;

use diagnostics::{Code, Diagnostic, Span, TextRange, TextSize, is_misspelling};
use hir::{BodyId, Database, Definition, Expr, ExprIdx, Pat, Sugar, Value};

use super::{Place, Report, TypeError};
use crate::display::Printer;
use crate::lints::Jury;
use crate::matching::MAX_REPORTED;
use crate::{BodyTypes, Db, Generic, MAX_TYPE_SIZE, Ty};

/// The most bytes of a type or of source text that a message repeats.
const MAX_QUOTED: usize = 160;
/// Looking for a similar member reads them all, so only this many of the first reports do.
const SUGGESTIONS: usize = 100;

/// The diagnostics of some reports, in source order, with one of a kind for each place.
pub(crate) fn diagnostics<'r>(
    db: Db<'_>,
    reports: impl Iterator<Item = &'r Report>,
) -> Vec<Diagnostic> {
    let mut jury = Jury::new(db);
    let confirm = |report: &'r Report| match &report.error {
        TypeError::Lint(lint) => Some(Cow::Owned(Report {
            error: TypeError::Lint(jury.confirm(report, lint)?),
            ..report.clone()
        })),
        _ => Some(Cow::Borrowed(report)),
    };
    let mut reports: Vec<_> = reports
        .filter_map(confirm)
        .map(|it| (span(db, it.body, it.place), it))
        .collect();
    reports.retain(|(span, report)| !is_echo(db, *span, report));
    reports.sort_by_key(|(span, _)| (span.file, span.range.start()));
    let reports = reports.iter().enumerate();
    let mut all: Vec<_> = reports
        .map(|(index, (_, it))| diagnostic(db, it, index < SUGGESTIONS))
        .collect();
    all.sort_by_key(|it| {
        let Span { file, range } = it.primary.span;
        (file, range.start(), range.end(), it.code)
    });
    all.dedup_by(|later, earlier| {
        let is_repeat = later.primary.span == earlier.primary.span
            && (later.code == earlier.code || says_more(earlier.code, later.code));
        let replaces =
            later.primary.span == earlier.primary.span && says_more(later.code, earlier.code);
        if replaces {
            std::mem::swap(later, earlier);
        }
        is_repeat || replaces
    });
    all
}

/// Whether a diagnostic makes another about the same place needless.
fn says_more(code: Code, other: Code) -> bool {
    // A mismatch tells of a method that works in place, and a missing `->` of a dropped value.
    matches!(
        (code, other),
        (Code::Error(301), Code::Warning(305)) | (Code::Warning(306), Code::Warning(302 | 303))
    )
}

/// Whether a report most likely comes of a syntax error in the code that it blames, or just after.
fn is_echo(db: Db<'_>, Span { file, range }: Span, report: &Report) -> bool {
    if !db.hir.has_syntax_errors(report.body.module()) {
        return false;
    }
    let after = &db.hir.file_text(file)[range.end().into()..];
    let gap = after.len() - after.trim_start_matches(' ').len();
    let reach = TextRange::at(range.start(), range.len() + TextSize::new(gap as u32 + 1));
    report.error.is_warning() || db.hir.holds_syntax_error(Span::new(file, reach))
}

pub(super) fn span(db: Db<'_>, body: BodyId, place: Place) -> Span {
    let hir = db.hir;
    let map = || hir.source_map(body);
    let range = match place {
        Place::Expr(expr) => map().expr(expr),
        Place::Focus(expr) => map().focus(expr),
        Place::Pat(pat) => map().pat(pat),
        Place::Type(ty) => map().type_ref(ty),
        Place::ItemType(module, ty) => {
            return Span::new(module.file(), hir[module].source_map.type_ref(ty));
        }
        Place::Def(def) => return hir.span(def),
        Place::Impl(id) => return hir.impl_span(id),
    };
    Span::new(body.module().file(), range)
}

fn diagnostic(db: Db<'_>, report: &Report, suggests: bool) -> Diagnostic {
    let mut generics = Vec::new();
    for (index, generic) in &report.generics {
        let index = *index as usize;
        generics.resize(generics.len().max(index + 1), Generic::default());
        generics[index] = generic.clone();
    }
    let writer = Writer {
        db,
        body: report.body,
        place: report.place,
        generics: &generics,
        suggests,
        printer: Printer::new(db, &generics, &report.error.types()).shortened(MAX_QUOTED),
    };
    let diagnostic = writer.describe(&report.error);
    let is_understood = !db.hir.is_near_syntax_error(diagnostic.primary.span);
    diagnostic.keep_fix_if(is_understood)
}

/// What it takes to word one report.
pub(super) struct Writer<'a> {
    pub(super) db: Db<'a>,
    pub(super) body: BodyId,
    pub(super) place: Place,
    pub(super) generics: &'a [Generic],
    pub(super) suggests: bool,
    printer: Printer<'a>,
}

impl<'a> Writer<'a> {
    fn describe(&self, error: &TypeError) -> Diagnostic {
        match error {
            TypeError::Mismatch {
                expected,
                found,
                cause,
            } => self.mismatch(expected, found, *cause),
            TypeError::Infinite { expected, found } => self
                .start(
                    Code::Error(302),
                    "this would need a type that contains itself",
                )
                .with_label(format!(
                    "{} cannot be the same as {}",
                    self.ty(found),
                    self.ty(expected)
                ))
                .with_help("for nested data, declare a recursive `struct` or `enum`"),
            TypeError::Escapes { expected, found } => {
                let generic = if found.has_params() { found } else { expected };
                let message = format!("a top-level variable cannot hold {}", self.ty(generic));
                self.start(Code::Error(303), message)
                    .with_label("its type changes from call to call")
                    .with_help("a variable has one type: pass it in as a parameter instead")
            }
            TypeError::Unknown { user, bound } => self.unknown(*user, *bound),
            TypeError::NeedsSignature { function } => {
                let name = &self.db.hir[*function].name;
                self.start(
                    Code::Error(305),
                    format!("cannot infer the type of `{name}`"),
                )
                .with_label("this recursion is too general to infer")
                .with_help(format!(
                    "write the types of all parameters of `{name}`, and its `->`"
                ))
            }
            TypeError::TooLarge => self
                .start(Code::Error(306), "this type is too large")
                .with_label(format!("written out, it has over {MAX_TYPE_SIZE} parts"))
                .with_help("keep such data in a list, a struct or an enum"),
            TypeError::Arity {
                callee,
                expected,
                found,
            } => self.arity(*callee, *expected, *found),
            TypeError::NotCallable { found } => self.not_callable(found),
            TypeError::ClosureMisfit { expected, params } => self.closure_misfit(expected, *params),
            TypeError::NoField { base, name } => self.no_field(base, name),
            TypeError::NoMethod { receiver, name, expected } => self.no_method(receiver, name, expected.as_ref()),
            TypeError::NoAssociated { owner, name } => self.no_associated(owner, name),
            TypeError::NotAMethod { receiver, function } => self.not_a_method(receiver, *function),
            TypeError::Ambiguous { candidates } => self.ambiguous(candidates),
            TypeError::NotIndexable { base } => self.not_indexable(base),
            TypeError::OpenRangeKey => self
                .start(Code::Error(315), "a range with an open end cannot be a key")
                .with_help("only a list or a string can be sliced"),
            TypeError::NotIterable { iterable, next } => self.not_iterable(iterable, *next),
            TypeError::NotTryable { found } => self.not_tryable(found),
            TypeError::TryMismatch {
                operand,
                result,
                cause,
            } => self.try_mismatch(operand, result, *cause),
            TypeError::BadCast { from, to } => self.bad_cast(from, to),
            TypeError::NotBits { found } => {
                let operator = self.text(self.place);
                let message = format!("cannot use `{operator}` on {}", self.ty(found));
                let diagnostic = self
                    .start(Code::Error(320), message)
                    .with_label("this needs an `Int` or a `Bool`");
                match (found, operator) {
                    (Ty::Float, "^") => diagnostic.with_help("for a power, write `x.pow(y)`"),
                    (Ty::Set(_), "|") => diagnostic.with_help("write `a.union(b)`"),
                    (Ty::Set(_), "&") => diagnostic.with_help("write `a.intersection(b)`"),
                    _ => self.suggest_test(diagnostic, found),
                }
            }
            TypeError::Immutable { base } => {
                let (what, help) = match base {
                    Ty::String => (
                        "a part of a string",
                        "strings never change: build a new one",
                    ),
                    Ty::Tuple(_) => ("a part of a tuple", "tuples never change: build a new one"),
                    Ty::List(_) => (
                        "a slice",
                        "a slice is a copy: assign the elements one by one",
                    ),
                    _ => ("this field", "the host program lets it be read only"),
                };
                self.start(Code::Error(321), format!("cannot assign to {what}"))
                    .with_help(help)
            }
            TypeError::ElseFinishes => self
                .start(
                    Code::Error(322),
                    "the `else` of a `let` must not run to its end",
                )
                .with_label("after this block, the names of the pattern would have no value")
                .with_help("end it with `return`, `break`, `continue` or `panic(…)`"),
            TypeError::NoIdentity { ty } => self
                .start(
                    Code::Error(323),
                    format!("cannot use `same` on {}", self.ty(ty)),
                )
                .with_label("only structs, lists, maps and sets are objects")
                .with_help("to compare values, write `==`"),
            TypeError::NoPrecision { ty } => self
                .start(Code::Error(324), format!("{} cannot be formatted with a precision", self.a(ty)))
                .with_help("format the numbers inside it one by one; to cut its text short, format its `to_string()`"),

            TypeError::LacksTrait {
                whole,
 wanted,
                part,
                of_trait,
                field,
                origin,
            } => self.lacks_trait(whole, *wanted, part, *of_trait, *field, *origin),
            TypeError::CircularImpl {
                ty,
                of_trait,
                blanket,
            } => self.circular_impl(ty, *of_trait, *blanket),
            TypeError::Endless { ty } => self
                .start(
                    Code::Error(402),
                    format!("{} holds ever larger types", self.ty(ty)),
                )
                .with_label("so there is no end to what this would have to handle")
                .with_help("let a recursive type mention itself with its own parameters"),
            TypeError::NotDyn { object, reason } => self.not_dyn(*object, *reason),
            TypeError::BadImpl { ty, reason } => self.bad_impl(ty, *reason),
            TypeError::DuplicateImpl {
                ty,
                of_trait,
                other,
            } => self.duplicate_impl(ty, *of_trait, *other),
            TypeError::DuplicateMethod { earlier } => {
                let message = format!("`{}` is defined twice", self.db.full_name(*earlier));
                self.start(Code::Error(406), message)
                    .with_label("defined again here")
                    .with_secondary(
                        self.def(Definition::Function(*earlier)),
                        "first defined here",
                    )
            }
            TypeError::MissingMethods { of_trait, first, count } => {
                self.missing_methods(*of_trait, first, *count)
            }
            TypeError::NotInTrait { of_trait, meant } => {
                let is_slip = |meant| is_misspelling(self.text(self.place), meant);
                let meant = meant.as_deref();
                (self.not_in_trait(*of_trait, meant)).keep_fix_if(meant.is_some_and(is_slip))
            }
            TypeError::WrongSignature {
                method,
                declaration,
            } => self.wrong_signature(*method, *declaration),
            TypeError::TraitCycle => {
                let message = format!("`{}` is its own supertrait", self.text(self.place));
                self.start(Code::Error(410), message)
                    .with_help("traits that need each other can be merged into one")
            }

            TypeError::MissingCases {
                subject,
                missing,
                has_guards,
            } => self.missing_cases(subject, missing, *has_guards),
            TypeError::Refutable { missing } => self
                .start(Code::Error(421), "this pattern does not match every value")
                .with_label(format!("it misses {}", listed_cases(missing)))
                .with_help("use `match`, `if let` or `let … else { … }` to handle the rest"),
            TypeError::MatchTooComplex => self
                .start(Code::Error(422), "these patterns are too complex to check")
                .with_help("split the `match` into smaller ones, or end it with `_`"),

            TypeError::UnreachableCode { after } => self
                .start(Code::Warning(301), "this code can never run")
                .with_secondary(self.head(*after), "nothing runs after this"),
            TypeError::DroppedResult => self.dropped_result(),
            TypeError::Lint(lint) => self.lint(lint),
            TypeError::DroppedValue => self.dropped_value(),
            TypeError::SharedFill { call, element } => self.shared_fill(*call, element),
            TypeError::UnreachableArm { catch_all } => {
                let diagnostic = self.start(Code::Warning(401), "this arm can never match");
                let Some(pat) = *catch_all else {
                    return diagnostic.with_label("the arms above match all that it does");
                };
                let label = match self.code()[pat] {
                    Pat::Bind(_) => "this name matches any value, and compares with nothing",
                    _ => "this matches any value",
                };
                diagnostic.with_secondary(self.span(Place::Pat(pat)), label)
            }
        }
    }

    fn unknown(&self, user: ExprIdx, bound: Option<hir::TraitId>) -> Diagnostic {
        let label = match (bound, &self.code()[user]) {
            (Some(bound), _) => {
                format!(
                    "nothing says which `{}` this is for",
                    self.db.trait_name(bound)
                )
            }
            (_, Expr::MethodCall { name, .. }) => format!("it must be known to call `{name}`"),
            (_, Expr::Field { name, .. }) => format!("it must be known to read `{name}`"),
            (_, Expr::TupleField { index, .. }) => format!("it must be known to read `.{index}`"),
            (_, Expr::Index { .. }) => "it must be known to index it".to_owned(),
            (_, Expr::For { .. }) => "it must be known to walk it".to_owned(),
            (_, Expr::Try(_)) => "it must be known to use `?`".to_owned(),
            _ => "it must be known to convert it".to_owned(),
        };
        let mut root = self.expr();
        while let Some(Expr::Index { base, .. } | Expr::MethodCall { receiver: base, .. }) =
            root.map(|it| &self.code()[it])
        {
            root = Some(*base);
        }
        let variable = root.and_then(|root| match self.code()[root] {
            Expr::VariableRef { def, .. } => match def {
                Value::Local(local) => Some(Definition::Local(self.body, local)),
                Value::Global(global) => Some(Definition::Global(global)),
                _ => None,
            },
            _ => None,
        });
        let message = match (bound, self.short_text(self.place)) {
            (None, Some(text)) => format!("cannot tell the type of `{text}`"),
            _ => "cannot tell which type is meant here".to_owned(),
        };
        let diagnostic = self.start(Code::Error(304), message).with_label(label);
        match variable {
            Some(def) => {
                let name = self.db.hir.name(def);
                diagnostic
                    .with_secondary(self.def(def), format!("annotate it, as in `{name}: Type`"))
            }
            None => diagnostic.with_help("name the value and annotate it: `let name: Type = …`"),
        }
    }

    fn missing_cases(&self, subject: &Ty, missing: &[String], has_guards: bool) -> Diagnostic {
        let cases = match missing {
            [only] if only == "_" => format!("every {}", self.ty(subject)),
            _ => listed_cases(missing),
        };
        let message = format!("this `match` does not cover {cases}");
        let mut diagnostic = self.start(Code::Error(420), message);
        if let Some(expr) = self.expr() {
            diagnostic.primary.span = self.head(expr);
            diagnostic.primary.message = format!("this matches {}", self.a(subject));
        }
        if has_guards {
            diagnostic = diagnostic.with_help("an arm with an `if` does not count, as it may fail");
        }
        diagnostic.with_help(match missing {
            [only] if only == "_" => "add an arm `_ => …` for all other values",
            [_] => "add an arm for it",
            _ => "add an arm for each, or `_ => …` for all",
        })
    }

    pub(super) fn start(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message, self.span(self.place))
    }

    pub(super) fn code(&self) -> &'a Database {
        &self.db.hir.body(self.body).db
    }

    pub(super) fn types(&self) -> &'a BodyTypes {
        self.db.body(self.body)
    }

    /// The syntax of an expression that the user wrote. Finding it walks the tree, so only the
    /// reports that make suggestions have it.
    pub(super) fn syntax(&self, expr: ExprIdx) -> Option<ast::Expr> {
        let is_written = matches!(
            self.code().sugar(expr),
            None | Some(Sugar::NamedInfix | Sugar::IfLet)
        );
        let root = (self.suggests && is_written).then(|| self.db.hir.syntax(self.body.module()))?;
        ast::Expr::at(&root, self.span(Place::Expr(expr)).range)
    }

    /// Where the expression being blamed stands.
    pub(super) fn position(&self) -> Option<ast::Position> {
        Some(self.syntax(self.expr()?)?.position())
    }

    /// The expression being blamed, if it is one.
    pub(super) fn expr(&self) -> Option<ExprIdx> {
        match self.place {
            Place::Expr(expr) | Place::Focus(expr) => Some(expr),
            _ => None,
        }
    }

    pub(super) fn span(&self, place: Place) -> Span {
        span(self.db, self.body, place)
    }

    pub(super) fn def(&self, def: Definition) -> Span {
        self.span(Place::Def(def))
    }

    /// An expression without its branches, which can run for pages.
    pub(super) fn head(&self, expr: ExprIdx) -> Span {
        let mut span = self.span(Place::Expr(expr));
        let text = self.text(Place::Expr(expr));
        let length = match self.code()[expr] {
            Expr::If { cond: head, .. }
            | Expr::Match {
                scrutinee: head, ..
            }
            | Expr::For { iterable: head, .. } => {
                let end = self.span(Place::Expr(head)).range.end();
                end.checked_sub(span.range.start()).map(usize::from)
            }
            _ => None,
        };
        let first_line = || text.lines().next().map(|line| line.trim_end().len());
        if let Some(length) = length.or_else(first_line).filter(|&it| it < text.len()) {
            span.range = TextRange::at(span.range.start(), (length as u32).into());
        }
        span
    }

    pub(super) fn text(&self, place: Place) -> &'a str {
        let span = self.span(place);
        &self.db.hir.file_text(span.file)[span.range]
    }

    /// The text of `place`, if it is short enough to repeat in a message.
    pub(super) fn short_text(&self, place: Place) -> Option<&'a str> {
        Some(self.text(place)).filter(|text| text.len() <= 40 && !text.contains('\n'))
    }

    /// Labels a second place, unless it is in code that the user cannot see or is the first.
    pub(super) fn also(&self, diagnostic: Diagnostic, span: Span, label: String) -> Diagnostic {
        let is_hidden = self.db.hir.is_privileged(hir::ModuleId::of_file(span.file));
        if is_hidden || span == diagnostic.primary.span {
            return diagnostic;
        }
        diagnostic.with_secondary(span, label)
    }

    /// A type in backticks.
    pub(super) fn ty(&self, ty: &Ty) -> String {
        format!("`{}`", self.printer.ty(ty))
    }

    /// A type in backticks after "a" or "an".
    pub(super) fn a(&self, ty: &Ty) -> String {
        let name = self.printer.ty(ty);
        match name.chars().next() {
            _ if ty.is_unit() => "`()`".to_owned(),
            Some('A' | 'E' | 'I' | 'O') => format!("an `{name}`"),
            _ => format!("a `{name}`"),
        }
    }
}

/// A few names in backticks, joined as in a sentence.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    listed_among(names, Some(names.len()))
}

fn listed_cases(missing: &[String]) -> String {
    listed_among(missing, Some(missing.len()).filter(|&it| it < MAX_REPORTED))
}

/// Like [`listed`], for the first `names` of so many, or of too many to count.
pub(super) fn listed_among(names: &[impl AsRef<str>], count: Option<usize>) -> String {
    const MOST: usize = 4;
    let quote = |name: &str| match name.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("`{}…`", &name[..end]),
        None => format!("`{name}`"),
    };
    let shown = if names.len() > MOST { MOST - 1 } else { MOST };
    let mut parts: Vec<_> = names
        .iter()
        .take(shown)
        .map(|it| quote(it.as_ref()))
        .collect();
    match count {
        Some(count) if count > shown => parts.push(format!("{} more", count - shown)),
        Some(_) => {}
        None => parts.push("many more".to_owned()),
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

/// "1 argument", "2 arguments"
pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// The name among `names` that `name` is most likely a slip for.
pub(crate) fn closest<'n>(name: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let (wanted, tolerance) = (plain(name), name.chars().count() / 3);
    let near = names.filter(|it| it.len().abs_diff(name.len()) <= tolerance + 2 && it.len() < 100);
    near.map(|it| (strsim::osa_distance(&wanted, &plain(it)), it))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

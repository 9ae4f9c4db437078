//! Turning reports into diagnostics.
//!
//! [`diagnostics`] decides which reports are worth showing and in what order. [`Writer::describe`]
//! sends each to the function that words it, in the file of its topic. The rest of [`Writer`] is
//! the vocabulary that those functions share.

use std::borrow::Cow;

use diagnostics::{Code, Diagnostic, Span, TextRange, TextSize};
use hir::{BodyId, Database, Definition, Expr, ExprIdx, Sugar};

use super::{Place, Report, TypeError, habits};
use crate::display::Printer;
use crate::lints::Jury;
use crate::trait_ref::Goal;
use crate::{BodyTypes, Db, Generic, Ty};

/// The most bytes of a type or of source text that a message repeats.
const MAX_QUOTED: usize = 160;
/// How many reports get suggestions. Looking for a similar name reads every member of a type, which
/// would be slow in a file with thousands of errors.
const SUGGESTIONS: usize = 100;

/// The diagnostics of some reports, in source order. A place gets at most one with each code.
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
    reports.retain(|(span, report)| !is_cascade(db, *span, report));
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
        if later.primary.span != earlier.primary.span {
            return false;
        }
        // `dedup_by` keeps the earlier of the two, so the better one must be put there.
        if says_more(later.code, earlier.code) {
            std::mem::swap(later, earlier);
        }
        later.code == earlier.code || says_more(earlier.code, later.code)
    });
    all
}

/// Whether a diagnostic makes another about the same place needless.
fn says_more(code: Code, other: Code) -> bool {
    // E0301 already explains a method that works in place (W0305), and the warning about a missing
    // `->` (W0306) already says that a value is dropped (W0302 and W0303).
    matches!(
        (code, other),
        (Code::Error(301), Code::Warning(305)) | (Code::Warning(306), Code::Warning(302 | 303))
    )
}

/// Whether a report is most likely a *cascading error*: a consequence of a syntax error in the code
/// that it blames, or just after. In a file with a syntax error, every warning counts as one.
fn is_cascade(db: Db<'_>, Span { file, range }: Span, report: &Report) -> bool {
    if !db.hir.has_syntax_errors(report.body.module()) {
        return false;
    }
    let after = &db.hir.file_text(file)[range.end().into()..];
    let gap = after.len() - after.trim_start_matches(' ').len();
    let reach = TextRange::at(range.start(), range.len() + TextSize::new(gap as u32 + 1));
    report.error.is_warning() || db.hir.holds_syntax_error(Span::new(file, reach))
}

pub(crate) fn span(db: Db<'_>, body: BodyId, place: Place) -> Span {
    let hir = db.hir;
    let map = || hir.source_map(body);
    let range = match place {
        Place::Expr(expr) => map().expr(expr),
        Place::Focus(expr) => map().focus(expr),
        Place::Pat(pat) => map().pat(pat),
        Place::Type(ty) => map().type_ref(ty),
        Place::ItemType(item, ty) => {
            let range = hir.header_source_map(item).type_ref(ty);
            return Span::new(item.module().file(), range);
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
    let mut printer = Printer::new(db, &generics, &report.error.types()).shortened(MAX_QUOTED);
    // Only names show that one unknown stands on both sides.
    if let TypeError::Infinite { .. } = report.error {
        printer = printer.naming_unknowns();
    }
    let writer = Writer {
        db,
        body: report.body,
        place: report.place,
        generics: &generics,
        suggests,
        printer,
    };
    let diagnostic = writer.explain_hidden_type(writer.describe(&report.error), &report.error);
    let is_understood = !db.hir.is_near_syntax_error(diagnostic.primary.span);
    diagnostic.keep_fix_if(is_understood)
}

/// What it takes to word one report.
pub(super) struct Writer<'a> {
    pub(super) db: Db<'a>,
    pub(super) body: BodyId,
    pub(super) place: Place,
    pub(super) generics: &'a [Generic],
    /// Whether this report is among the first, which get suggestions.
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
            } => {
                let diagnostic = self.mismatch(expected, found, *cause);
                self.explain_origins(diagnostic, expected, found, *cause)
            }
            TypeError::Infinite { expected, found } => self.infinite(expected, found),
            TypeError::Escapes { expected, found } => self.escapes(expected, found),
            TypeError::Unknown { user, bound } => self.unknown(*user, *bound),
            TypeError::NeedsSignature { function } => self.needs_signature(*function),
            TypeError::TooLarge => self.too_large(),
            TypeError::Arity {
                callee,
                expected,
                found,
            } => self.arity(*callee, expected, *found),
            TypeError::BadArgument(reason) => self.bad_argument(reason),
            TypeError::NotCallable { found } => self.not_callable(found),
            TypeError::ClosureMisfit { expected, params } => self.closure_misfit(expected, *params),
            TypeError::NoField { base, name } => self.no_field(base, name),
            TypeError::NoMethod {
                receiver,
                name,
                expected,
            } => self.no_method(receiver, name, expected.as_ref()),
            TypeError::NoAssociated { owner, name } => self.no_associated(owner, name),
            TypeError::NotAMethod { receiver, function } => self.not_a_method(receiver, *function),
            TypeError::Ambiguous { candidates } => self.ambiguous(candidates),
            TypeError::NotIndexable { base } => self.not_indexable(base),
            TypeError::ReadOnlyIndex { base } => self.read_only_index(base),
            TypeError::OpenRangeKey => self
                .error(315, "a range with an open end cannot be a key")
                .with_help("write both ends: only a list, a string or `Bytes` takes an open one"),
            TypeError::NotIterable { iterable, next } => self.not_iterable(iterable, *next),
            TypeError::NotTryable { found } => self.not_tryable(found),
            TypeError::TryMismatch {
                operand,
                result,
                cause,
            } => self.try_mismatch(operand, result, *cause),
            TypeError::TryInGenerator { item } => self.try_in_generator(item),
            TypeError::GeneratorResult { result, body } => self.generator_result(result, *body),
            TypeError::BadCast { from, to } => self.bad_cast(from, to),
            TypeError::NotBits { found } => self.not_bits(found),
            TypeError::Immutable { base } => self.immutable(base),
            TypeError::LostChange {
                ty,
                reason,
                is_error,
            } => self.lost_change(ty, *reason, *is_error),
            TypeError::ElseFinishes => self.else_finishes(),
            TypeError::NoIdentity { ty } => self.no_identity(ty),
            TypeError::NoPrecision { ty } => self.no_precision(ty),

            TypeError::LacksTrait {
                whole,
                part,
                field,
                origin,
            } => self.lacks_trait(whole, part, *field, *origin),
            TypeError::CircularImpl { part, blanket } => self.circular_impl(part, *blanket),
            TypeError::UndecidedImpl { goal, candidates } => self.undecided_impl(goal, candidates),
            TypeError::UnknownTraitArgument { of_trait } => self.unknown_trait_argument(*of_trait),
            TypeError::EndlessImpls { ty, of_trait } => self.endless_impls(ty, *of_trait),
            TypeError::Endless { ty } => self.endless(ty),
            TypeError::NotDyn { object, reason } => self.not_dyn(*object, *reason),
            TypeError::BadImpl { ty, reason } => self.bad_impl(ty, *reason),
            TypeError::DuplicateImpl { goal, other } => self.duplicate_impl(goal, *other),
            TypeError::DuplicateMethod { earlier } => self.duplicate_method(*earlier),
            TypeError::MissingMethods {
                block,
                first,
                count,
            } => self.missing_methods(*block, first, *count),
            TypeError::NotInTrait { of_trait, meant } => {
                self.not_in_trait(*of_trait, meant.as_deref())
            }
            TypeError::WrongSignature {
                method,
                declaration,
            } => self.wrong_signature(*method, *declaration),
            TypeError::TraitCycle => self.trait_cycle(),
            TypeError::TooManySupertraits => self.too_many_supertraits(),

            TypeError::MissingCases {
                subject,
                missing,
                has_guards,
            } => self.missing_cases(subject, missing, *has_guards),
            TypeError::Refutable { missing } => self.refutable(missing),
            TypeError::MatchTooComplex => self
                .error(422, "these patterns are too complex to check")
                .with_help("split the `match` into smaller ones, or end it with `_`"),

            TypeError::UnreachableCode { after } => self
                .warning(301, "this code can never run")
                .with_secondary(self.head(*after), "nothing runs after this"),
            TypeError::DroppedResult => self.dropped_result(),
            TypeError::Lint(lint) => self.lint(lint),
            TypeError::DroppedValue => self.dropped_value(),
            TypeError::DroppedIter => self
                .warning(303, "this iterator is never walked")
                .with_label("so none of its code runs")
                .with_help("walk it with `for`, or with a method such as `to_list`"),
            TypeError::IndexMethod => self
                .warning(
                    309,
                    "`index` gives the element at a position, and does not search",
                )
                .with_help("for the element, write `xs[i]`")
                .with_help(habits::FIND_IN_LIST),
            TypeError::SharedFill { call, element } => self.shared_fill(*call, element),
            TypeError::UnreachableArm { catch_all } => self.unreachable_arm(*catch_all),
        }
    }

    /// An error with this code, which blames the report's place.
    pub(super) fn error(&self, code: u16, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Error(code), message, self.span(self.place))
    }

    pub(super) fn warning(&self, code: u16, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Warning(code), message, self.span(self.place))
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

    /// The span of an expression without its branches, which can run for pages.
    pub(super) fn head(&self, expr: ExprIdx) -> Span {
        let mut span = self.span(Place::Expr(expr));
        let length = match self.code()[expr] {
            Expr::If { cond: head, .. }
            | Expr::Match {
                scrutinee: head, ..
            }
            | Expr::For { iterable: head, .. } => {
                let end = self.span(Place::Expr(head)).range.end();
                end.checked_sub(span.range.start())
            }
            _ => None,
        };
        let Some(length) = length else {
            return self.first_line(span);
        };
        span.range = TextRange::at(span.range.start(), length.min(span.range.len()));
        span
    }

    pub(super) fn first_line(&self, mut span: Span) -> Span {
        let text = &self.db.hir.file_text(span.file)[span.range];
        let line = text.lines().next().unwrap_or_default().trim_end();
        span.range = TextRange::at(span.range.start(), TextSize::of(line));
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

    /// Labels a second place, unless it is the blamed place itself or lies in code that the user
    /// cannot see, such as the library.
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

    /// The trait of a goal, with its arguments as they are written.
    pub(super) fn trait_of(&self, goal: &Goal) -> String {
        self.printer.trait_ref(&goal.ty, &goal.of_trait)
    }

    /// A type in backticks after "a" or "an".
    pub(super) fn a(&self, ty: &Ty) -> String {
        self.printer.with_article(ty)
    }
}

/// A few names in backticks, joined as in a sentence.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    listed_among(names, Some(names.len()))
}

/// Like [`listed`], where `names` are only the first of `count`. A `count` of `None` stands for too
/// many to count.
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

/// The name among `names` that `name` is most likely a misspelling of, by edit distance. Case and
/// underscores are ignored, and one edit is allowed for every three characters.
pub(crate) fn closest<'n>(name: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let (wanted, tolerance) = (plain(name), name.chars().count() / 3);
    let near = names.filter(|it| it.len().abs_diff(name.len()) <= tolerance + 2 && it.len() < 100);
    near.map(|it| (strsim::osa_distance(&wanted, &plain(it)), it))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

//! What the grammar can do: look at tokens, take them, step into brackets and report mistakes.
//!
//! # Error recovery
//!
//! After a mistake the parser uses *panic-mode recovery*: it skips tokens until one at which it
//! knows its place again, such as a comma or the start of a line (Aho, Lam, Sethi and Ullman,
//! "Compilers", 2006, chapter 4). The skipped tokens go into an `Error` node, so the tree still
//! holds them.
//!
//! ```text
//! f(1, = 2, 3)      `= 2` becomes an Error node, and `3` is the next argument
//! ```
//!
//! Two rules keep one mistake from causing many errors.
//!
//! - Until the next statement or element of a list, further errors are not reported.
//! - Inside brackets, the closing bracket appears to the grammar as `Eof`. So no rule can run past
//!   it, and every loop that stops at `Eof` is safe anywhere.

pub(crate) mod steps;

use observation::{Observer, Topic};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::SyntaxKind::{self, *};
use syntax::{TextRange, TextSize};

use self::steps::Step;
use crate::Dialect;
use crate::error::{Mistake, SyntaxError};
use crate::input::Token;
use crate::marker::CompletedMarker;
use crate::sink::Event;
use crate::token_set::TokenSet;

pub(crate) struct Parser<'a> {
    pub(crate) dialect: Dialect,
    text: &'a str,
    tokens: Vec<Token>,
    position: usize,
    /// The kind at `position`, or `Eof` if that lies outside the scope.
    current: SyntaxKind,
    scope: Scope,
    /// The names that an `infix` or `infixr` anywhere in this text declares.
    operators: FxHashSet<&'a str>,

    pub(crate) events: Vec<Event>,
    /// For each open node, the height of its tallest child so far.
    pub(crate) heights: Vec<usize>,

    errors: Vec<SyntaxError>,
    /// The keywords that have been reported for being used as a name.
    reported_words: FxHashSet<&'a str>,
    /// The names of the associated types that have been reported, whose uses need not be.
    pub(crate) associated_types: FxHashSet<&'a str>,
    /// Set by an error, and cleared at the next statement or element. An error in between is most
    /// likely a consequence of the first, and is not reported.
    is_recovering: bool,
    /// The statement is nested too deeply and has been skipped. Every rule sees `Eof` until all
    /// have returned.
    has_given_up: bool,
    /// The position of the latest unclosed string. It may have swallowed closing brackets, so an
    /// opener before it is not reported as unclosed.
    cut_string: Option<usize>,

    observer: Observer,
    /// For the observer alone: the offset of each node, by the event that opened it.
    node_starts: FxHashMap<usize, TextSize>,
}

/// The innermost brackets, or the whole text.
#[derive(Clone, Copy)]
struct Scope {
    /// The position of the closer.
    end: usize,
    /// The same for the outermost brackets.
    outermost_end: Option<usize>,
    /// For a bracket that has no closer, the indentation of its line. A line that is indented no
    /// further ends the scope.
    unclosed_indent: Option<u32>,
    /// In an unclosed `(` or `[` the code may belong outside, so errors in it are not trusted.
    is_muted: bool,
    /// Whether a line break can end a statement. It cannot inside `(` or `[`.
    lines_matter: bool,
    /// The indentation of the first line of the statement or match arm.
    stmt_indent: u32,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(
        dialect: Dialect,
        text: &'a str,
        tokens: Vec<Token>,
        errors: Vec<SyntaxError>,
    ) -> Self {
        let declarations = tokens
            .windows(3)
            .filter(|it| matches!(it[0].kind, InfixKw | InfixrKw));
        let mut p = Self {
            dialect,
            text,
            position: 0,
            current: Eof,
            scope: Scope {
                end: tokens.len() - 1,
                outermost_end: None,
                unclosed_indent: None,
                is_muted: false,
                lines_matter: true,
                stmt_indent: 0,
            },
            operators: declarations.map(|it| &text[it[2].range]).collect(),
            events: Vec::new(),
            heights: Vec::new(),
            errors,
            reported_words: FxHashSet::default(),
            associated_types: FxHashSet::default(),
            is_recovering: false,
            has_given_up: false,
            cut_string: None,
            observer: Observer::of(Topic::Parse),
            node_starts: FxHashMap::default(),
            tokens,
        };
        p.refresh_current();
        p
    }

    pub(crate) fn into_errors(self) -> Vec<SyntaxError> {
        self.errors
    }

    fn refresh_current(&mut self) {
        let token = &self.tokens[self.position];
        let is_outdented = |indent| token.starts_line && token.indent <= indent;
        let is_outside = self.position >= self.scope.end
            || self.scope.unclosed_indent.is_some_and(is_outdented)
            || self.has_given_up;
        self.current = if is_outside { Eof } else { token.kind };
        if token.cuts_string() {
            self.cut_string = Some(self.position);
        }
    }
}

/// Lookahead.
impl<'a> Parser<'a> {
    pub(crate) fn current(&self) -> SyntaxKind {
        self.current
    }

    pub(crate) fn at(&self, kind: SyntaxKind) -> bool {
        self.current == kind
    }

    pub(crate) fn at_any(&self, kinds: TokenSet) -> bool {
        kinds.contains(self.current)
    }

    /// Like [`Self::at`], but not across a line break that ends a statement.
    pub(crate) fn at_on_line(&self, kind: SyntaxKind) -> bool {
        self.at(kind) && !self.at_line_break()
    }

    /// Whether this reserved word is next.
    pub(crate) fn at_reserved(&self, word: &str) -> bool {
        self.at(ReservedKw) && self.nth_text(0) == word
    }

    /// The token `n` ahead, whatever the scope.
    pub(crate) fn nth(&self, n: usize) -> &Token {
        &self.tokens[(self.position + n).min(self.tokens.len() - 1)]
    }

    pub(crate) fn nth_text(&self, n: usize) -> &'a str {
        self.slice(self.nth(n).range)
    }

    pub(crate) fn slice(&self, range: TextRange) -> &'a str {
        &self.text[range]
    }

    pub(crate) fn previous(&self) -> &Token {
        &self.tokens[self.position.saturating_sub(1)]
    }

    /// The lookahead distance of the token that follows the one `n` ahead. If that one is an
    /// opening bracket, this skips to just after its closer.
    pub(crate) fn past(&self, n: usize) -> usize {
        self.nth(n)
            .closer()
            .map_or(n, |closer| closer - self.position)
            + 1
    }

    /// Whether the next tokens are `first` and `second`, with nothing between them.
    pub(crate) fn at_joined(&self, first: SyntaxKind, second: SyntaxKind) -> bool {
        self.at(first)
            && self.nth(1).kind == second
            && self.nth(0).range.end() == self.nth(1).range.start()
    }

    pub(crate) fn at_line_break(&self) -> bool {
        self.scope.lines_matter && self.nth(0).starts_line
    }

    /// Whether the token `n` ahead is on the statement's line, or on one indented further.
    pub(crate) fn continues_stmt(&self, n: usize) -> bool {
        let token = self.nth(n);
        !self.scope.lines_matter || !token.starts_line || token.indent > self.scope.stmt_indent
    }

    pub(crate) fn is_top_level(&self) -> bool {
        self.scope.outermost_end.is_none()
    }

    /// Whether the token `n` ahead is declared as an operator in this text. It may be out of scope,
    /// and an earlier REPL input may declare more, so this only settles doubtful cases.
    pub(crate) fn is_declared_operator(&self, n: usize) -> bool {
        self.operators.contains(self.nth_text(n))
    }

    /// The range from `start` to the end of the last token taken.
    pub(crate) fn range_from(&self, start: TextSize) -> TextRange {
        TextRange::new(start, self.previous().range.end().max(start))
    }
}

/// Consuming tokens. At `Eof` these do nothing.
impl Parser<'_> {
    /// Adds the current token to the open node, and moves to the next.
    pub(crate) fn bump(&mut self) {
        self.bump_as(self.current, 1);
    }

    /// Takes `count` joined tokens as one of another kind.
    pub(crate) fn bump_as(&mut self, kind: SyntaxKind, count: usize) {
        if self.current != Eof {
            self.advance_by(kind, count);
        }
    }

    fn advance(&mut self, kind: SyntaxKind) {
        self.advance_by(kind, 1);
    }

    #[inline]
    fn advance_by(&mut self, kind: SyntaxKind, count: usize) {
        cancellation::check_at_intervals(self.position);
        let (first, last) = (self.position, &self.tokens[self.position + count - 1]);
        self.is_recovering |= last.is_broken;
        let end = last.range.end();
        self.events.push(Event::Token { kind, end });
        self.position += count;
        self.note(Step::Token(kind, first));
        self.refresh_current();
    }

    fn advance_to(&mut self, position: usize) {
        while self.position < position {
            self.advance(self.nth(0).kind);
        }
    }

    /// Takes the current token if it is of this kind, and returns whether it was.
    pub(crate) fn eat(&mut self, kind: SyntaxKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    /// Takes a `>` or a `|`, even if it is only the first half of a token. The lexer's longest
    /// match reads the end of `List<List<Int>>` as one `>>`, and only the parser knows better.
    pub(crate) fn eat_split(&mut self, kind: SyntaxKind) -> bool {
        let rest = match (kind, self.current) {
            (Greater, GreaterGreater) => Greater,
            (Greater, GreaterEquals) => Equals,
            (Greater, GreaterGreaterEquals) => GreaterEquals,
            (Pipe, PipePipe) => Pipe,
            _ => return self.eat(kind),
        };
        let token = &mut self.tokens[self.position];
        let half = TextRange::at(token.range.start(), TextSize::new(1));
        let end = half.end();
        (token.kind, token.starts_line) = (rest, false);
        token.range = TextRange::new(end, token.range.end());
        self.events.push(Event::Token { kind, end });
        self.note(Step::Split(kind, half));
        self.refresh_current();
        true
    }

    /// Takes one token, or a pair of brackets with all that is in it, without parsing it.
    pub(crate) fn bump_group(&mut self) {
        if self.current != Eof {
            self.advance_to(self.position + self.past(0));
        }
    }

    /// Takes an opening bracket, what `contents` parses, whatever that leaves, and the closer.
    pub(crate) fn enclosed<T>(&mut self, contents: impl FnOnce(&mut Self) -> T) -> T {
        if self.current == Eof {
            return contents(self);
        }
        let (opener, opener_position, outer) = (*self.nth(0), self.position, self.scope);
        let end = opener.closer().unwrap_or(outer.end);
        let is_unclosed = opener.closer().is_none();
        self.scope = Scope {
            end,
            outermost_end: outer.outermost_end.or(Some(end)),
            unclosed_indent: is_unclosed.then_some(opener.indent),
            is_muted: outer.is_muted || (is_unclosed && opener.kind != LBrace),
            lines_matter: opener.kind == LBrace,
            stmt_indent: outer.stmt_indent,
        };
        self.advance(opener.kind);
        let result = self.recurse(contents);
        if !is_unclosed && self.current != Eof {
            self.unexpected(closer_name(opener.kind));
            self.skip_until(|_| false);
        }

        self.scope = outer;
        if self.has_given_up {
            return result;
        }
        if !is_unclosed {
            self.advance(self.nth(0).kind);
            return result;
        }
        if !outer.is_muted && self.cut_string.is_none_or(|cut| cut < opener_position) {
            let mistake = Mistake::Unclosed {
                opener: opener.kind,
                expected_at: self.previous().range.end(),
            };
            self.push_error(mistake.at(opener.range));
        }
        self.note(Step::Recover(
            "goes on as if the closing bracket stood here",
        ));
        self.is_recovering = true;
        self.refresh_current();
        result
    }
}

/// Reporting and recovering.
impl Parser<'_> {
    /// Notes that a statement or a match arm begins here.
    pub(crate) fn begin_stmt(&mut self) {
        self.scope.stmt_indent = self.nth(0).indent;
        self.resume();
    }

    /// Notes that what follows does not depend on an error before it.
    pub(crate) fn resume(&mut self) {
        self.is_recovering = false;
    }

    /// Reports a mistake after which the parser is unsure of its place.
    pub(crate) fn error(&mut self, mistake: Mistake, range: TextRange) {
        self.report(mistake, range);
        self.is_recovering = true;
    }

    /// Reports a mistake whose meaning is plain, so that parsing goes on as usual.
    pub(crate) fn report(&mut self, mistake: Mistake, range: TextRange) {
        let error = mistake.at(range);
        if self.scope.is_muted {
            self.note_error(&error, Some("it is inside an unclosed bracket"));
        } else if self.is_recovering || self.has_given_up {
            self.note_error(&error, Some("it may follow from the last one"));
        } else {
            self.push_error(error);
        }
    }

    fn push_error(&mut self, error: SyntaxError) {
        self.note_error(&error, None);
        self.errors.push(error);
    }

    /// Reports the current word, unless it has been reported before.
    pub(crate) fn report_word_once(&mut self, mistake: Mistake) {
        if self.reported_words.insert(self.nth_text(0)) {
            self.report(mistake, self.nth(0).range);
        }
    }

    pub(crate) fn has_reported_word(&self) -> bool {
        self.reported_words.contains(self.nth_text(0))
    }

    /// Reports that `what` should have come. If the line has ended, that line is blamed.
    pub(crate) fn missing(&mut self, what: &'static str) {
        match self.nth(0).starts_line {
            true => self.expected(what, None, TextRange::empty(self.previous().range.end())),
            false => self.unexpected(what),
        }
    }

    /// Reports that the current token is not `what`.
    pub(crate) fn unexpected(&mut self, what: &'static str) {
        let token = *self.nth(0);
        self.is_recovering |= token.is_broken;
        self.expected(what, Some(token.kind), token.range);
    }

    fn expected(&mut self, what: &'static str, found: Option<SyntaxKind>, range: TextRange) {
        // At the end of an unclosed bracket, the real error is the missing closer.
        self.is_recovering |= self.current == Eof && self.scope.unclosed_indent.is_some();
        let after = self.previous().kind;
        self.error(Mistake::Expected { what, after, found }, range);
    }

    pub(crate) fn expect(&mut self, kind: SyntaxKind, what: &'static str) -> bool {
        let is_there = self.eat(kind);
        if !is_there {
            self.missing(what);
            self.note(Step::Recover("skips nothing, and goes on without it"));
        }
        is_there
    }

    /// Puts at least one token, and all up to `stop` or the end of the scope, in an `Error` node.
    pub(crate) fn skip_until(&mut self, stop: impl Fn(&Self) -> bool) -> CompletedMarker {
        self.node(Error, |p| p.bump_until(stop))
    }

    pub(crate) fn bump_until(&mut self, stop: impl Fn(&Self) -> bool) {
        let start = self.nth(0).range.start();
        self.bump_group();
        while self.current != Eof && !stop(self) {
            self.bump_group();
        }
        self.note(Step::Skip(start));
    }

    /// Keeps the rest of a top-level statement that is nested too deeply as flat tokens.
    pub(crate) fn give_up_statement(&mut self) {
        if self.has_given_up {
            return;
        }
        self.push_error(Mistake::TooDeep.at(self.nth(0).range));
        self.note(Step::Recover(
            "keeps the rest of the statement as flat tokens",
        ));
        self.has_given_up = true;
        let m = self.start();
        self.advance_to(self.scope.outermost_end.unwrap_or(0));
        while self.nth(0).kind != Eof && !crate::grammar::surely_starts_stmt(self) {
            self.advance_to(self.position + self.past(0));
        }
        m.complete(self, Error);
        self.refresh_current();
    }

    /// Goes on after [`Self::give_up_statement`].
    pub(crate) fn end_giving_up(&mut self) {
        self.has_given_up = false;
        self.refresh_current();
    }
}

fn closer_name(opener: SyntaxKind) -> &'static str {
    match opener {
        LParen => "`)`",
        LBracket => "`]`",
        _ => "`}`",
    }
}

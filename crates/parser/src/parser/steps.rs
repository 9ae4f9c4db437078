//! The words for what the parser does, as `eldiro steps parse` prints them.
//!
//! ```text
//! start    Literal                        the events, from which `sink` builds the tree
//! token      Number `1`
//! finish   Literal `1`
//! compare  `+` has power 8, above the floor of 0: take it
//! precede  a node around Literal `1`
//! ```
//!
//! The parser knows no file, so each span is in the default one.

use diagnostics::{FileId, Span};
use observation::{Observer, Row, Topic, quote};
use syntax::SyntaxKind::{self, Comma, Eof, Semicolon};
use syntax::{TextRange, TextSize};

use super::Parser;
use crate::error::SyntaxError;
use crate::grammar::Power;
use crate::input::Token;
use crate::sink::Event;

/// Something that the parser has just done.
pub(crate) enum Step {
    /// It has opened a node at this event, whose kind a rule may learn only at the end.
    Start(Option<SyntaxKind>, usize),
    /// It has opened a node at the second event, around the finished one that began at the first.
    Precede(SyntaxKind, usize, usize),
    /// It has taken the tokens from this position on as one.
    Token(SyntaxKind, usize),
    /// It has taken the first half of a token.
    Split(SyntaxKind, TextRange),
    /// It has closed the node that began at this event.
    Finish(SyntaxKind, usize),
    /// It has weighed the current token against the floor of the Pratt loop.
    Compare { power: Option<Power>, floor: Power },
    /// It has skipped the tokens from this offset on.
    Skip(TextSize),
    /// It goes on after a mistake without skipping, in the way that this says.
    Recover(&'static str),
}

impl Parser<'_> {
    #[inline]
    pub(crate) fn note(&mut self, step: Step) {
        if self.observer.is_on() {
            self.record(step);
        }
    }

    #[cold]
    fn record(&mut self, step: Step) {
        let observer = self.observer;
        observer.record(|| self.describe(step));
    }

    /// Notes a mistake that has been met, which is left unreported if there is a reason for that.
    pub(super) fn note_error(&self, error: &SyntaxError, silenced_by: Option<&str>) {
        self.observer.record(|| {
            let mut row = error_row(error).with_depth(self.heights.len());
            if let Some(reason) = silenced_by {
                row.text += &format!(" (not reported: {reason})");
            }
            row
        });
    }

    fn describe(&mut self, step: Step) -> Row {
        let (next, depth) = (self.nth(0).range, self.heights.len());
        let (kind, text, range) = match step {
            Step::Start(kind, opened) => {
                self.node_starts.insert(opened, next.start());
                let text = kind.map_or("a node whose kind is not known yet".to_owned(), |kind| {
                    format!("{kind:?}")
                });
                let row = row("start", text, TextRange::empty(next.start()));
                return row.with_depth(depth - 1);
            }
            Step::Precede(kind, event, opened) => {
                let range = self.node_range(event);
                self.node_starts.insert(opened, range.start());
                let text = format!("a node around {kind:?} {}", self.quote(range));
                return row("precede", text, range).with_depth(depth - 1);
            }
            Step::Token(kind, first) => {
                let range = self.range_from(self.tokens[first].range.start());
                ("token", format!("{kind:?} {}", self.quote(range)), range)
            }
            Step::Split(kind, half) => {
                let text = format!("{kind:?} {}, split off a longer token", self.quote(half));
                ("token", text, half)
            }
            Step::Finish(kind, event) => {
                let range = self.node_range(event);
                ("finish", format!("{kind:?} {}", self.quote(range)), range)
            }
            Step::Compare { power, floor } => ("compare", self.comparison(power, floor), next),
            Step::Skip(start) => {
                let range = self.range_from(start);
                let text = format!("skips {}{}", self.quote(range), self.reason_to_stop());
                ("recover", text, range)
            }
            Step::Recover(how) => ("recover", how.to_owned(), TextRange::empty(next.start())),
        };
        row(kind, text, range).with_depth(depth)
    }

    fn comparison(&self, power: Option<Power>, floor: Power) -> String {
        let token = self.current_name();
        match power {
            Some(power) if power > floor => {
                format!("{token} has power {power}, above the floor of {floor}: take it")
            }
            Some(power) => {
                format!("{token} has power {power}, not above the floor of {floor}: leave it")
            }
            None => format!("{token} is no operator, so the loop at floor {floor} ends"),
        }
    }

    /// Why the parser knows its place again at the current token.
    fn reason_to_stop(&self) -> String {
        let reason = match (self.current, self.nth(0).kind) {
            (Eof, Eof) => "as nothing is left",
            (Eof, _) => "where the brackets end",
            (Comma, _) => "where the next element starts",
            (Semicolon, _) => "where the statement ends",
            _ if self.nth(0).starts_line => "which starts a line",
            (kind, _) if kind.is_keyword() => "which starts something new",
            _ => "as the rule can go on there",
        };
        format!(" up to {}, {reason}", self.current_name())
    }

    fn current_name(&self) -> String {
        match self.nth(0).kind {
            Eof => "the end".to_owned(),
            _ => self.quote(self.nth(0).range),
        }
    }

    fn node_range(&self, event: usize) -> TextRange {
        let start = self.node_starts.get(&event).copied().unwrap_or_default();
        let end = self.events[event..]
            .iter()
            .rev()
            .find_map(|event| match *event {
                Event::Token { end, .. } => Some(end),
                _ => None,
            });
        TextRange::new(start, end.unwrap_or(start).max(start))
    }

    fn quote(&self, range: TextRange) -> String {
        quote(self.slice(range))
    }
}

/// Notes a mistake that is found before the grammar runs.
pub(crate) fn note_early_error(error: &SyntaxError) {
    Observer::of(Topic::Parse).record(|| error_row(error));
}

/// Notes how the pairing of brackets gets past a mistake.
pub(crate) fn note_bracket(bracket: &Token, how: &str) {
    let text = || format!("{} {how}", quote(bracket.kind.text().unwrap_or_default()));
    Observer::of(Topic::Parse).record(|| row("recover", text(), bracket.range));
}

fn error_row(error: &SyntaxError) -> Row {
    let message = error.to_diagnostic(FileId::default()).message;
    row("error", message, error.range)
}

fn row(kind: &'static str, text: String, range: TextRange) -> Row {
    Row::new(kind, text).with_span(Span::new(FileId::default(), range))
}

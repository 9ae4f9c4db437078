//! Documents: text with the places where its lines may break.
//!
//! This is the algebra of Wadler, "A Prettier Printer" (2003), which builds on Oppen,
//! "Prettyprinting" (1980). The `pretty` crate implements it. A document is made of *text*,
//! *lines*, *indentation* and *groups*. If a group fits in what is left of the line, each of its
//! lines is printed as a space or as nothing. Otherwise all of them become line breaks, and the
//! groups inside it decide for themselves.
//!
//! ```text
//! group("f(" + indented(line + "a," + line + "b") + line + ")")
//!
//! if it fits:    f(a, b)        otherwise:    f(
//!                                                 a,
//!                                                 b
//!                                             )
//! ```
//!
//! A [`Doc`] wraps one of those documents together with its width, and adds two things.
//!
//! Some of rustfmt's layouts are a choice between two arrangements, which a group cannot express.
//! With the widths known, [`Doc::choose`] makes that choice in constant time.
//!
//! Some breaks are allowed but ugly, and are kept for lines that nothing else shortens. In
//!
//! ```text
//! fn find(name: String, limit: Int) -> Option<Match> {
//! ```
//!
//! the parameters should break before the type's arguments do. But a group counts as fitting once
//! the text after it reaches any place to break, so the parameters would stay and `Match` would get
//! a line. [`Doc::last_resort`] hides such a place from the groups before it.

use std::ops::{Add, AddAssign};

use pretty::{Doc as Raw, DocAllocator, RefDoc};
use unicode_width::UnicodeWidthStr;

pub(crate) const WIDTH: usize = 100;
pub(crate) const INDENT: usize = 4;
/// The width of what cannot be on one line. Several of these can be added without overflow.
const UNBOUNDED: usize = usize::MAX / 16;

/// Room for the punctuation that may follow a document on its line, such as ` {}` or `));`.
pub(crate) const TAIL: usize = 4;

pub(crate) type Arena<'a> = pretty::Arena<'a, ()>;

#[derive(Clone, Copy)]
pub(crate) struct Doc<'a> {
    arena: &'a Arena<'a>,
    raw: RefDoc<'a, ()>,
    /// The width on one line.
    pub(crate) width: usize,
    /// The width up to the first place where a line may break, if there is one.
    head: Option<usize>,
    /// The same, counting the breaks of last resort too.
    shortest_head: Option<usize>,
}

/// Where a document is about to be printed.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) column: usize,
    pub(crate) indent: usize,
}

/// How a document moves to a new line, when it has to.
#[derive(Clone, Copy)]
pub(crate) struct Wrap {
    /// It moves rather than take its own breaks of last resort.
    pub(crate) keeps_whole: bool,
    /// It is indented twice, which sets it apart from the body that follows.
    pub(crate) is_in_header: bool,
}

impl Wrap {
    pub(crate) const VALUE: Self = Self {
        keeps_whole: true,
        is_in_header: false,
    };
}

impl Position {
    pub(crate) fn fits(self, width: usize) -> bool {
        self.column + width <= WIDTH
    }

    /// Whether this much fits on a new line that is indented one step further.
    pub(crate) fn fits_below(self, width: usize) -> bool {
        self.indent + INDENT + width <= WIDTH
    }
}

impl<'a> Doc<'a> {
    pub(crate) fn nil(arena: &'a Arena<'a>) -> Self {
        let raw = arena.nil().into_doc();
        Self {
            arena,
            raw,
            width: 0,
            head: None,
            shortest_head: None,
        }
    }

    fn with(self, raw: Raw<'a, RefDoc<'a, ()>, ()>) -> Self {
        Self {
            raw: self.arena.alloc(raw),
            ..self
        }
    }

    /// Appends text. Of a string of several lines, only the first counts towards the width.
    pub(crate) fn text(self, text: &'a str) -> Self {
        let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
        self.text_of_width(text, first_line.width())
    }

    /// Appends text that never causes a break, as a comment should not.
    pub(crate) fn free_text(self, text: &'a str) -> Self {
        self.text_of_width(text, 0)
    }

    fn text_of_width(self, text: &'a str, width: usize) -> Self {
        let mut doc = Self {
            width,
            head: None,
            shortest_head: None,
            ..self
        }
        .with(Raw::BorrowedText(text));
        if width != text.len() {
            doc = doc.with(Raw::RenderLen(width, doc.raw));
        }
        self + doc
    }

    /// Appends a line break that is always taken, and breaks every group around it.
    pub(crate) fn hard_line(self) -> Self {
        self + Self {
            width: UNBOUNDED,
            head: Some(0),
            shortest_head: Some(0),
            ..self
        }
        .with(Raw::Hardline)
    }

    /// Appends a line break if the group is broken, and `flat` if it is not.
    pub(crate) fn line_or(self, flat: &'a str) -> Self {
        let nil = Self::nil(self.arena);
        self + nil.hard_line().or_flat(nil.text(flat))
    }

    /// This document if the enclosing group is broken, and `flat` if it is on one line.
    pub(crate) fn or_flat(self, flat: Self) -> Self {
        Self {
            width: flat.width,
            ..self
        }
        .with(Raw::FlatAlt(self.raw, flat.raw))
    }

    pub(crate) fn group(self) -> Self {
        self.with(Raw::Group(self.raw))
    }

    pub(crate) fn indented(self) -> Self {
        self.with(Raw::Nest(INDENT as isize, self.raw))
    }

    /// `self` where `is_better` says so, and `otherwise` elsewhere. On one line the two are equal.
    pub(crate) fn choose(
        self,
        otherwise: Self,
        is_better: impl Fn(Position) -> bool + Copy + 'a,
    ) -> Self {
        let (arena, better, other) = (self.arena, self.raw, otherwise.raw);
        let raw = arena.column(move |column| {
            let by_indent = move |indent| {
                if is_better(Position { column, indent }) {
                    better
                } else {
                    other
                }
            };
            arena.nesting(by_indent).into_doc()
        });
        otherwise.with(Raw::FlatAlt(raw.into_doc(), other))
    }

    /// Like [`choose`](Self::choose), but the groups before it see only `usual`, and so break first.
    pub(crate) fn last_resort(
        self,
        usual: Self,
        is_needed: impl Fn(Position) -> bool + Copy + 'a,
    ) -> Self {
        // `pretty` applies an indentation when it prints, and skips it when it only measures. So an
        // indentation that no program could reach tells the two apart.
        const MARK: isize = isize::MAX / 2;
        let chosen = self.choose(usual, is_needed);
        let printed = self.arena.alloc(Raw::Nest(-MARK, chosen.raw));
        let by_phase = self
            .arena
            .nesting(move |indent| match indent >= MARK as usize {
                true => printed,
                false => usual.raw,
            });
        let doc = usual.with(Raw::Nest(MARK, by_phase.into_doc()));
        Self {
            shortest_head: self.shortest_head,
            ..doc
        }
    }

    /// This after `separator`, or as a last resort at the start of a new line.
    pub(crate) fn after(self, separator: &'a str, wrap: Wrap) -> Self {
        let nil = Self::nil(self.arena);
        let mut below = (nil.line_or(separator).group() + self).indented();
        if wrap.is_in_header {
            below = below.indented();
        }
        let gains = self.gains_from_new_line(separator.len(), wrap);
        below.last_resort(nil.text(separator) + self, gains)
    }

    /// A test of whether this document should move to a new line, once `before` more columns are
    /// filled. It should if its first line does not fit here and would fit there. So a string that
    /// fits nowhere stays where it is.
    pub(crate) fn gains_from_new_line(
        self,
        before: usize,
        wrap: Wrap,
    ) -> impl Fn(Position) -> bool + Copy + use<> {
        let shortest_head = self.shortest_head.unwrap_or(self.width);
        let head = if wrap.keeps_whole {
            self.head()
        } else {
            shortest_head
        };
        let tail = if self.head.is_some() { 0 } else { TAIL };
        let extra_indent = if wrap.is_in_header { INDENT } else { 0 };
        move |at: Position| {
            let gains =
                |width| !at.fits(before + width + tail) && at.fits_below(extra_indent + width);
            let moves_left = at.column + before > at.indent + INDENT + extra_indent;
            moves_left && at.fits(0) && (gains(head) || gains(shortest_head))
        }
    }

    pub(crate) fn head(self) -> usize {
        self.head.unwrap_or(self.width)
    }

    /// Whether it holds a line break that is always taken.
    pub(crate) fn must_break(self) -> bool {
        self.width == UNBOUNDED
    }

    pub(crate) fn render(self, line_end: &str) -> String {
        let mut out = Output {
            text: String::new(),
            line_end,
        };
        self.raw
            .render_fmt(WIDTH, &mut out)
            .expect("a string takes any text");
        out.text
    }
}

impl Add for Doc<'_> {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        match (&*self.raw, &*next.raw) {
            (Raw::Nil, _) => next,
            (_, Raw::Nil) => self,
            _ => Self {
                width: (self.width + next.width).min(UNBOUNDED),
                head: self.head.or(next.head.map(|head| self.width + head)),
                shortest_head: self.shortest_head.or(next
                    .shortest_head
                    .map(|shortest_head| self.width + shortest_head)),
                ..self
            }
            .with(Raw::Append(self.raw, next.raw)),
        }
    }
}

impl AddAssign for Doc<'_> {
    fn add_assign(&mut self, next: Self) {
        *self = *self + next;
    }
}

struct Output<'a> {
    text: String,
    line_end: &'a str,
}

/// A line break comes as a write of its own, so those inside strings stay as they are.
impl std::fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.text += if text == "\n" { self.line_end } else { text };
        Ok(())
    }
}

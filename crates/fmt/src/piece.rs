//! Documents of the `pretty` crate that know how wide they are.
//!
//! `pretty` is Wadler's "A prettier printer": a group is on one line if it fits, and otherwise all
//! of its own breaks are taken. Some of rustfmt's layouts are a choice between two arrangements
//! that a group cannot express; with the widths known, [`Piece::choose`] makes it in constant time.
//!
//! Some breaks are allowed but ugly, and are kept for lines that nothing else shortens. In
//!
//! ```text
//! fn find(name: String, limit: Int) -> Option<Match> {
//! ```
//!
//! the parameters should break before the type's arguments do. But a group counts as fitting once
//! the text after it reaches any place to break, so the parameters would stay and `Match` would get
//! a line. [`Piece::last_resort`] hides such a place from the groups before it.

use std::ops::{Add, AddAssign};

use pretty::{Doc, DocAllocator, RefDoc};
use unicode_width::UnicodeWidthStr;

pub(crate) const WIDTH: usize = 100;
pub(crate) const INDENT: usize = 4;
/// The width of what cannot be on one line. Several of these can be added without overflow.
const UNBOUNDED: usize = usize::MAX / 16;

/// Room for the punctuation that may follow a piece on its line, such as ` {}` or `));`.
pub(crate) const TAIL: usize = 4;

pub(crate) type Arena<'a> = pretty::Arena<'a, ()>;

#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    arena: &'a Arena<'a>,
    doc: RefDoc<'a, ()>,
    /// The width on one line.
    pub(crate) width: usize,
    /// The width up to the first place where a line may break, if there is one.
    head: Option<usize>,
    /// The same, counting the breaks of last resort too.
    lead: Option<usize>,
}

/// Where a piece is about to be printed.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) column: usize,
    pub(crate) indent: usize,
}

/// How a piece moves to a new line, when it has to.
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

impl<'a> Piece<'a> {
    pub(crate) fn nil(arena: &'a Arena<'a>) -> Self {
        let doc = arena.nil().into_doc();
        Self {
            arena,
            doc,
            width: 0,
            head: None,
            lead: None,
        }
    }

    fn with(self, doc: Doc<'a, RefDoc<'a, ()>, ()>) -> Self {
        Self {
            doc: self.arena.alloc(doc),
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
        let mut piece = Self {
            width,
            head: None,
            lead: None,
            ..self
        }
        .with(Doc::BorrowedText(text));
        if width != text.len() {
            piece = piece.with(Doc::RenderLen(width, piece.doc));
        }
        self + piece
    }

    /// Appends a line break that is always taken, and breaks every group around it.
    pub(crate) fn hard_line(self) -> Self {
        self + Self {
            width: UNBOUNDED,
            head: Some(0),
            lead: Some(0),
            ..self
        }
        .with(Doc::Hardline)
    }

    /// Appends a line break if the group is broken, and `flat` if it is not.
    pub(crate) fn line_or(self, flat: &'a str) -> Self {
        let nil = Self::nil(self.arena);
        self + nil.hard_line().or_flat(nil.text(flat))
    }

    /// This if the group is broken, and `flat` if it is not.
    pub(crate) fn or_flat(self, flat: Self) -> Self {
        Self {
            width: flat.width,
            ..self
        }
        .with(Doc::FlatAlt(self.doc, flat.doc))
    }

    pub(crate) fn group(self) -> Self {
        self.with(Doc::Group(self.doc))
    }

    pub(crate) fn indented(self) -> Self {
        self.with(Doc::Nest(INDENT as isize, self.doc))
    }

    /// `self` where `is_better` says so, and `otherwise` elsewhere. On one line the two are equal.
    pub(crate) fn choose(
        self,
        otherwise: Self,
        is_better: impl Fn(Position) -> bool + Copy + 'a,
    ) -> Self {
        let (arena, better, other) = (self.arena, self.doc, otherwise.doc);
        let doc = arena.column(move |column| {
            let by_indent = move |indent| {
                if is_better(Position { column, indent }) {
                    better
                } else {
                    other
                }
            };
            arena.nesting(by_indent).into_doc()
        });
        otherwise.with(Doc::FlatAlt(doc.into_doc(), other))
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
        let printed = self.arena.alloc(Doc::Nest(-MARK, chosen.doc));
        let by_phase = self
            .arena
            .nesting(move |indent| match indent >= MARK as usize {
                true => printed,
                false => usual.doc,
            });
        let piece = usual.with(Doc::Nest(MARK, by_phase.into_doc()));
        Self {
            lead: self.lead,
            ..piece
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

    /// Whether a new line has room for a start of this piece that the current one has no room for,
    /// once `before` more columns are filled. A string that fits nowhere so stays where it is.
    pub(crate) fn gains_from_new_line(
        self,
        before: usize,
        wrap: Wrap,
    ) -> impl Fn(Position) -> bool + Copy + use<> {
        let lead = self.lead.unwrap_or(self.width);
        let head = if wrap.keeps_whole { self.head() } else { lead };
        let tail = if self.head.is_some() { 0 } else { TAIL };
        let extra_indent = if wrap.is_in_header { INDENT } else { 0 };
        move |at: Position| {
            let gains =
                |width| !at.fits(before + width + tail) && at.fits_below(extra_indent + width);
            let moves_left = at.column + before > at.indent + INDENT + extra_indent;
            moves_left && at.fits(0) && (gains(head) || gains(lead))
        }
    }

    pub(crate) fn head(self) -> usize {
        self.head.unwrap_or(self.width)
    }

    pub(crate) fn must_break(self) -> bool {
        self.width == UNBOUNDED
    }

    pub(crate) fn render(self, line_end: &str) -> String {
        let mut out = Output {
            text: String::new(),
            line_end,
        };
        self.doc
            .render_fmt(WIDTH, &mut out)
            .expect("a string takes any text");
        out.text
    }
}

impl Add for Piece<'_> {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        match (&*self.doc, &*next.doc) {
            (Doc::Nil, _) => next,
            (_, Doc::Nil) => self,
            _ => Self {
                width: (self.width + next.width).min(UNBOUNDED),
                head: self.head.or(next.head.map(|head| self.width + head)),
                lead: self.lead.or(next.lead.map(|lead| self.width + lead)),
                ..self
            }
            .with(Doc::Append(self.doc, next.doc)),
        }
    }
}

impl AddAssign for Piece<'_> {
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

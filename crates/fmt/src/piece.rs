//! Documents of the `pretty` crate that know how wide they are.
//!
//! `pretty` is Wadler's "A prettier printer": a group is on one line if it fits, and otherwise all
//! of its own breaks are taken. Some of rustfmt's layouts are a choice between two arrangements
//! that a group cannot express; with the widths known, [`Piece::choose`] makes it in constant time.

use std::ops::{Add, AddAssign};

use pretty::{Doc, DocAllocator, RefDoc};
use unicode_width::UnicodeWidthStr;

pub(crate) const WIDTH: usize = 100;
pub(crate) const INDENT: usize = 4;
/// The width of what cannot be on one line. Several of these can be added without overflow.
const UNBOUNDED: usize = usize::MAX / 16;

pub(crate) type Arena<'a> = pretty::Arena<'a, ()>;

#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    arena: &'a Arena<'a>,
    doc: RefDoc<'a, ()>,
    /// The width on one line.
    pub(crate) width: usize,
    /// The width up to the first place where a line may break, if there is one.
    head: Option<usize>,
}

/// Where a piece is about to be printed.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) column: usize,
    pub(crate) indent: usize,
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
        self.text_of_width(text, text.lines().next().unwrap_or_default().width())
    }

    /// Appends text that never causes a break, as a comment should not.
    pub(crate) fn free_text(self, text: &'a str) -> Self {
        self.text_of_width(text, 0)
    }

    fn text_of_width(self, text: &'a str, width: usize) -> Self {
        let mut piece = Self {
            width,
            head: None,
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

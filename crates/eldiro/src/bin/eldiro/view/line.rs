//! Text that knows its colours and its width.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The palette. It keeps to the terminal's own colours, which suit light and dark themes alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Paint {
    Plain,
    Faint,
    Heading,
    /// A node of a tree.
    Node,
    Keyword,
    Type,
    Number,
    Text,
    Good,
    Bad,
    /// The bracket that matches the one at the cursor.
    Match,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Line {
    pieces: Vec<(Paint, Cow<'static, str>)>,
}

impl Line {
    pub(crate) fn new(paint: Paint, text: impl Into<Cow<'static, str>>) -> Self {
        Self::default().with(paint, text)
    }

    pub(crate) fn plain(text: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Paint::Plain, text)
    }

    pub(crate) fn with(mut self, paint: Paint, text: impl Into<Cow<'static, str>>) -> Self {
        self.push(paint, text);
        self
    }

    pub(crate) fn push(&mut self, paint: Paint, text: impl Into<Cow<'static, str>>) {
        let text = text.into();
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some((last, piece)) if *last == paint => piece.to_mut().push_str(&text),
            _ => self.pieces.push((paint, text)),
        }
    }

    pub(crate) fn then(mut self, rest: Line) -> Self {
        self.pieces.extend(rest.pieces);
        self
    }

    /// The columns that it takes on a terminal.
    pub(crate) fn width(&self) -> usize {
        self.pieces.iter().map(|(_, text)| text.width()).sum()
    }

    pub(crate) fn padded(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.with(Paint::Plain, " ".repeat(missing))
    }

    pub(crate) fn cut_to(self, width: usize) -> Self {
        let mut kept = Self::default();
        let mut used = 0;
        for (paint, text) in self.pieces {
            let fits = |c: &char| {
                used += c.width().unwrap_or(1);
                used <= width
            };
            kept.push(paint, text.chars().take_while(fits).collect::<String>());
        }
        kept
    }

    /// Cuts the line to a width, ending it in `…` if anything is lost.
    pub(crate) fn abridged(self, width: usize) -> Self {
        match self.width() <= width {
            true => self,
            false => self.cut_to(width.saturating_sub(1)).with(Paint::Faint, "…"),
        }
    }

    pub(crate) fn render(&self, color: bool) -> String {
        let mut out = String::new();
        for (paint, text) in &self.pieces {
            let style = if color { paint.style() } else { Style::new() };
            write!(out, "{style}{text}{style:#}").expect("a string takes any text");
        }
        out
    }
}

impl Paint {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Heading => Style::new().bold(),
            Self::Node => AnsiColor::Blue.on_default().bold(),
            Self::Keyword => AnsiColor::Magenta.on_default(),
            Self::Type => AnsiColor::Cyan.on_default(),
            Self::Number => AnsiColor::Yellow.on_default(),
            Self::Text | Self::Good => AnsiColor::Green.on_default(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Match => Style::new().bold().underline(),
        }
    }
}

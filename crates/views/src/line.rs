//! Text that knows its colours and its width.

use std::borrow::Cow;
use std::fmt;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// What a piece of text is, from which its colour follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Paint {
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

/// One line of output, as pieces of text that each have a paint.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Line {
    pieces: Vec<(Paint, Cow<'static, str>)>,
}

impl Line {
    pub fn new(paint: Paint, text: impl Into<Cow<'static, str>>) -> Self {
        Self::default().with(paint, text)
    }

    pub fn plain(text: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Paint::Plain, text)
    }

    pub fn with(mut self, paint: Paint, text: impl Into<Cow<'static, str>>) -> Self {
        self.push(paint, text);
        self
    }

    pub fn push(&mut self, paint: Paint, text: impl Into<Cow<'static, str>>) {
        let text = text.into();
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some((last, piece)) if *last == paint => piece.to_mut().push_str(&text),
            _ => self.pieces.push((paint, text)),
        }
    }

    /// This line, with another joined to its end.
    pub fn then(mut self, rest: Line) -> Self {
        self.pieces.extend(rest.pieces);
        self
    }

    /// The columns that it takes on a terminal.
    pub fn width(&self) -> usize {
        self.pieces.iter().map(|(_, text)| text.width()).sum()
    }

    /// Adds spaces until the line is at least this wide.
    pub fn padded(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.with(Paint::Plain, " ".repeat(missing))
    }

    pub fn cut_to(self, width: usize) -> Self {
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
    pub fn abridged(self, width: usize) -> Self {
        match self.width() <= width {
            true => self,
            false => self.cut_to(width.saturating_sub(1)).with(Paint::Faint, "…"),
        }
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Paint, &str)> {
        self.pieces.iter().map(|(paint, text)| (*paint, &**text))
    }

    /// The text with its colours as ANSI escape codes. [`Display`](fmt::Display) leaves them out.
    pub fn to_ansi(&self) -> String {
        let styled = self
            .pieces()
            .map(|(paint, text)| format!("{0}{text}{0:#}", paint.style()));
        styled.collect()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|(_, text)| f.write_str(text))
    }
}

impl Paint {
    /// We keep to the terminal's own 16 colours, which suit light and dark themes alike.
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

//! Between offsets in bytes and the protocol's lines and columns.

use std::cell::OnceCell;
use std::sync::Arc;

use diagnostics::{TextRange, TextSize};
use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use lsp_types::{Position, Range};

/// What a column counts. `None` is bytes.
pub(crate) type Encoding = Option<WideEncoding>;

pub(crate) struct Lines {
    pub(crate) text: Arc<str>,
    encoding: Encoding,
    index: OnceCell<LineIndex>,
}

impl Lines {
    pub(crate) fn new(text: Arc<str>, encoding: Encoding) -> Self {
        Self {
            text,
            encoding,
            index: OnceCell::new(),
        }
    }

    /// A position past the end of its line or of the text means that end.
    pub(crate) fn offset(&self, position: Position) -> TextSize {
        let (line, col) = (position.line, position.character);
        let Some(range) = self.index().line(line) else {
            return TextSize::of(&*self.text);
        };
        let text = self.text[range].trim_end_matches(['\r', '\n']);
        let bytes = self.encoding.map_or(Some(col), |encoding| {
            let place = self.index().to_utf8(encoding, WideLineCol { line, col })?;
            Some(place.col)
        });
        let end = text.floor_char_boundary(bytes.unwrap_or(u32::MAX) as usize);
        range.start() + TextSize::of(&text[..end])
    }

    pub(crate) fn text_range(&self, range: Range) -> TextRange {
        TextRange::empty(self.offset(range.start)).cover_offset(self.offset(range.end))
    }

    pub(crate) fn position(&self, offset: TextSize) -> Position {
        let offset = self.text.floor_char_boundary(offset.into()) as u32;
        let place @ LineCol { line, col } = self.index().line_col(offset.into());
        let wide = self
            .encoding
            .and_then(|encoding| self.index().to_wide(encoding, place));
        Position::new(line, wide.map_or(col, |it| it.col))
    }

    pub(crate) fn range(&self, range: TextRange) -> Range {
        Range::new(self.position(range.start()), self.position(range.end()))
    }

    /// The part of `range` on each of its lines, without the line's ending.
    pub(crate) fn split(&self, range: TextRange) -> impl Iterator<Item = TextRange> {
        let content = |part: TextRange| {
            TextRange::at(
                part.start(),
                TextSize::of(self.text[part].trim_end_matches(['\r', '\n'])),
            )
        };
        self.index()
            .lines(range)
            .map(content)
            .filter(|it| !it.is_empty())
    }

    /// How many columns a text fills.
    pub(crate) fn width(&self, text: &str) -> u32 {
        self.encoding
            .map_or(text.len(), |encoding| encoding.measure(text)) as u32
    }

    fn index(&self) -> &LineIndex {
        // The index knows only `\n`, and the protocol also ends a line at a lone `\r`.
        self.index
            .get_or_init(|| LineIndex::new(&self.text.replace("\r\n", " \n").replace('\r', "\n")))
    }
}

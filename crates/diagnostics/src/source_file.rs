//! Turns byte offsets into lines and columns.
//!
//! The compiler keeps only offsets. To show one, a binary search in the starts of the lines gives
//! its line, and another in the UTF-8 continuation bytes turns its bytes into characters.

use std::ops::Range;

use text_size::{TextRange, TextSize};

/// A named text that can turn an offset into a line and a column in logarithmic time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    name: String,
    text: String,
    /// The first line starts after the byte-order mark, if there is one.
    line_starts: Vec<u32>,
    /// The offset of every byte that does not start a character.
    continuations: Vec<u32>,
}

/// A place as people count it: from 1, with the column in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl SourceFile {
    pub fn new(name: &str, text: &str) -> Self {
        let first_line = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let mut line_starts = vec![first_line as u32];
        let mut continuations = Vec::new();
        for (offset, byte) in text.bytes().enumerate() {
            match byte {
                b'\n' => line_starts.push(offset as u32 + 1),
                b'\r' if !text[offset..].starts_with("\r\n") => line_starts.push(offset as u32 + 1),
                0x80..=0xbf => continuations.push(offset as u32),
                _ => {}
            }
        }
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
            line_starts,
            continuations,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn position(&self, offset: TextSize) -> Position {
        let offset = self.clamp_offset(offset);
        let line = self.line_of(offset);
        let chars_before = |offset: usize| {
            let is_before = |&at: &u32| (at as usize) < offset;
            offset - self.continuations.partition_point(is_before)
        };
        Position {
            line: line + 1,
            column: chars_before(offset) - chars_before(self.line(line).start) + 1,
        }
    }

    /// `file:line:column`.
    pub fn location(&self, offset: TextSize) -> String {
        let Position { line, column } = self.position(offset);
        format!("{}:{line}:{column}", self.name)
    }

    /// The line of a [`Position`], without its ending.
    pub fn line_range(&self, line: usize) -> TextRange {
        let Range { start, end } = self.line(line - 1);
        TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
    }

    /// The nearest range that can be shown.
    pub fn clamp(&self, range: TextRange) -> Range<usize> {
        self.clamp_offset(range.start())..self.clamp_offset(range.end())
    }

    /// An offset in a line ending, or after the last one, moves back to the end of that line.
    fn clamp_offset(&self, offset: TextSize) -> usize {
        let without_last_break = self.text.strip_suffix(['\n', '\r']);
        let last = without_last_break.unwrap_or(&self.text).len();
        let offset = self.text.floor_char_boundary(usize::from(offset).min(last));
        let line = self.line(self.line_of(offset));
        offset.clamp(line.start, line.end)
    }

    /// The index, from 0, of the line that holds an offset.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts[1..].partition_point(|&start| start as usize <= offset)
    }

    /// The bytes of a line, without its ending.
    pub(crate) fn line(&self, index: usize) -> Range<usize> {
        let start = self.line_starts[index] as usize;
        let next = self.line_starts.get(index + 1);
        let line = &self.text[start..next.map_or(self.text.len(), |&next| next as usize - 1)];
        start..start + line.strip_suffix('\r').unwrap_or(line).len()
    }
}

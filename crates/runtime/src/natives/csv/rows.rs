//! Bytes into rows of cells.
//!
//! csv-core, the parser inside the csv crate, undoes the quoting. It is handed a piece at a time, so that
//! limits hold inside a cell. It accepts any bytes, so a stray quote would silently swallow the rows
//! after it: this file looks at the raw cell to refuse that.

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr_iter, memchr2_iter};

use crate::natives::{mark_len, reserve};
use crate::piecewise::PIECE_BYTES;
use crate::{Heap, Outcome};

/// In the order in which they win a tie, as text holds a comma most often.
pub(super) const SEPARATORS: [u8; 3] = *b"\t;,";
/// A table of one column has no separator. This byte is in no UTF-8.
pub(super) const NO_SEPARATOR: u8 = 0xff;

/// The bytes that have not been split yet, or as many of them as have been read.
#[derive(Clone, Copy)]
pub(super) struct Input<'t> {
    pub(super) rest: &'t [u8],
    /// The line that they start on.
    pub(super) line: usize,
    /// Whether they reach to the end of the file.
    pub(super) is_last: bool,
}

pub(super) struct Splitter {
    parser: csv_core::Reader,
    separator: u8,
    /// Whether the spaces after a separator belong to it, as in `name, price`.
    skips_spaces: bool,
    /// Whether the file's line breaks have a CR. Then those inside a cell are read as LF.
    has_returns: bool,
    row: Row,
}

#[derive(Default)]
pub(super) struct Row {
    pub(super) line: usize,
    /// The cells one after another, and then spare room.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How many cells had spaces before them skipped.
    padded_count: usize,
    ends_in_return: bool,
    flaw: Option<&'static str>,
}

/// How many cells a header has.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub(super) len: usize,
    /// Those up to the last that has a name.
    pub(super) named_len: usize,
}

impl<'t> Input<'t> {
    pub(super) fn of_text(text: &'t str) -> Self {
        Self {
            rest: &text.as_bytes()[mark_len(text.as_bytes())..],
            line: 1,
            is_last: true,
        }
    }

    /// The first so many bytes, as if no more had been read.
    pub(super) fn first(self, len: usize) -> Self {
        match self.rest.len() > len {
            true => Self {
                rest: &self.rest[..len],
                is_last: false,
                ..self
            },
            false => self,
        }
    }

    /// Moves on by so many bytes. It refuses to stop at a CR while an LF may yet follow that.
    pub(super) fn advance(&mut self, mut len: usize) -> bool {
        match (self.rest[..len].last(), self.rest.get(len)) {
            (Some(b'\r'), Some(b'\n')) => len += 1,
            (Some(b'\r'), None) if !self.is_last => return false,
            _ => {}
        }
        let passed;
        (passed, self.rest) = self.rest.split_at(len);
        let ends_line = |&at: &usize| passed[at] == b'\n' || passed.get(at + 1) != Some(&b'\n');
        self.line += memchr2_iter(b'\n', b'\r', passed).filter(ends_line).count();
        true
    }
}

impl Splitter {
    pub(super) fn new(separator: u8, skips_spaces: bool) -> Self {
        Self {
            parser: ReaderBuilder::new().delimiter(separator).build(),
            separator,
            skips_spaces,
            has_returns: false,
            row: Row::default(),
        }
    }

    /// The splitter for the rows below a header, which has been split with its spaces skipped.
    pub(super) fn below(header: &Row, separator: u8) -> Self {
        let is_padded = header.padded_count > 0 && header.padded_count + 1 >= header.filled_len();
        let separator = if header.len() == 1 {
            NO_SEPARATOR
        } else {
            separator
        };
        Self {
            has_returns: header.ends_in_return,
            ..Self::new(separator, is_padded)
        }
    }

    /// The next row that has something in it, unless the input ends before that row does.
    pub(super) fn next_filled(
        &mut self,
        heap: &Heap,
        input: &mut Input<'_>,
    ) -> Outcome<Option<&Row>> {
        while let Some(row) = self.next(heap, input)? {
            if row.filled_len() > 0 || row.flaw.is_some() {
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }

    pub(super) fn next(&mut self, heap: &Heap, input: &mut Input<'_>) -> Outcome<Option<&Row>> {
        heap.poll()?;
        let row = &mut self.row;
        (row.line, row.padded_count, row.flaw) = (input.line, 0, None);
        row.ends.clear();
        let len = match input.rest.first() {
            None => None,
            // The parser would go past an empty line without telling.
            Some(b'\n' | b'\r') => Some(1),
            Some(_) => self.split(heap, *input)?,
        };
        Ok(len
            .is_some_and(|len| input.advance(len))
            .then_some(&self.row))
    }

    /// Splits one row, and gives its length unless more input is needed.
    fn split(&mut self, heap: &Heap, input: Input<'_>) -> Outcome<Option<usize>> {
        let Self { parser, row, .. } = self;
        parser.reset();
        // A parser that has read nothing drops a byte-order mark, and this is not the start of the file.
        parser.read_field(b"\n", &mut [0]);
        let (mut cell_start, mut read, mut written) = (0, 0, 0);
        loop {
            let piece = match &input.rest[read..input.rest.len().min(read + PIECE_BYTES)] {
                [] if input.is_last => b"\n",
                [] => return Ok(None),
                piece => piece,
            };
            let is_past_end = read == input.rest.len();
            let (result, taken, given) = parser.read_field(piece, &mut row.bytes[written..]);
            written += given;
            read += if is_past_end { 0 } else { taken };
            match result {
                ReadFieldResult::OutputFull => {
                    let more = written.clamp(64, PIECE_BYTES);
                    reserve(heap, &mut row.bytes, more)?;
                    row.bytes.resize(written + more, 0);
                }
                ReadFieldResult::Field { record_end } => {
                    let raw = &input.rest[cell_start..read - usize::from(!is_past_end)];
                    reserve(heap, &mut row.ends, 1)?;
                    written = row.end_cell(raw, written);
                    if self.has_returns && raw.first() == Some(&b'"') {
                        written = row.replace_returns();
                    }
                    if record_end {
                        row.ends_in_return = input.rest[..read].ends_with(b"\r");
                        return Ok(Some(read));
                    }
                    if self.separator == NO_SEPARATOR {
                        row.flaw = Some("it is not UTF-8 (byte 0xff)");
                    }
                    if self.skips_spaces {
                        let spaces = input.rest[read..]
                            .iter()
                            .take_while(|&&it| it == b' ')
                            .count();
                        row.padded_count += usize::from(spaces > 0);
                        read += spaces;
                    }
                    cell_start = read;
                }
                _ if is_past_end => {
                    row.flaw = Some("a quote is never closed");
                    return Ok(Some(read));
                }
                _ => {}
            }
            heap.poll()?;
        }
    }
}

impl Row {
    /// Ends the cell that was made of the raw bytes, and returns where the next one starts.
    #[inline]
    fn end_cell(&mut self, raw: &[u8], mut end: usize) -> usize {
        if raw.first() == Some(&b'"') {
            let quoted = raw.trim_ascii_end();
            let start = self.start_of(self.len());
            end = end.saturating_sub(raw.len() - quoted.len()).max(start);
            // A cell that is quoted whole loses its two quotes, and one of each pair inside.
            let lost = 2 + memchr_iter(b'"', &self.bytes[start..end]).count();
            if quoted.last() != Some(&b'"') || quoted.len() != end - start + lost {
                self.flaw = Some("a cell goes on after its closing quote, or a quote is missing");
            }
        }
        self.ends.push(end);
        end
    }

    /// Makes each line break in the last cell an LF, and returns where that cell now ends.
    fn replace_returns(&mut self) -> usize {
        let last = self.ends.len() - 1;
        let (start, old_end) = (self.start_of(last), self.ends[last]);
        let (mut end, mut previous) = (start, 0);
        for at in start..old_end {
            let byte = self.bytes[at];
            if (previous, byte) != (b'\r', b'\n') {
                self.bytes[end] = if byte == b'\r' { b'\n' } else { byte };
                end += 1;
            }
            previous = byte;
        }
        self.ends[last] = end;
        end
    }

    #[inline]
    fn start_of(&self, cell: usize) -> usize {
        cell.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    /// A copy with no spare room.
    pub(super) fn copy(&self, heap: &Heap) -> Outcome<Self> {
        let bytes = &self.bytes[..self.start_of(self.len())];
        heap.check_room(bytes.len() + size_of_val(&self.ends[..]))?;
        Ok(Self {
            bytes: bytes.to_vec(),
            ends: self.ends.clone(),
            ..*self
        })
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn cell(&self, at: usize) -> Option<&[u8]> {
        let end = *self.ends.get(at)?;
        Some(&self.bytes[self.start_of(at)..end])
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).filter_map(|at| self.cell(at))
    }

    /// The number of cells up to the last one that holds more than spaces.
    #[inline]
    pub(super) fn filled_len(&self) -> usize {
        let is_filled = |&at: &usize| self.cell(at).is_some_and(|it| !it.trim_ascii().is_empty());
        (0..self.len()).rfind(is_filled).map_or(0, |at| at + 1)
    }

    pub(super) fn is_flawed(&self) -> bool {
        self.flaw.is_some()
    }

    /// Refuses a row whose cells may have slipped into the wrong columns.
    #[inline]
    pub(super) fn check(&self, header: Width) -> Result<(), String> {
        match self.flaw {
            Some(flaw) => Err(format!("line {}: {flaw}", self.line)),
            None if self.len() > header.len && self.filled_len() > header.named_len => {
                Err(format!(
                    "line {} has {} cells, but the header has {}; a cell that holds the separator needs quotes",
                    self.line,
                    self.len(),
                    header.len
                ))
            }
            None => Ok(()),
        }
    }

    pub(super) fn width(&self) -> Width {
        Width {
            len: self.len(),
            named_len: self.filled_len(),
        }
    }
}

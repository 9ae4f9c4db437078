//! The text of an open document, exactly as the editor holds it.
//!
//! That need not be Unicode. An editor that counts UTF-16 units may send one half of an emoji, and
//! the other half with the next change; one that counts bytes may hold a stray byte of Latin-1. So
//! a buffer is a row of whatever the columns count, where every change is exact. The compiler gets a
//! copy with a stand-in for each unit that is no character, which leaves every column as it is.

use line_index::WideEncoding;
use serde::Deserialize;

use crate::lines::Encoding;

/// The first fills one UTF-16 or UTF-32 unit, and the second one byte.
pub(crate) const STAND_INS: [char; 2] = [char::REPLACEMENT_CHARACTER, '\u{1A}'];

const LF: u32 = '\n' as u32;
const CR: u32 = '\r' as u32;

pub(crate) struct Buffer {
    encoding: Encoding,
    units: Vec<u32>,
}

/// The protocol's range, but with room for the huge numbers that some editors use for "the end".
#[derive(Deserialize)]
pub(crate) struct Range {
    start: Position,
    end: Position,
}

#[derive(Deserialize)]
struct Position {
    line: usize,
    character: usize,
}

impl Buffer {
    /// `text` is UTF-8, but may hold stray bytes, and surrogates encoded as if they were characters.
    pub(crate) fn new(encoding: Encoding, text: &[u8]) -> Self {
        let units = match encoding {
            None => text.iter().copied().map(u32::from).collect(),
            Some(wide) => wide_units(wide, text),
        };
        Self { encoding, units }
    }

    pub(crate) fn replace(&mut self, range: &Range, text: &[u8]) {
        let (start, end) = (self.index(&range.start), self.index(&range.end));
        let new = Self::new(self.encoding, text);
        self.units.splice(start.min(end)..start.max(end), new.units);
    }

    /// The text for the compiler.
    pub(crate) fn text(&self) -> String {
        let [wide_stand_in, byte_stand_in] = STAND_INS;
        let units = self.units.iter().copied();
        // ASCII is the same in every encoding, and bytes are by far the quickest to decode.
        let is_ascii = units.clone().fold(0, |bits, unit| bits | unit) < 0x80;
        match self.encoding.filter(|_| !is_ascii) {
            None => {
                let bytes = units.map(|unit| unit as u8).collect();
                String::from_utf8(bytes).unwrap_or_else(|error| {
                    let mut text = String::new();
                    for chunk in error.as_bytes().utf8_chunks() {
                        text += chunk.valid();
                        text.extend(chunk.invalid().iter().map(|_| byte_stand_in));
                    }
                    text
                })
            }
            Some(WideEncoding::Utf16) => {
                let chars = char::decode_utf16(units.map(|unit| unit as u16));
                chars.map(|it| it.unwrap_or(wide_stand_in)).collect()
            }
            Some(_) => units
                .map(|unit| char::from_u32(unit).unwrap_or(wide_stand_in))
                .collect(),
        }
    }

    /// Whether [`Self::text`] differs from what the editor holds.
    pub(crate) fn has_stand_ins(&self) -> bool {
        Self::new(self.encoding, self.text().as_bytes()).units != self.units
    }

    /// A position past the end of its line or of the text means that end.
    fn index(&self, position: &Position) -> usize {
        let line_len = |rest: &[u32]| rest.iter().position(|&it| it == LF || it == CR);
        let mut rest = &self.units[..];
        for _ in 0..position.line {
            rest = match line_len(rest).map(|len| &rest[len..]) {
                Some([CR, LF, next_line @ ..] | [_, next_line @ ..]) => next_line,
                Some([]) | None => return self.units.len(),
            };
        }
        let column = position.character.min(line_len(rest).unwrap_or(rest.len()));
        self.units.len() - rest.len() + column
    }
}

fn wide_units(encoding: WideEncoding, mut text: &[u8]) -> Vec<u32> {
    let mut units = Vec::with_capacity(text.len());
    while let Some(chunk) = text.utf8_chunks().next() {
        match encoding {
            WideEncoding::Utf16 => units.extend(chunk.valid().encode_utf16().map(u32::from)),
            _ => units.extend(chunk.valid().chars().map(u32::from)),
        }
        text = match &text[chunk.valid().len()..] {
            [0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, rest @ ..] => {
                units.push(0xD000 | u32::from(high & 0x3F) << 6 | u32::from(low & 0x3F));
                rest
            }
            // A stray byte fills one column, and a lone surrogate keeps it from being a character.
            [byte, rest @ ..] => {
                units.push(0xDC00 | u32::from(*byte));
                rest
            }
            [] => break,
        };
    }
    units
}

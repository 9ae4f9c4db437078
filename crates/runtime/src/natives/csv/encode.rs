//! Structs into rows of text.

use std::fmt::Write;

use memchr::{memchr3, memmem};
use mir::schema::Family;

use super::check_decimal;
use crate::data::{Converted, Reader, Single, Value, row_of};
use crate::natives::spool::Spool;
use crate::piecewise::pieces;
use crate::{Cx, Failure, List, Outcome, Str};

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

struct Output<'c, 'a> {
    cx: &'c Cx<'a>,
    text: Spool,
    separator: &'c [u8],
    guards_formulas: bool,
    decimal: char,
    /// Where the text of a number is made.
    scratch: String,
}

pub(in crate::natives) fn encode<'a>(
    cx: &mut Cx<'a>,
    rows: List<'a>,
    separator: char,
    guards_formulas: bool,
    decimal: char,
) -> Outcome<Str<'a>> {
    check_decimal(decimal)?;
    if matches!(separator, '"' | '\n' | '\r') {
        return Err(Failure::message(format!(
            "{separator:?} cannot separate cells"
        )));
    }
    let (schema, words, separator) = (cx.schema(), [rows.word()], separator.to_string());
    // SAFETY: the schema is that of the list.
    let reader = unsafe { Reader::new(cx.runtime, schema) };
    let mut out = Output {
        cx,
        text: Spool::default(),
        separator: separator.as_bytes(),
        guards_formulas,
        decimal,
        scratch: String::new(),
    };
    out.row(row_of(schema).1.iter(), |out, field| {
        out.cell("", &field.name)
    })?;
    for row in reader.value(&schema.shapes[0], &words).elements()? {
        out.row(row.value().parts()?.iter(), |out, (_, field)| {
            out.value(field.value())
        })?;
    }
    let text = out.text;
    // SAFETY: it is made of whole strings.
    unsafe { text.finish(cx) }
}

impl Output<'_, '_> {
    fn row<T>(
        &mut self,
        cells: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, T) -> Converted<()>,
    ) -> Converted<()> {
        let start = self.text.len();
        for (at, cell) in cells.enumerate() {
            if at > 0 {
                self.push(self.separator)?;
            }
            write(self, cell)?;
        }
        // Other programs take an empty line for no row at all.
        self.push(if self.text.len() == start {
            b"\"\"\n"
        } else {
            b"\n"
        })
    }

    fn value(&mut self, value: Value<'_>) -> Converted<()> {
        if value.shape.family() == Some(Family::Option) {
            return value
                .parts()?
                .first()
                .map_or(Ok(()), |it| self.value(it.value()));
        }
        match value
            .single()?
            .expect("`monomorph` has checked that a cell is single")
        {
            Single::String(text) => {
                let is_guarded = self.guards_formulas && text.starts_with(FORMULA_STARTS);
                self.cell(if is_guarded { "'" } else { "" }, text)
            }
            other => {
                let mut text = std::mem::take(&mut self.scratch);
                text.clear();
                _ = write!(text, "{other}");
                if let (Single::Float(_), ',') = (other, self.decimal) {
                    text = text.replace('.', ",");
                }
                self.cell("", &text).map(|()| self.scratch = text)
            }
        }
    }

    fn cell(&mut self, guard: &str, text: &str) -> Converted<()> {
        let needs_quotes = |part: &str| {
            memchr3(b'"', b'\n', b'\r', part.as_bytes()).is_some()
                || memmem::find(part.as_bytes(), self.separator).is_some()
        };
        if !needs_quotes(text) && !needs_quotes(guard) {
            self.push(guard.as_bytes())?;
            return self.push(text.as_bytes());
        }
        self.push(b"\"")?;
        self.push(guard.as_bytes())?;
        for piece in pieces(text) {
            self.push(piece.replace('"', "\"\"").as_bytes())?;
        }
        self.push(b"\"")
    }

    #[inline]
    fn push(&mut self, bytes: &[u8]) -> Converted<()> {
        Ok(self.text.push(self.cx, bytes)?)
    }
}

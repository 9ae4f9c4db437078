//! Finds the row that names a struct's fields.
//!
//! Each row in turn is split at each separator. The first that names every required field, and at least
//! one, is the header. So the type decides, and nothing is guessed from how the data looks.

use std::borrow::Cow;

use memchr::memchr2;
use mir::schema::{Family, Field, Schema};

use super::rows::{Input, Row, SEPARATORS, Splitter, Width};
use crate::data::{Found, Names, quoted, row_of};
use crate::piecewise::SHORT_BYTES;
use crate::{Heap, Outcome};

/// How far a row may go on after its first line, as it does where a name in quotes holds a line break.
const MAX_WRAPPED_BYTES: usize = 64 * 1024;
const MAX_LISTED_NAMES: usize = 12;

pub(super) struct Header {
    pub(super) splitter: Splitter,
    pub(super) width: Width,
    /// The column of each field.
    pub(super) columns: Vec<Option<Column>>,
}

pub(super) struct Column {
    pub(super) index: usize,
    pub(super) quoted_name: String,
}

pub(super) struct Search<'s> {
    fields: &'s [Field],
    is_required: Vec<bool>,
    splitters: [Splitter; 3],
    /// For each separator, the bytes that a stray quote has led it over in vain. No row wraps among
    /// them, or else each line of some files would be followed that far again.
    strayed_bytes: [usize; 3],
    /// The row that has named the most fields so far.
    closest: Option<Candidate>,
}

struct Candidate {
    row: Row,
    separator: u8,
    /// The columns that could be each field's. An exact name displaces the others.
    claims: Vec<Vec<(usize, Found)>>,
}

impl<'s> Search<'s> {
    pub(super) fn new(schema: &'s Schema) -> Self {
        let (_, fields) = row_of(schema);
        let is_required = |field: &Field| {
            field.default.is_none() && schema.shapes[field.shape].family() != Some(Family::Option)
        };
        Self {
            fields,
            is_required: fields.iter().map(is_required).collect(),
            splitters: SEPARATORS.map(|separator| Splitter::new(separator, true)),
            strayed_bytes: [0; 3],
            closest: None,
        }
    }

    /// Goes on to just past the header, or else as far as the input allows.
    pub(super) fn advance(
        &mut self,
        heap: &Heap,
        input: &mut Input<'_>,
    ) -> Outcome<Option<Result<Header, String>>> {
        while !input.rest.is_empty() {
            let line_len = memchr2(b'\n', b'\r', input.rest).map_or(input.rest.len(), |at| at + 1);
            let mut best: Option<(Candidate, usize)> = None;
            for (at, separator) in SEPARATORS.into_iter().enumerate() {
                let may_wrap = self.strayed_bytes[at] == 0;
                let window = input.first(line_len + if may_wrap { MAX_WRAPPED_BYTES } else { 1 });
                let mut after = window;
                let row = self.splitters[at].next(heap, &mut after)?;
                let len = window.rest.len() - row.map_or(0, |_| after.rest.len());
                let candidate = match row {
                    None if window.rest.len() == input.rest.len() => return Ok(None),
                    Some(row) if row.filled_len() == 0 && !row.is_flawed() => continue,
                    Some(row) if !row.is_flawed() => {
                        Candidate::new(heap, row, separator, self.fields)?
                    }
                    _ if may_wrap => {
                        self.strayed_bytes[at] = len;
                        continue;
                    }
                    _ => continue,
                };
                let rank = |it: &Candidate| (self.is_header(it), it.named_count(), it.row.len());
                if best
                    .as_ref()
                    .is_none_or(|(best, _)| rank(&candidate) > rank(best))
                {
                    best = Some((candidate, len));
                }
            }
            let len = best.as_ref().map_or(line_len, |&(_, len)| len);
            input.advance(len);
            self.strayed_bytes = self.strayed_bytes.map(|bytes| bytes.saturating_sub(len));
            let Some((candidate, _)) = best else {
                continue;
            };
            if self.is_header(&candidate) {
                return Ok(Some(candidate.into_header(self.fields)));
            }
            let is_closer = |it: &Candidate| candidate.named_count() > it.named_count();
            if self.closest.as_ref().is_none_or(is_closer) {
                self.closest = Some(candidate);
            }
        }
        Ok(None)
    }

    /// Why an input that has ended has no header.
    pub(super) fn failure(&self) -> String {
        let Some(closest) = &self.closest else {
            return "there is no header, as there are no rows".to_owned();
        };
        if let Err(message) = closest.check_encoding(self.fields) {
            return message;
        }
        let mut missing = Vec::from_iter(self.missing(closest));
        let what = if missing.is_empty() { "any of " } else { "" };
        if missing.is_empty() {
            missing.extend(self.fields);
        }
        let missing = listed(missing.iter().map(|field| format!("`{}`", field.name)));
        let (line, names) = (
            closest.row.line,
            listed((0..closest.row.len()).map(|at| closest.name(at))),
        );
        format!(
            "no row is a header that names {what}{missing}; the closest is line {line}, with {names}"
        )
    }

    fn is_header(&self, candidate: &Candidate) -> bool {
        candidate.named_count() > 0 && self.missing(candidate).next().is_none()
    }

    fn missing(&self, candidate: &Candidate) -> impl Iterator<Item = &Field> {
        let is_missing = |&at: &usize| self.is_required[at] && candidate.claims[at].is_empty();
        (0..self.fields.len())
            .filter(is_missing)
            .map(|at| &self.fields[at])
    }
}

impl Candidate {
    fn new(heap: &Heap, row: &Row, separator: u8, fields: &[Field]) -> Outcome<Self> {
        let mut claims = vec![Vec::new(); fields.len()];
        let mut claim = |field: usize, column: usize, found: Found| {
            let claims: &mut Vec<(usize, Found)> = &mut claims[field];
            let is_exact = |found: Found| matches!(found, Found::Exact(_));
            claims.retain(|&(_, earlier)| is_exact(earlier) || !is_exact(found));
            if claims.len() < 2 && claims.iter().all(|it| is_exact(it.1) == is_exact(found)) {
                claims.push((column, found));
            }
        };
        for (column, cell) in row.cells().enumerate() {
            heap.poll()?;
            match Names(fields.iter().map(|it| &it.name)).find(name_in(cell).trim()) {
                found @ (Found::Exact(at) | Found::Loose(at)) => claim(at, column, found),
                found @ Found::Ambiguous(a, b) => {
                    [a, b].into_iter().for_each(|at| claim(at, column, found))
                }
                Found::Nothing => {}
            }
        }
        Ok(Self {
            row: row.copy(heap)?,
            separator,
            claims,
        })
    }

    fn named_count(&self) -> usize {
        self.claims.iter().filter(|it| !it.is_empty()).count()
    }

    fn name(&self, column: usize) -> String {
        quoted(name_in(self.row.cell(column).unwrap_or_default()).trim())
    }

    /// A name with an accent that was saved in another encoding would pass for an unknown column.
    fn check_encoding(&self, fields: &[Field]) -> Result<(), String> {
        let mut unnamed = (fields.iter().zip(&self.claims)).filter(|(_, claims)| claims.is_empty());
        let mut cells = self.row.cells();
        match cells.position(|cell| str::from_utf8(cell).is_err()) {
            Some(column) if unnamed.any(|(field, _)| !field.name.is_ascii()) => {
                let (line, name) = (self.row.line, self.name(column));
                Err(format!("line {line}: the name {name} is not UTF-8"))
            }
            _ => Ok(()),
        }
    }

    fn into_header(self, fields: &[Field]) -> Result<Header, String> {
        self.check_encoding(fields)?;
        let line = self.row.line;
        let column = |(claims, field): (&Vec<_>, &Field)| match claims[..] {
            [] => Ok(None),
            [(index, Found::Ambiguous(a, b))] => Err(format!(
                "line {line}: the column {} could mean `{}` or `{}`",
                self.name(index),
                fields[a].name,
                fields[b].name
            )),
            [(index, _)] => Ok(Some(Column {
                index,
                quoted_name: self.name(index),
            })),
            [(first, _), (second, _), ..] => Err(format!(
                "line {line}: the columns {} and {} both mean the field `{}`",
                self.name(first),
                self.name(second),
                field.name
            )),
        };
        let columns = self.claims.iter().zip(fields).map(column);
        Ok(Header {
            splitter: Splitter::below(&self.row, self.separator),
            width: self.row.width(),
            columns: columns.collect::<Result<_, _>>()?,
        })
    }
}

/// A cell that is longer than this, or not UTF-8, names no field.
fn name_in(cell: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&cell[..cell.len().min(2 * SHORT_BYTES)])
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items.take(MAX_LISTED_NAMES + 1));
    if let Some(last) = items.get_mut(MAX_LISTED_NAMES) {
        *last = "…".to_owned();
    }
    items.join(", ")
}

//! Finds the row that names a struct's fields.
//!
//! Each line in turn is split at each separator. The first that names every required field, and at least
//! one, is the header. So the type decides, and nothing is guessed from how the data looks.

use std::borrow::Cow;

use memchr::{memchr2, memchr2_iter};
use mir::schema::{Family, Field, Schema};

use super::rows::{Input, Row, SEPARATORS, Splitter};
use crate::data::{Found, Names, quoted, row_of};
use crate::piecewise::SHORT_BYTES;
use crate::{Heap, Outcome};

/// A name in quotes may hold line breaks. Without a limit, each stray quote in a title would be followed
/// to the end of the file.
const MAX_LINE_BREAKS: usize = 32;
const MAX_LISTED_NAMES: usize = 12;

pub(super) struct Header {
    pub(super) splitter: Splitter,
    /// The name of each column, in quotes.
    pub(super) names: Vec<String>,
    /// The column of each field.
    pub(super) columns: Vec<Option<usize>>,
}

pub(super) struct Search<'s> {
    fields: &'s [Field],
    is_required: Vec<bool>,
    splitters: [Splitter; 3],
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
            let window = window(*input, line_len);
            let mut best: Option<(Candidate, usize)> = None;
            for (at, separator) in SEPARATORS.into_iter().enumerate() {
                let mut after = window;
                let candidate = match self.splitters[at].next(heap, &mut after)? {
                    None if window.rest.len() == input.rest.len() => return Ok(None),
                    Some(row) if !row.is_flawed() && row.width() > 0 => {
                        Candidate::new(heap, row, separator, self.fields)?
                    }
                    _ => continue,
                };
                let rank = |it: &Candidate| (self.is_header(it), it.named_count(), it.row.len());
                if best
                    .as_ref()
                    .is_none_or(|(best, _)| rank(&candidate) > rank(best))
                {
                    best = Some((candidate, window.rest.len() - after.rest.len()));
                }
            }
            match best {
                Some((header, len)) if self.is_header(&header) => {
                    input.advance(len);
                    return Ok(Some(header.into_header(self.fields)));
                }
                Some((candidate, _)) => {
                    let is_closer = |it: &Candidate| candidate.named_count() > it.named_count();
                    if self.closest.as_ref().is_none_or(is_closer) {
                        self.closest = Some(candidate);
                    }
                }
                None => {}
            }
            input.advance(line_len);
        }
        Ok(None)
    }

    /// Why an input that has ended has no header.
    pub(super) fn failure(&self) -> String {
        let Some(closest) = &self.closest else {
            return "there is no header, as there are no rows".to_owned();
        };
        let mut missing = Vec::from_iter(self.missing(closest));
        let what = if missing.is_empty() { "any of " } else { "" };
        if missing.is_empty() {
            missing.extend(self.fields);
        }
        let missing = listed(missing.iter().map(|field| format!("`{}`", field.name)));
        let (line, names) = (closest.row.line, listed(closest.names()));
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

/// The part of the input that a header which starts here may take.
fn window(input: Input<'_>, line_len: usize) -> Input<'_> {
    let has_quote = input.rest[..line_len].contains(&b'"');
    match has_quote.then(|| memchr2_iter(b'\n', b'\r', input.rest).nth(MAX_LINE_BREAKS)) {
        Some(Some(end)) => Input {
            rest: &input.rest[..end],
            is_last: false,
            ..input
        },
        _ => input,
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
        heap.check_room(
            row.size()
                .saturating_add(row.len() * size_of::<String>() * 2),
        )?;
        Ok(Self {
            row: row.clone(),
            separator,
            claims,
        })
    }

    fn named_count(&self) -> usize {
        self.claims.iter().filter(|it| !it.is_empty()).count()
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.row.cells().map(|cell| quoted(name_in(cell).trim()))
    }

    fn into_header(self, fields: &[Field]) -> Result<Header, String> {
        let (names, line) = (Vec::from_iter(self.names()), self.row.line);
        let column = |(claims, field): (&Vec<_>, &Field)| match claims[..] {
            [] => Ok(None),
            [(column, Found::Ambiguous(a, b))] => Err(format!(
                "line {line}: the column {} could mean `{}` or `{}`",
                names[column], fields[a].name, fields[b].name
            )),
            [(column, _)] => Ok(Some(column)),
            [(first, _), (second, _), ..] => Err(format!(
                "line {line}: the columns {} and {} both mean the field `{}`",
                names[first], names[second], field.name
            )),
        };
        let columns = self
            .claims
            .iter()
            .zip(fields)
            .map(column)
            .collect::<Result<_, _>>()?;
        let splitter = Splitter::below(&self.row, self.separator);
        Ok(Header {
            splitter,
            names,
            columns,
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

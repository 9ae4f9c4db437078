//! `csv::parse`: a table whose columns are not known, so that its separator and its header must be
//! guessed from its first rows.
//!
//! ```text
//!                     cells at `,`   at `;`
//! Sales, May          2              1
//! item;price;count    1              3        `;` gives most rows the same number of cells, and
//! tea;2,5;4           2              3        the header is the first row that is as wide as most
//! jam;3;1             1              3
//! ```

use mir::LayoutId;
use rustc_hash::FxHashMap;

use super::rows::{Input, NO_SEPARATOR, Row, SEPARATORS, Splitter};
use crate::natives::string_list;
use crate::{Cx, Heap, List, Outcome};

const SAMPLE_ROWS: usize = 200;

/// What the guess needs to know of one row.
struct Sampled<'t> {
    start: Input<'t>,
    line: usize,
    len: usize,
    width: usize,
    number_count: usize,
}

pub(in crate::natives) fn parse<'a>(
    cx: &mut Cx<'a>,
    text: &str,
) -> Outcome<Result<List<'a>, String>> {
    let (separator, sample) = sample_with_best_separator(cx, Input::of_text(text))?;
    let table = cx.new_list(LayoutId::REF_LIST, 0)?;
    let Some(mut input) = header_among(&sample).map(|it| it.start) else {
        return Ok(Ok(table));
    };
    let (mut splitter, mut columns) = (Splitter::new(separator, true), None);
    while let Some(row) = splitter.next_filled(cx, &mut input)? {
        let is_header = columns.is_none();
        let count = *columns.get_or_insert(row.width());
        if let Err(message) = row.check(count) {
            return Ok(Err(message));
        }
        let cells = string_list(cx, 0..count, |cx, at| {
            let cell = String::from_utf8_lossy(row.cell(at).unwrap_or_default());
            cx.new_string(if is_header { cell.trim() } else { &cell })
        })?;
        table.push(cx, &[cells.word()])?;
        if is_header {
            splitter = Splitter::below(row, separator);
        }
    }
    Ok(Ok(table))
}

fn sample_with_best_separator<'t>(
    heap: &Heap,
    input: Input<'t>,
) -> Outcome<(u8, Vec<Sampled<'t>>)> {
    let (mut best, mut best_rank) = (NO_SEPARATOR, (0, 0));
    for separator in SEPARATORS {
        let sample = sample(heap, input, separator)?;
        let (count, len) = commonest(sample.iter().map(|row| row.len));
        if len > 1 && (count, len) > best_rank {
            (best, best_rank) = (separator, (count, len));
        }
    }
    Ok((best, sample(heap, input, best)?))
}

fn sample<'t>(heap: &Heap, mut input: Input<'t>, separator: u8) -> Outcome<Vec<Sampled<'t>>> {
    let (mut splitter, mut sample, mut start) = (Splitter::new(separator, true), Vec::new(), input);
    while sample.len() < SAMPLE_ROWS
        && let Some(row) = splitter.next_filled(heap, &mut input)?
    {
        let (line, len, width) = (row.line, row.len(), row.width());
        sample.push(Sampled {
            start,
            line,
            len,
            width,
            number_count: count_numbers(row),
        });
        start = input;
    }
    Ok(sample)
}

fn header_among<'s, 't>(sample: &'s [Sampled<'t>]) -> Option<&'s Sampled<'t>> {
    let (_, usual_width) = commonest(sample.iter().map(|row| row.width));
    let at = sample.iter().position(|row| row.width >= usual_width)?;
    let (wide, above) = (&sample[at], sample[..at].last());
    // Numbers right below a row of names are data with a cell too many, as where `2,5` has no quotes.
    // With the names as the header that is an error, and not a table that has lost two rows.
    let names = above.filter(|above| {
        let is_data = wide.number_count >= if above.width > 1 { 1 } else { wide.width };
        is_data && above.number_count == 0 && above.line + 1 == wide.line
    });
    names.or(Some(wide))
}

fn count_numbers(row: &Row) -> usize {
    let is_number = |cell: &&[u8]| {
        cell.iter().any(u8::is_ascii_digit) && cell.iter().all(|it| b"0123456789.,+- ".contains(it))
    };
    row.cells().filter(is_number).count()
}

/// How often the commonest number occurs, and that number. The greater wins a tie.
fn commonest(numbers: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = FxHashMap::default();
    numbers.for_each(|number| *counts.entry(number).or_insert(0) += 1);
    let pairs = counts.into_iter().map(|(number, count)| (count, number));
    pairs.max().unwrap_or_default()
}

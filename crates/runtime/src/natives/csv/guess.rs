//! `csv::parse`: a table whose columns are not known, so that its separator and its header must be
//! guessed from its first rows.
//!
//! ```text
//!                     cells at `,`   at `;`
//! Sales, May          2              1
//! item;price;count    1              3        `;` gives most rows the same number of cells,
//! tea;2,5;4           2              3        and the first row is too narrow to be the header
//! jam;3;1             1              3
//! ```
//!
//! In doubt the earlier row is the header. The wrong header shows, or is an error, but a row that was
//! wrongly skipped would be lost in silence.

use mir::LayoutId;
use rustc_hash::FxHashMap;

use super::rows::{Input, NO_SEPARATOR, Row, SEPARATORS, Splitter, Width};
use crate::natives::string_list;
use crate::{Cx, Heap, List, Outcome};

const SAMPLE_ROWS: usize = 200;

/// What the guess needs to know of one row.
struct Sampled<'t> {
    start: Input<'t>,
    len: usize,
    filled_len: usize,
    is_flawed: bool,
    follows_empty_row: bool,
    /// Whether it starts like `Made by:`.
    has_label: bool,
    has_only_numbers: bool,
}

pub(in crate::natives) fn parse<'a>(
    cx: &mut Cx<'a>,
    text: &str,
) -> Outcome<Result<List<'a>, String>> {
    let input = Input::of_text(text);
    let separator = guess_separator(cx, input)?;
    let sample = sample(cx, input, separator)?;
    let table = cx.new_list(LayoutId::REF_LIST, 0)?;
    let below_titles = &sample[count_titles(&sample)..];
    let Some(header) = below_titles.first() else {
        return Ok(Ok(table));
    };
    // A last column with no name counts if something is in it.
    let widest = below_titles.iter().map(|row| row.filled_len).max();
    let len = widest.unwrap_or(0).min(header.len);
    let width = Width {
        len,
        named_len: len,
    };

    let (mut splitter, mut input) = (Splitter::new(separator, true), header.start);
    while let Some(row) = splitter.next_filled(cx, &mut input)? {
        if let Err(message) = row.check(width) {
            return Ok(Err(message));
        }
        // With no type to say which cells may be missing, a row that was cut short would not show.
        if row.len() < len {
            let (line, count) = (row.line, row.len());
            return Ok(Err(format!(
                "line {line} has only {count} of the header's {len} cells"
            )));
        }
        let is_header = table.len() == 0;
        let cells = string_list(cx, 0..len, |cx, at| {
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

/// A separator must split at least half of the rows, from the first that it splits.
fn guess_separator(heap: &Heap, input: Input<'_>) -> Outcome<u8> {
    let (mut best, mut best_rank) = (NO_SEPARATOR, (0, 0));
    for separator in SEPARATORS {
        let sample = sample(heap, input, separator)?;
        let rest = &sample[sample.iter().take_while(|row| row.len == 1).count()..];
        let unsplit = rest.iter().filter(|row| row.len == 1 && !row.is_flawed);
        let splits_enough = 2 * unsplit.count() <= rest.len();
        if splits_enough && commonest_len(rest) > best_rank {
            (best, best_rank) = (separator, commonest_len(rest));
        }
    }
    Ok(best)
}

fn sample<'t>(heap: &Heap, mut input: Input<'t>, separator: u8) -> Outcome<Vec<Sampled<'t>>> {
    let (mut splitter, mut sample, mut start) = (Splitter::new(separator, true), Vec::new(), input);
    while sample.len() < SAMPLE_ROWS
        && let Some(row) = splitter.next_filled(heap, &mut input)?
    {
        sample.push(Sampled {
            start,
            len: row.len(),
            filled_len: row.filled_len(),
            is_flawed: row.is_flawed(),
            follows_empty_row: row.line > start.line,
            has_label: row
                .cell(0)
                .is_some_and(|it| it.trim_ascii().ends_with(b":")),
            has_only_numbers: has_only_numbers(row),
        });
        start = input;
    }
    Ok(sample)
}

/// The number of rows above the header. A title is narrower than the table, and shows in one more way.
fn count_titles(sample: &[Sampled<'_>]) -> usize {
    let (_, usual_len) = commonest_len(sample);
    let usual = sample.iter().filter(|row| row.len == usual_len);
    let full_len = usual.map(|row| row.filled_len).max().unwrap_or(0);
    let Some(first_full) = sample.iter().position(|row| row.filled_len >= full_len) else {
        return 0;
    };
    let is_title = |&at: &usize| {
        let is_set_apart = sample[at + 1..=first_full]
            .iter()
            .any(|row| row.follows_empty_row);
        // Numbers need names above them. If those are too few, then `2,5` lacks its quotes.
        let names_numbers = at + 1 == first_full && sample[first_full].has_only_numbers;
        let is_far_narrower = 2 * sample[at].filled_len <= full_len;
        is_set_apart || sample[at].has_label || is_far_narrower && !names_numbers
    };
    (0..first_full).take_while(is_title).count()
}

fn has_only_numbers(row: &Row) -> bool {
    row.cells()
        .flatten()
        .all(|byte| b"0123456789.,+- ".contains(byte))
}

/// How many of the rows that are split have the commonest number of cells, and that number.
fn commonest_len(sample: &[Sampled<'_>]) -> (usize, usize) {
    let mut counts = FxHashMap::default();
    for row in sample.iter().filter(|row| row.len > 1) {
        *counts.entry(row.len).or_insert(0) += 1;
    }
    let pairs = counts.into_iter().map(|(len, count)| (count, len));
    pairs.max().unwrap_or_default()
}

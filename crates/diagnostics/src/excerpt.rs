//! Cuts a source down to what a diagnostic shows, so that a huge file or line costs little.

use std::ops::Range;

use crate::SourceFile;

/// A label on more lines than this marks only its first.
const MAX_LABEL_LINES: usize = 8;
/// A line of more bytes than this is shown only near its labels.
const MAX_LINE_LEN: usize = 240;
/// The bytes of such a line that are kept on each side of a label's end.
const CONTEXT_LEN: usize = 30;

pub(crate) struct Excerpt {
    /// The lines from the first label to the last. Those far from any label are left empty.
    pub(crate) text: String,
    /// Counted from 1.
    pub(crate) first_line: usize,
    /// Where the labels are in `text`, in the order given.
    pub(crate) ranges: Vec<Range<usize>>,
}

/// The part of `file` that shows these ranges. There must be at least one, and each must have been
/// through [`SourceFile::clamp`].
pub(crate) fn excerpt(file: &SourceFile, mut ranges: Vec<Range<usize>>) -> Excerpt {
    let mut labelled = Vec::new();
    for range in &mut ranges {
        let first = file.line_of(range.start);
        if file.line_of(range.end) - first >= MAX_LABEL_LINES {
            range.end = file.line(first).end;
        }
        labelled.extend(first..=file.line_of(range.end));
    }
    labelled.sort_unstable();
    let mut ends: Vec<usize> = ranges.iter().flat_map(|it| [it.start, it.end]).collect();
    ends.sort_unstable();

    let mut text = String::new();
    // For each part that is copied, where it starts in the file and in `text`.
    let mut copied = Vec::new();
    for index in labelled[0]..=labelled[labelled.len() - 1] {
        // A single line between two labelled ones is shown too.
        let is_labelled = |index| labelled.binary_search(&index).is_ok();
        if is_labelled(index) || is_labelled(index + 1) {
            let line = file.line(index);
            let mut copied_to = line.start;
            for part in parts_to_show(file.text(), line.clone(), &ends) {
                if part.start > copied_to {
                    text.push('…');
                }
                copied.push((part.start, text.len()));
                copied_to = part.end;
                text.push_str(&file.text()[part]);
            }
            if copied_to < line.end {
                text.push('…');
            }
        }
        text.push('\n');
    }

    let moved = |offset: usize| {
        let (from, to) = copied[copied.partition_point(|&(from, _)| from <= offset) - 1];
        to + offset - from
    };
    Excerpt {
        first_line: labelled[0] + 1,
        ranges: ranges
            .iter()
            .map(|it| moved(it.start)..moved(it.end))
            .collect(),
        text,
    }
}

/// All of a short line, or the parts of a long one around `ends`, where labels start and end.
fn parts_to_show(text: &str, line: Range<usize>, ends: &[usize]) -> Vec<Range<usize>> {
    if line.len() <= MAX_LINE_LEN {
        return vec![line];
    }
    let mut parts: Vec<Range<usize>> = Vec::new();
    for &at in ends
        .iter()
        .filter(|&&at| line.start <= at && at <= line.end)
    {
        let start = text.floor_char_boundary(at.saturating_sub(CONTEXT_LEN).max(line.start));
        let end = text.floor_char_boundary((at + CONTEXT_LEN).min(line.end));
        match parts.last_mut() {
            Some(last) if start <= last.end => last.end = end,
            _ => parts.push(start..end),
        }
    }
    parts
}

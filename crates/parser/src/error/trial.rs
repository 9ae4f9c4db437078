//! Tries the fixes out before they are offered.
//!
//! In `def f(x): x`, the fix for the first error is to write `fn`, but `fn f(x): x` is no better.
//! So the text is parsed once more with all fixes applied. If a line then still has an error with
//! no fix, the line was not understood, and its fixes are only guesses.

use std::ops::Range;

use diagnostics::Diagnostic;

/// For each diagnostic, whether its fix leaves its lines beyond repair. `parse` gives the
/// diagnostics of a text, in source order.
pub(super) fn failures(
    text: &str,
    diagnostics: &[Diagnostic],
    parse: impl FnOnce(&str) -> Vec<Diagnostic>,
) -> Vec<bool> {
    let (mended, places) = apply_fixes(text, diagnostics);
    let breaks: Vec<_> = mended.match_indices(['\r', '\n']).map(|it| it.0).collect();
    let line_of = |offset: usize| breaks.partition_point(|&at| at < offset);

    let mut remaining = parse(&mended);
    remaining.retain(|error| error.fix.is_none());
    let start = |error: &Diagnostic| error.primary.span.range.start().into();
    let broken_lines: Vec<_> = remaining.iter().map(|it| line_of(start(it))).collect();
    let is_broken = |place: Range<usize>| {
        let next = broken_lines.partition_point(|&line| line < line_of(place.start));
        (broken_lines.get(next)).is_some_and(|&line| line <= line_of(place.end))
    };
    places
        .into_iter()
        .map(|place| place.is_some_and(is_broken))
        .collect()
}

/// The mended text, and the part of it that each fix made. A fix inside another one is left out.
fn apply_fixes(text: &str, diagnostics: &[Diagnostic]) -> (String, Vec<Option<Range<usize>>>) {
    let mut mended = String::with_capacity(text.len());
    let mut copied = 0;
    let mut apply = |diagnostic: &Diagnostic| {
        let edits = &diagnostic.fix.as_ref()?.edits;
        let first = usize::from(edits.first()?.span.range.start());
        let Some(gap) = first.checked_sub(copied) else {
            return Some(mended.len()..mended.len());
        };
        let start = mended.len() + gap;
        for edit in edits {
            let range = Range::<usize>::from(edit.span.range);
            mended.extend([&text[copied..range.start], &edit.text]);
            copied = range.end;
        }
        Some(start..mended.len())
    };
    let places = diagnostics.iter().map(&mut apply).collect();
    mended.push_str(&text[copied..]);
    (mended, places)
}

//! The methods of `List` that move many elements at once. They see an element only as its bytes.

use super::checked_range;
use crate::{Cx, List, Outcome, Str};

pub(super) fn with_capacity<'a>(cx: &mut Cx<'a>, capacity: i64) -> Outcome<List<'a>> {
    let layout = cx.result_layout();
    let capacity = capacity.max(0) as usize;
    cx.expect_large(capacity.saturating_mul(cx.shape(layout).stride))?;
    cx.new_list(layout, capacity)
}

pub(super) fn reverse(cx: &mut Cx<'_>, list: List<'_>) -> Outcome<()> {
    if list.stride() == 1 {
        list.bytes_mut(cx).reverse();
        return Ok(());
    }
    let words = list.words_mut(cx);
    words.reverse();
    if list.stride() > 8 {
        // That has also reversed the words inside each element.
        let elements = words.chunks_exact_mut(list.stride() / 8);
        elements.for_each(<[u64]>::reverse);
    }
    Ok(())
}

pub(super) fn slice<'a>(
    cx: &mut Cx<'a>,
    list: List<'a>,
    start: i64,
    end: i64,
) -> Outcome<List<'a>> {
    let range = checked_range(start, end, list.len(), "list")?;
    let part = cx.new_list(list.layout(), range.len())?;
    part.extend(cx, list, range)?;
    Ok(part)
}

pub(super) fn concat<'a>(cx: &mut Cx<'a>, first: List<'a>, second: List<'a>) -> Outcome<List<'a>> {
    let both = cx.new_list(first.layout(), first.len() + second.len())?;
    both.extend(cx, first, 0..first.len())?;
    both.extend(cx, second, 0..second.len())?;
    Ok(both)
}

/// The elements of a `List<String>` with a separator between them.
pub(super) fn join<'a>(cx: &mut Cx<'a>, list: List<'a>, separator: Str<'a>) -> Outcome<Str<'a>> {
    let strings = std::ptr::from_ref(list.words(cx));
    // SAFETY: the library calls `_join` only on lists of strings, and making a string neither
    // moves nor changes a list.
    unsafe { cx.join(&*strings, separator) }
}

/// Lengthens a list of one element with copies of it.
pub(super) fn repeat_first(cx: &mut Cx<'_>, list: List<'_>, len: i64) -> Outcome<()> {
    let len = len as usize;
    while list.len() < len {
        list.extend(cx, list, 0..list.len().min(len - list.len()).min(1 << 16))?;
    }
    Ok(())
}

/// The second half of `insert`, which has pushed the new element to make room for it.
pub(super) fn move_last_to(cx: &mut Cx<'_>, list: List<'_>, index: i64) -> Outcome<()> {
    list.bytes_mut(cx)[index as usize * list.stride()..].rotate_right(list.stride());
    Ok(())
}

pub(super) fn move_in_heap(cx: &mut Cx<'_>, list: List<'_>, from: i64, to: i64) -> Outcome<()> {
    list.move_in_heap(cx, from as usize, to as usize);
    Ok(())
}

pub(super) fn remove_at(cx: &mut Cx<'_>, list: List<'_>, index: i64) -> Outcome<()> {
    let start = index as usize * list.stride();
    list.bytes_mut(cx)
        .copy_within(start + list.stride().., start);
    list.truncate(cx, list.len() - 1);
    Ok(())
}

//! The methods of `List` that move many elements at once. They see an element only as its bytes.

use super::checked_range;
use crate::call::native;
use crate::{Cx, List, NativeFn, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name.strip_prefix("List::")? {
        "extend" => native!(|cx: &mut Cx, a: List, b: List| a.extend(cx, b, 0..b.len())),
        "reverse" => native!(reverse),
        "_slice" => native!(slice),
        "_concat" => native!(concat),
        "_repeat_first" => native!(repeat_first),
        "_assign" => native!(|cx: &mut Cx, list: List, items: List| list.assign(cx, items)),
        "_remove_at" => native!(remove_at),
        "_join" => native!(|cx: &mut Cx, list: List, separator: Str| {
            list.join(cx, separator).map(Str::word)
        }),
        _ => return None,
    })
}

/// The natives that [complete a change](crate::link::Target::Completion).
pub(crate) fn find_completion(name: &str) -> Option<NativeFn> {
    Some(match name {
        "List::_move_last_to" => native!(move_last_to),
        "List::_move_in_heap" => native!(move_in_heap),
        _ => return None,
    })
}

pub(super) fn reverse(cx: &mut Cx<'_>, list: List<'_>) -> Outcome<()> {
    if list.stride() == 1 {
        list.bytes_mut(cx).reverse();
        return Ok(());
    }
    let words = list.words_mut(cx);
    words.reverse();
    if list.stride() > 8 {
        let elements = words.chunks_exact_mut(list.stride() / 8);
        elements.for_each(<[u64]>::reverse);
    }
    Ok(())
}

fn slice<'a>(cx: &mut Cx<'a>, list: List<'a>, start: i64, end: i64) -> Outcome<List<'a>> {
    let range = checked_range(start, end, list.len(), "list")?;
    let part = cx.new_list(list.layout(), range.len())?;
    part.extend(cx, list, range)?;
    Ok(part)
}

fn concat<'a>(cx: &mut Cx<'a>, first: List<'a>, second: List<'a>) -> Outcome<List<'a>> {
    let both = cx.new_list(first.layout(), first.len() + second.len())?;
    both.extend(cx, first, 0..first.len())?;
    both.extend(cx, second, 0..second.len())?;
    Ok(both)
}

/// Lengthens a list of one element with copies of it.
fn repeat_first(cx: &mut Cx<'_>, list: List<'_>, len: i64) -> Outcome<()> {
    let len = len as usize;
    while list.len() < len {
        list.extend(cx, list, 0..list.len().min(len - list.len()).min(1 << 16))?;
    }
    Ok(())
}

fn move_last_to(cx: &mut Cx<'_>, list: List<'_>, index: i64) -> Outcome<()> {
    list.bytes_mut(cx)[index as usize * list.stride()..].rotate_right(list.stride());
    Ok(())
}

fn move_in_heap(cx: &mut Cx<'_>, list: List<'_>, from: i64, to: i64) -> Outcome<()> {
    list.move_in_heap(cx, from as usize, to as usize);
    Ok(())
}

fn remove_at(cx: &mut Cx<'_>, list: List<'_>, index: i64) -> Outcome<()> {
    let start = index as usize * list.stride();
    list.bytes_mut(cx)
        .copy_within(start + list.stride().., start);
    list.truncate(cx, list.len() - 1);
    Ok(())
}

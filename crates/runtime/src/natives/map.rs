//! The methods of `Map` and `Set` that hash a key or change the table. The library builds the rest
//! on the entry numbers that these return.

use crate::deep::Walk;
use crate::{Cx, List, Map, Outcome, Rest};

pub(super) fn new<'a>(cx: &mut Cx<'a>) -> Outcome<Map<'a>> {
    let layout = cx.result_layout();
    cx.new_map(layout)
}

/// The number of the key's entry, or -1.
pub(super) fn find(cx: &mut Cx<'_>, map: Map<'_>, key: Rest<'_>) -> Outcome<i64> {
    // SAFETY: the library declares the key to be of the map's key type.
    let (_, found) = unsafe { Walk::new(cx).find(map, key.0)? };
    Ok(found.map_or(-1, |at| at as i64))
}

/// The number of the key's entry, which is added with a zero value if it is new.
pub(super) fn claim(cx: &mut Cx<'_>, map: Map<'_>, key: Rest<'_>) -> Outcome<usize> {
    // SAFETY: as in `find`.
    let (hash, found) = unsafe { Walk::new(cx).find(map, key.0)? };
    found.map_or_else(|| map.append(cx, hash, key.0), Ok)
}

/// The list holds the numbers of distinct entries that are not holes.
pub(super) fn remove_each(cx: &mut Cx<'_>, map: Map<'_>, entries: List<'_>) -> Outcome<()> {
    map.remove_each(cx, entries)
}

pub(super) fn clear(_: &mut Cx<'_>, map: Map<'_>) -> Outcome<()> {
    map.clear();
    Ok(())
}

pub(super) fn copy<'a>(cx: &mut Cx<'a>, map: Map<'a>) -> Outcome<Map<'a>> {
    map.copy(cx)
}

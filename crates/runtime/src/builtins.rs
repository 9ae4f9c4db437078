//! The natives that are part of the runtime's own data structures.

use mir::Scalar;

use crate::call::native;
use crate::deep::Walk;
use crate::{Cx, FailureKind, List, Map, NativeFn, Obj, Outcome, Rest, Str};

pub(crate) fn find(name: &str) -> Option<NativeFn> {
    if let Some(method) = name
        .strip_prefix("Map::")
        .or_else(|| name.strip_prefix("Set::"))
    {
        return Some(match method {
            "new" => native!(new_map),
            "_find" => native!(find_key),
            "_claim" => native!(claim_key),
            "_remove_at" => native!(remove_at),
            "clear" => native!(clear),
            "copy" => native!(copy),
            _ => return None,
        });
    }
    Some(match name {
        "concat" => native!(concat),
        "equal" => native!(equal),
        "enter" => native!(enter),
        "leave" => native!(leave),
        "List::_with_capacity" => native!(list_with_capacity),
        _ => return None,
    })
}

fn concat<'a>(cx: &mut Cx<'a>, strings: Rest<'a>) -> Outcome<Str<'a>> {
    cx.concat(strings.0)
}

/// Either may be null.
fn equal(cx: &mut Cx<'_>, a: u64, b: u64) -> Outcome<bool> {
    Walk::new(cx).equal_words(&[Scalar::Ref], &[a], &[b])
}

/// Says that an object is being printed, and whether it was not already.
fn enter(cx: &mut Cx<'_>, object: Obj<'_>) -> Outcome<bool> {
    let printing = &mut cx.runtime.printing;
    printing
        .try_reserve(1)
        .map_err(|_| FailureKind::OutOfMemory)?;
    Ok(printing.insert(object.word()))
}

fn leave(cx: &mut Cx<'_>, object: Obj<'_>) -> Outcome<()> {
    cx.runtime.printing.remove(&object.word());
    Ok(())
}

fn list_with_capacity<'a>(cx: &mut Cx<'a>, capacity: i64) -> Outcome<List<'a>> {
    let layout = cx.result_layout();
    cx.new_list(layout, capacity.max(0) as usize)
}

fn new_map<'a>(cx: &mut Cx<'a>) -> Outcome<Map<'a>> {
    let layout = cx.result_layout();
    cx.new_map(layout)
}

/// The number of the key's entry, or -1.
fn find_key(cx: &mut Cx<'_>, map: Map<'_>, key: Rest<'_>) -> Outcome<i64> {
    let (_, found) = Walk::new(cx).find(map, key.0)?;
    Ok(found.map_or(-1, |at| at as i64))
}

/// The number of the key's entry, which is added with a zero value if it is new.
fn claim_key(cx: &mut Cx<'_>, map: Map<'_>, key: Rest<'_>) -> Outcome<usize> {
    let (hash, found) = Walk::new(cx).find(map, key.0)?;
    found.map_or_else(|| map.append(cx, hash, key.0), Ok)
}

fn remove_at(cx: &mut Cx<'_>, map: Map<'_>, at: i64) -> Outcome<()> {
    map.remove_at(cx, at as usize)
}

fn clear(_: &mut Cx<'_>, map: Map<'_>) -> Outcome<()> {
    map.clear();
    Ok(())
}

fn copy<'a>(cx: &mut Cx<'a>, map: Map<'a>) -> Outcome<Map<'a>> {
    map.copy(cx)
}

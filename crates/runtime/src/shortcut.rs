//! Fast paths for the natives that loops spend their time in: look-ups and short strings.
//!
//! Calling a native means storing its arguments and being ready for a collection or a failure,
//! which takes longer than these do. A shortcut takes and returns bare words in registers. Whenever
//! anything else is needed it changes nothing and answers [`DECLINED`], and the native itself is
//! called. So the shortcut of `m[k] = v` finds or appends the entry, but declines if a large map must grow.
//!
//! # Safety
//!
//! The `unsafe` functions here share the contract of a [`Shortcut`]: the words are the arguments of
//! the native that it was found for.

#![expect(unsafe_op_in_unsafe_fn, reason = "they share the contract above")]

use mir::Scalar::{Int, Ref};
use mir::{Native, NativeDecl};

use crate::abi::{DECLINED, SHORTCUT_ARGS, Shortcut};
use crate::deep::{Walk, as_short_string};
use crate::hash::Hash;
use crate::natives::{short_decimal, usual_line_of_file, usual_line_of_input};
use crate::string::{Owned, Packed};
use crate::{Heap, List, Map, Obj, Outcome, Runtime, Str};

/// Makes a [`Shortcut`] of a body that may decline with `None`.
///
/// A second body is tried if the first declines. It is a function of its own, so that a first which
/// calls nothing need not save any registers.
macro_rules! shortcut {
    (|$runtime:pat_param, $args:pat_param| $body:expr) => {
        shortcut!(@or |_, _, _, _, _| DECLINED, |$runtime, $args| $body)
    };
    (|$runtime:pat_param, $args:pat_param| $first:expr, else $second:expr) => {
        shortcut!(@or shortcut!(|$runtime, $args| $second), |$runtime, $args| $first)
    };
    (@or $otherwise:expr, |$runtime:pat_param, $args:pat_param| $body:expr) => {{
        #[inline(never)]
        unsafe extern "C" fn run(runtime: &mut Runtime, a: u64, b: u64, c: u64, d: u64) -> u64 {
            #[inline(always)]
            #[allow(unused_variables, reason = "two bodies share their parameters")]
            unsafe fn answer($runtime: &mut Runtime, $args: [u64; SHORTCUT_ARGS]) -> Option<u64> {
                $body
            }
            match answer(runtime, [a, b, c, d]) {
                Some(answer) => answer,
                None => ($otherwise)(runtime, a, b, c, d),
            }
        }
        run as Shortcut
    }};
}

/// The shortcut for `_claim`, which adds a missing key, or else for `_find`. Each width of key gets
/// its own copy, so that the loops over its words are unrolled.
macro_rules! lookup {
    ($should_add:expr, $key_words:literal, $find:ident) => {
        if $should_add {
            shortcut!(
                |runtime, [map, key @ ..]| {
                    let may_add = |_: &Heap, map: Map<'_>| !map.is_full();
                    claim(runtime, map, &key[..$key_words], $find, may_add)
                },
                else {
                    let may_add = |heap: &Heap, map: Map<'_>| {
                        !heap.wants_collection() && !map.may_take_long_to_add()
                    };
                    claim(runtime, map, &key[..$key_words], find_any, may_add)
                }
            )
        } else {
            shortcut!(|runtime, [map, key @ ..]| {
                let map = Map::from_word(&runtime.heap, map);
                let (_, found) = $find(runtime, map, &key[..$key_words])?;
                Some(found.map_or(-1, |at| at as i64) as u64)
            })
        }
    };
}

/// The shortcut of an append. It adds the piece as one word if it can, and else calls this method.
macro_rules! append {
    (|$piece:ident| $packed:expr, $method:ident($text:expr)) => {
        shortcut!(
            |runtime, [string, owned, $piece, _]| {
                let string = Str::from_word(string);
                let owned = Owned::check(string, owned);
                Some(runtime.heap.append_word(string, $packed?, owned)?.word())
            },
            else make(runtime, |heap| {
                let string = Str::from_word(string);
                heap.$method(string, $text, Owned::check(string, owned))
            })
        )
    };
}

pub(crate) fn find(decl: &NativeDecl) -> Option<Shortcut> {
    let should_add = decl.native == Some(Native::MapClaim);
    Some(match (decl.native?, &decl.params[..]) {
        (Native::MapFind | Native::MapClaim, [_, key @ ..]) => match key {
            [Int] => lookup!(should_add, 1, find_flat),
            [Int, Int] => lookup!(should_add, 2, find_flat),
            [Int, Int, Int] => lookup!(should_add, 3, find_flat),
            [Ref] => lookup!(should_add, 1, find_object),
            [_, _] => lookup!(should_add, 2, find_any),
            [_, _, _] => lookup!(should_add, 3, find_any),
            _ => return None,
        },
        (Native::MapRemoveAt, _) => shortcut!(|runtime, [map, at, ..]| {
            let map = Map::from_word(&runtime.heap, map);
            if map.may_take_long_to_remove() {
                return None;
            }
            map.remove_at(&mut runtime.heap, at as usize).ok()?;
            Some(0)
        }),
        (Native::ListMoveInHeap, _) => shortcut!(|runtime, [list, from, to, _]| {
            let list = List::from_word(&runtime.heap, list);
            list.move_in_heap(&mut runtime.heap, from as usize, to as usize);
            Some(0)
        }),
        (Native::StringEq, _) => shortcut!(
            |runtime, [a, b, ..]| Some(Str::from_word(a).equals_by_head(Str::from_word(b))?.into()),
            else {
                let are_equal = Str::from_word(a).equals(&runtime.heap.flag, Str::from_word(b));
                Some(are_equal.ok()?.into())
            }
        ),
        (Native::StringCompare, _) => {
            shortcut!(|runtime, [a, b, ..]| {
                let order = Str::from_word(a).compare(&runtime.heap.flag, Str::from_word(b));
                Some(order.ok()? as u64)
            })
        }
        (Native::StringSlice, _) => shortcut!(|runtime, [string, start, end, _]| {
            let string = Str::from_word(string);
            let range = usize::try_from(start).ok()?..usize::try_from(end).ok()?;
            let part = string.as_str().get(range)?;
            make(runtime, |heap| heap.slice(string, part))
        }),
        // For "-2" this answers `DECLINED`, and the native gives the same number.
        (Native::StringShortDecimal, _) => {
            shortcut!(|_, [string, ..]| Some(short_decimal(Str::from_word(string).as_str()) as u64))
        }
        (Native::StringSplit, _) => shortcut!(|runtime, [string, separator, ..]| {
            let (string, separator) = (Str::from_word(string), Str::from_word(separator));
            let parts = with_room(runtime)?.heap.split_short(string, separator)?;
            Some(parts.ok()?.word())
        }),
        (Native::StringSplitWhitespace, _) => shortcut!(|runtime, [string, ..]| {
            let heap = &mut with_room(runtime)?.heap;
            let words = heap.split_short_at_whitespace(Str::from_word(string))?;
            Some(words.ok()?.word())
        }),
        (Native::Concat, [_, _]) => {
            shortcut!(|runtime, [a, b, ..]| make(runtime, |heap| heap.concat(&[a, b])))
        }
        (Native::Concat, [_, _, _]) => {
            shortcut!(|runtime, [a, b, c, _]| make(runtime, |heap| heap.concat(&[a, b, c])))
        }
        (Native::Concat, [_, _, _, _]) => {
            shortcut!(|runtime, strings| make(runtime, |heap| heap.concat(&strings)))
        }
        (Native::Append, _) => append!(
            |text| Packed::of(Str::from_word(text)),
            append(Str::from_word(text).as_str())
        ),
        (Native::AppendChar, _) => append!(
            |code| (code < 0x80).then(|| char::from(code as u8).into()),
            append_packed(char::from_u32_unchecked(code as u32).into())
        ),
        (Native::AppendInt, _) => {
            append!(|int| Packed::decimal(int as i64), append_int(int as i64))
        }
        (Native::ConcatInt, _) => shortcut!(|runtime, [before, int, after, _]| {
            let pairs = [(optional(before), int as i64)];
            make(runtime, |heap| heap.concat_ints(pairs, optional(after)))
        }),
        (Native::ConcatInts, _) => shortcut!(|runtime, [before, a, between, b]| {
            let pairs = [(optional(before), a as i64), (optional(between), b as i64)];
            make(runtime, |heap| heap.concat_ints(pairs, None))
        }),
        (Native::IntText, _) => {
            shortcut!(|runtime, [int, ..]| make(runtime, |heap| heap.int_string(int as i64)))
        }
        (Native::CharText, _) => shortcut!(
            |runtime, [code, ..]| Some(runtime.heap.ascii_string(code as u32)?.word()),
            else make(runtime, |heap| heap.char_string(char::from_u32_unchecked(code as u32)))
        ),
        (Native::StringStartsWith, _) => shortcut!(|_, [string, prefix, ..]| {
            Some(
                Str::from_word(string)
                    .starts_with_short(Str::from_word(prefix))?
                    .into(),
            )
        }),
        (Native::StringEndsWith, _) => shortcut!(|_, [string, suffix, ..]| {
            Some(
                Str::from_word(string)
                    .as_str()
                    .ends_with(short(suffix)?)
                    .into(),
            )
        }),
        (Native::StringContains, _) => shortcut!(|_, [string, part, ..]| {
            Some(short(string)?.contains(short(part)?).into())
        }),
        (Native::StringTrim, _) => shortcut!(|runtime, [it, ..]| trim(runtime, it, str::trim)),
        (Native::StringTrimStart, _) => {
            shortcut!(|runtime, [it, ..]| trim(runtime, it, str::trim_start))
        }
        (Native::StringTrimEnd, _) => {
            shortcut!(|runtime, [it, ..]| trim(runtime, it, str::trim_end))
        }
        (Native::StringToLower, _) => {
            shortcut!(|runtime, [it, ..]| change_ascii(runtime, it, str::make_ascii_lowercase))
        }
        (Native::StringToUpper, _) => {
            shortcut!(|runtime, [it, ..]| change_ascii(runtime, it, str::make_ascii_uppercase))
        }
        (Native::ListJoin, _) => shortcut!(|runtime, [list, separator, ..]| {
            let strings =
                std::ptr::from_ref(List::from_word(&runtime.heap, list).words(&runtime.heap));
            make(runtime, |heap| {
                heap.join(&*strings, Str::from_word(separator))
            })
        }),
        (Native::FileNextLine, _) => shortcut!(|runtime, [file, ..]| {
            let heap = &mut with_room(runtime)?.heap;
            Some(usual_line_of_file(heap, Obj::from_word(file))?.word())
        }),
        (Native::IoNextLine, _) => {
            shortcut!(|runtime, _| Some(usual_line_of_input(with_room(runtime)?)?.word()))
        }
        _ => return None,
    })
}

/// Makes a string, unless it is time to collect.
#[inline(always)]
fn make<'a>(runtime: &mut Runtime, new: impl FnOnce(&mut Heap) -> Outcome<Str<'a>>) -> Option<u64> {
    Some(new(&mut with_room(runtime)?.heap).ok()?.word())
}

#[inline(always)]
unsafe fn trim(runtime: &mut Runtime, string: u64, cut: fn(&str) -> &str) -> Option<u64> {
    let (whole, part) = (Str::from_word(string), cut(short(string)?));
    if part.len() == whole.len() {
        return Some(string);
    }
    make(runtime, |heap| heap.substring(whole, part))
}

#[inline(always)]
unsafe fn change_ascii(runtime: &mut Runtime, string: u64, change: fn(&mut str)) -> Option<u64> {
    let text = short(string).filter(|text| text.is_ascii())?;
    make(runtime, |heap| heap.changed_string(text, change))
}

#[inline(always)]
unsafe fn optional<'a>(string: u64) -> Option<Str<'a>> {
    (string != 0).then(|| Str::from_word(string))
}

/// The text of a string, unless a pass over it would have to poll.
#[inline(always)]
unsafe fn short<'a>(string: u64) -> Option<&'a str> {
    let string = Str::from_word(string);
    string.is_short().then(|| string.as_str())
}

/// The runtime, unless it is time to collect.
#[inline(always)]
fn with_room(runtime: &mut Runtime) -> Option<&mut Runtime> {
    (!runtime.heap.wants_collection()).then_some(runtime)
}

type Found = Option<(Hash, Option<usize>)>;

#[inline(always)]
unsafe fn claim(
    runtime: &mut Runtime,
    map: u64,
    key: &[u64],
    find: unsafe fn(&Runtime, Map<'_>, &[u64]) -> Found,
    may_add: impl FnOnce(&Heap, Map<'_>) -> bool,
) -> Option<u64> {
    let map = Map::from_word(&runtime.heap, map);
    let at = match find(runtime, map, key)? {
        (_, Some(at)) => at,
        (hash, None) if may_add(&runtime.heap, map) => {
            map.append(&mut runtime.heap, hash, key).ok()?
        }
        _ => return None,
    };
    Some(at as u64)
}

#[inline(always)]
fn find_flat(runtime: &Runtime, map: Map<'_>, key: &[u64]) -> Found {
    Some(Walk::new(&runtime.heap).find_flat(map, key))
}

#[inline(always)]
unsafe fn find_object(runtime: &Runtime, map: Map<'_>, key: &[u64]) -> Found {
    match as_short_string(key[0]) {
        Some(string) => Some(Walk::new(&runtime.heap).find_string(map, string)),
        None => find_any(runtime, map, key),
    }
}

#[inline(always)]
unsafe fn find_any(runtime: &Runtime, map: Map<'_>, key: &[u64]) -> Found {
    // The key may hold a value that the host hashes, and its code must run on the thread's stack.
    if runtime.heap.host_types.is_some() {
        return None;
    }
    Walk::new(&runtime.heap).find(map, key).ok()
}

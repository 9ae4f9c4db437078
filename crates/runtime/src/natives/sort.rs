//! Sorting of plain elements: those whose order is that of their words, each an `Int`, a `Float` or
//! a string. No code of the program runs, so the order is total and Rust's sort cannot panic.

use std::ops::Range;

use mir::Scalar;

use super::int_list;
use crate::call::native;
use crate::limits::Watch;
use crate::{Cx, List, NativeFn, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name {
        "List::_plain_sort" => native!(sort),
        "List::_plain_order" => native!(order),
        _ => return None,
    })
}

/// The most elements that are sorted between two polls.
const PIECE: usize = 1 << 20;

fn sort(cx: &mut Cx<'_>, list: List<'_>) -> Outcome<()> {
    // Equal numbers cannot be told apart, so their sort need not be stable.
    match *cx.shape(list.layout()).scalars {
        [] => list.bytes_mut(cx).sort_unstable(),
        [Scalar::Int] => {
            let watch = &cx.runtime.watch;
            let words = list.words_mut(&mut cx.runtime.heap);
            sort_in_pieces(watch, words, &|word| *word as i64)?;
        }
        _ => {
            cx.check_room(list.len() * (size_of::<Ranked>() + list.stride()))?;
            let width = list.stride() / 8;
            let ranked = rank(cx, list)?;
            let unsorted = list.words(cx).to_vec();
            for (element, (_, index)) in list.words_mut(cx).chunks_exact_mut(width).zip(ranked) {
                element.copy_from_slice(&unsorted[index * width..][..width]);
            }
        }
    }
    Ok(())
}

/// The indexes of the elements, from that of the least to that of the greatest.
fn order<'a>(cx: &mut Cx<'a>, list: List<'a>) -> Outcome<List<'a>> {
    cx.check_room(list.len() * size_of::<Ranked>())?;
    let indexes = rank(cx, list)?.into_iter().map(|(_, index)| index as u64);
    int_list(cx, list.len(), indexes)
}

/// An unstable sort that polls.
fn sort_in_pieces<T, K: Ord>(
    watch: &Watch,
    items: &mut [T],
    key: &impl Fn(&T) -> K,
) -> Outcome<()> {
    watch.poll()?;
    if items.len() <= PIECE {
        items.sort_unstable_by_key(key);
    } else if !items.is_sorted_by_key(key) {
        let (low, _, high) = items.select_nth_unstable_by_key(items.len() / 2, key);
        sort_in_pieces(watch, low, key)?;
        sort_in_pieces(watch, high, key)?;
    }
    Ok(())
}

/// A number that orders an element as far as 64 bits can, and the element's index.
type Ranked = (u64, usize);

/// Elements that are equal before this byte of this word of theirs.
struct Ties {
    range: Range<usize>,
    slot: usize,
    offset: usize,
}

/// Sorts by a number made of the start of each element, then each run of ties by a number made of
/// what comes next, and so on. No comparison has to look at the heap.
fn rank(cx: &Cx<'_>, list: List<'_>) -> Outcome<Vec<Ranked>> {
    let scalars = &*cx.shape(list.layout()).scalars;
    let (words, width) = (list.words(cx), scalars.len());
    let mut ranked: Vec<Ranked> = (0..list.len()).map(|index| (0, index)).collect();
    let mut pending = vec![Ties {
        range: 0..list.len(),
        slot: 0,
        offset: 0,
    }];
    while let Some(Ties {
        range,
        slot,
        mut offset,
    }) = pending.pop()
    {
        cx.poll()?;
        let ties = &mut ranked[range.clone()];
        let (scalar, word) = (scalars.get(slot), |index: usize| {
            words[index * width + slot]
        });
        if scalar == Some(&Scalar::Ref) {
            let rests = ties
                .iter()
                .map(|(_, index)| &bytes_of(word(*index))[offset..]);
            offset += shared_prefix_len(cx, rests)?;
        }
        for (rank, index) in ties.iter_mut() {
            *rank = match scalar {
                None => list.bytes(cx)[*index].into(),
                Some(Scalar::Int) => int_rank(word(*index)),
                Some(Scalar::Float) => float_rank(word(*index)),
                Some(Scalar::Ref) => prefix_rank(&bytes_of(word(*index))[offset..]),
            };
        }
        if ties.len() <= PIECE {
            ties.sort_by_key(|(rank, _)| *rank);
        } else {
            sort_in_pieces(&cx.runtime.watch, ties, &|ranked| *ranked)?;
        }
        let mut start = range.start;
        for run in ties.chunk_by(|a, b| a.0 == b.0) {
            let goes_on =
                scalar == Some(&Scalar::Ref) && usize::from(run[0].0 as u8) > PREFIX_BYTES;
            let (slot, offset) = if goes_on {
                (slot, offset + PREFIX_BYTES)
            } else {
                (slot + 1, 0)
            };
            if run.len() > 1 && slot < width {
                pending.push(Ties {
                    range: start..start + run.len(),
                    slot,
                    offset,
                });
            }
            start += run.len();
        }
    }
    Ok(ranked)
}

const SIGN: u64 = 1 << 63;

fn int_rank(word: u64) -> u64 {
    word ^ SIGN
}

/// NaN comes last, and the two zeros tie.
fn float_rank(word: u64) -> u64 {
    match f64::from_bits(word) {
        x if x.is_nan() => u64::MAX,
        x if x < 0.0 => !word,
        _ => word | SIGN,
    }
}

const PREFIX_BYTES: usize = 7;

/// The first bytes, and then how many they are, which is one too many if more follow.
fn prefix_rank(bytes: &[u8]) -> u64 {
    let mut prefix = [0; 8];
    let len = bytes.len().min(8);
    prefix[..len].copy_from_slice(&bytes[..len]);
    u64::from_be_bytes(prefix) & !0xff | len as u64
}

fn shared_prefix_len<'a>(cx: &Cx<'_>, mut texts: impl Iterator<Item = &'a [u8]>) -> Outcome<usize> {
    let mut shared = texts.next().unwrap_or_default();
    for text in texts {
        if shared.is_empty() {
            break;
        }
        cx.poll()?;
        if !std::ptr::eq(shared, text) && !text.starts_with(shared) {
            shared = &shared[..shared.iter().zip(text).take_while(|(a, b)| a == b).count()];
        }
    }
    Ok(shared.len())
}

fn bytes_of<'a>(string: u64) -> &'a [u8] {
    Str::from_word(string).as_str().as_bytes()
}

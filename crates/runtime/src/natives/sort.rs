//! Sorting of plain elements: those whose order is that of their words, each an `Int`, a `Float` or
//! a string. No code of the program runs, so the order is total and Rust's sort cannot panic.

use std::cmp::Ordering;

use mir::Scalar;

use crate::call::native;
use crate::{Cx, Heap, List, NativeFn, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name {
        "List::_plain_sort" => native!(sort),
        "List::_plain_order" => native!(order),
        _ => return None,
    })
}

fn sort(cx: &mut Cx<'_>, list: List<'_>) -> Outcome<()> {
    // Equal numbers cannot be told apart, so their sort need not be stable.
    match *cx.shape(list.layout()).scalars {
        [] => list.bytes_mut(cx).sort_unstable(),
        [Scalar::Int] => list.words_mut(cx).sort_unstable_by_key(|word| *word as i64),
        _ => {
            cx.check_room(list.len() * (size_of::<Ranked>() + list.stride()))?;
            let width = list.stride() / 8;
            let ranked = rank(cx, list);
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
    let ranked = rank(cx, list);
    cx.new_int_list(ranked.into_iter().map(|(_, index)| index as i64))
}

/// A number that orders an element as far as 64 bits can, and the element's index. Most comparisons
/// are settled by that number, without a look at the heap.
type Ranked = (u64, usize);

fn rank(heap: &Heap, list: List<'_>) -> Vec<Ranked> {
    let scalars = &*heap.shape(list.layout()).scalars;
    let (words, width) = (list.words(heap), scalars.len());
    let first_words = || words.iter().copied().step_by(width);
    let mut ranked: Vec<Ranked> = match scalars.first() {
        None => list
            .bytes(heap)
            .iter()
            .map(|b| u64::from(*b))
            .zip(0..)
            .collect(),
        Some(Scalar::Int) => first_words().map(int_rank).zip(0..).collect(),
        Some(Scalar::Float) => first_words().map(float_rank).zip(0..).collect(),
        Some(Scalar::Ref) => {
            let shared = shared_prefix_len(first_words().map(bytes_of));
            let rank = |word| prefix_rank(&bytes_of(word)[shared..]);
            first_words().map(rank).zip(0..).collect()
        }
    };
    ranked.sort_by_key(|(rank, _)| *rank);
    if width > 1 || scalars == [Scalar::Ref] {
        let element = |index: usize| &words[index * width..][..width];
        for ties in ranked.chunk_by_mut(|a, b| a.0 == b.0) {
            ties.sort_by(|a, b| compare(scalars, element(a.1), element(b.1)));
        }
    }
    ranked
}

fn compare(scalars: &[Scalar], a: &[u64], b: &[u64]) -> Ordering {
    let mut orders = (scalars.iter().zip(a).zip(b)).map(|((scalar, &a), &b)| match scalar {
        Scalar::Int => int_rank(a).cmp(&int_rank(b)),
        Scalar::Float => float_rank(a).cmp(&float_rank(b)),
        Scalar::Ref => bytes_of(a).cmp(bytes_of(b)),
    });
    orders
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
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

fn prefix_rank(bytes: &[u8]) -> u64 {
    let mut prefix = [0; 8];
    let len = bytes.len().min(8);
    prefix[..len].copy_from_slice(&bytes[..len]);
    u64::from_be_bytes(prefix)
}

fn shared_prefix_len<'a>(strings: impl Iterator<Item = &'a [u8]>) -> usize {
    let shared = strings.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]);
    shared.map_or(0, <[u8]>::len)
}

fn bytes_of<'a>(string: u64) -> &'a [u8] {
    Str::from_word(string).as_str().as_bytes()
}

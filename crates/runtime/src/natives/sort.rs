//! Sorting of plain elements: those whose order is that of their words, each an `Int`, a `Float` or
//! a string. No code of the program runs, so the order is total and Rust's sort cannot panic.
//!
//! It is an MSD (most significant digit first) radix sort, whose digits are 64-bit numbers.
//! Each element gets a number made of its first seven bytes, those numbers are sorted, and each run
//! of ties goes on with the bytes that come next:
//!
//! ```text
//! "pineapple tart"   pineapp     "pear"             done
//! "pear"             pear    →   "pineapple tart"   tart   →   "pineapple jam"
//! "pineapple jam"    pineapp     "pineapple jam"    jam        "pineapple tart"
//! ```
//!
//! Where each pass sets only a few elements apart, this would be quadratic, so the rest are then
//! compared in a merge sort.

use std::cmp::Ordering;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use mir::Scalar;

use super::{int_list, reserve};
use crate::piecewise::{self, PIECE_BYTES, PIECE_LEN};
use crate::{Cx, FailureKind, List, Outcome, StopFlag, Str};

/// The most elements that are sorted between two polls.
const MAX_UNPOLLED: usize = 1 << 19;
/// After so many passes that each left most of the elements tied, they are compared instead.
const MAX_POOR_PASSES: u32 = 3;

pub(super) fn sort(cx: &mut Cx<'_>, list: List<'_>) -> Outcome<()> {
    // Equal numbers cannot be told apart, so their sort need not be stable.
    match *cx.shape(list.layout()).scalars {
        // A list of bytes is a `List<Bool>`, so counting sorts it.
        [] => {
            let mut false_count = list.len();
            for piece in list.bytes(cx).chunks(PIECE_BYTES) {
                cx.poll()?;
                false_count -= piece.iter().map(|&byte| u32::from(byte)).sum::<u32>() as usize;
            }
            let bools = list.bytes_mut(cx);
            bools[..false_count].fill(0);
            bools[false_count..].fill(1);
        }
        [Scalar::Int] => {
            let flag = &cx.runtime.watch.flag;
            let words = list.words_mut(&mut cx.runtime.heap);
            quicksort(flag, words, &|word| *word as i64)?;
        }
        _ => {
            cx.check_room(list.len() * (size_of::<Ranked>() + list.stride()))?;
            let ranked = rank(cx, list)?;
            let mut sorted = Vec::new();
            reserve(cx, &mut sorted, list.words(cx).len())?;
            for piece in ranked.chunks(PIECE_LEN) {
                cx.poll()?;
                for &(_, index) in piece {
                    sorted.extend(list.element(cx, index).iter().copied());
                }
            }
            list.words_mut(cx).copy_from_slice(&sorted);
        }
    }
    Ok(())
}

/// The indexes of the elements, from that of the least to that of the greatest.
pub(super) fn order<'a>(cx: &mut Cx<'a>, list: List<'a>) -> Outcome<List<'a>> {
    let indexes = rank(cx, list)?.into_iter().map(|(_, index)| index as u64);
    int_list(cx, list.len(), indexes)
}

/// An unstable sort that polls. It splits the items until Rust's own sort is quick enough.
fn quicksort<T, K: Ord>(flag: &StopFlag, items: &mut [T], key: &impl Fn(&T) -> K) -> Outcome<()> {
    flag.poll()?;
    if items.len() <= MAX_UNPOLLED {
        items.sort_unstable_by_key(key);
        return Ok(());
    }
    if is_sorted(flag, items, key)? {
        return Ok(());
    }
    // The median of a sample that no input can foresee.
    let random = RandomState::new();
    let mut sample: [K; 63] =
        std::array::from_fn(|draw| key(&items[random.hash_one(draw) as usize % items.len()]));
    let (lesser, pivot, _) = sample.select_nth_unstable(31);
    let less_len = partition(flag, items, |item| key(item) < *pivot)?;
    let (less, mut rest) = items.split_at_mut(less_len);
    // Copies of the pivot are in place once they come first, which matters only if they are many.
    if lesser.contains(pivot) {
        let equal_len = partition(flag, rest, |item| key(item) == *pivot)?;
        rest = &mut rest[equal_len..];
    }
    quicksort(flag, less, key)?;
    quicksort(flag, rest, key)
}

fn is_sorted<T, K: Ord>(flag: &StopFlag, items: &[T], key: &impl Fn(&T) -> K) -> Outcome<bool> {
    for piece in piecewise::ranges(items.len(), PIECE_LEN) {
        flag.poll()?;
        if !items[piece.start.saturating_sub(1)..piece.end].is_sorted_by_key(key) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Moves the items that pass the test to the front, and counts them. This is Lomuto's partition,
/// which always swaps and so has no branch to mispredict.
fn partition<T>(flag: &StopFlag, items: &mut [T], test: impl Fn(&T) -> bool) -> Outcome<usize> {
    let mut count = 0;
    for piece in piecewise::ranges(items.len(), PIECE_LEN) {
        flag.poll()?;
        for at in piece {
            let passes = test(&items[at]);
            items.swap(count, at);
            count += usize::from(passes);
        }
    }
    Ok(count)
}

/// A stable sort by a comparison that can fail. `spare` is half as long as the items.
fn merge_sort<T: Copy>(
    items: &mut [T],
    spare: &mut [T],
    compare: &impl Fn(&T, &T) -> Outcome<Ordering>,
) -> Outcome<()> {
    if items.len() < 2 {
        return Ok(());
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], spare, compare)?;
    merge_sort(&mut items[middle..], spare, compare)?;
    spare[..middle].copy_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let to = left + right - middle;
        if right < items.len() && compare(&items[right], &spare[left])?.is_lt() {
            items[to] = items[right];
            right += 1;
        } else {
            items[to] = spare[left];
            left += 1;
        }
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
    poor_passes: u32,
}

/// The list that is being sorted.
#[derive(Clone, Copy)]
struct Elements<'a> {
    flag: &'a StopFlag,
    /// Empty for a list of bytes.
    scalars: &'a [Scalar],
    words: &'a [u64],
    bytes: &'a [u8],
}

fn rank(cx: &Cx<'_>, list: List<'_>) -> Outcome<Vec<Ranked>> {
    let elements = Elements {
        flag: &cx.flag,
        scalars: &cx.shape(list.layout()).scalars,
        words: list.words(cx),
        bytes: list.bytes(cx),
    };
    let mut ranked = Vec::new();
    reserve(cx, &mut ranked, list.len())?;
    for piece in piecewise::ranges(list.len(), PIECE_LEN) {
        cx.poll()?;
        ranked.extend(piece.map(|index| (0, index)));
    }
    let mut pending = vec![Ties {
        range: 0..list.len(),
        slot: 0,
        offset: 0,
        poor_passes: 0,
    }];
    while let Some(mut ties) = pending.pop() {
        let tied = &mut ranked[ties.range.clone()];
        if ties.poor_passes == MAX_POOR_PASSES {
            let mut spare = Vec::new();
            reserve(cx, &mut spare, tied.len() / 2)?;
            spare.resize(tied.len() / 2, (0, 0));
            merge_sort(tied, &mut spare, &|a, b| elements.compare(&ties, a.1, b.1))?;
            continue;
        }
        elements.sort_by_next_part(&mut ties, tied)?;
        let mut start = ties.range.start;
        for run in tied.chunk_by(|a, b| a.0 == b.0) {
            let range = start..start + run.len();
            start = range.end;
            if let Some(next) = elements.next_ties(&ties, range, run[0].0) {
                pending
                    .try_reserve(1)
                    .map_err(|_| FailureKind::OutOfMemory)?;
                pending.push(next);
            }
        }
    }
    Ok(ranked)
}

impl<'a> Elements<'a> {
    fn word(self, index: usize, slot: usize) -> u64 {
        self.words[index * self.scalars.len() + slot]
    }

    fn text(self, index: usize, slot: usize) -> &'a [u8] {
        debug_assert!(self.scalars[slot] == Scalar::Ref, "the slot holds a string");
        // SAFETY: the library sorts only plain elements here, whose references are all strings.
        unsafe { Str::from_word(self.word(index, slot)) }
            .as_str()
            .as_bytes()
    }

    /// Steps over the bytes that all the ties share, and sorts them by what comes next.
    fn sort_by_next_part(self, ties: &mut Ties, tied: &mut [Ranked]) -> Outcome<()> {
        let (slot, scalar) = (ties.slot, self.scalars.get(ties.slot));
        if scalar == Some(&Scalar::Ref) {
            let rests = tied
                .iter()
                .map(|(_, index)| &self.text(*index, slot)[ties.offset..]);
            ties.offset += shared_prefix_len(self.flag, rests)?;
        }
        for piece in tied.chunks_mut(PIECE_LEN) {
            self.flag.poll()?;
            for (rank, index) in piece {
                *rank = match scalar {
                    None => self.bytes[*index].into(),
                    Some(Scalar::Int) => int_rank(self.word(*index, slot)),
                    Some(Scalar::Float) => float_rank(self.word(*index, slot)),
                    Some(Scalar::Ref) => prefix_rank(&self.text(*index, slot)[ties.offset..]),
                };
            }
        }
        if tied.len() <= MAX_UNPOLLED {
            tied.sort_by_key(|(rank, _)| *rank);
            return Ok(());
        }
        quicksort(self.flag, tied, &|ranked| *ranked)
    }

    /// What is left to do for the elements of a range, which all got this rank.
    fn next_ties(self, ties: &Ties, range: Range<usize>, rank: u64) -> Option<Ties> {
        let is_text = self.scalars.get(ties.slot) == Some(&Scalar::Ref);
        let next = if is_text && usize::from(rank as u8) > PREFIX_BYTES {
            Ties {
                slot: ties.slot,
                offset: ties.offset + PREFIX_BYTES,
                poor_passes: ties.poor_passes + u32::from(range.len() > ties.range.len() / 4 * 3),
                range,
            }
        } else {
            Ties {
                slot: ties.slot + 1,
                offset: 0,
                poor_passes: 0,
                range,
            }
        };
        (next.range.len() > 1 && next.slot < self.scalars.len()).then_some(next)
    }

    /// Compares two tied elements from where they may differ.
    fn compare(self, ties: &Ties, a: usize, b: usize) -> Outcome<Ordering> {
        self.flag.poll()?;
        for (slot, scalar) in self.scalars.iter().enumerate().skip(ties.slot) {
            let offset = if slot == ties.slot { ties.offset } else { 0 };
            let by_rank =
                |rank: fn(u64) -> u64| rank(self.word(a, slot)).cmp(&rank(self.word(b, slot)));
            let order = match scalar {
                Scalar::Int => by_rank(int_rank),
                Scalar::Float => by_rank(float_rank),
                Scalar::Ref => {
                    let [a, b] = [a, b].map(|index| &self.text(index, slot)[offset..]);
                    piecewise::compare(self.flag, a, b)?
                }
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(Ordering::Equal)
    }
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

/// All the texts are held against a window of the first, which doubles while they agree. So no
/// text is read much further than all of them are alike.
fn shared_prefix_len<'a>(
    flag: &StopFlag,
    mut texts: impl Iterator<Item = &'a [u8]> + Clone,
) -> Outcome<usize> {
    let first = texts.next().unwrap_or_default();
    let (mut len, mut window) = (0, 64);
    loop {
        let mut shared = &first[len..first.len().min(len + window)];
        for text in texts.clone() {
            if shared.is_empty() {
                break;
            }
            flag.poll()?;
            if !std::ptr::eq(first, text) && !text[len..].starts_with(shared) {
                let pairs = shared.iter().zip(&text[len..]);
                shared = &shared[..pairs.take_while(|(a, b)| a == b).count()];
            }
        }
        len += shared.len();
        if shared.len() < window {
            return Ok(len);
        }
        window = PIECE_BYTES.min(2 * window);
    }
}

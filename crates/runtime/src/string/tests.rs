use super::{MAX_INLINE, Owned, Packed};
use crate::{Heap, Runtime, Str};

fn part<'a>(heap: &mut Heap, whole: Str<'a>, start: usize, end: usize) -> Str<'a> {
    heap.slice(whole, &whole.as_str()[start..end]).unwrap()
}

fn shares(a: Str<'_>, b: Str<'_>) -> bool {
    a.buffer().is_some() && a.buffer() == b.buffer()
}

/// Appends as the shortcuts do.
fn append<'a>(heap: &mut Heap, string: Str<'a>, text: &str, owned: Option<Owned>) -> Str<'a> {
    let packed = Packed::of(heap.new_string(text).unwrap());
    let quick = packed.and_then(|text| heap.append_word(string, text, owned));
    quick.unwrap_or_else(|| heap.append(string, text, owned).unwrap())
}

#[test]
fn no_append_or_slice_changes_a_string_that_is_still_held() {
    const PIECES: [&str; 7] = [
        "",
        "a",
        "é",
        "abc",
        "🦀🦀",
        "nine byte",
        "a piece of some length",
    ];
    for seed in 0..40 {
        let (mut rng, mut runtime) = (fastrand::Rng::with_seed(seed), Runtime::new());
        let heap = &mut runtime.heap;
        let first = "xü".repeat(rng.usize(..120));
        let mut held = vec![(heap.new_string(&first).unwrap(), first)];
        for _ in 0..100 {
            let recent = held.len().saturating_sub(3)..held.len();
            let (mut string, mut text) = held[rng.usize(recent)].clone();
            if rng.u8(..3) == 0 {
                let start = text.floor_char_boundary(rng.usize(..=text.len() / 4));
                let end = if rng.bool() {
                    text.len()
                } else {
                    rng.usize(start..=text.len())
                };
                let end = text.floor_char_boundary(end);
                (string, text) = (part(heap, string, start, end), text[start..end].to_owned());
            }
            let mut owner = 0;
            for _ in 0..rng.usize(..12) {
                let piece = PIECES[rng.usize(..PIECES.len())];
                heap.hash_keys.short_string(string);
                // SAFETY: only the result of the last append is owned, and it is not held yet.
                string = append(heap, string, piece, unsafe { Owned::check(string, owner) });
                owner = string.word();
                text += piece;
            }
            held.push((string, text));
        }
        for (string, text) in held {
            let fresh = heap.new_string(&text).unwrap();
            let [hash, expected] = [string, fresh].map(|it| heap.hash_keys.short_string(it));
            assert_eq!(
                (string.as_str(), string.head(), hash),
                (&*text, fresh.head(), expected)
            );
        }
    }
}

#[test]
fn an_owned_string_keeps_its_cell_while_it_has_room() {
    let heap = &mut Runtime::new().heap;
    let (mut string, mut cells) = (heap.new_string(&"x".repeat(1000)).unwrap(), 0);
    for _ in 0..10_000 {
        // SAFETY: nothing else refers to the string.
        let longer = append(heap, string, "y", unsafe {
            Owned::check(string, string.word())
        });
        cells += usize::from(longer.word() != string.word());
        string = longer;
    }
    assert_eq!((string.len(), cells), (11_000, 6));
}

#[test]
fn a_text_with_numbers_goes_in_the_room_after_a_long_start() {
    let heap = &mut Runtime::new().heap;
    let [start, comma] = [&*"x".repeat(1000), ","].map(|text| heap.new_string(text).unwrap());
    let once = heap.concat_ints([(Some(start), 1)], Some(comma)).unwrap();
    let pairs = [(Some(once), 2), (Some(comma), -3)];
    let twice = heap.concat_ints(pairs, None).unwrap();
    assert_eq!(&twice.as_str()[998..], "xx1,2,-3");
    assert!(shares(once, twice));
}

#[test]
fn a_character_has_one_string_until_another_takes_its_slot() {
    let heap = &mut Runtime::new().heap;
    let text = heap.new_string("aé\u{2e9}").unwrap();
    let [a, e] = ['a', 'é'].map(|c| heap.char_string(c).unwrap().word());
    assert_eq!(
        [(0, 1), (1, 3)].map(|(from, to)| part(heap, text, from, to).word()),
        [a, e]
    );
    assert_eq!(part(heap, text, 3, 5).as_str(), "\u{2e9}");
    assert_eq!(heap.char_string('é').unwrap().as_str(), "é");
}

#[test]
fn only_a_large_part_keeps_its_whole_alive() {
    let heap = &mut Runtime::new().heap;
    let whole = heap.new_string(&"x".repeat(10_000)).unwrap();
    let [most, third, fifth] = [1, 6_600, 8_000].map(|start| part(heap, whole, start, 10_000));
    assert_eq!(
        [most, third, fifth].map(|it| shares(it, whole)),
        [true, true, false]
    );
    // The buffer counts, and not the string that the part is taken from.
    assert!(!shares(part(heap, third, 1_000, third.len()), whole));
}

#[test]
fn cutting_a_string_again_and_again_copies_it_only_a_few_times() {
    const LEN: usize = 20_000;
    for is_cut_from_first in [false, true] {
        let heap = &mut Runtime::new().heap;
        let first = heap.new_string(&"x".repeat(LEN)).unwrap();
        let (mut rest, mut copied) = (first, 0);
        while rest.len() > MAX_INLINE {
            let whole = if is_cut_from_first { first } else { rest };
            rest = part(heap, whole, whole.len() - (rest.len() - 1), whole.len());
            copied += if shares(rest, whole) { 0 } else { rest.len() };
        }
        assert!(copied < 5 * LEN, "{copied}");
    }
}

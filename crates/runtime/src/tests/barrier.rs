//! Generations and increments: what the write barrier keeps alive, and how little a pause does.

use super::*;
use crate::{Collection, CollectionKind, ForcedStop, Marker};

impl Fixture {
    /// Allocates a little, where the collector may do an increment.
    fn safepoint(&mut self) -> Outcome<()> {
        let roots = self.roots.clone();
        let roots = |marker: &mut Marker| roots.iter().for_each(|root| marker.mark(*root));
        self.allocate_list(50, &roots).map(drop)
    }

    fn watch(&mut self) -> std::sync::mpsc::Receiver<Collection> {
        let (sender, receiver) = std::sync::mpsc::channel();
        (self.runtime).watch_collections(move |collection| _ = sender.send(collection));
        receiver
    }

    /// Allocates garbage until a collection of this kind has ended.
    fn run_until(&mut self, kind: CollectionKind) -> Collection {
        let collections = self.watch();
        loop {
            self.safepoint().unwrap();
            if let Some(collection) = collections.try_iter().find(|it| it.kind == kind) {
                return collection;
            }
        }
    }

    /// A root that is a list of the strings of so many numbers.
    fn numbers(&mut self, len: usize) -> List<'static> {
        self.string("");
        let heap = &mut self.runtime.heap;
        let list = heap.new_list(LayoutId::REF_LIST, 0).unwrap();
        for number in 0..len {
            let text = heap.new_string(&number.to_string()).unwrap();
            list.push(heap, &[text.word()]).unwrap();
        }
        self.roots.push(list.word());
        list
    }

    /// A root that is an old record with one reference.
    fn old_record(&mut self) -> u64 {
        let record = self.record(&[Ref], &[]);
        self.roots.push(record);
        self.collect();
        record
    }

    fn store(&mut self, record: u64, value: u64) {
        set_first_slot(record, value);
        // SAFETY: tests pass live words.
        unsafe { abi::write_barrier(&mut self.runtime, record, value) };
    }
}

#[test]
fn the_check_finds_a_missing_barrier() {
    let mut f = Fixture::default();
    f.runtime.set_check_barrier(true);
    let record = f.old_record();
    let text = f.string("stored in silence");
    set_first_slot(record, text);
    let failure = (0..20).find_map(|_| f.safepoint().err()).unwrap();
    let message = "a write barrier is missing: minor collection 2 lost a string that a record of \
                   layout 4 refers to"
        .to_owned();
    assert_eq!(*failure.kind(), FailureKind::Internal { message });
    // Nothing was freed, and the next collection is a full one.
    (0..20).for_each(|_| f.safepoint().unwrap());
    assert_eq!(text_of(text), "stored in silence");
}

#[test]
fn a_minor_collection_scans_only_what_is_new_or_remembered() {
    let mut f = Fixture::default();
    f.numbers(10_000);
    let record = f.old_record();
    let texts = ["overwritten", "kept"].map(|text| f.string(text));
    texts.into_iter().for_each(|text| f.store(record, text));
    let minor = f.run_until(CollectionKind::Minor);
    assert_eq!(
        (minor.remembered, minor.marked_objects, minor.new_objects),
        (1, 2, 1)
    );
    assert_eq!(text_of(texts[1]), "kept");
}

#[test]
fn a_store_in_a_long_list_does_not_have_it_scanned() {
    let mut f = Fixture::default();
    let list = f.numbers(100_000);
    f.collect();
    let text = f.string("new");
    list.push(&mut f.runtime.heap, &[text]).unwrap();
    let minor = f.run_until(CollectionKind::Minor);
    assert_eq!((minor.marked_objects, minor.increments), (1, 1));
    assert_eq!(text_of(text), "new");
}

#[test]
fn a_larger_heap_takes_more_increments_and_not_longer_ones() {
    for len in [200_000, 1_000_000] {
        let mut f = Fixture::default();
        f.numbers(len);
        f.run_until(CollectionKind::Minor);
        let major = f.run_until(CollectionKind::Major);
        assert_eq!(major.marked_objects, len + 1);
        assert!(major.marked_objects / major.increments < 33_000);
    }
}

#[test]
fn marking_ends_although_the_program_keeps_refilling_a_long_list() {
    let mut f = Fixture::default();
    let [list, source] = [(); 2].map(|()| f.numbers(100_000));
    let collections = f.watch();
    for _ in 0..800 {
        list.assign(&mut f.runtime.heap, source).unwrap();
        (0..150).for_each(|_| f.safepoint().unwrap());
    }
    assert!(collections.try_iter().count() > 1);
}

#[test]
fn an_old_opaque_value_is_dropped_although_nothing_else_grows_old() {
    let mut f = Fixture::default();
    f.string("");
    let value = Arc::new(());
    let opaque = f.runtime.heap.new_opaque(Box::new(value.clone())).unwrap();
    f.roots.push(opaque.word());
    f.run_until(CollectionKind::Minor);
    f.roots.clear();
    f.run_until(CollectionKind::Minor);
    assert_eq!(Arc::strong_count(&value), 2);
    f.run_until(CollectionKind::Major);
    assert_eq!(Arc::strong_count(&value), 1);
}

/// Under the check, any object that is lost fails the next safepoint.
#[test]
fn lists_and_maps_may_change_in_any_way_between_increments() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut f = Fixture::default();
        f.runtime.set_check_barrier(true);
        let (list, record) = (f.numbers(40), f.old_record());
        let map = f.map(&[Ref], &[Ref]);
        f.roots.push(map.word());
        for turn in 0..3_000 {
            let text = f.string(&turn.to_string().repeat(rng.usize(1..4).pow(6)));
            let heap = &mut f.runtime.heap;
            let (at, keys) = (rng.usize(..list.len()), map.entry_count());
            let element = list.words(heap)[at];
            match rng.u32(..12) {
                0 | 1 => list.push(heap, &[text]).unwrap(),
                2 => list.words_mut(heap).rotate_left(at),
                3 => list.move_in_heap(heap, at, 0),
                4 => list.move_in_heap(heap, 0, at),
                5 => list.truncate(heap, rng.usize(30..50)),
                6 | 7 => {
                    let other = heap.new_list(LayoutId::REF_LIST, 0).unwrap();
                    other.push(heap, &[text]).unwrap();
                    if rng.u32(..8) > 0 {
                        list.extend(heap, other, 0..1).unwrap();
                    } else {
                        other.extend(heap, list, 0..list.len()).unwrap();
                        list.assign(heap, other).unwrap();
                    }
                }
                8 | 9 if keys > 12 => map.remove_at(heap, rng.usize(..keys)).unwrap(),
                8 => f.insert(map, &[text], &[element]).unwrap(),
                9 => f.insert(map, &[element], &[text]).unwrap(),
                10 => f.store(record, text),
                _ if rng.u32(..20) == 0 => f.collect(),
                _ => f.store(record, element),
            }
            f.safepoint().unwrap();
        }
    }
}

#[test]
fn a_stop_in_any_increment_leaves_the_heap_sound() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut f = Fixture::default();
    f.runtime.set_check_barrier(true);
    let (list, record) = (f.numbers(50), f.old_record());
    for turn in 0..500 {
        f.runtime.force_stop(ForcedStop::AtPoll(rng.u64(..30)));
        f.runtime.start_without_collecting().unwrap();
        let stop = std::iter::repeat_with(|| {
            let text = f.string(&turn.to_string());
            f.store(record, text);
            f.safepoint()
        })
        .find(Result::is_err);
        let stop = f.runtime.finish(stop.unwrap()).unwrap_err();
        assert_eq!(*stop.kind(), FailureKind::Interrupt);
    }
    for (index, word) in list.words(&f.runtime.heap).iter().enumerate() {
        assert_eq!(text_of(*word), index.to_string());
    }
}

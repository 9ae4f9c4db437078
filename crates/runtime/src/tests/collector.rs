//! When the collector runs, and what is left when it cannot finish.

use super::*;
use crate::{ForcedStop, Marker, Roots};

/// How many collections it takes to allocate 64 MiB of garbage.
fn collections(f: &mut Fixture, roots: Roots<'_>) -> u64 {
    f.collect_from(roots);
    let before = f.runtime.heap.collections();
    for _ in 0..64 << 10 {
        f.allocate_list(128, roots).unwrap();
    }
    f.runtime.heap.collections() - before
}

#[test]
fn a_deep_stack_spaces_collections_out() {
    let mut f = Fixture::default();
    f.string("");
    assert!(collections(&mut f, &|_| {}) > 100);
    let deep = |marker: &mut Marker| (0..500_000).for_each(|_| marker.count_frame());
    assert!(collections(&mut f, &deep) < 5);
}

#[test]
fn sparse_pages_space_major_collections_out() {
    let mut f = Fixture::default();
    f.string("");
    let heap = &mut f.runtime.heap;
    let lists = (0..30_000).map(|_| heap.new_list(LayoutId::INT_LIST, 250).unwrap().word());
    let kept: Vec<u64> = Vec::from_iter(lists).into_iter().step_by(200).collect();
    let roots = |marker: &mut Marker| kept.iter().for_each(|list| marker.mark(*list));
    collections(&mut f, &roots);
    // Only those look at every page.
    assert!(f.runtime.collect_and_report().totals.major < 15);
}

#[test]
fn the_last_page_under_the_limit_takes_few_collections() {
    for limit in (0..8).map(|step| (1 << 20) + step * 2_000) {
        let mut f = Fixture::default();
        f.string("");
        f.runtime.heap.set_limit(Some(limit));
        let mut kept: Vec<u64> = Vec::new();
        loop {
            let roots = |marker: &mut Marker| kept.iter().for_each(|list| marker.mark(*list));
            let list = f.allocate_list(0, &roots);
            let Ok(list) = list else { break };
            kept.push(list);
        }
        assert!(f.runtime.heap.collections() < 10);
    }
}

#[test]
fn a_collection_that_is_stopped_frees_nothing() {
    let mut f = Fixture::default();
    f.string("");
    let list = f.runtime.heap.new_list(LayoutId::REF_LIST, 0).unwrap();
    let roots = |marker: &mut Marker| marker.mark(list.word());
    for polls in 0.. {
        for _ in 0..400 {
            let text = f.string(&list.len().to_string());
            list.push(&mut f.runtime.heap, &[text]).unwrap();
        }
        f.runtime.force_stop(ForcedStop::AtPoll(polls * 2));
        f.runtime.watch.start().unwrap();
        f.runtime.arm_forced_stop();
        let flag = f.runtime.stop_flag().clone();
        // SAFETY: the roots mark the list, which every collection so far has marked.
        let collected = unsafe { f.runtime.try_collect(Some(&flag), &roots) };
        if f.runtime.finish(collected).is_ok() {
            assert!(polls > 1);
            break;
        }
    }
    for (index, word) in list.words(&f.runtime.heap).iter().enumerate() {
        assert_eq!(text_of(*word), index.to_string());
    }
}

#[test]
fn roots_that_cannot_be_found_fail_the_run() {
    let mut f = Fixture::default();
    let text = f.string("kept");
    f.runtime.set_collect_always(true);
    let lost = FailureKind::Internal {
        message: "lost".to_owned(),
    };
    // SAFETY: the roots mark nothing.
    let outcome = unsafe {
        f.runtime
            .allocate(16, &|marker| marker.give_up(lost.clone()))
    };
    assert_eq!(outcome, Err(lost.into()));
    assert_eq!(text_of(text), "kept");
}

#[test]
fn a_pinned_string_outlives_collections_and_the_heap() {
    let mut f = Fixture::default();
    f.runtime.set_collect_always(true);
    let text = "é".repeat(10_000);
    let [kept, released] = [(); 2].map(|()| {
        // SAFETY: the string has just been made.
        let string = unsafe { Str::from_word(f.string(&text)) };
        f.runtime.heap.pin(string)
    });
    drop(released);
    f.collect();
    assert_eq!(f.runtime.heap.bytes_in_use() / text.len(), 1);
    drop(f);
    assert!(kept.as_str() == text);
}

#[test]
fn a_report_accounts_for_every_cell() {
    let mut rng = fastrand::Rng::with_seed(17);
    let mut f = Fixture::default();
    f.string("");
    let mut kept_before = f.runtime.collect_and_report().kept.count;
    let mut held = Vec::new();
    for _ in 0..30 {
        let count = rng.usize(..3_000);
        for _ in 0..count {
            // Each of these takes one cell, of one of many sizes.
            let string = f.runtime.heap.new_string(&"a".repeat(rng.usize(..200)));
            // SAFETY: it has just been made.
            held.push(unsafe { f.runtime.root(string.unwrap().word()) });
        }
        held.retain(|_| rng.bool());

        let collection = f.runtime.collect_and_report();
        let marked: usize = collection.markings.iter().map(|it| it.objects).sum();
        assert_eq!((marked, collection.kept.count), (held.len(), held.len()));
        assert_eq!(collection.freed.count, kept_before + count - held.len());
        assert_eq!(collection.kept.bytes, f.runtime.heap.bytes_in_use());
        kept_before = held.len();
    }
}

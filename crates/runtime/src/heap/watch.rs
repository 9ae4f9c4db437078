//! Reports of collections, for whoever watches them.
//!
//! A watched full collection runs the same marker over the same roots, but hands it one root at a
//! time, so that each object is put down to the first root that leads to it. What was freed is the
//! difference between two counts of the cells in use, since sweeping never visits a dead object.
//!
//! An object can also be given a [`Label`]. That is a *weak reference*: it does not keep the object
//! alive, and the collection that finds the object unmarked reports the label and drops it.

use std::ops::AddAssign;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use mir::GlobalId;
use rustc_hash::FxHashMap;

use super::collect::Collector;
use super::mark::{self, Tally};
use super::pace::Work;
use super::{Heap, Marker, PageTable};
use crate::shape::Shape;
use crate::{Failure, Outcome, Runtime, StopFlag};

/// Of the objects that a root leads to, so many are listed.
const MAX_LISTED: usize = 12;

/// What one collection did.
#[derive(Debug, Default)]
pub struct Collection {
    /// Counting from 1.
    pub number: u64,
    pub kind: CollectionKind,
    /// The references that the roots held, when they were last read.
    pub root_references: usize,
    /// For a full collection, the roots that held a reference, in the order in which they were traced.
    pub markings: Vec<Marking>,
    /// The objects that it scanned, and the cells that it gave a mark.
    pub marked_objects: usize,
    pub marked: Cells,
    /// The objects that had no mark. In a minor collection these are the young ones that are now old.
    pub new_objects: usize,
    /// The objects that the write barrier had noted for it.
    pub remembered: usize,
    pub kept: Cells,
    pub freed: Cells,
    /// Those of the freed objects that had one, in order.
    pub freed_labels: Vec<Label>,
    /// The bytes that may be allocated before the next collection.
    pub budget: usize,
    pub increments: usize,
    /// How long the longest increment took, and how long they all did.
    pub pause: Duration,
    pub time: Duration,
    /// Why it was abandoned, in which case it freed nothing.
    pub failure: Option<String>,
    /// Of all the collections so far, this one included.
    pub totals: Totals,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CollectionKind {
    /// Of the objects that have been made since the last collection.
    Minor,
    /// Of all objects.
    Major,
    /// Of all objects, in one increment.
    #[default]
    Full,
}

/// What the collections of a heap have done between them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    pub minor: u64,
    pub major: u64,
    pub full: u64,
    pub increments: usize,
    /// The objects that have survived a minor collection.
    pub promoted: usize,
    pub remembered: usize,
}

/// What the marker found from one root, and had not found from an earlier one.
#[derive(Debug)]
pub struct Marking {
    pub root: RootKind,
    /// How many references the root holds.
    pub references: usize,
    pub objects: usize,
    /// The first few of those, in the order in which they were marked.
    pub first: Vec<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RootKind {
    /// The frames of the functions that are running.
    Stack,
    Global(GlobalId),
    Constants,
    /// What the host or the runtime itself holds.
    Handles,
}

/// A number of cells, each an object or the buffer of one, and their size in all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cells {
    pub count: usize,
    pub bytes: usize,
}

/// A name for an object that, unlike its address, is the same in every run and is never used again.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub number: usize,
    pub description: String,
}

pub(super) type Watcher = Box<dyn FnMut(Collection) + Send>;

#[derive(Default)]
pub(super) struct Labels {
    by_word: FxHashMap<u64, Label>,
    given: usize,
}

/// A collection that is under way.
pub(super) struct Report {
    collection: Collection,
    increment_start: Instant,
}

impl Runtime {
    /// Tells the watcher of every later collection, as it ends.
    pub fn watch_collections(&mut self, watcher: impl FnMut(Collection) + Send + 'static) {
        self.heap.watcher = Some(Box::new(watcher));
    }

    /// As [`collect`](Self::collect), and says what that did.
    pub fn collect_and_report(&mut self) -> Collection {
        let (sender, receiver) = mpsc::channel();
        let outer = self.heap.watcher.take();
        self.watch_collections(move |collection| _ = sender.send(collection));
        self.collect();
        self.heap.watcher = outer;
        // One that was under way may have ended first.
        let last = receiver.try_iter().last();
        last.expect("every collection is reported")
    }

    /// The label of an object. One that has none yet gets the next number.
    ///
    /// # Safety
    ///
    /// The word must be live.
    pub unsafe fn label(&self, word: u64, describe: impl FnOnce() -> String) -> Label {
        let Labels { by_word, given } = &mut *self.heap.labels.borrow_mut();
        let label = by_word.entry(word).or_insert_with(|| {
            *given += 1;
            Label {
                number: *given,
                description: describe(),
            }
        });
        label.clone()
    }
}

impl Report {
    pub(super) fn new(collector: &Collector) -> Box<Self> {
        Box::new(Self {
            collection: Collection {
                kind: collector.kind,
                ..Collection::default()
            },
            increment_start: Instant::now(),
        })
    }

    pub(super) fn begin_increment(&mut self) {
        self.increment_start = Instant::now();
    }

    pub(super) fn end_increment(&mut self) {
        let (collection, pause) = (&mut self.collection, self.increment_start.elapsed());
        collection.increments += 1;
        collection.pause = collection.pause.max(pause);
        collection.time += pause;
    }

    pub(super) fn add(&mut self, tally: &Tally) {
        self.collection.marked_objects += tally.objects;
        self.collection.new_objects += tally.new_objects;
        self.collection.marked += tally.cells;
    }

    /// Counts the roots that have just been read, and traces those that the marker tells apart.
    pub(super) fn trace_roots(
        &mut self,
        marker: &mut Marker,
        shapes: &[Shape],
        flag: Option<&StopFlag>,
    ) -> Outcome<()> {
        self.collection.root_references = marker.worklist.pending.len();
        for (root, words) in marker.take_roots() {
            let mut marking = Marking {
                root,
                references: words.len(),
                objects: 0,
                first: Vec::new(),
            };
            words.into_iter().rev().for_each(|word| marker.mark(word));
            // The first objects of a list should be its first elements.
            marker.slice_len = usize::MAX;
            marker.trace_with::<1>(shapes, &mut { Work::UNLIMITED }, flag, |word| {
                marking.objects += 1;
                if marking.first.len() < MAX_LISTED {
                    marking.first.push(word);
                }
            })?;
            self.collection.markings.push(marking);
        }
        Ok(())
    }
}

impl Heap {
    pub(super) fn report(&mut self, note: impl FnOnce(&mut Report)) {
        if let Some(report) = &mut self.collector.report {
            note(report);
        }
    }

    /// Drops the labels of the dead. Call it between marking and sweeping.
    pub(super) fn report_survivors(&mut self, pages: &PageTable) {
        // SAFETY: a labelled object was live until this collection, which has freed nothing yet.
        let is_dead =
            |&word: &u64, _: &mut _| !unsafe { mark::is_marked(pages, &self.shapes, word) };
        let dead = self.labels.get_mut().by_word.extract_if(is_dead);
        let mut labels = Vec::from_iter(dead.map(|(_, label)| label));
        labels.sort();

        let (before, kept) = (self.cells, self.collector.marked);
        let remembered = self.collector.remembered;
        self.report(|Report { collection, .. }| {
            collection.freed = Cells {
                count: before.count - kept.count,
                bytes: before.bytes - kept.bytes,
            };
            (collection.kept, collection.freed_labels) = (kept, labels);
            collection.remembered = remembered;
        });
    }

    pub(super) fn end_report(&mut self, failure: Option<&Failure>) {
        let Some(report) = self.collector.report.take() else {
            return;
        };
        let collection = Collection {
            number: self.collections(),
            kept: failure.map_or(report.collection.kept, |_| self.cells),
            budget: self.budget,
            failure: failure.map(|failure| failure.kind().to_string()),
            totals: self.collector.totals,
            ..report.collection
        };
        if let Some(watcher) = &mut self.watcher {
            watcher(collection);
        }
    }
}

impl CollectionKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Minor => "minor",
            Self::Major => "major",
            Self::Full => "full",
        }
    }
}

impl Totals {
    pub(super) fn count(&mut self, kind: CollectionKind) {
        *match kind {
            CollectionKind::Minor => &mut self.minor,
            CollectionKind::Major => &mut self.major,
            CollectionKind::Full => &mut self.full,
        } += 1;
    }
}

impl Cells {
    #[inline(always)]
    pub(super) fn add(&mut self, count: usize, bytes_each: usize) {
        self.count += count;
        self.bytes += count * bytes_each;
    }
}

impl AddAssign for Cells {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.bytes += other.bytes;
    }
}

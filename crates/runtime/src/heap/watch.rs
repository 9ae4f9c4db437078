//! Reports of collections, for whoever watches them.
//!
//! A watched collection runs the same marker over the same roots, but hands it one root at a time,
//! so that each object is put down to the first root that leads to it. What was freed is the
//! difference between two counts of the cells in use, since sweeping never visits a dead object.
//!
//! An object can also be given a [`Label`]. That is a *weak reference*: it does not keep the object
//! alive, and the collection that finds the object unmarked reports the label and drops it.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use mir::GlobalId;
use rustc_hash::FxHashMap;

use super::{CLASS_BYTES, Heap, Marker, Page, PageTable, mark};
use crate::shape::Shape;
use crate::{Obj, Outcome, Runtime, StopFlag};

/// Of the objects that a root leads to, so many are listed.
const MAX_LISTED: usize = 12;

/// What one collection did.
#[derive(Debug)]
pub struct Collection {
    /// Counting from 1.
    pub number: u64,
    /// The roots that held a reference, in the order in which they were traced.
    pub markings: Vec<Marking>,
    pub kept: Cells,
    pub freed: Cells,
    /// Those of the freed objects that had one, in order.
    pub freed_labels: Vec<Label>,
    /// The bytes that may be allocated before the next collection.
    pub budget: usize,
    pub pause: Duration,
    /// Why it was abandoned, in which case it freed nothing.
    pub failure: Option<String>,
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
    start: Instant,
    before: Cells,
    markings: Vec<Marking>,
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
        receiver.recv().expect("every collection is reported")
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
    pub(super) fn trace(
        &mut self,
        marker: &mut Marker,
        shapes: &[Shape],
        flag: Option<&StopFlag>,
    ) -> Outcome<()> {
        for (root, words) in marker.take_roots() {
            let mut marking = Marking {
                root,
                references: words.len(),
                objects: 0,
                first: Vec::new(),
            };
            words.into_iter().rev().for_each(|word| marker.mark(word));
            marker.trace(shapes, flag, |word| {
                marking.objects += 1;
                if marking.first.len() < MAX_LISTED {
                    marking.first.push(word);
                }
            })?;
            self.markings.push(marking);
        }
        // Even with no roots, the marker may have given up.
        marker.trace(shapes, flag, |_| {})
    }
}

impl Heap {
    /// Call it while the marks of the last collection still stand.
    #[cold]
    pub(super) fn begin_report(&self) -> Report {
        Report {
            before: self.cells_in_use(),
            markings: Vec::new(),
            start: Instant::now(),
        }
    }

    #[cold]
    pub(super) fn end_report(&mut self, report: Report, freed_labels: &Outcome<Vec<Label>>) {
        let pause = report.start.elapsed();
        let kept = match freed_labels {
            Ok(_) => self.cells_in_use(),
            Err(_) => report.before,
        };
        let failure = freed_labels.as_ref().err();
        let collection = Collection {
            number: self.collections,
            markings: report.markings,
            kept,
            freed: Cells {
                count: report.before.count - kept.count,
                bytes: report.before.bytes - kept.bytes,
            },
            freed_labels: freed_labels.as_deref().unwrap_or_default().to_vec(),
            budget: self.budget,
            pause,
            failure: failure.map(|failure| failure.kind().to_string()),
        };
        if let Some(watcher) = &mut self.watcher {
            watcher(collection);
        }
    }

    /// Call it between marking and sweeping.
    pub(super) fn take_unmarked_labels(&mut self, pages: &PageTable) -> Vec<Label> {
        let is_unmarked = |&word: &u64, _: &mut Label| {
            // SAFETY: a labelled object was live until this collection, which has freed nothing yet.
            unsafe {
                let object = Obj::from_word(word);
                !mark::is_marked(pages, object, &self.shapes[object.layout().index()])
            }
        };
        let unmarked = self.labels.get_mut().by_word.extract_if(is_unmarked);
        let mut labels = Vec::from_iter(unmarked.map(|(_, label)| label));
        labels.sort();
        labels
    }

    /// The allocator keeps no count, so this takes all the cells less those that it can still give.
    fn cells_in_use(&self) -> Cells {
        let (mut all, mut free) = (Cells::default(), Cells::default());
        for page in self.pool.pages() {
            all.add(page.cell_count(), page.cell_bytes());
        }
        self.large.sizes().for_each(|bytes| all.add(1, bytes));

        let mut add_free_cells = |page: Page, from: usize| {
            let count = page.free_runs(from).map(|run| run.len()).sum();
            free.add(count, page.cell_bytes());
        };
        for page in self.pool.empty.iter() {
            add_free_cells(page, 0);
        }
        for sweep in &self.sweeps {
            let mut unswept = sweep.pages;
            if let Some(in_use) = unswept.pop() {
                add_free_cells(in_use, sweep.next_cell);
                unswept.iter().for_each(|page| add_free_cells(page, 0));
            }
        }
        for (run, bytes) in self.runs.iter().zip(CLASS_BYTES.map(usize::from)) {
            let left = run.limit.addr().get() - run.cursor.addr().get();
            free.add(left / bytes, bytes);
        }
        Cells {
            count: all.count - free.count,
            bytes: all.bytes - free.bytes,
        }
    }
}

impl Cells {
    fn add(&mut self, count: usize, bytes_each: usize) {
        self.count += count;
        self.bytes += count * bytes_each;
    }
}

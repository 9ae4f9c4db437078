//! A collection, which is done in *increments* between which the program runs.
//!
//! Most objects die young. So a *minor* collection leaves the marks of earlier ones standing, and
//! traces only what is new, from the roots and from what the [barrier](super::barrier) has noted.
//! These are the *sticky marks* of Demers and others, "Combining Generational and Conservative
//! Garbage Collection" (1990). A *major* one clears the marks first, and so frees old objects too:
//!
//! ```text
//! minor   Idle ──────────────▶ Marking ─▶ Sweeping ─▶ Idle
//! major   Idle ─▶ Clearing ──▶ Marking ─▶ Sweeping ─▶ Idle
//! ```
//!
//! Each increment does a bounded amount of work, which [`pace`](super::pace) chooses. Stores to
//! variables have no barrier, so marking ends only when one increment has both read the roots and
//! emptied the worklist. A *full* collection is a major one in a single increment. It alone frees all
//! that is garbage at one moment, and is for when memory has run out or somebody asks.

use std::mem;

use super::color::Epoch;
use super::pace::{Mode, Pace, Work};
use super::watch::Report;
use super::worklist::Worklist;
use super::{Cells, CollectionKind, Heap, Marker, RootKind, Totals};
use crate::profile::Activity;
use crate::{Failure, Outcome, StopFlag};

/// Marks the roots that the runtime and the back ends hold. It may be called many times.
pub(super) type RootScan<'a> = &'a mut dyn FnMut(&mut Marker);

pub(super) struct Collector {
    phase: Phase,
    /// Of the collection that is under way, or else of the last.
    pub(super) kind: CollectionKind,
    pub(super) epoch: Epoch,
    pub(super) worklist: Worklist,
    /// How many more references the objects that the barrier remembers may have.
    pub(super) remembered_room: usize,
    /// The objects that the barrier has made grey since marking last ended.
    pub(super) remembered: usize,
    /// The cells that have a mark.
    pub(super) marked: Cells,
    /// Whether a collection was given up, so that only a full one can follow.
    is_abandoned: bool,
    /// What a check found between runs, where nobody could be told.
    pub(super) untold_fault: Option<Failure>,
    pub(super) pace: Pace,
    pub(super) totals: Totals,
    /// There is one while a watched collection is under way.
    pub(super) report: Option<Box<Report>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Clearing,
    Marking,
    Sweeping,
}

impl Collector {
    pub(super) fn new() -> Self {
        Self {
            phase: Phase::Idle,
            kind: CollectionKind::Full,
            epoch: Epoch::FIRST,
            worklist: Worklist::default(),
            remembered_room: 0,
            remembered: 0,
            marked: Cells::default(),
            is_abandoned: false,
            untold_fault: None,
            pace: Pace::new(),
            totals: Totals::default(),
            report: None,
        }
    }
}

impl Heap {
    /// Makes a full collection, in place of any that is under way. It fails if the flag is raised
    /// meanwhile, or if there is no memory to mark with. Nothing is freed then, and the heap stays
    /// usable.
    #[inline(never)]
    pub(crate) fn collect(&mut self, flag: Option<&StopFlag>, roots: RootScan<'_>) -> Outcome<()> {
        if self.collector.phase == Phase::Sweeping {
            self.increment(Work::UNLIMITED, None, roots)?;
        }
        self.begin(CollectionKind::Full);
        self.increment(Work::UNLIMITED, flag, roots)
    }

    /// Does the increment that is due, which may begin a collection. It fails as a full one does.
    #[inline(never)]
    pub(crate) fn collect_some(
        &mut self,
        flag: Option<&StopFlag>,
        roots: RootScan<'_>,
    ) -> Outcome<()> {
        if let Some(fault) = self.collector.untold_fault.take_if(|_| flag.is_some()) {
            return Err(fault);
        }
        let collector = &self.collector;
        if collector.is_abandoned || collector.worklist.has_overflowed || self.needs_full() {
            return self.collect(flag, roots);
        }
        if collector.phase == Phase::Idle {
            self.begin(self.next_kind());
        }
        let work = self.next_work();
        self.increment(work, flag, roots)
    }

    fn begin(&mut self, kind: CollectionKind) {
        let collector = &mut self.collector;
        (collector.kind, collector.is_abandoned) = (kind, false);
        collector.remembered_room = 0;
        collector.totals.count(kind);
        collector.pace.begin(self.allocated);
        collector.phase = Phase::Marking;
        if kind != CollectionKind::Minor {
            collector.phase = Phase::Clearing;
            collector.epoch = collector.epoch.next();
            collector.worklist = Worklist::default();
            self.pool.begin_clearing();
            self.large.begin_clearing();
        }
        collector.report = self.watcher.is_some().then(|| Report::new(collector));
    }

    fn increment(
        &mut self,
        mut work: Work,
        flag: Option<&StopFlag>,
        roots: RootScan<'_>,
    ) -> Outcome<()> {
        let _collecting = self.flag.begin(Activity::Collecting);
        self.collector.totals.increments += 1;
        self.report(Report::begin_increment);
        let outcome = self.advance(&mut work, flag, roots);
        match (&outcome, self.collector.phase) {
            (Err(failure), _) if self.collector.is_abandoned => self.rest_after_failure(failure),
            (_, Phase::Idle) => self.rest_until_next_collection(),
            _ => self.rest_until_next_increment(),
        }
        self.report(Report::end_increment);
        if self.collector.phase == Phase::Idle || self.collector.is_abandoned {
            self.end_report(outcome.as_ref().err());
        }
        outcome
    }

    /// Goes through the phases for as long as the work lasts.
    fn advance(
        &mut self,
        work: &mut Work,
        flag: Option<&StopFlag>,
        roots: RootScan<'_>,
    ) -> Outcome<()> {
        if self.collector.phase == Phase::Clearing
            && self.large.clear_marks(work)
            && self.pool.clear_marks(work)
        {
            self.collector.marked = Cells::default();
            self.collector.phase = Phase::Marking;
        }
        if self.collector.phase == Phase::Marking && self.mark(work, flag, roots)? {
            self.collector.phase = Phase::Sweeping;
        }
        if self.collector.phase == Phase::Sweeping && self.sweep(work) {
            self.collector.phase = Phase::Idle;
        }
        Ok(())
    }

    /// Returns whether marking has ended, and sweeping begun.
    fn mark(
        &mut self,
        work: &mut Work,
        flag: Option<&StopFlag>,
        roots: RootScan<'_>,
    ) -> Outcome<bool> {
        let mut marker = self.new_marker();
        let mut outcome = self.trace(&mut marker, work, flag, roots);
        if outcome == Ok(true) && self.collector.pace.mode == Mode::CheckBarrier {
            outcome = self.verify(&mut marker, flag, roots).map(|()| true);
        }
        let collector = &mut self.collector;
        collector.marked += marker.tally.cells;
        collector.pace.references += marker.tally.references;
        if collector.kind == CollectionKind::Minor {
            collector.totals.promoted += marker.tally.new_objects;
        }
        self.report(|report| report.add(&marker.tally));
        if outcome == Ok(true) {
            self.begin_sweeping(&marker);
            return outcome;
        }
        // A stop leaves the worklist whole. But a full collection trusts no colour, so the barrier
        // could not keep up with it.
        let collector = &mut self.collector;
        collector.is_abandoned = marker.has_failed() || collector.kind == CollectionKind::Full;
        if !collector.is_abandoned {
            collector.worklist = marker.worklist;
        }
        outcome
    }

    fn new_marker(&mut self) -> Marker {
        let collector = &mut self.collector;
        let worklist = mem::take(&mut collector.worklist);
        let mut marker = Marker::new(self.pool.table(), worklist, collector.epoch);
        marker.trusts_colors = collector.kind != CollectionKind::Full;
        marker.slice_len = collector.pace.slice_len();
        marker
    }

    /// Returns whether all that the roots lead to is marked.
    fn trace(
        &mut self,
        marker: &mut Marker,
        work: &mut Work,
        flag: Option<&StopFlag>,
        roots: RootScan<'_>,
    ) -> Outcome<bool> {
        if !marker.trace(&self.shapes, work, flag)? {
            return Ok(false);
        }
        if self.collector.report.is_some() && self.collector.kind == CollectionKind::Full {
            marker.root_starts = Some(Vec::new());
        }
        roots(marker);
        self.mark_own_roots(marker);
        self.collector.pace.root_work = marker.root_work;
        // The roots are extra, or marking could never end under a deep stack.
        work.add(marker.worklist.pending.len());
        if let Some(report) = &mut self.collector.report {
            report.trace_roots(marker, &self.shapes, flag)?;
        }
        marker.trace(&self.shapes, work, flag)
    }

    fn mark_own_roots(&mut self, marker: &mut Marker) {
        self.char_strings.iter().for_each(|&it| marker.mark(it));
        marker.begin_roots(RootKind::Handles);
        marker.mark(self.unindexed_map);
        marker.mark(self.last_zone);
        self.mark_roots(marker);
        self.release_unused_pins();
        self.pins.iter().for_each(|pin| marker.mark(pin.string));
    }
}

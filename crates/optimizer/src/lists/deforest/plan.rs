//! Decides whether a producer and its consumer can be one loop, and what has to be put off if so.

use std::fmt;
use std::ops::Range;

use mir::{Local, Operand, Site, Stmt, StmtKind};
use rustc_hash::FxHashSet;

use super::Place;
use super::shape::{self, Consumer, Lengths};
use crate::edit::size_within;
use crate::lists::counted::Counted;
use crate::lists::footprint::{Footprint, Scope};
use crate::lists::{MAX_SPAN, NewList};

/// So many statements may be added by copying the consumer for the second `push` and later ones.
const MAX_COPIED: usize = 120;
/// The most that are kept in two versions. Beside more work, the list costs little.
const MAX_VERSIONED: usize = 48;

pub(super) struct Plan {
    pub(super) made: NewList,
    pub(super) site: Site,
    pub(super) producer: Range<usize>,
    /// There is none if only the length of the list is read.
    pub(super) fusion: Option<Fusion>,
}

pub(super) struct Fusion {
    /// As in [`Consumer`].
    pub(super) path: Vec<usize>,
    pub(super) counted: Counted,
    pub(super) lengths: Lengths,
    /// Whether the consumer's counter does more than index the list.
    pub(super) keeps_counter: bool,
    /// The locals that the consumer writes and other code uses too.
    pub(super) shared: FxHashSet<Local>,
    pub(super) deferral: Deferral,
    pub(super) version: Option<Version>,
}

/// Code that can be fused only if two objects differ.
pub(super) struct Version {
    pub(super) objects: [Local; 2],
    /// The number of statements, from the one that makes the list, and the locals that only they have.
    pub(super) len: usize,
    pub(super) own: FxHashSet<Local>,
}

/// Which of the consumer's ways out must wait until the producer has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deferral {
    None,
    /// Later code needs something that the producer works out.
    Jumps,
    /// The producer may fail, or has effects.
    JumpsAndFailures,
}

#[derive(Clone, Copy)]
pub(super) enum Refusal {
    NotReadInOrder,
    NeedsLength,
    MayNotEnd,
    MayBeAbandoned,
    Conflict,
    BothHaveEffects,
    TooManyCopies,
}

impl Plan {
    /// The statements start with the one that makes the list. `None` is for a list that is plainly no
    /// link of a chain, and is not worth a word.
    pub(super) fn new(
        scope: Scope<'_>,
        made: NewList,
        stmts: &[Stmt],
        place: Place,
    ) -> Option<Result<Self, Refusal>> {
        let (site, uses) = (stmts[0].site, scope.census[made.list]);
        let producer = match made.is_text() {
            true => 1..1,
            false => shape::producer(scope, made.list, stmts)?,
        };
        let footprint = Footprint::new(scope, &stmts[producer.clone()], made.list);

        // A function that fills a list with a loop of its own means to have it, and a literal that is
        // made once costs less than the copies of its consumer would.
        let is_result = scope.function.sites[site.index()].inlined_at.is_some();
        let is_looped_over = uses.items > 0 && uses.lens > 0;
        let is_worthwhile = match (footprint.has_loop, uses.items) {
            (true, 0) => is_result && uses.lens > 0 && made.has_capacity(Operand::Int(0)),
            (true, _) => is_result,
            (false, _) => is_looped_over && (made.is_text() || place == Place::InLoop),
        };
        if !is_worthwhile || !appends_fit(scope, made, &stmts[producer.clone()]) {
            return None;
        }
        let fusion = if footprint.may_append_for_ever {
            // The limit on memory is what stops it.
            Err(Refusal::MayNotEnd)
        } else if uses.items == 0 {
            Ok(None)
        } else {
            Fusion::new(scope, made, stmts, producer.clone(), &footprint).map(Some)
        };
        Some(fusion.map(|fusion| Self {
            made,
            site,
            producer,
            fusion,
        }))
    }
}

impl Fusion {
    fn new(
        scope: Scope<'_>,
        made: NewList,
        stmts: &[Stmt],
        range: Range<usize>,
        producer: &Footprint,
    ) -> Result<Self, Refusal> {
        let (list, census) = (made.list, scope.census);
        let consumer = Consumer::find(scope, made, &stmts[range.end..]);
        let consumer = consumer.ok_or(Refusal::NotReadInOrder)?;
        let middle = Footprint::new(scope, consumer.middle.iter().copied(), list);
        let iteration = Footprint::new(scope, consumer.iteration(), list);
        let later = consumer.middle.iter().copied().chain(consumer.iteration());
        let later = Footprint::new(scope, later, list);
        let lengths = Lengths::new(scope, list, &consumer, &later).ok_or(Refusal::NeedsLength)?;

        if producer.jumps_out {
            return Err(Refusal::MayBeAbandoned);
        }
        let version = match producer.conflicts(scope, &later).ok_or(Refusal::Conflict)?[..] {
            [] => None,
            [objects] if !lengths.is_read_later => {
                let stmts = &stmts[..=range.end + consumer.path[0]];
                Some(Version::new(scope, list, stmts, objects).ok_or(Refusal::Conflict)?)
            }
            _ => return Err(Refusal::Conflict),
        };
        let whole = Footprint::new(scope, &stmts[..range.end], list);
        let has_results = (producer.local_writes.keys()).any(|&it| !whole.owns(census, it));
        let deferral = if !producer.only_computes() {
            Deferral::JumpsAndFailures
        } else if has_results || lengths.is_read_later {
            Deferral::Jumps
        } else {
            Deferral::None
        };
        if deferral != Deferral::None && (middle.jumps_out || middle.returns) {
            return Err(Refusal::MayBeAbandoned);
        }
        let is_harmless = !(later.has_effect || later.has_other_failure || later.has_long_loop);
        if deferral == Deferral::JumpsAndFailures && (!is_harmless || middle.has_check) {
            return Err(Refusal::BothHaveEffects);
        }
        let size = size_within(consumer.iteration(), MAX_SPAN).unwrap_or(MAX_SPAN);
        if census[list].appends.saturating_sub(1) as usize * size > MAX_COPIED {
            return Err(Refusal::TooManyCopies);
        }

        let Counted {
            counter, sum, step, ..
        } = consumer.counted;
        let next = consumer.body[sum].kind.dests()[0];
        // Its test and its sum read it, besides the loads from the list.
        let keeps_counter = census[counter].reads > census[list].items + 2
            || (sum != step && census[next].reads > 1)
            || lengths.limit.is_some();
        let written = iteration.local_writes.keys().copied();
        Ok(Self {
            shared: written.filter(|&it| !iteration.owns(census, it)).collect(),
            path: consumer.path,
            counted: consumer.counted,
            lengths,
            keeps_counter,
            deferral,
            version,
        })
    }
}

impl Version {
    fn new(scope: Scope<'_>, list: Local, stmts: &[Stmt], objects: [Local; 2]) -> Option<Self> {
        size_within(stmts, MAX_VERSIONED)?;
        let footprint = Footprint::new(scope, stmts, list);
        let are_known_before = !objects
            .iter()
            .any(|it| footprint.local_writes.contains_key(it));
        let written = footprint.local_writes.keys().copied();
        are_known_before.then(|| Self {
            objects,
            len: stmts.len(),
            own: written
                .filter(|&it| footprint.owns(scope.census, it))
                .collect(),
        })
    }
}

/// Code that never runs may take the list for one of another layout.
fn appends_fit(scope: Scope<'_>, made: NewList, producer: &[Stmt]) -> bool {
    let (_, slots) = made.element(scope.ctx.program);
    let mut fit = true;
    mir::walk(producer, |stmt| {
        if let StmtKind::Push { list, values, .. } = &stmt.kind
            && *list == made.list.into()
        {
            let scalars = values.iter().map(|&it| scope.function.scalar_of(it));
            fit &= scalars.eq(slots.iter().copied());
        }
    });
    fit
}

/// Why the list can go.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(fusion) = &self.fusion else {
            return f.write_str("only its length is read");
        };
        f.write_str(match fusion.deferral {
            _ if fusion.version.is_some() => {
                "one loop reads it, unless that turns out to change what it is filled from"
            }
            Deferral::None | Deferral::Jumps => {
                "one loop reads it, and what fills it has no effects and cannot fail"
            }
            Deferral::JumpsAndFailures => {
                "one loop reads it, which has no effects and can wait to fail or leave"
            }
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotReadInOrder => "it is not read by one loop from start to end",
            Self::NeedsLength => "its length is needed before its elements",
            Self::MayNotEnd => "what fills it may never end",
            Self::MayBeAbandoned => "a jump may come between filling and reading it",
            Self::Conflict => {
                "one of the loops that fill and read it may change what the other uses"
            }
            Self::BothHaveEffects => "filling it and reading it may each fail or have effects",
            Self::TooManyCopies => "its reader is too long to copy for each `push`",
        })
    }
}

//! Finds the matches of a regex, in a way that limits can cut short.
//!
//! Matches are found in batches. A search that is sure to be quick fills each batch on the spot.
//! Any other is sent to the worker with the text pinned, and comes back with the batch.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use regex_automata::util::captures::Captures;
use regex_automata::{Input, Span, meta};

use super::Regex;
use crate::heap::Charge;
use crate::{Cx, Outcome, Str};

/// A search that may take more steps is left to the worker.
const MAX_QUICK_STEPS: usize = 1 << 22;
/// Following so many groups makes a step take about twice as long.
const GROUPS_PER_STEP: usize = 8;
/// In a metered program, what it costs to start a search again and to hand over a span.
const FUEL_PER_SPAN: usize = 32;
/// The most spans in a batch, unless one match has more.
const QUICK_BATCH_LEN: usize = 64;
const WORKER_BATCH_LEN: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Whether there is a match. Its span means nothing.
    Any,
    First(Spans),
    All(Spans),
}

/// What is wanted of a match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spans {
    Whole,
    /// The whole and then each group, which is empty if it did not match.
    Groups,
}

/// The memory that a search works in, and that speeds up the next.
pub(super) struct Scratch {
    cache: meta::Cache,
    captures: Captures,
    batch: Vec<Span>,
    charge: Option<Charge>,
}

struct Search {
    regex: Regex,
    goal: Goal,
    scratch: Box<Scratch>,
    /// Where the next match may start, unless there is no more to find.
    next: Option<usize>,
    last_end: Option<usize>,
}

/// Gives `take` the spans of each match in turn.
pub(super) fn run<'a>(
    cx: &mut Cx<'a>,
    regex: &Regex,
    text: Str<'_>,
    goal: Goal,
    mut take: impl FnMut(&mut Cx<'a>, &[Span]) -> Outcome<()>,
) -> Outcome<()> {
    let mut search = Search::new(cx, regex, goal)?;
    let slowdown = 1 + search.span_count() / GROUPS_PER_STEP;
    let steps = regex.automata.steps.saturating_mul(slowdown);
    // The automaton that does the search depends on the memory, so this pays for the slowest.
    cx.use_fuel((text.len() + 1).saturating_mul(steps))?;
    while let Some(next) = search.next {
        if (text.len() - next + 1).saturating_mul(steps) <= MAX_QUICK_STEPS {
            // Each search is quick, but all of them together can still be quadratic.
            search.fill_batch(text.as_str(), QUICK_BATCH_LEN, || cx.poll().is_err());
        } else {
            let text = cx.pin(text);
            search = cx.on_worker(move |is_abandoned| {
                search.fill_batch(text.as_str(), WORKER_BATCH_LEN, || {
                    is_abandoned.load(Relaxed)
                });
                search
            })?;
        }
        cx.poll()?;
        for spans in search.scratch.batch.chunks(search.span_count()) {
            cx.use_fuel(FUEL_PER_SPAN * spans.len())?;
            take(cx, spans)?;
        }
    }
    search.keep_scratch(cx);
    Ok(())
}

impl Goal {
    fn spans(self) -> Spans {
        match self {
            Self::Any => Spans::Whole,
            Self::First(spans) | Self::All(spans) => spans,
        }
    }

    /// The automaton to search with, and the index of its scratch.
    fn automaton(self, regex: &Regex) -> (&meta::Regex, usize) {
        match &regex.automata.without_groups {
            Some(automaton) if self.spans() == Spans::Whole => (automaton, 1),
            _ => (&regex.automata.with_groups, 0),
        }
    }
}

impl Search {
    fn new(cx: &Cx<'_>, regex: &Regex, goal: Goal) -> Outcome<Self> {
        let (automaton, index) = goal.automaton(regex);
        let kept = regex.scratch.lock().unwrap_or_else(PoisonError::into_inner)[index].take();
        let table_bytes = regex.automata.table_bytes;
        if index == 0 && table_bytes > 0 {
            let charge = kept.as_ref().and_then(|scratch| scratch.charge.as_ref());
            cx.check_room(table_bytes.saturating_sub(charge.map_or(0, Charge::bytes)))?;
        }
        let scratch = kept.unwrap_or_else(|| {
            Box::new(Scratch {
                cache: automaton.create_cache(),
                captures: automaton.create_captures(),
                batch: Vec::new(),
                charge: None,
            })
        });
        Ok(Self {
            regex: regex.clone(),
            goal,
            scratch,
            next: Some(0),
            last_end: None,
        })
    }

    /// How many spans a match has.
    fn span_count(&self) -> usize {
        match self.goal.spans() {
            Spans::Whole => 1,
            Spans::Groups => self.regex.automata.with_groups.captures_len(),
        }
    }

    fn fill_batch(&mut self, text: &str, max_len: usize, is_stopped: impl Fn() -> bool) {
        self.scratch.batch.clear();
        while let Some(from) = self.next.take() {
            let Some(whole) = self.find(text, from) else {
                return;
            };
            // An empty match right after another match does not count, or it would be found for ever.
            if whole.is_empty() && Some(whole.end) == self.last_end {
                self.next = (from < text.len()).then(|| text.ceil_char_boundary(from + 1));
                continue;
            }
            self.last_end = Some(whole.end);
            self.next = matches!(self.goal, Goal::All(_)).then_some(whole.end);
            let Scratch {
                captures, batch, ..
            } = &mut *self.scratch;
            match self.goal.spans() {
                Spans::Whole => batch.push(whole),
                Spans::Groups => {
                    batch.extend(captures.iter().map(|it| it.unwrap_or((0..0).into())))
                }
            }
            if batch.len() >= max_len || is_stopped() {
                return;
            }
        }
    }

    fn find(&mut self, text: &str, from: usize) -> Option<Span> {
        let (automaton, _) = self.goal.automaton(&self.regex);
        let Scratch {
            cache, captures, ..
        } = &mut *self.scratch;
        let input = Input::new(text).range(from..);
        if self.goal == Goal::Any {
            let found = automaton.search_half_with(cache, &input.earliest(true))?;
            return Some((from..found.offset()).into());
        }
        let found = match self.goal.spans() {
            Spans::Whole => automaton.search_with(cache, &input),
            Spans::Groups => {
                automaton.search_captures_with(cache, &input, captures);
                captures.get_match()
            }
        };
        Some(found?.span())
    }

    /// Counts what the scratch has grown by against the memory limit, or else lets it go.
    fn keep_scratch(mut self, cx: &mut Cx<'_>) {
        let scratch = &mut *self.scratch;
        let bytes = size_of::<Scratch>()
            + scratch.cache.memory_usage()
            + scratch.batch.capacity() * size_of::<Span>();
        let charged = scratch.charge.as_ref().map_or(0, Charge::bytes);
        if bytes > charged {
            let Ok(mut growth) = cx.charge_external(bytes - charged) else {
                return;
            };
            if let Some(earlier) = scratch.charge.take() {
                growth.absorb(earlier);
            }
            scratch.charge = Some(growth);
        }
        let (_, index) = self.goal.automaton(&self.regex);
        let kept = self.regex.scratch.lock();
        kept.unwrap_or_else(PoisonError::into_inner)[index] = Some(self.scratch);
    }
}

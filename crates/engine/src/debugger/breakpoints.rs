//! Breakpoints and their conditions.
//!
//! A line may have many points, in many functions. It stops once each time that it runs, so each
//! function gives only its first on the line. With a condition, that is the first at which it compiles:
//!
//! ```text
//! if n > 0 { total += xs.map(|x| x * n).sum() }
//! ^1         ^2                  ^3                 no condition: 1 and 3      `x > 2`: 3
//! ```

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hir::{BodyId, TestId};
use types::Ty;

use super::expressions::{Expression, reason};
use super::halt::Safety;
use super::points::Point;
use super::{Debugger, Event, Location, Position, Refusal};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BreakpointId(pub u32);

#[derive(Debug, Clone, Copy)]
pub struct Breakpoint {
    pub id: BreakpointId,
    /// If it has several, the first in the newest text.
    pub position: Position,
    pub other_lines: usize,
    /// Whether anything that is to run calls its code.
    pub is_reachable: bool,
}

/// It is compiled for one point, and `None` always holds.
type Condition = Option<Arc<Expression>>;

type Filter = Box<dyn FnMut() -> bool + Send>;

#[derive(Default)]
pub(super) struct Breakpoints {
    /// By the number of the point, each with its condition there.
    at: HashMap<u32, Vec<(BreakpointId, Condition)>>,
    present: HashMap<BreakpointId, Option<Filter>>,
    count: u32,
}

impl Breakpoints {
    pub(super) fn is_at(&self, point: Point) -> bool {
        self.at.contains_key(&point.number)
    }
}

impl Debugger<'_> {
    /// The condition is checked at once, and must be a `Bool`.
    pub fn add_breakpoint(
        &mut self,
        location: Location<'_>,
        condition: Option<&str>,
    ) -> Result<Breakpoint, Refusal> {
        let found = self.find(location)?;
        let chosen = self.choose(&found.points, condition)?;
        let spans = chosen.iter().map(|(point, _)| point.span);
        let first = spans.min_by_key(|span| (Reverse(span.file), span.range.start()));
        let position = self.position_of(first.unwrap_or(found.span))?;
        let line = |(point, _): &(Point, _)| {
            let line = self.points.position(self.hir(), point.span)?.line;
            Some((self.hir().file_name(point.span.file).to_owned(), line))
        };
        let lines: HashSet<_> = chosen.iter().filter_map(line).collect();

        self.breakpoints.count += 1;
        let id = BreakpointId(self.breakpoints.count);
        self.breakpoints.present.insert(id, None);
        let mut tests = self.pending.iter().filter_map(|it| it.test);
        let is_reachable = chosen
            .iter()
            .any(|&(point, _)| self.points.is_wanted(point))
            || tests.any(|test| {
                chosen
                    .iter()
                    .any(|&(point, _)| self.is_in_test(point, test))
            });
        for (point, condition) in chosen {
            let here = self.breakpoints.at.entry(point.number).or_default();
            here.push((id, condition));
        }
        Ok(Breakpoint {
            id,
            position,
            other_lines: lines.len().saturating_sub(1),
            is_reachable,
        })
    }

    /// Each time that a breakpoint is reached and its condition holds, `filter` says whether it counts.
    pub fn filter_hits(&mut self, id: BreakpointId, filter: impl FnMut() -> bool + Send + 'static) {
        if let Some(slot) = self.breakpoints.present.get_mut(&id) {
            *slot = Some(Box::new(filter));
        }
    }

    /// It says whether there was such a breakpoint.
    pub fn remove_breakpoint(&mut self, id: BreakpointId) -> bool {
        let Breakpoints { at, present, .. } = &mut self.breakpoints;
        at.retain(|_, here| {
            here.retain(|it| it.0 != id);
            !here.is_empty()
        });
        present.remove(&id).is_some()
    }

    /// Tests the conditions at the point that the run has come to.
    pub(super) fn hit_breakpoints(&mut self, point: Point) -> Option<Event> {
        let mut hit = Vec::new();
        for (id, condition) in self.breakpoints.at.get(&point.number)?.clone() {
            match condition.map(|it| self.run(&it, Some(self.innermost()))) {
                Some(Err(refusal)) => return Some(Event::BadCondition(id, refusal)),
                Some(Ok(value)) if value.words.iter().all(|it| it.bits() == 0) => {}
                Some(Ok(_)) | None => hit.push(id),
            }
        }
        hit.retain(|id| match self.breakpoints.present.get_mut(id) {
            Some(Some(filter)) => filter(),
            _ => true,
        });
        (!hit.is_empty()).then_some(Event::Breakpoint(hit))
    }

    pub(super) fn has_breakpoint_in(&self, test: Option<TestId>) -> bool {
        let mut points = self
            .breakpoints
            .at
            .keys()
            .filter_map(|&it| self.points.get(it));
        test.is_some_and(|test| points.any(|point| self.is_in_test(point, test)))
    }

    fn is_in_test(&self, point: Point, test: TestId) -> bool {
        let range = self.hir().body_range(BodyId::Test(test));
        point.span.file == test.module.file() && range.contains_range(point.span.range)
    }

    /// Picks the points of each function that come first, among those at which the condition compiles.
    fn choose(
        &mut self,
        points: &[Point],
        condition: Option<&str>,
    ) -> Result<Vec<(Point, Condition)>, Refusal> {
        let (mut chosen, mut first_refusal) = (Vec::new(), None);
        let mut starts = HashMap::new();
        for &point in points {
            let start = point.span.range.start();
            if starts.get(&point.function).is_some_and(|&it| it != start) {
                continue;
            }
            match condition
                .map(|text| self.condition(point, text))
                .transpose()
            {
                Ok(condition) => {
                    starts.insert(point.function, start);
                    chosen.push((point, condition));
                }
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
        match first_refusal {
            Some(refusal) if chosen.is_empty() => Err(refusal),
            _ => Ok(chosen),
        }
    }

    fn condition(&mut self, point: Point, text: &str) -> Result<Arc<Expression>, Refusal> {
        // A test of a pattern is an expression only inside an `if`.
        let tests_pattern = text
            .split("&&")
            .any(|it| it.trim_start().starts_with("let "))
            && !text.contains(';');
        let text = match tests_pattern {
            true => &format!("if {text} {{ true }} else {{ false }}"),
            false => text,
        };
        let condition = self.compile(Some((point.function, point.site)), text)?;
        if condition.ty != Ty::Bool {
            let ty = self.reader().type_name(&condition.ty);
            return Err(reason(format!(
                "a condition must be a `Bool`, but this one is `{ty}`"
            )));
        }
        condition.require(Safety::at(point.is_library))?;
        Ok(condition)
    }
}

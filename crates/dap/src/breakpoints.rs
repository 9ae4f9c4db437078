//! The breakpoints that the client wants, and how far the debugger has taken them.
//!
//! A client may ask before there is a program, or while that waits in a native function. Such a
//! breakpoint is pending, and an event says what became of it. So it needs an id of the adapter's.

mod hit_condition;
mod log_message;

use std::mem;

use engine::debugger::{self, BreakpointId, Debugger, Location};
use serde::Deserialize;
use serde_json::{Value, json};

use self::hit_condition::HitCondition;
use crate::outbox::{Category, Outbox};
use crate::sources::{Source, Sources};

#[derive(Default)]
pub(crate) struct Breakpoints {
    all: Vec<Breakpoint>,
    /// Those that the debugger still has, and the client no longer wants.
    unwanted: Vec<BreakpointId>,
    last_id: u32,
}

/// The arguments of `setBreakpoints`, or without a source those of `setFunctionBreakpoints`.
#[derive(Deserialize)]
pub(crate) struct Arguments {
    source: Option<Source>,
    breakpoints: Option<Vec<Wanted>>,
    /// What older clients send in place of `breakpoints`.
    lines: Option<Vec<i64>>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wanted {
    line: Option<i64>,
    name: Option<String>,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

struct Breakpoint {
    id: u32,
    source: Option<Source>,
    wanted: Wanted,
    state: State,
}

enum State {
    Pending,
    Refused(String),
    Set(Placement),
}

struct Placement {
    id: BreakpointId,
    /// The protocol's `Breakpoint`, but for its id.
    description: Value,
}

/// The breakpoints that stop the program at one statement.
pub(crate) struct Hit {
    pub(crate) reason: &'static str,
    pub(crate) ids: Vec<u32>,
}

impl Breakpoints {
    /// Replaces those of one file, or those of functions, and returns their ids. One that stays as
    /// it was keeps its id and its count of hits.
    pub(crate) fn replace(&mut self, arguments: Arguments) -> Vec<u32> {
        let source = arguments.source;
        let is_replaced = |old: &Breakpoint| match (&old.source, &source) {
            (Some(old), Some(new)) => old.is_same_file(new),
            (old, new) => old == new,
        };
        let mut old: Vec<_>;
        (old, self.all) = mem::take(&mut self.all).into_iter().partition(is_replaced);

        let lines = arguments.lines.into_iter().flatten().map(Wanted::at_line);
        let mut ids = Vec::new();
        for wanted in arguments.breakpoints.unwrap_or_else(|| lines.collect()) {
            let breakpoint = match old.iter().position(|it| it.wanted == wanted) {
                Some(index) => old.remove(index),
                None => self.pending(source.clone(), wanted),
            };
            ids.push(breakpoint.id);
            self.all.push(breakpoint);
        }
        let placed = old.iter().filter_map(Breakpoint::debugger_id);
        self.unwanted.extend(placed);
        ids
    }

    fn pending(&mut self, source: Option<Source>, wanted: Wanted) -> Breakpoint {
        self.last_id += 1;
        Breakpoint {
            id: self.last_id,
            source,
            wanted,
            state: State::Pending,
        }
    }

    /// Brings the debugger up to date, and returns the ids of those that were pending.
    pub(crate) fn apply(&mut self, debugger: &mut Debugger<'_>, sources: &mut Sources) -> Vec<u32> {
        for id in self.unwanted.drain(..) {
            debugger.remove_breakpoint(id);
        }
        let mut ids = Vec::new();
        for breakpoint in &mut self.all {
            if let State::Pending = breakpoint.state {
                let placed = breakpoint.place(debugger, sources);
                breakpoint.state = placed.map_or_else(State::Refused, State::Set);
                ids.push(breakpoint.id);
            }
        }
        ids
    }

    /// The ids are in the order in which `replace` or `apply` gave them.
    pub(crate) fn describe(&self, ids: &[u32]) -> Vec<Value> {
        let chosen = self.all.iter().filter(|it| ids.contains(&it.id));
        chosen.map(Breakpoint::describe).collect()
    }

    /// Writes the messages of log points. The others may stop the program.
    pub(crate) fn hit(
        &self,
        debugger: &mut Debugger<'_>,
        outbox: &Outbox,
        reached: &[BreakpointId],
    ) -> Option<Hit> {
        let mut stopping = Vec::new();
        for Breakpoint { wanted, state, .. } in &self.all {
            if let State::Set(placement) = state
                && reached.contains(&placement.id)
            {
                match filled(&wanted.log_message) {
                    Some(message) => {
                        let text = log_message::interpolate(debugger, message);
                        outbox.print_line(Category::Console, &text);
                    }
                    None => stopping.push(placement.id),
                }
            }
        }
        self.stop_at(&stopping)
    }

    /// `None` if the client has taken them all back.
    pub(crate) fn stop_at(&self, reached: &[BreakpointId]) -> Option<Hit> {
        let reason = match self.among(reached).any(|it| it.source.is_some()) {
            true => "breakpoint",
            false => "function breakpoint",
        };
        let ids = Vec::from_iter(self.among(reached).map(|it| it.id));
        (!ids.is_empty()).then_some(Hit { reason, ids })
    }

    fn among(&self, ids: &[BreakpointId]) -> impl Iterator<Item = &Breakpoint> {
        let is_among = |it: &&Breakpoint| it.debugger_id().is_some_and(|id| ids.contains(&id));
        self.all.iter().filter(is_among)
    }
}

impl Breakpoint {
    fn place(
        &self,
        debugger: &mut Debugger<'_>,
        sources: &mut Sources,
    ) -> Result<Placement, String> {
        let Self { source, wanted, .. } = self;
        let location = match source {
            Some(source) => {
                let line = (wanted.line).and_then(|line| sources.conventions.own_line(line));
                let line = line.ok_or("there is no such line")?;
                Location::Line(sources.resolve(source)?, line)
            }
            None => Location::Function(wanted.name.as_deref().unwrap_or_default().trim()),
        };
        let hit_condition = filled(&wanted.hit_condition)
            .map(str::parse::<HitCondition>)
            .transpose()?;
        let placed = debugger.add_breakpoint(location, filled(&wanted.condition));
        let debugger::Breakpoint {
            id,
            position,
            is_reachable,
            ..
        } = placed.map_err(|refusal| refusal.to_string())?;

        let mut description = json!({
            "verified": true,
            "source": sources.describe(debugger.hir(), position.span.file),
            "line": sources.conventions.line(&position),
        });
        if !is_reachable {
            description["message"] = "nothing in the program calls this code".into();
        }
        if let Some(hit_condition) = hit_condition {
            let mut hits = 0;
            debugger.filter_hits(id, move || {
                hits += 1;
                hit_condition.holds(hits)
            });
        }
        Ok(Placement { id, description })
    }

    fn describe(&self) -> Value {
        let unverified = |reason, message: &str| {
            let mut it = json!({ "verified": false, "reason": reason, "message": message });
            if let Some(line) = self.wanted.line {
                it["line"] = line.into();
            }
            it
        };
        let mut description = match &self.state {
            State::Pending => unverified("pending", "the debugger has not reached the program yet"),
            State::Refused(message) => unverified("failed", message),
            State::Set(placement) => placement.description.clone(),
        };
        description["id"] = self.id.into();
        description
    }

    fn debugger_id(&self) -> Option<BreakpointId> {
        match &self.state {
            State::Set(placement) => Some(placement.id),
            State::Pending | State::Refused(_) => None,
        }
    }
}

impl Wanted {
    fn at_line(line: i64) -> Self {
        Self {
            line: Some(line),
            ..Self::default()
        }
    }
}

/// Clients send an empty field as an empty string.
fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

//! Markers, with which the grammar opens and closes nodes.
//!
//! A rule often learns the kind of its node only at the end: `(a)` is a `ParenExpr`, but `(a, b)`
//! is a `TupleExpr`. So [`Parser::start`] leaves a placeholder among the events, and
//! [`Marker::complete`] fills it in. [`CompletedMarker::precede`] wraps a finished node in a new
//! one, which is how `a` becomes the left operand of `a + b`.
//!
//! Markers also count how deep the tree has grown, so that its depth can be bounded.

use drop_bomb::DebugDropBomb;
use syntax::SyntaxKind;

use crate::parser::Parser;
use crate::parser::steps::Step;
use crate::sink::Event;

/// 2,000 levels of nesting, with room for the statement around them and the leaves inside. Rowan
/// drops and searches a tree by recursion, so a much deeper one would overflow the stack.
const MAX_DEPTH: usize = 2_040;

/// An open node. It must be completed, innermost first.
pub(crate) struct Marker {
    event: usize,
    bomb: DebugDropBomb,
}

#[derive(Clone, Copy)]
pub(crate) struct CompletedMarker {
    pub(crate) kind: SyntaxKind,
    event: usize,
    /// The nodes on the longest path down from this one.
    height: usize,
}

impl Parser<'_> {
    pub(crate) fn start(&mut self) -> Marker {
        let m = self.start_above(0);
        self.note(Step::Start(None, m.event));
        m
    }

    /// Opens a node whose first child, already parsed, has this height.
    #[inline]
    fn start_above(&mut self, height: usize) -> Marker {
        let event = self.events.len();
        self.events.push(Event::Placeholder);
        self.heights.push(height);
        if self.heights.len() + height > MAX_DEPTH {
            self.give_up_statement();
        }
        let bomb = DebugDropBomb::new("a marker must be completed");
        Marker { event, bomb }
    }

    /// Makes a node of what `contents` parses.
    pub(crate) fn node(
        &mut self,
        kind: SyntaxKind,
        contents: impl FnOnce(&mut Self),
    ) -> CompletedMarker {
        let m = self.start_above(0);
        self.note(Step::Start(Some(kind), m.event));
        contents(self);
        m.complete(self, kind)
    }

    /// Runs a rule that may recurse, on a new stack if this one is nearly used up.
    pub(crate) fn recurse<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        // Most code is shallow, and asking how much stack is left takes time.
        if self.heights.len() < 32 {
            return rule(self);
        }
        cancellation::grow_stack(|| rule(self))
    }
}

impl Marker {
    #[inline]
    pub(crate) fn complete(mut self, p: &mut Parser<'_>, kind: SyntaxKind) -> CompletedMarker {
        self.bomb.defuse();
        p.events[self.event] = Event::Start {
            kind,
            forward_parent: 0,
        };
        p.events.push(Event::Finish);

        let height = p.heights.pop().unwrap_or(0) + 1;
        if let Some(parent) = p.heights.last_mut() {
            *parent = height.max(*parent);
        }
        p.note(Step::Finish(kind, self.event));
        CompletedMarker {
            kind,
            event: self.event,
            height,
        }
    }
}

impl CompletedMarker {
    /// Opens a node that begins with this one.
    pub(crate) fn precede(self, p: &mut Parser<'_>) -> Marker {
        let parent = p.start_above(self.height);
        p.note(Step::Precede(self.kind, self.event, parent.event));
        if let Event::Start { forward_parent, .. } = &mut p.events[self.event] {
            *forward_parent = (parent.event - self.event) as u32;
        }
        parent
    }
}

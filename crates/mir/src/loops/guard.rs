//! What is tested once before a strip, in place of the checks in each of its iterations.
//!
//! ```text
//! i = row + x                 windows: `row`, `side` and `x` are within ±2³⁰, so no sum overflows
//! a = from[i - 1]             streams: `from` has the elements from `i - 1` on the first iteration
//! b = from[i + 1]                      to `i + 1` on the last,
//! c = from[i + side]                   and `i + side` on both
//! ```
//!
//! With each input inside its window, [interval arithmetic](crate::interval) shows which operations
//! cannot overflow. An index that gains the same on every iteration and does not wrap is greatest and
//! least at the ends of the strip, so only those are tested. Würthinger, Wimmer and Mössenböck do the
//! same in *Array Bounds Check Elimination for the Java HotSpot Client Compiler* (2007).

use std::ops::Index;

use super::graph::Slope;
use super::{Graph, Node, NodeId, Place};
use crate::interval::{self, Interval};
use crate::{BinaryOp, Operand, Scalar, Stride, UnaryOp};

#[derive(Default)]
pub struct Guard {
    /// The inputs that must be inside a window on every iteration.
    pub windows: Vec<(NodeId, Window)>,
    pub streams: Vec<Stream>,
}

/// The integers below 2 to the power of `bits`, from zero or from the negative of that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub bits: u32,
    pub is_signed: bool,
}

/// The accesses to one list whose indexes differ by constants. All must be inside the list.
pub struct Stream {
    pub list: NodeId,
    pub stride: Stride,
    pub base: NodeId,
    pub least_offset: i64,
    pub greatest_offset: i64,
    /// Whether the index rises, if that is known.
    pub is_rising: Option<bool>,
}

/// An interval for each node.
pub(super) struct Ranges(Vec<Interval>);

impl Window {
    /// For counters, sizes and steps. The product of two such numbers has room to spare.
    pub const INDEX: Self = Self {
        bits: 30,
        is_signed: true,
    };

    pub(super) fn at_most(self, bits: u32) -> Self {
        let bits = self.bits.min(bits);
        Self { bits, ..self }
    }

    pub fn interval(self) -> Interval {
        let limit = 1 << self.bits;
        Interval::new(if self.is_signed { -limit } else { 0 }, limit - 1)
    }
}

impl Guard {
    pub(super) fn cover(&mut self, graph: &Graph<'_>, place: Place) {
        let (base, offset) = graph.split_offset(place.index);
        let mut streams = self.streams.iter_mut();
        if let Some(stream) = streams.find(|it| (it.list, it.base) == (place.list, base)) {
            stream.least_offset = stream.least_offset.min(offset);
            stream.greatest_offset = stream.greatest_offset.max(offset);
            return;
        }
        self.streams.push(Stream {
            list: place.list,
            stride: place.stride,
            base,
            least_offset: offset,
            greatest_offset: offset,
            is_rising: match graph.slope(base) {
                Slope::Constant(slope) => Some(slope >= 0),
                Slope::Invariant | Slope::Irregular => None,
            },
        });
    }
}

/// The integers that come into the iteration and on which the ranges of the roots depend.
pub(super) fn inputs(graph: &Graph<'_>, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let mut inputs = graph.closure(roots, |node| match node {
        Node::Binary(BinaryOp::BitAnd, _, mask) if graph.constant(mask) >= Some(0) => [None; 3],
        Node::Binary(..) => node.operands(),
        Node::Select(_, a, b) => [Some(a), Some(b), None],
        _ => [None; 3],
    });
    inputs.retain(|&id| match graph[id] {
        _ if graph.scalar(id) != Scalar::Int => false,
        Node::Invariant(operand) => matches!(operand, Operand::Local(_)),
        // With a huge step it could wrap, and be back inside its window by the last iteration.
        Node::Induction(induction) => match induction.step {
            Operand::Int(step) => Window::INDEX.interval().contains(step),
            _ => true,
        },
        Node::Load(place) => place.stride != Stride::Byte,
        Node::Unary(op, _) => op == UnaryOp::FloatToInt,
        _ => false,
    });
    inputs
}

impl Ranges {
    pub(super) fn new(graph: &Graph<'_>, assumed: &[(NodeId, Window)]) -> Self {
        let mut ranges = Self(Vec::with_capacity(graph.len()));
        for id in graph.ids() {
            let window = assumed.iter().find(|it| it.0 == id);
            let range = match (graph[id], window) {
                (_, Some((_, window))) => window.interval(),
                (Node::Invariant(Operand::Int(constant)), _) => Interval::only(constant),
                (Node::Load(place), _) if place.stride == Stride::Byte => Interval::BYTE,
                (Node::Binary(op, a, b), _) => interval::binary(op, ranges[a], ranges[b]),
                (Node::Select(_, a, b), _) => ranges[a].union(ranges[b]),
                _ => Interval::ANY,
            };
            ranges.0.push(range);
        }
        ranges
    }

    /// Whether the checked form of an operation would not fail.
    pub(super) fn cannot_fail(&self, graph: &Graph<'_>, id: NodeId) -> bool {
        use BinaryOp::{Div, Rem, Shl, Shr, ShrUnsigned};

        match graph[id] {
            Node::Binary(Div | Rem, _, divisor) => self[divisor].min > 0,
            Node::Binary(Shl | Shr | ShrUnsigned, _, count) => {
                self[count].is_within(Interval::new(0, 63))
            }
            Node::Binary(op, a, b) => Interval::never_overflows(op, self[a], self[b]),
            _ => true,
        }
    }

    /// Whether nothing wraps on the way to an index, which then changes as its slope says.
    pub(super) fn is_exact(&self, graph: &Graph<'_>, index: NodeId) -> bool {
        let steps = graph.closure([index], Node::operands);
        steps.into_iter().all(|id| self[id] != Interval::ANY)
    }
}

impl Index<NodeId> for Ranges {
    type Output = Interval;

    fn index(&self, id: NodeId) -> &Interval {
        &self.0[id.index()]
    }
}

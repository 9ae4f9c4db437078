//! Chooses the width of the lanes, and a window for the integers that come into a kernel.
//!
//! ```text
//! a[i] ^ b[i]                 of bytes      16 lanes of 8 bits
//! (a[i] + b[i]) / 2           of bytes       8 lanes of 16 bits, as the sum needs 9
//! a[i] + b[i]                 of `Int`s      2 lanes of 64 bits, if both are within ±2⁶¹
//! a[i] * b[i]                 of `Int`s      2 lanes of 64 bits, if both are from 0 to 65,535
//! ```
//!
//! A lane holds the low bits of its integer. That is enough to add, subtract, multiply or combine bits,
//! but a comparison or a division needs all of them. The narrowest lanes and then the widest window in
//! which everything fits are taken. x86-64 has no quick product of 64-bit lanes, so one is made from
//! their low halves, and must fit there.

use super::Sum;
use crate::interval::Interval;
use crate::loops::guard::{self, Ranges};
use crate::loops::iteration::Iteration;
use crate::loops::{Graph, Node, NodeId, Refusal, STRIP, Window};
use crate::{BinaryOp, Scalar, Stride, UnaryOp};

const WINDOW_BITS: [u32; 7] = [61, 56, 44, 30, 16, 15, 12];
/// A sum starts a strip inside this window, and gains so little that it stays inside one twice as wide.
const SUM_WINDOW: Window = Window {
    bits: 61,
    is_signed: true,
};
/// A float holds these integers in the low bits of its fraction.
const CONVERTIBLE: Window = Window {
    bits: 50,
    is_signed: true,
};

/// Divides by a constant as `x * multiplier >> shift`. See Granlund and Montgomery, *Division by
/// Invariant Integers using Multiplication* (1994).
pub struct Reciprocal {
    pub multiplier: i64,
    pub shift: u32,
}

type Choice = (u32, Vec<(NodeId, Window)>, Ranges);

/// `nodes` are those that a step computes.
pub(super) fn choose<'a>(
    iteration: &Iteration<'a>,
    nodes: &[NodeId],
    sums: &[Sum],
) -> Result<Choice, Refusal<'a>> {
    let graph = &iteration.graph;
    let strides = iteration.accesses.iter().map(|it| it.place.stride);
    let has_words = strides
        .chain(iteration.push.map(|it| it.1))
        .any(|it| it != Stride::Byte)
        || nodes.iter().any(|&id| graph.scalar(id) == Scalar::Float);
    let sums = Vec::from_iter(
        sums.iter()
            .filter(|it| graph.scalar(it.total) == Scalar::Int),
    );
    let lanes = Lanes {
        iteration,
        nodes,
        sums: &sums,
        bits: 64,
    };
    let narrow = [8, 16, 32].into_iter().filter(|_| !has_words);
    let mut choices = narrow.map(|bits| Lanes { bits, ..lanes }.widest_window());
    if let Some(choice) = choices.find_map(Result::ok) {
        return Ok(choice);
    }
    (lanes.widest_window()).map_err(|misfit| Refusal::Unbounded(graph.source(misfit)))
}

#[derive(Clone, Copy)]
struct Lanes<'a, 'b> {
    iteration: &'b Iteration<'a>,
    nodes: &'b [NodeId],
    /// Only those of integers.
    sums: &'b [&'b Sum],
    bits: u32,
}

impl Lanes<'_, '_> {
    /// The error is a node that does not fit.
    fn widest_window(self) -> Result<Choice, NodeId> {
        let (iteration, graph) = (self.iteration, &self.iteration.graph);
        let indexes = || iteration.accesses.iter().map(|it| it.place.index);
        let limited = self.nodes.iter().flat_map(|&id| self.limited_by(graph, id));
        let roots = (iteration.checks.iter().map(|it| it.0))
            .chain(indexes())
            .chain(limited.flatten())
            .chain(self.sums.iter().map(|it| it.addend));
        let (inputs, index_inputs) = (guard::inputs(graph, roots), guard::inputs(graph, indexes()));

        let attempt = |data: Window| {
            let window_of = |id| match graph[id] {
                Node::Load(_) => data,
                Node::Unary(UnaryOp::FloatToInt, _) => data.at_most(CONVERTIBLE.bits),
                _ if !self.nodes.contains(&id) => Window::INDEX,
                _ if !index_inputs.contains(&id) => data,
                _ => data.at_most(Window::INDEX.bits),
            };
            let mut windows = Vec::from_iter(inputs.iter().map(|&id| (id, window_of(id))));
            let with_sums = |window| {
                let totals = self.sums.iter().map(|it| (it.total, window));
                Vec::from_iter(windows.iter().copied().chain(totals))
            };
            let doubled = Window {
                bits: SUM_WINDOW.bits + 1,
                ..SUM_WINDOW
            };
            let ranges = Ranges::new(graph, &with_sums(doubled));
            windows = with_sums(SUM_WINDOW);
            self.misfit(&ranges)
                .map_or(Ok((self.bits, windows, ranges)), Err)
        };
        // What does not fit in the narrowest window fits in none.
        let narrowest = attempt(Window {
            bits: WINDOW_BITS[WINDOW_BITS.len() - 1],
            is_signed: false,
        })?;
        let windows =
            WINDOW_BITS.map(|bits| [true, false].map(|is_signed| Window { bits, is_signed }));
        let widest = windows
            .into_iter()
            .flatten()
            .find_map(|it| attempt(it).ok());
        Ok(widest.unwrap_or(narrowest))
    }

    /// The values whose size decides whether the node can be computed in these lanes.
    fn limited_by(self, graph: &Graph<'_>, id: NodeId) -> [Option<NodeId>; 3] {
        use BinaryOp::{Div, Rem, Shr, ShrUnsigned, WrappingMul};

        let is_limited = match graph[id] {
            Node::Unary(UnaryOp::FloatToInt, _) => return [Some(id), None, None],
            Node::Unary(UnaryOp::IntToFloat, _) | Node::Binary(Div | Rem, ..) => true,
            Node::Binary(WrappingMul, _, factor) => self.bits == 64 && !is_shift(graph, factor),
            Node::Compare(..) | Node::Binary(Shr | ShrUnsigned, ..) => self.bits < 64,
            _ => false,
        };
        graph[id].operands().map(|it| it.filter(|_| is_limited))
    }

    fn misfit(self, ranges: &Ranges) -> Option<NodeId> {
        let (iteration, graph) = (self.iteration, &self.iteration.graph);
        let mut checks = iteration.checks.iter().map(|it| it.0);
        let mut indexes = iteration.accesses.iter().map(|it| it.place.index);
        let mut addends = self.sums.iter().map(|it| it.addend);
        let most = self.whole().max.min(SUM_WINDOW.interval().max) / STRIP;
        (checks.find(|&id| !ranges.cannot_fail(graph, id)))
            .or_else(|| addends.find(|&id| !ranges[id].is_within(Interval::new(-most, most))))
            .or_else(|| {
                self.nodes
                    .iter()
                    .copied()
                    .find(|&id| !self.fits(ranges, id))
            })
            .or_else(|| indexes.find(|&id| !ranges.is_exact(graph, id)))
    }

    fn fits(self, ranges: &Ranges, id: NodeId) -> bool {
        use BinaryOp::{Div, Rem, Shl, Shr, ShrUnsigned, WrappingMul};

        let graph = &self.iteration.graph;
        let is_whole = |id| ranges[id].is_within(self.whole());
        let is_count = |id| ranges[id].is_within(Interval::new(0, i64::from(self.bits) - 1));
        let is_natural = |id: NodeId| ranges[id].min >= 0 && is_whole(id);
        match graph[id] {
            Node::Unary(UnaryOp::IntToFloat, x) => ranges[x].is_within(CONVERTIBLE.interval()),
            Node::Compare(_, a, b) => is_whole(a) && is_whole(b),
            Node::Binary(Shl, _, count) => is_count(count),
            Node::Binary(Shr, x, count) => is_whole(x) && is_count(count),
            Node::Binary(ShrUnsigned, x, count) => {
                (self.bits == 64 || is_natural(x)) && is_count(count)
            }
            Node::Binary(WrappingMul, a, b) => match self.bits {
                8 => false,
                64 if !is_shift(graph, b) => {
                    let half = Interval::new(0, u32::MAX.into());
                    [a, b, id].into_iter().all(|it| ranges[it].is_within(half))
                }
                _ => true,
            },
            Node::Binary(Rem, x, divisor) if is_shift(graph, divisor) => ranges[x].min >= 0,
            Node::Binary(Div | Rem, x, divisor) => {
                is_natural(x)
                    && Reciprocal::new(ranges[divisor].min, ranges[x].max, self.bits).is_some()
            }
            _ => true,
        }
    }

    /// The integers that a lane holds with their sign.
    fn whole(self) -> Interval {
        let unused = 64 - self.bits;
        Interval::new(i64::MIN >> unused, i64::MAX >> unused)
    }
}

fn is_shift(graph: &Graph<'_>, factor: NodeId) -> bool {
    (graph.constant(factor)).is_some_and(|it| it > 0 && it.count_ones() == 1)
}

impl Reciprocal {
    /// One that is exact for the dividends from zero to `max`, if lanes of this width can apply it.
    pub fn new(divisor: i64, max: i64, lane_bits: u32) -> Option<Self> {
        let (divisor, max) = (u128::try_from(divisor).ok()?, u128::try_from(max).ok()?);
        if divisor.is_power_of_two() {
            let shift = divisor.ilog2();
            let multiplier = 1;
            return (shift < lane_bits).then_some(Self { multiplier, shift });
        }
        let product_bits = lane_bits.min(32);
        (0..product_bits)
            .filter(|_| divisor > 0 && lane_bits > 8)
            .find_map(|shift| {
                let multiplier = (1_u128 << shift).div_ceil(divisor);
                let error = multiplier * divisor - (1 << shift);
                let is_exact = error * max < 1 << shift && multiplier * max < 1 << product_bits;
                let multiplier = multiplier as i64;
                is_exact.then_some(Self { multiplier, shift })
            })
    }
}

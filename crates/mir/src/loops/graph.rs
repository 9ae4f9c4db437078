//! The values of one iteration, as a data-flow graph with no branches.
//!
//! ```text
//! j = i + 1                        n0 = induction i          n3 = load xs[n2]
//! x = xs[j]                   →    n1 = invariant 1          n4 = n3 < n1
//! if x < 1 { x = 1 }               n2 = n0 +% n1             n5 = select n4, n1, n3
//! ```
//!
//! Equal nodes are shared, and a node comes after its operands. A condition is a *mask*: an integer
//! that has all of its bits set if the condition holds, and else none.

use std::collections::HashMap;
use std::ops::Index;

use super::Induction;
use crate::{BinaryOp, CompareOp, Local, Operand, Scalar, Stmt, Stride, UnaryOp};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// What the operand holds after any iteration.
    Invariant(Operand),
    /// The value of an induction variable as the iteration starts.
    Induction(Induction),
    /// What any other local was left with by the iteration before.
    Carried(Local),
    Load(Place),
    Unary(UnaryOp, NodeId),
    /// Addition, subtraction and multiplication always wrap here.
    Binary(BinaryOp, NodeId, NodeId),
    Compare(CompareOp, NodeId, NodeId),
    Select(NodeId, NodeId, NodeId),
    /// A value of which nothing is known. The number keeps it apart from the others.
    Unknown(usize),
}

/// One slot of an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub list: NodeId,
    pub index: NodeId,
    pub stride: Stride,
    pub slot: u32,
    pub scalar: Scalar,
}

/// How an integer changes from one iteration to the next, if nothing wraps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slope {
    Constant(i64),
    /// It gains the same each time, but how much is known only when the loop runs.
    Invariant,
    Irregular,
}

#[derive(Default)]
pub struct Graph<'a> {
    entries: Vec<Entry<'a>>,
    ids: HashMap<Node, NodeId>,
}

struct Entry<'a> {
    node: Node,
    scalar: Scalar,
    slope: Slope,
    /// The statement that first needed it.
    source: &'a Stmt,
}

impl<'a> Graph<'a> {
    pub fn scalar(&self, id: NodeId) -> Scalar {
        self.entries[id.index()].scalar
    }

    pub fn constant(&self, id: NodeId) -> Option<i64> {
        match self[id] {
            Node::Invariant(Operand::Int(constant)) => Some(constant),
            _ => None,
        }
    }

    /// Whether it is the same on every iteration.
    pub fn is_fixed(&self, id: NodeId) -> bool {
        self.slope(id) == Slope::Constant(0)
    }

    /// Takes `i + 2 - 5` apart into `i` and -3. The offset is small enough for any address.
    pub fn split_offset(&self, id: NodeId) -> (NodeId, i64) {
        let small = |id| self.constant(id).filter(|it| it.unsigned_abs() < 1 << 16);
        let split = match self[id] {
            Node::Binary(BinaryOp::WrappingAdd, base, it) => small(it).map(|it| (base, it)),
            Node::Binary(BinaryOp::WrappingSub, base, it) => small(it).map(|it| (base, -it)),
            _ => None,
        };
        split.map_or((id, 0), |(base, offset)| {
            let (base, inner) = self.split_offset(base);
            (base, inner + offset)
        })
    }

    pub(super) fn slope(&self, id: NodeId) -> Slope {
        self.entries[id.index()].slope
    }

    pub fn source(&self, id: NodeId) -> &'a Stmt {
        self.entries[id.index()].source
    }

    pub(super) fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.len() as u32).map(NodeId)
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn add(&mut self, node: Node, scalar: Scalar, source: &'a Stmt) -> NodeId {
        let (new, slope) = (NodeId(self.len() as u32), self.slope_of(node));
        *self.ids.entry(node).or_insert_with(|| {
            self.entries.push(Entry {
                node,
                scalar,
                slope,
                source,
            });
            new
        })
    }

    /// The roots and all that `inputs` leads to from them, operands first.
    pub(super) fn closure(
        &self,
        roots: impl IntoIterator<Item = NodeId>,
        inputs: impl Fn(Node) -> [Option<NodeId>; 3],
    ) -> Vec<NodeId> {
        let mut is_reached = vec![false; self.len()];
        for root in roots {
            is_reached[root.index()] = true;
        }
        for id in self.ids().rev() {
            if is_reached[id.index()] {
                for input in inputs(self[id]).into_iter().flatten() {
                    is_reached[input.index()] = true;
                }
            }
        }
        self.ids().filter(|id| is_reached[id.index()]).collect()
    }

    fn slope_of(&self, node: Node) -> Slope {
        use BinaryOp::{WrappingAdd, WrappingMul, WrappingSub};
        use Slope::{Constant, Invariant, Irregular};

        let (op, lhs, rhs) = match node {
            Node::Invariant(_) => return Constant(0),
            Node::Induction(induction) => match induction.step {
                Operand::Int(step) => return Constant(step),
                _ => return Invariant,
            },
            Node::Binary(op @ (WrappingAdd | WrappingSub | WrappingMul), lhs, rhs) => {
                (op, lhs, rhs)
            }
            _ => return Irregular,
        };
        let slope = match (op, self.slope(lhs), self.slope(rhs)) {
            (_, Irregular, _) | (_, _, Irregular) => return Irregular,
            (_, Constant(0), Constant(0)) => Some(0),
            (WrappingAdd, Constant(a), Constant(b)) => a.checked_add(b),
            (WrappingSub, Constant(a), Constant(b)) => a.checked_sub(b),
            (WrappingMul, Constant(a), Constant(0)) => {
                self.constant(rhs).and_then(|it| it.checked_mul(a))
            }
            (WrappingMul, a, b) if a != Constant(0) && b != Constant(0) => return Irregular,
            _ => None,
        };
        slope.map_or(Invariant, Constant)
    }
}

impl Index<NodeId> for Graph<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.entries[id.index()].node
    }
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Node {
    /// Whether it is an input that no guard can know ahead, so that each step must test it.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Load(_) | Self::Unary(UnaryOp::FloatToInt, _))
    }

    /// The index of a load is not among them.
    pub(super) fn operands(self) -> [Option<NodeId>; 3] {
        match self {
            Self::Unary(_, a) => [Some(a), None, None],
            Self::Binary(_, a, b) | Self::Compare(_, a, b) => [Some(a), Some(b), None],
            Self::Select(mask, a, b) => [Some(mask), Some(a), Some(b)],
            _ => [None; 3],
        }
    }
}

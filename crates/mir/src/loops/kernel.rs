//! Vectorisation: runs several iterations of a counted loop at once, one in each *lane* of a vector.
//!
//! ```text
//! x = xs[i]                      one step, with two lanes:
//! y = x * x                          x = xs[i], xs[i + 1]
//! total = total + y                  unless both are from 0 to 65,535, stop and leave them to the loop
//! ys[i] = y                          y = x * x;  subtotals += y;  ys[i], ys[i + 1] = y
//! ```
//!
//! A step does all of its loads, then stops if any lane would fail or leave the loop, and only then
//! stores. Vector instructions do not detect overflow, so each integer that comes in is tested against
//! a [`Window`] within which nothing can overflow. Floats get the same operations in the same order as
//! in the loop, and so their sums are added up lane by lane.
//!
//! See Allen and Kennedy, *Automatic Translation of FORTRAN Programs to Vector Form* (1987).

mod hazards;
mod lanes;
mod sums;

pub use self::hazards::Hazard;
pub use self::lanes::Reciprocal;
pub use self::sums::Sum;
use super::graph::Slope;
use super::guard::Ranges;
use super::iteration::Iteration;
use super::{Carried, CountedLoop, Graph, Guard, Node, NodeId, Place, Refusal};
use crate::interval::Interval;
use crate::{BinaryOp, Scalar, Stride, UnaryOp};

/// The size of the vectors that both x86-64 and AArch64 always have.
const VECTOR_BITS: u32 = 128;
/// A step has as many vectors as keep it within this many operations, up to [`MAX_VECTORS`].
const MAX_STEP_SIZE: usize = 24;
const MAX_VECTORS: u32 = 4;
/// With fewer operations, a loop that sums floats only waits for each addition in turn.
const MIN_WORK_BESIDE_SUM: usize = 5;

pub struct Kernel<'a> {
    pub graph: Graph<'a>,
    pub guard: Guard,
    pub hazards: Vec<Hazard>,
    pub lane_bits: u32,
    /// A step works on this many vectors of each value: the loop is *unrolled*.
    pub vectors: u32,
    /// Whether later iterations have the higher addresses, and so the higher lanes.
    pub is_ascending: bool,
    /// The masks of the lanes that would leave the loop.
    pub exits: Vec<NodeId>,
    pub stores: Vec<(Place, NodeId)>,
    /// A list, its stride, and what each iteration appends to it.
    pub push: Option<(NodeId, Stride, NodeId)>,
    pub sums: Vec<Sum>,
    /// All that is stored, pushed or summed.
    pub results: Vec<NodeId>,
    ranges: Ranges,
}

impl<'a> Kernel<'a> {
    pub fn new(counted: &CountedLoop<'a>, carried: &Carried<'_>) -> Result<Self, Refusal<'a>> {
        counted.check_length()?;
        let mut iteration = Iteration::new(counted);
        if let Some(stmt) = iteration.other_effect {
            return Err(Refusal::NoVectorForm(stmt));
        }
        let is_ascending = check_accesses(counted, &iteration)?;
        let hazards = hazards::find(&mut iteration, is_ascending)?;
        let sums = sums::find(counted, carried, &mut iteration)?;

        let graph = &iteration.graph;
        let results = (iteration.end.stores.iter().map(|it| it.1))
            .chain(iteration.push.map(|it| it.2))
            .chain(sums.iter().map(|it| it.addend));
        let results: Vec<_> = results.collect();
        // One that only feeds a check is still computed, to be tested against its window.
        let conversions = graph
            .ids()
            .filter(|&id| matches!(graph[id], Node::Unary(UnaryOp::FloatToInt, _)));
        let roots = results
            .iter()
            .chain(&iteration.exits)
            .copied()
            .chain(conversions);
        let nodes = graph.closure(roots, Node::operands);
        nodes.iter().try_for_each(|&id| check_form(graph, id))?;
        let work = nodes.iter().filter(|&&id| !graph.is_fixed(id)).count();
        let has_float_sum = (sums.iter()).any(|it| graph.scalar(it.addend) == Scalar::Float);
        if has_float_sum && work < MIN_WORK_BESIDE_SUM && iteration.end.stores.is_empty() {
            return Err(Refusal::OrderedSum);
        }

        let (lane_bits, windows, ranges) = lanes::choose(&iteration, &nodes, &sums)?;
        let mut guard = Guard {
            windows,
            streams: Vec::new(),
        };
        for access in &iteration.accesses {
            guard.cover(graph, access.place);
        }
        let lanes = VECTOR_BITS / lane_bits;
        let mut vectors = MAX_VECTORS.min(hazards::MAX_STEP / lanes);
        while vectors > 1 && vectors as usize * work > MAX_STEP_SIZE {
            vectors /= 2;
        }
        Ok(Self {
            graph: iteration.graph,
            guard,
            hazards,
            lane_bits,
            vectors,
            is_ascending,
            exits: iteration.exits,
            stores: iteration.end.stores,
            push: iteration.push,
            sums,
            results,
            ranges,
        })
    }

    pub fn lanes(&self) -> u32 {
        VECTOR_BITS / self.lane_bits
    }

    /// The number of iterations in a step.
    pub fn step(&self) -> u32 {
        self.lanes() * self.vectors
    }

    /// The values that an integer can have in a step that does not stop.
    pub fn range(&self, id: NodeId) -> Interval {
        self.ranges[id]
    }
}

/// Each access must go to the next element, or read the same one. Returns whether they go up.
fn check_accesses<'a>(
    counted: &CountedLoop<'a>,
    iteration: &Iteration<'a>,
) -> Result<bool, Refusal<'a>> {
    let graph = &iteration.graph;
    let is_plain =
        |stride, scalar| matches!(stride, Stride::Byte | Stride::Words(1)) && scalar != Scalar::Ref;
    let mut direction = None;
    if let Some((list, stride, value)) = iteration.push {
        if !iteration.is_steady_list(list) || !is_plain(stride, graph.scalar(value)) {
            let mut stmts = counted.body.iter();
            let push = stmts.find(|it| matches!(it.kind, crate::StmtKind::Push { .. }));
            return Err(push.map_or(Refusal::WalksNoList, Refusal::NoVectorForm));
        }
        direction = Some(1);
    }
    for access in &iteration.accesses {
        if !is_plain(access.place.stride, access.place.scalar) {
            return Err(Refusal::NoVectorForm(access.stmt));
        }
        match graph.slope(access.place.index) {
            Slope::Constant(0) if !access.is_store => {}
            Slope::Constant(it @ (1 | -1)) if *direction.get_or_insert(it) == it => {}
            _ => return Err(Refusal::NotConsecutive(access.stmt)),
        }
        if !iteration.is_predictable(access) {
            return Err(Refusal::Conditional(access.stmt));
        }
    }
    direction.map(|it| it > 0).ok_or(Refusal::WalksNoList)
}

fn check_form<'a>(graph: &Graph<'a>, id: NodeId) -> Result<(), Refusal<'a>> {
    use BinaryOp::*;
    use UnaryOp::*;

    let has_form = match graph[id] {
        Node::Carried(local) => return Err(Refusal::Carries(local)),
        Node::Unknown(_) => false,
        Node::Unary(op, _) => matches!(
            op,
            BitNot
                | IntToFloat
                | FloatToInt
                | Round
                | FloatNeg
                | FloatAbs
                | Sqrt
                | Floor
                | Ceil
                | Trunc
        ),
        Node::Binary(Div | Rem | Shl | Shr | ShrUnsigned, _, rhs) => graph.constant(rhs).is_some(),
        Node::Binary(WrappingAdd | WrappingSub | WrappingMul | BitAnd | BitOr | BitXor, ..) => true,
        Node::Binary(op, ..) => matches!(op, FloatAdd | FloatSub | FloatMul | FloatDiv),
        _ => graph.scalar(id) != Scalar::Ref,
    };
    match has_form {
        true => Ok(()),
        false => Err(Refusal::NoVectorForm(graph.source(id))),
    }
}

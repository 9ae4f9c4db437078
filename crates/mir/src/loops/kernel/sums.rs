//! Reductions: the locals that pass from one iteration to the next, and are only added to.
//!
//! ```text
//! if x > 0 { total = total + x }       total gains `select x > 0, x, 0`
//! ```
//!
//! Integers that do not overflow can be added in any order, so each lane keeps a subtotal. Floats
//! cannot, so a sum of them must be one plain addition, which a step repeats for each lane in turn.

use crate::loops::iteration::Iteration;
use crate::loops::{Carried, CountedLoop, Graph, Node, NodeId, Refusal};
use crate::{BinaryOp, Local, Operand, Scalar};

pub struct Sum {
    pub local: Local,
    /// Its value as an iteration starts.
    pub total: NodeId,
    pub addend: NodeId,
}

pub(super) fn find<'a>(
    counted: &CountedLoop<'a>,
    carried: &Carried<'_>,
    iteration: &mut Iteration<'a>,
) -> Result<Vec<Sum>, Refusal<'a>> {
    let graph = &mut iteration.graph;
    let mut sums = Vec::new();
    for (&local, &end) in &iteration.end.locals {
        if counted.inductions.iter().any(|it| it.local == local)
            || graph[end] == Node::Invariant(local.into())
            || !carried.contains(counted.label, local)
        {
            continue;
        }
        let total = graph.add(Node::Carried(local), graph.scalar(end), graph.source(end));
        let addend = match graph[end] {
            Node::Binary(BinaryOp::FloatAdd, a, b) if a == total => Some(b),
            Node::Binary(BinaryOp::FloatAdd, a, b) if b == total => Some(a),
            _ if graph.scalar(end) == Scalar::Int => gains(graph, total)[end.index()],
            _ => None,
        };
        sums.push(Sum {
            local,
            total,
            addend: addend.ok_or(Refusal::Carries(local))?,
        });
    }
    Ok(sums)
}

/// For each node that is the total plus something, that something.
fn gains(graph: &mut Graph<'_>, total: NodeId) -> Vec<Option<NodeId>> {
    use BinaryOp::{WrappingAdd, WrappingSub};

    let zero = graph.add(
        Node::Invariant(Operand::Int(0)),
        Scalar::Int,
        graph.source(total),
    );
    let mut gains = vec![None; graph.len()];
    gains[total.index()] = Some(zero);
    for id in graph.ids().filter(|&id| id != total) {
        let gain_of = |id: NodeId| gains[id.index()];
        let gain = match graph[id] {
            Node::Binary(op @ (WrappingAdd | WrappingSub), a, b) => {
                match (gain_of(a), gain_of(b)) {
                    (Some(so_far), None) => Some(Node::Binary(op, so_far, b)),
                    (None, Some(so_far)) if op == WrappingAdd => Some(Node::Binary(op, so_far, a)),
                    _ => None,
                }
            }
            Node::Select(mask, a, b) => {
                (gain_of(a).zip(gain_of(b))).map(|(a, b)| Node::Select(mask, a, b))
            }
            _ => None,
        };
        gains[id.index()] = gain.map(|gain| match gain {
            Node::Binary(WrappingAdd, so_far, addend) if so_far == zero => addend,
            gain => graph.add(gain, Scalar::Int, graph.source(id)),
        });
    }
    gains
}

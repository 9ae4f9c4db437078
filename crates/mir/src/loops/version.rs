//! Loop versioning: a copy of a counted loop without the checks that a [`Guard`] can make for it.
//!
//! ```text
//! j = k * n                     j = k *% n
//! row = rows[i]           →                          the iteration before has left it in `row`
//! x = row[j]                    x = row[unchecked j]
//! y = row[x]                    y = row[x]           with the length and the address read only once
//! ```

use super::guard::{self, Ranges};
use super::iteration::{Iteration, allocates};
use super::{CountedLoop, Graph, Guard, Node, NodeId, Refusal, Window};
use crate::{BinaryOp, Stmt, StmtKind};

/// A copy is worth compiling if one statement in this many loses its check.
const MAX_STATEMENTS_PER_CHECK: usize = 8;
/// Likewise, if that is the only one.
const MAX_STATEMENTS_FOR_ONE_CHECK: usize = 4;

pub struct Version<'a> {
    pub graph: Graph<'a>,
    pub guard: Guard,
    /// The statements that the copy leaves out, since their locals have the results already.
    pub invariants: Vec<&'a Stmt>,
    /// Those that cannot fail once the guard has passed.
    pub proven: Vec<&'a Stmt>,
    /// Those that index a list whose length and buffer do not change, each with that list.
    pub steady: Vec<(&'a Stmt, NodeId)>,
}

impl<'a> Version<'a> {
    pub fn new(counted: &CountedLoop<'a>) -> Result<Self, Refusal<'a>> {
        counted.check_length()?;
        let iteration = Iteration::new(counted);
        let graph = &iteration.graph;

        // The first round assumes all that it can, and the second only what the first had a use for.
        let (mut guard, mut proven) = (Guard::default(), Vec::new());
        let mut roots: Vec<_> = graph.ids().collect();
        for _ in 0..2 {
            let inputs = guard::inputs(graph, roots.drain(..)).into_iter();
            let testable = inputs.filter(|&id| !graph[id].is_data());
            guard.windows = testable.map(|id| (id, Window::INDEX)).collect();
            guard.streams.clear();
            (roots, proven) = prove(&iteration, &mut guard).into_iter().unzip();
        }

        let (removable, size) = (proven.len() + iteration.invariants.len(), counted.size());
        let max_size = match removable {
            1 => MAX_STATEMENTS_FOR_ONE_CHECK,
            _ => MAX_STATEMENTS_PER_CHECK * removable,
        };
        if size > max_size {
            return Err(Refusal::FewChecks { removable, size });
        }

        let may_move_buffers = counted.has(|kind| match kind {
            StmtKind::Assign(_, rvalue) => allocates(rvalue),
            other => matches!(other, StmtKind::Push { .. }),
        });
        let accesses = iteration.accesses.iter().map(|it| (it.stmt, it.place.list));
        let steady = accesses.filter(|it| !may_move_buffers && iteration.is_steady_list(it.1));
        Ok(Self {
            guard,
            proven,
            steady: steady.collect(),
            invariants: iteration.invariants,
            graph: iteration.graph,
        })
    }
}

/// Finds the checks that the guard's windows settle, and adds a stream for each index among them.
fn prove<'a>(iteration: &Iteration<'a>, guard: &mut Guard) -> Vec<(NodeId, &'a Stmt)> {
    use BinaryOp::{WrappingAdd, WrappingMul, WrappingSub};

    let graph = &iteration.graph;
    let ranges = Ranges::new(graph, &guard.windows);
    let mut proven = iteration.checks.clone();
    proven.retain(|&(id, _)| {
        matches!(
            graph[id],
            Node::Binary(WrappingAdd | WrappingSub | WrappingMul, ..)
        ) && ranges.cannot_fail(graph, id)
    });
    for access in &iteration.accesses {
        let index = access.place.index;
        if access.is_checked && iteration.is_predictable(access) && ranges.is_exact(graph, index) {
            guard.cover(graph, access.place);
            proven.push((index, access.stmt));
        }
    }
    proven
}

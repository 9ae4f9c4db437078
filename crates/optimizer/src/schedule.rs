//! Orders the functions bottom-up: callees come first, so that a caller inlines finished code.
//!
//! This is a post-order walk of the call graph. Each function goes in the batch after the last batch
//! that holds one of its callees:
//!
//! ```text
//! main calls a and b, a calls c        →        [c, b], [a], [main]
//! ```
//!
//! An indirect call may yet [become direct](crate::devirtualize). So its possible targets are walked
//! first, and a function also waits for those of them that have a batch by then.

use mir::{Callee, FuncId, GeneratorOp, Operand, Program, StmtKind, walk};

use crate::devirtualize::MAX_TARGETS;

#[derive(Default)]
pub(crate) struct Schedule {
    /// The functions that store set-once globals, in the order that they are called in.
    pub(crate) initializers: Vec<FuncId>,
    /// No function needs another of its own batch, so each batch can be spread over threads.
    pub(crate) batches: Vec<Batch>,
}

#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) functions: Vec<FuncId>,
    /// The number of statements.
    pub(crate) size: usize,
}

/// A function in the call graph.
struct Node {
    id: FuncId,
    /// The new functions that it calls, starts or takes as values, counted from the first new one.
    mentions: Vec<usize>,
    /// Likewise, the targets of those of its indirect calls that have few.
    targets: Vec<usize>,
    size: usize,
    is_initializer: bool,
}

impl Schedule {
    /// Searches depth first. A call that closes a cycle is left out, and so never inlined.
    pub(crate) fn new(program: &Program, first_new: usize) -> Self {
        let ids = (first_new..program.functions.len()).map(|index| FuncId(index as u32));
        let nodes: Vec<_> = ids.map(|id| Node::new(program, id, first_new)).collect();
        let mut schedule = Self::default();
        let mut ready_at = vec![None; nodes.len()];
        let mut targets = Vec::from_iter(nodes.iter().flat_map(|node| &node.targets).copied());
        // The method of a composite is often a loop over the same method of its parts.
        targets.sort_by_key(|&target| nodes[target].calls_indirectly(&nodes));
        for root in targets.into_iter().chain(0..nodes.len()) {
            schedule.visit(&nodes, &mut ready_at, root);
        }
        schedule
    }

    /// Schedules a function after all that it mentions. Returns the first batch that can use it,
    /// which is also remembered in `ready_at`.
    fn visit(&mut self, nodes: &[Node], ready_at: &mut [Option<usize>], index: usize) -> usize {
        if let Some(batch) = ready_at[index] {
            return batch;
        }
        // A call that leads back here finds this, and so does not wait.
        ready_at[index] = Some(0);
        let node = &nodes[index];
        let mut batch = 0;
        for &callee in &node.mentions {
            batch = batch.max(mir::recurse(|| self.visit(nodes, ready_at, callee)));
        }
        let targets = node.targets.iter().filter_map(|&target| ready_at[target]);
        batch = targets.fold(batch, usize::max);
        if batch == self.batches.len() {
            self.batches.push(Batch::default());
        }
        self.batches[batch].functions.push(node.id);
        self.batches[batch].size += node.size;
        if node.is_initializer {
            self.initializers.push(node.id);
        }
        ready_at[index] = Some(batch + 1);
        batch + 1
    }
}

impl Node {
    fn new(program: &Program, id: FuncId, first_new: usize) -> Self {
        let mut node = Self {
            id,
            mentions: Vec::new(),
            targets: Vec::new(),
            size: 0,
            is_initializer: false,
        };
        walk(&program[id].body, |stmt| {
            node.size += 1;
            let mut mention = |id: FuncId| node.mentions.extend(id.index().checked_sub(first_new));
            match stmt.kind {
                StmtKind::Call {
                    callee: Callee::Direct(callee) | Callee::Generator(GeneratorOp::Start(callee)),
                    ..
                } => mention(callee),
                StmtKind::Call {
                    callee: Callee::Indirect(_),
                    ..
                } => {
                    let group = program[id].sites[stmt.site.index()].call_group;
                    let targets = group.map_or(&[][..], |group| &program[group].targets);
                    if targets.len() <= MAX_TARGETS {
                        let new = targets
                            .iter()
                            .filter_map(|it| it.index().checked_sub(first_new));
                        node.targets.extend(new);
                    }
                }
                StmtKind::SetGlobal(global, _) => {
                    node.is_initializer |= program[global].is_set_once;
                }
                _ => {}
            }
            stmt.kind.walk_operands(|operand| {
                if let Operand::Function(function) = *operand {
                    mention(function);
                }
            });
        });
        node
    }

    /// Whether it has such targets, or is a thunk for a function that has.
    fn calls_indirectly(&self, nodes: &[Self]) -> bool {
        let callee = self.mentions.first().map(|&callee| &nodes[callee]);
        !self.targets.is_empty() || callee.is_some_and(|it| !it.targets.is_empty())
    }
}

//! The order of functions: callees come first, so that a caller inlines finished code.

use mir::{Callee, FuncId, Operand, Program, StmtKind};

use crate::edit::walk;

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

#[derive(Default)]
struct Node {
    /// The new functions that it calls or takes as values, counted from the first new one.
    mentions: Vec<usize>,
    size: usize,
    is_initializer: bool,
}

impl Schedule {
    /// Searches depth first. A call that closes a cycle is left out, and so never inlined.
    pub(crate) fn new(program: &Program, first_new: usize) -> Self {
        let ids: Vec<_> = (first_new..program.functions.len())
            .map(|index| FuncId(index as u32))
            .collect();
        let nodes: Vec<_> = (ids.iter())
            .map(|&id| Node::new(program, id, first_new))
            .collect();
        let mut schedule = Self {
            initializers: Vec::new(),
            batches: Vec::new(),
        };
        let mut is_seen = vec![false; nodes.len()];
        // The first batch that can use each finished function.
        let mut ready_at = vec![0; nodes.len()];
        let mut stack = Vec::new();

        for root in 0..nodes.len() {
            if !std::mem::replace(&mut is_seen[root], true) {
                stack.push((root, nodes[root].mentions.iter()));
            }
            while let Some((index, mentions)) = stack.last_mut() {
                if let Some(&next) = mentions.find(|&&next| !is_seen[next]) {
                    is_seen[next] = true;
                    stack.push((next, nodes[next].mentions.iter()));
                    continue;
                }
                let node = &nodes[*index];
                let batch = node.mentions.iter().map(|&callee| ready_at[callee]).max();
                let batch = batch.unwrap_or(0);
                ready_at[*index] = batch + 1;
                schedule.add(ids[*index], node, batch);
                stack.pop();
            }
        }
        schedule
    }

    fn add(&mut self, id: FuncId, node: &Node, batch: usize) {
        if batch == self.batches.len() {
            self.batches.push(Batch::default());
        }
        self.batches[batch].functions.push(id);
        self.batches[batch].size += node.size;
        if node.is_initializer {
            self.initializers.push(id);
        }
    }
}

impl Node {
    fn new(program: &Program, id: FuncId, first_new: usize) -> Self {
        let mut node = Self::default();
        walk(&program[id].body, |stmt| {
            node.size += 1;
            let mut mention = |id: FuncId| node.mentions.extend(id.index().checked_sub(first_new));
            match stmt.kind {
                StmtKind::Call {
                    callee: Callee::Direct(callee),
                    ..
                } => mention(callee),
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
}

//! Finds the spans of code in which each register may yet be read.
//!
//! Node `n` reads at moment `2n` and writes at `2n + 1`. Each register is followed backwards from
//! its reads to its writes, so the work is the size of the answer. That can be quadratic, with
//! thousands of variables alive across thousands of branches: past a budget, a register that
//! outlives a block is simply taken to be alive everywhere.

use std::ops::RangeInclusive;

use mir::Scalar;

use super::{Draft, Node};

pub(super) struct Liveness {
    /// For each register, from its first moment to its last. `None` if it is never mentioned.
    pub(super) extents: Vec<Option<(u32, u32)>>,
    /// The exact spans of the registers that hold references.
    pub(super) ref_spans: Vec<(u32, RangeInclusive<u32>)>,
    /// The references that count as alive before they are written, and so must start as null.
    pub(super) unset_refs: Vec<u32>,
}

/// A run of nodes that is entered only at the top and left only at the bottom.
struct Block {
    start: u32,
    end: u32,
    predecessors: Vec<u32>,
    /// Each is the register being followed, if it holds of that register.
    live_in: u32,
    live_out: u32,
    written: u32,
    mentioned: u32,
}

struct Analysis {
    blocks: Vec<Block>,
    block_of_node: Vec<u32>,
    budget: usize,
    spans: Vec<RangeInclusive<u32>>,
}

const NO_REGISTER: u32 = u32::MAX;

pub(super) fn analyse(draft: &Draft, param_count: usize) -> Liveness {
    let mut mentions = Vec::new();
    for (index, instr, _) in draft.instrs() {
        let moment = 2 * index as u32;
        draft
            .lists
            .walk_reads(instr, |register| mentions.push((register, moment)));
        draft
            .lists
            .walk_writes(instr, |register| mentions.push((register, moment + 1)));
    }
    mentions.sort_unstable();

    let mut analysis = Analysis::new(draft, 16 * mentions.len() + (1 << 20));
    let extents = vec![None; draft.scalars.len()];
    let mut liveness = Liveness {
        extents,
        ref_spans: Vec::new(),
        unset_refs: Vec::new(),
    };
    for mentions in mentions.chunk_by(|a, b| a.0 == b.0) {
        cancellation::check();
        let register = mentions[0].0;
        let spans = analysis.spans_of(register, mentions);
        let (start, end) = spans.iter().fold((u32::MAX, 0), |(start, end), span| {
            (start.min(*span.start()), end.max(*span.end()))
        });
        liveness.extents[register as usize] = Some((start, end));
        if draft.scalars[register as usize] == Scalar::Ref {
            join(spans);
            liveness
                .ref_spans
                .extend(spans.iter().map(|span| (register, span.clone())));
            if start == 0 && register as usize >= param_count {
                liveness.unset_refs.push(register);
            }
        }
    }
    liveness
}

fn is_write(moment: u32) -> bool {
    moment % 2 == 1
}

impl Analysis {
    fn new(draft: &Draft, budget: usize) -> Self {
        let mut blocks: Vec<Block> = Vec::new();
        let mut block_of_node = Vec::with_capacity(draft.nodes.len());
        let mut previous = None;
        for (node, index) in draft.nodes.iter().zip(0..) {
            let (is_first, follows) = match (previous, node) {
                (None, _) => (true, false),
                (Some(Node::Label(_)), _) => (false, false),
                (Some(Node::Instr(instr, _)), _) => {
                    let is_last = !instr.falls_through() || instr.target().is_some();
                    (
                        is_last || matches!(node, Node::Label(_)),
                        instr.falls_through(),
                    )
                }
            };
            if is_first {
                blocks.push(Block {
                    start: 2 * index,
                    end: 0,
                    predecessors: follows
                        .then(|| blocks.len() as u32 - 1)
                        .into_iter()
                        .collect(),
                    live_in: NO_REGISTER,
                    live_out: NO_REGISTER,
                    written: NO_REGISTER,
                    mentioned: NO_REGISTER,
                });
            }
            let current = blocks.len() - 1;
            blocks[current].end = 2 * index + 1;
            block_of_node.push(current as u32);
            previous = Some(*node);
        }
        let places = draft.label_places();
        for (index, instr, _) in draft.instrs() {
            draft.lists.walk_targets(instr, |label| {
                let target = block_of_node[places[label as usize]];
                blocks[target as usize]
                    .predecessors
                    .push(block_of_node[index]);
            });
        }
        Self {
            blocks,
            block_of_node,
            budget,
            spans: Vec::new(),
        }
    }

    /// The spans of a register, in no order.
    fn spans_of(
        &mut self,
        register: u32,
        mentions: &[(u32, u32)],
    ) -> &mut Vec<RangeInclusive<u32>> {
        self.spans.clear();
        let block_of = |moment: u32| self.block_of_node[moment as usize / 2] as usize;
        let by_block = || mentions.chunk_by(|a, b| block_of(a.1) == block_of(b.1));

        let mut pending = Vec::new();
        for mentions in by_block() {
            let index = block_of(mentions[0].1);
            let block = &mut self.blocks[index];
            block.mentioned = register;
            if mentions.iter().any(|(_, moment)| is_write(*moment)) {
                block.written = register;
            }
            if !is_write(mentions[0].1) {
                block.live_in = register;
                pending.push(index);
            }
        }
        while let Some(index) = pending.pop() {
            let count = self.blocks[index].predecessors.len();
            let Some(left) = self.budget.checked_sub(count) else {
                self.spans = vec![0..=2 * self.block_of_node.len() as u32];
                return &mut self.spans;
            };
            self.budget = left;
            for at in 0..count {
                let earlier = self.blocks[index].predecessors[at] as usize;
                let block = &mut self.blocks[earlier];
                block.live_out = register;
                if block.written != register && block.live_in != register {
                    block.live_in = register;
                    pending.push(earlier);
                    if block.mentioned != register {
                        self.spans.push(block.start..=block.end);
                    }
                }
            }
        }

        for mentions in by_block() {
            let block = &self.blocks[block_of(mentions[0].1)];
            let mut open = (block.live_in == register).then_some(block.start);
            let mut last = block.start;
            for &(_, moment) in mentions {
                if is_write(moment) {
                    self.spans
                        .extend(open.replace(moment).map(|start| start..=last));
                }
                last = moment;
            }
            let end = if block.live_out == register {
                block.end
            } else {
                last
            };
            self.spans.extend(open.map(|start| start..=end));
        }

        &mut self.spans
    }
}

/// Sorts spans and joins those that touch, unless the later starts with a write: the old value does
/// not live through that.
fn join(spans: &mut Vec<RangeInclusive<u32>>) {
    spans.sort_unstable_by_key(|span| *span.start());
    spans.dedup_by(|next, span| {
        let continues = *next.start() == span.end() + 1 && !is_write(*next.start());
        if continues {
            *span = *span.start()..=*next.end();
        }
        continues
    });
}

//! Finds the live ranges of each virtual register: the stretches of code in which it may yet be read.
//!
//! Node `n` reads at position `2n` and writes at `2n + 1`, so an instruction can write the register
//! that it was the last to read:
//!
//! ```text
//! 0  b = a + 1        a is live over 0..=2
//! 1  c = a * b        b is live over 1..=2
//! 2  return c         c is live over 3..=4, and so can share with either
//! ```
//!
//! Each register is followed backwards from its reads to its writes, so the work is the size of the
//! answer. This is liveness one variable at a time, from Appel, *Modern Compiler Implementation in
//! ML* (1998), chapter 10. The answer can be quadratic, with thousands of variables live across
//! thousands of branches. Past a budget, a register that is live at a label is simply taken to be live
//! everywhere. So is a variable in code for a debugger.
//!
//! [`mir::liveness`] cannot serve here, because this code is no longer the MIR. Lowering has added
//! registers for constants, and `flow` has copied and moved instructions, so a position has no one
//! statement. And its bit sets would be quadratic in a huge function, where every register needs an
//! answer.

use std::ops::RangeInclusive;

use mir::{Local, Scalar};

use super::{Draft, Node};
use crate::bytecode::Temporary;

pub(super) struct LiveRanges {
    /// For each register, from its first position to its last. `None` if it is never mentioned.
    pub(super) intervals: Vec<Option<(u32, u32)>>,
    /// The exact ranges of the registers that hold references.
    pub(super) ref_ranges: Vec<(u32, RangeInclusive<u32>)>,
    /// The references that count as alive before they are written, and so must start as null.
    pub(super) unset_refs: Vec<u32>,
    /// In code for a debugger, the exact ranges of the registers that are not pinned.
    pub(super) temporaries: Vec<Temporary>,
}

/// The nodes from one label up to the next. Jumps may leave it anywhere, but enter only at the top.
#[derive(Default)]
struct Block {
    start: u32,
    /// The positions from which control comes to the top.
    predecessors: Vec<u32>,
    /// The last register that was found to be live at the top.
    live_in: Option<u32>,
}

struct Analysis {
    blocks: Vec<Block>,
    block_of_node: Vec<u32>,
    /// How many more edges between blocks may be followed.
    budget: usize,
}

pub(super) fn analyse(draft: &Draft, param_count: usize) -> LiveRanges {
    // Every read and write, as a register and a position.
    let mut mentions = Vec::new();
    let lists = &draft.lists;
    for (index, instr, _) in draft.instrs() {
        let position = 2 * index as u32;
        lists.walk_reads(instr, |register| mentions.push((register, position)));
        lists.walk_writes(instr, |register| mentions.push((register, position + 1)));
    }
    let pinned = draft.pinned.as_deref().unwrap_or_default();
    mentions.extend(pinned.iter().map(|local| (local.0, 0)));
    mentions.sort_unstable();

    let mut analysis = Analysis::new(draft, 16 * mentions.len() + (1 << 20));
    let mut live = LiveRanges {
        intervals: vec![None; draft.scalars.len()],
        ref_ranges: Vec::new(),
        unset_refs: Vec::new(),
        temporaries: Vec::new(),
    };
    for mentions in mentions.chunk_by(|a, b| a.0 == b.0) {
        cancellation::check();
        let register = mentions[0].0;
        let everywhere = || vec![0..=2 * draft.nodes.len() as u32];
        let exact = match pinned.binary_search(&Local(register)) {
            Ok(_) => None,
            Err(_) => analysis.follow(mentions),
        };
        if let (Some(ranges), Some(_)) = (&exact, &draft.pinned) {
            live.temporaries.push(Temporary {
                local: Local(register),
                scalar: draft.scalars[register as usize],
                ranges: ranges.clone(),
            });
        }
        let mut ranges = exact.unwrap_or_else(everywhere);
        let (mut start, mut end) = (u32::MAX, 0);
        for range in &ranges {
            (start, end) = (start.min(*range.start()), end.max(*range.end()));
        }
        live.intervals[register as usize] = Some((start, end));
        if draft.scalars[register as usize] == Scalar::Ref {
            join(&mut ranges);
            let ranges = ranges.into_iter().map(|range| (register, range));
            live.ref_ranges.extend(ranges);
            if start == 0 && register as usize >= param_count {
                live.unset_refs.push(register);
            }
        }
    }
    live
}

impl Analysis {
    fn new(draft: &Draft, budget: usize) -> Self {
        let mut jumps_to = vec![Vec::new(); draft.label_count as usize];
        for (index, instr, _) in draft.instrs() {
            let note_jump = |label| jumps_to[label as usize].push(2 * index as u32 + 1);
            draft.lists.walk_targets(instr, note_jump);
        }
        let mut blocks = vec![Block::default()];
        let mut block_of_node = Vec::with_capacity(draft.nodes.len());
        let mut falls_through = false;
        for (node, start) in draft.nodes.iter().zip((0..).step_by(2)) {
            if let Node::Label(label) = node {
                let mut predecessors = std::mem::take(&mut jumps_to[label.0 as usize]);
                predecessors.extend(falls_through.then(|| start - 1));
                blocks.push(Block {
                    start,
                    predecessors,
                    live_in: None,
                });
            }
            block_of_node.push(blocks.len() as u32 - 1);
            falls_through = !matches!(node, Node::Instr(instr, _) if !instr.falls_through());
        }
        Self {
            blocks,
            block_of_node,
            budget,
        }
    }

    /// The live ranges of the one register that `mentions` are of, in no order and perhaps
    /// overlapping. `None` if the budget has run out.
    fn follow(&mut self, mentions: &[(u32, u32)]) -> Option<Vec<RangeInclusive<u32>>> {
        let register = Some(mentions[0].0);
        // The positions at which the register is known to be live, and which have yet to be followed.
        let mut pending: Vec<u32> = mentions.iter().map(|&(_, position)| position).collect();
        let writes: Vec<u32> = pending.iter().copied().filter(|&at| is_write(at)).collect();
        let mut ranges = Vec::new();
        while let Some(end) = pending.pop() {
            let block = &mut self.blocks[self.block_of_node[end as usize / 2] as usize];
            match writes[..writes.partition_point(|&write| write <= end)].last() {
                Some(&write) if write >= block.start => ranges.push(write..=end),
                // The value comes from outside the block, so it is live in every predecessor too.
                _ => {
                    ranges.push(block.start..=end);
                    if std::mem::replace(&mut block.live_in, register) != register {
                        self.budget = self.budget.checked_sub(block.predecessors.len())?;
                        pending.extend_from_slice(&block.predecessors);
                    }
                }
            }
        }
        Some(ranges)
    }
}

fn is_write(position: u32) -> bool {
    position % 2 == 1
}

/// Sorts ranges and joins those that overlap. It also joins those that touch, unless the later one
/// starts with a write, since the old value does not live through that.
fn join(ranges: &mut Vec<RangeInclusive<u32>>) {
    ranges.sort_unstable_by_key(|range| *range.start());
    ranges.dedup_by(|next, range| {
        let touches = *next.start() == range.end() + 1 && !is_write(*next.start());
        let continues = touches || range.contains(next.start());
        if continues {
            *range = *range.start()..=*next.end().max(range.end());
        }
        continues
    });
}

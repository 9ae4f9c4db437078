//! Register allocation by linear scan: shares real registers among the virtual ones.
//!
//! The live intervals are taken in order of their starts. Each takes a register whose interval has
//! ended, or else a new one:
//!
//! ```text
//! a  0..=4   r0
//! b  1..=2   r1
//! c  3..=6   r1, since b has ended
//! ```
//!
//! There are as many registers as are needed, so nothing is ever spilled: the aim is only a small
//! frame. A copy gets the register of its source where that is free, and then vanishes.
//!
//! It is from Poletto and Sarkar, *Linear Scan Register Allocation* (1999).

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::Draft;
use super::live_ranges::LiveRanges;
use crate::instr::Instr;

pub(super) struct Allocation {
    /// The real register for each of the draft's.
    pub(super) registers: Vec<u32>,
    pub(super) count: u32,
}

pub(super) fn allocate(draft: &Draft, live: &LiveRanges, param_count: usize) -> Allocation {
    let mut copied_from = vec![None; draft.scalars.len()];
    for (_, instr, _) in draft.instrs() {
        if let Instr::Move { dst, src } = instr {
            copied_from[dst.0 as usize].get_or_insert(src.0 as usize);
        }
    }

    let mut registers = vec![u32::MAX; draft.scalars.len()];
    let mut free = BTreeSet::new();
    let mut busy_until = BinaryHeap::new();
    for (register, interval) in (0..).zip(&live.intervals[..param_count]) {
        registers[register as usize] = register;
        busy_until.push(Reverse((interval.map_or(0, |(_, end)| end), register)));
    }

    let others = live.intervals.iter().enumerate().skip(param_count);
    let mut others: Vec<_> = others
        .filter_map(|(index, interval)| Some(((*interval)?, index)))
        .collect();
    others.sort_unstable();
    let mut count = param_count as u32;
    for ((start, end), index) in others {
        while let Some(&Reverse((until, register))) = busy_until.peek()
            && until < start
        {
            busy_until.pop();
            free.insert(register);
        }
        let preferred = copied_from[index].and_then(|source| free.take(&registers[source]));
        let register = preferred.or_else(|| free.pop_first()).unwrap_or(count);
        count = count.max(register + 1);
        registers[index] = register;
        busy_until.push(Reverse((end, register)));
    }
    Allocation { registers, count }
}

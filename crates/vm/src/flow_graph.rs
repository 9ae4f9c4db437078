//! The control-flow graph of a function's bytecode, for `show cfg`.
//!
//! A *basic block* is a run of instructions that control enters only at the top and leaves only at
//! the bottom. One starts at each *leader*: the first instruction, the target of a jump, and the
//! instruction after a jump or a return.
//!
//! ```text
//! 0  if r0 >= 9 goto 3        block 0 ──▶ block 3 if true, block 1 if false
//! 1  r0 = r0 * 3              block 1
//! 2  if r0 < 9 goto 1                 ──▶ block 1 if true, block 3 if false
//! 3  return r0                block 3
//! ```
//!
//! See Allen, *Control Flow Analysis* (1970).

use std::collections::{BTreeMap, BTreeSet};

use mir::listing::Line;
use mir::print::commas;
use mir::{FuncId, Program};

use crate::bytecode::Bytecode;
use crate::compile::compile;
use crate::instr::Instr;
use crate::listing;

pub struct FlowGraph {
    pub heading: Line,
    /// In the order of the code, so the first is the entry.
    pub blocks: Vec<BasicBlock>,
}

pub struct BasicBlock {
    /// The number of its first instruction, which is also its name.
    pub start: usize,
    pub instrs: Vec<Line>,
    /// There are none after a return or a failure.
    pub edges: Vec<Edge>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edge {
    /// The start of a block.
    pub to: usize,
    /// `true` or `false` after a test. After a jump table, the values that lead here, or `other`.
    pub condition: Option<String>,
}

pub fn flow_graph(program: &Program, id: FuncId) -> FlowGraph {
    let (function, code) = (&program[id], compile(program, id));
    let mut leaders = BTreeSet::from([0, code.instrs.len()]);
    for (at, &instr) in code.instrs.iter().enumerate() {
        if !instr.falls_through() {
            leaders.insert(at + 1);
        }
        (code.lists).walk_targets(instr, |target| leaders.extend([target as usize, at + 1]));
    }
    let bounds = leaders.iter().zip(leaders.iter().skip(1));
    let blocks = bounds.map(|(&start, &end)| BasicBlock {
        start,
        instrs: (start..end)
            .map(|at| listing::numbered(program, function, &code, at, 2))
            .collect(),
        edges: edges(&code, end - 1),
    });
    FlowGraph {
        heading: listing::heading(function, &code),
        blocks: blocks.collect(),
    }
}

/// Where control may go after the last instruction of a block.
fn edges(code: &Bytecode, last: usize) -> Vec<Edge> {
    let instr = code.instrs[last];
    if let Instr::JumpTable { first, to, .. } = instr {
        return table_edges(first, code.lists.get(to.0));
    }
    let edge = |to, condition: Option<&str>| Edge {
        to,
        condition: condition.map(str::to_owned),
    };
    let target = instr.target().map(|label| label.0 as usize);
    match (target, instr.falls_through()) {
        (Some(to), true) => vec![edge(to, Some("true")), edge(last + 1, Some("false"))],
        (Some(to), false) => vec![edge(to, None)],
        (None, true) => vec![edge(last + 1, None)],
        (None, false) => Vec::new(),
    }
}

/// One edge for each target, however many entries name it. The last entry is for all other values.
fn table_edges(first: i64, table: &[u32]) -> Vec<Edge> {
    let Some((&other, cases)) = table.split_last() else {
        return Vec::new();
    };
    let mut values = BTreeMap::<u32, Vec<i64>>::new();
    for (value, &target) in (first..=i64::MAX).zip(cases) {
        values.entry(target).or_default().push(value);
    }
    values.remove(&other);
    let listed = values.into_iter().map(|(to, values)| (to, commas(values)));
    let edges = listed.chain([(other, "other".to_owned())]);
    edges
        .map(|(to, condition)| Edge {
            to: to as usize,
            condition: Some(condition),
        })
        .collect()
}

//! The control-flow graph of a function, with the source above each block's instructions.

use std::collections::HashMap;

use mir::print::commas;
use mir::{FuncId, Program};
use observation::Row;
use vm::Edge;

use super::source::Annotator;

/// The basic blocks of a function's bytecode.
pub struct FlowGraph {
    pub heading: Row,
    /// A focus keeps only the blocks that have code from it, so an edge may lead out of these.
    pub blocks: Vec<BasicBlock>,
}

pub struct BasicBlock {
    /// The number of its first instruction, which is also its name.
    pub start: usize,
    /// Its name and its predecessors, with the span of its first instruction.
    pub heading: Row,
    /// Its instructions, and the lines of source above them.
    pub rows: Vec<Row>,
    pub edges: Vec<Edge>,
}

impl FlowGraph {
    pub(super) fn new(annotator: &mut Annotator<'_>, program: &Program, id: FuncId) -> Self {
        let (function, graph) = (&program[id], vm::flow_graph(program, id));
        let mut predecessors = HashMap::<usize, Vec<usize>>::new();
        for block in &graph.blocks {
            for edge in &block.edges {
                predecessors.entry(edge.to).or_default().push(block.start);
            }
        }

        let mut blocks = Vec::new();
        for block in graph.blocks {
            let mut sites = block.instrs.iter().filter_map(|line| line.site);
            if !sites.any(|site| annotator.selection.has_site(function, site)) {
                continue;
            }
            let start = block.start;
            let text = match predecessors.get(&start) {
                Some(others) => format!("block {start}, after {}", commas(others)),
                None => format!("block {start}"),
            };
            let rows = annotator.rows(function, block.instrs);
            let first = rows.iter().find(|row| row.kind == "instruction");
            let span = first.and_then(|row| row.span);
            blocks.push(BasicBlock {
                start,
                heading: Row::new("block", text).with_span(span).with_depth(1),
                rows,
                edges: block.edges,
            });
        }
        Self {
            heading: annotator.rows(function, vec![graph.heading]).remove(0),
            blocks,
        }
    }

    pub(super) fn into_rows(self) -> Vec<Row> {
        let mut rows = vec![self.heading];
        for block in self.blocks {
            let span = block.rows.last().and_then(|jump| jump.span);
            rows.push(block.heading);
            rows.extend(block.rows);
            rows.extend(block.edges.into_iter().map(|Edge { to, condition }| {
                let text = match condition {
                    Some(condition) => format!("-> block {to} if {condition}"),
                    None => format!("-> block {to}"),
                };
                Row::new("edge", text).with_span(span).with_depth(2)
            }));
        }
        rows
    }
}

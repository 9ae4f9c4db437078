//! Finds the locals to keep from the register allocator.
//!
//! The allocator works on every pair of a local and a place at which it is live. A thousand
//! variables that are live across thousands of statements take it seconds, though only a dozen can
//! be in registers. So where too many are live at once, those that live longest stay in the frame.

use std::cmp::Reverse;

use mir::{Block, Function, Local, Operand, StmtKind};

/// So many locals may be live at the average statement.
const MAX_MEAN_PRESSURE: usize = 64;
/// So many pairs cost too little to be worth any slower code.
const FREE_PAIRS: usize = 50_000;

pub(super) fn crowded_out(function: &Function) -> Vec<Local> {
    let mut walk = Walk {
        lives: vec![None; function.locals.len()],
        ..Walk::default()
    };
    (0..function.param_count as u32).for_each(|param| walk.mention(Local(param)));
    walk.block(&function.body);

    let length = |life: &Life| {
        let loop_end = life.outlasts.map_or(0, |index| walk.loop_ends[index]);
        life.last.max(loop_end) - life.first
    };
    let lives = walk.lives.iter().zip((0..).map(Local));
    let mut lengths: Vec<_> = lives
        .filter_map(|(life, local)| Some((length(life.as_ref()?), local)))
        .collect();
    lengths.sort_by_key(|&(length, _)| Reverse(length));

    let budget = FREE_PAIRS.max(MAX_MEAN_PRESSURE * walk.clock);
    let mut pairs: usize = lengths.iter().map(|&(length, _)| length).sum();
    let mut crowded_out = Vec::new();
    for (length, local) in lengths {
        if pairs <= budget {
            break;
        }
        pairs -= length;
        crowded_out.push(local);
    }
    crowded_out
}

#[derive(Default)]
struct Walk {
    /// The number of statements so far.
    clock: usize,
    lives: Vec<Option<Life>>,
    /// When each of the loops around the present statement began, and its index in `loop_ends`.
    open_loops: Vec<(usize, usize)>,
    loop_ends: Vec<usize>,
}

/// When a local is first and last mentioned.
#[derive(Clone)]
struct Life {
    first: usize,
    last: usize,
    /// The outermost loop that began between the two. Its next turn needs the local again.
    outlasts: Option<usize>,
}

impl Walk {
    fn block(&mut self, block: &Block) {
        for stmt in block {
            self.clock += 1;
            stmt.kind.walk_operands(|operand| {
                if let Operand::Local(local) = *operand {
                    self.mention(local);
                }
            });
            stmt.kind
                .dests()
                .iter()
                .for_each(|&dest| self.mention(dest));
            if let StmtKind::Loop { body, .. } = &stmt.kind {
                let index = self.loop_ends.len();
                self.loop_ends.push(0);
                self.open_loops.push((self.clock, index));
                mir::recurse(|| self.block(body));
                self.open_loops.pop();
                self.loop_ends[index] = self.clock;
            } else {
                stmt.kind.walk_blocks(|inner| self.block(inner));
            }
        }
    }

    fn mention(&mut self, local: Local) {
        let life = &mut self.lives[local.index()];
        let first = life.as_ref().map_or(self.clock, |life| life.first);
        let older_loops = self
            .open_loops
            .partition_point(|&(began, _)| began <= first);
        *life = Some(Life {
            first,
            last: self.clock,
            outlasts: self.open_loops.get(older_loops).map(|&(_, index)| index),
        });
    }
}

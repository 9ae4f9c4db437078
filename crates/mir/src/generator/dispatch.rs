//! Joins the segments of a generator into structured code again, under a switch on its state.
//!
//! The state is the number of the segment to run. Every `goto` could set it and repeat the switch,
//! but most can be cheaper. A segment that only the switch enters is an arm of it. One that others go
//! to follows a block, so that going forwards is a `break`. One that goes to its own top is a loop:
//!
//! ```text
//! 1: i = 0; goto 2                     loop 'dispatch {
//! 2: if i >= n { goto finish }             block '3 {
//!    if is_odd { yield(i); goto 3 }            block '2 {
//!    goto 3                                        switch state {
//! 3: i = i + 1; goto 2                                 1 => { i = 0; break '2 }
//!                                                      2 => { break '2 }
//!                                                      3 => { break '3 }
//!                                                      …
//!                                                  }
//!                                              }
//!                                              if i >= n { break 'finish }
//!                                              if is_odd { state = 3; return 1, i }
//!                                              break '3
//!                                          }
//!                                          i = i + 1; state = 2; continue 'dispatch
//!                                      }
//! ```
//!
//! The blocks are placed as in Ramsey, *Beyond Relooper* (2022).

use std::mem;

use super::segments::{Exit, Segments, Target};
use super::{FINISHED, FIRST_STATE, return_item};
use crate::{Block, Function, Label, Local, Operand, Site, Stmt, StmtKind, SwitchArm};

/// Each segment that follows a block nests the switch one level deeper. Further ones are arms.
const MAX_BLOCKS: usize = 64;

/// The code that depends on where the state is kept.
pub(super) struct Parts<'a> {
    /// It holds the state when the switch is reached.
    pub(super) state: Local,
    /// Makes the statement that records the next state, at the site of a `yield`.
    pub(super) suspend: &'a dyn Fn(i64, Site) -> Stmt,
    /// It runs before `finish` if the state is that of no segment.
    pub(super) on_other_state: Block,
    pub(super) finish: Block,
}

pub(super) fn join(function: &mut Function, mut segments: Segments, mut parts: Parts<'_>) -> Block {
    let routes = Routes::new(&segments);
    let (finish, mut default) = (
        mem::take(&mut parts.finish),
        mem::take(&mut parts.on_other_state),
    );
    let list = mem::take(&mut segments.list);
    let mut joiner = Joiner {
        routes: &routes,
        segments: &segments,
        parts: &parts,
        before: list.iter().map(|_| function.new_label()).collect(),
        before_finish: function.new_label(),
        dispatch: function.new_label(),
        repeats_segment: false,
        repeats_switch: false,
    };

    let (mut arms, mut following) = (Vec::new(), Vec::new());
    for (at, mut segment) in list.into_iter().enumerate() {
        joiner.replace_exits(at, &mut segment.body);
        let is_loop = mem::take(&mut joiner.repeats_segment);
        let mut body = segment.prologue;
        body.append(&mut loop_if(is_loop, segment.label, segment.body));
        if routes.follows_block[at] {
            let label = joiner.before[at];
            let enter = vec![at_entry(StmtKind::Break(label))];
            following.push((label, mem::replace(&mut body, enter)));
        }
        if routes.is_state[at] {
            let values = vec![state_of(Target::Segment(at))];
            arms.push(SwitchArm { values, body });
        }
    }

    default.push(at_entry(StmtKind::Break(joiner.before_finish)));
    let switch = at_entry(StmtKind::Switch {
        value: parts.state.into(),
        arms,
        default,
    });
    let machine = following.into_iter().fold(vec![switch], block_then);
    let machine = loop_if(joiner.repeats_switch, joiner.dispatch, machine);
    block_then(machine, (joiner.before_finish, finish))
}

/// How control gets to each segment.
struct Routes {
    follows_block: Vec<bool>,
    /// Whether the switch has an arm for it.
    is_state: Vec<bool>,
}

impl Routes {
    fn new(segments: &Segments) -> Self {
        let mut edges = Vec::new();
        for (from, segment) in segments.list.iter().enumerate() {
            segments.walk_exits(&segment.body, &mut |Exit { target, suspends }| {
                if let Target::Segment(to) = target {
                    edges.push((from, to, suspends));
                }
            });
        }
        let count = segments.list.len();
        let mut routes = Self {
            follows_block: vec![false; count],
            is_state: (0..count).map(|at| at == 0).collect(),
        };
        let mut blocks = 0;
        for &(from, to, suspends) in &edges {
            if from != to && !suspends && blocks < MAX_BLOCKS {
                blocks += usize::from(!mem::replace(&mut routes.follows_block[to], true));
            }
        }
        for (from, to, suspends) in edges {
            routes.is_state[to] |= suspends || (from != to && !routes.is_forward(from, to));
        }
        routes
    }

    /// The arms of the switch come before all that follows a block.
    fn is_forward(&self, from: usize, to: usize) -> bool {
        self.follows_block[to] && (from < to || !self.follows_block[from])
    }
}

struct Joiner<'a> {
    routes: &'a Routes,
    segments: &'a Segments,
    parts: &'a Parts<'a>,
    /// For each segment, the label of the block that it follows, if it follows one.
    before: Vec<Label>,
    before_finish: Label,
    dispatch: Label,
    repeats_segment: bool,
    repeats_switch: bool,
}

impl Joiner<'_> {
    fn replace_exits(&mut self, from: usize, block: &mut Block) {
        for stmt in block.iter_mut() {
            (stmt.kind).walk_blocks_mut(|inner| self.replace_exits(from, inner));
        }
        let Some(Exit { target, suspends }) = self.segments.exit(block) else {
            return;
        };
        if target == Target::Segment(from) && !suspends {
            self.repeats_segment = true;
            return;
        }
        let ending = block.split_off(block.len() - 1 - usize::from(suspends));
        let Stmt { ref kind, site } = ending[0];
        if let Some((_, item)) = kind.generator_op() {
            block.push((self.parts.suspend)(state_of(target), site));
            return block.push(return_item(item, site));
        }
        let jump = match target {
            Target::Finish => StmtKind::Break(self.before_finish),
            Target::Segment(to) if self.routes.is_forward(from, to) => {
                StmtKind::Break(self.before[to])
            }
            Target::Segment(_) => {
                let next = Operand::Int(state_of(target));
                block.push(Stmt::copy(self.parts.state, next, site));
                self.repeats_switch = true;
                StmtKind::Continue(self.dispatch)
            }
        };
        block.push(Stmt::new(jump, site));
    }
}

fn state_of(target: Target) -> i64 {
    match target {
        Target::Segment(at) => FIRST_STATE + at as i64,
        Target::Finish => FINISHED,
    }
}

/// `block 'label { body }`, and then the rest.
fn block_then(body: Block, (label, rest): (Label, Block)) -> Block {
    let block = at_entry(StmtKind::Block { label, body });
    [block].into_iter().chain(rest).collect()
}

/// A run that is stopped between two iterations is blamed on the first statement of the loop.
fn loop_if(is_loop: bool, label: Label, body: Block) -> Block {
    match body.first() {
        Some(&Stmt { site, .. }) if is_loop => {
            vec![Stmt::new(StmtKind::Loop { label, body }, site)]
        }
        _ => body,
    }
}

fn at_entry(kind: StmtKind) -> Stmt {
    Stmt::new(kind, Site::ENTRY)
}

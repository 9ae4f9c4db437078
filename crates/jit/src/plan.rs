//! Decides, before a function is translated, where each of its locals will live.
//!
//! The collector never moves an object, so it only has to find a copy of each live reference, and
//! the code can go on using the one in a register. A reference that is live across a call is
//! copied to the frame whenever it is assigned. One that is only live across allocations, which
//! seldom collect, is copied on their slow paths.

mod pressure;

use mir::{Block, Callee, Function, Local, Operand, Rvalue, Scalar, Stmt, StmtKind};

use crate::liveness::{LiveRefs, live_refs};
use crate::machine::Effort;

/// With more statements than this, the time to optimise a function grows faster than its size.
const MAX_OPTIMISED_SIZE: usize = 10_000;
/// Likewise with loops nested deeper than this, out of all of which Cranelift moves constants.
const MAX_OPTIMISED_LOOP_DEPTH: usize = 32;
/// A reference is not copied on more slow paths than this, so that code stays linear in size.
const MAX_LATE_COPIES: u32 = 16;

pub(crate) struct Plan {
    pub(crate) effort: Effort,
    pub(crate) homes: Vec<Home>,
    /// For each local, the frame's word that has a copy of it.
    pub(crate) words: Vec<Option<u32>>,
    pub(crate) word_count: u32,
    /// So many of the first words start as null, and are always roots.
    pub(crate) constant_roots: u32,
    pub(crate) live_refs: LiveRefs,
    /// Whether it calls MIR functions, and so must check the stack.
    pub(crate) has_calls: bool,
    has_slow_paths: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    /// Assigned once, above all its uses: it is a value in SSA form already.
    Value,
    /// Cranelift finds the values, at a cost in memory for each block.
    Variable,
    /// Only in the frame.
    Word,
}

impl Plan {
    pub(crate) fn new(function: &Function) -> Self {
        let mut survey = Survey {
            homes: vec![Home::Value; function.locals.len()],
            assigned_in: vec![None; function.locals.len()],
            is_open: vec![true],
            ..Survey::default()
        };
        survey.assigned_in[..function.param_count].fill(Some(0));
        survey.block(&function.body);
        let mut plan = Self {
            effort: Effort::Full,
            homes: survey.homes,
            words: vec![None; function.locals.len()],
            word_count: 0,
            constant_roots: 0,
            live_refs: LiveRefs::default(),
            has_calls: survey.has_calls,
            has_slow_paths: survey.has_slow_paths,
        };
        let is_huge = survey.size.max(function.locals.len()) > MAX_OPTIMISED_SIZE
            || survey.loop_depth > MAX_OPTIMISED_LOOP_DEPTH;
        // Optimising a statement takes thousands of times as long as running it once.
        if is_huge || (function.is_seldom_called && survey.loop_depth == 0) {
            plan.put_all_in_frame(function);
        } else {
            for local in pressure::crowded_out(function) {
                plan.homes[local.index()] = Home::Word;
                plan.give_word(local);
            }
            plan.copy_roots_to_frame(function);
        }
        plan
    }

    pub(crate) fn wants_slow_path_stub(&self) -> bool {
        self.effort == Effort::Full && self.has_slow_paths
    }

    fn put_all_in_frame(&mut self, function: &Function) {
        self.effort = Effort::Linear;
        self.homes.fill(Home::Word);
        let locals = (0..function.locals.len() as u32).map(Local);
        let (refs, numbers): (Vec<_>, Vec<_>) =
            locals.partition(|local| function.locals[local.index()].scalar == Scalar::Ref);
        self.constant_roots = refs.len() as u32;
        refs.into_iter()
            .chain(numbers)
            .for_each(|local| self.give_word(local));
    }

    fn copy_roots_to_frame(&mut self, function: &Function) {
        let live_refs = live_refs(function);
        let mut late_copies = vec![0; function.locals.len()];
        for stmt in &function.body {
            stmt.walk(&mut |stmt| {
                for &local in live_refs
                    .get(&std::ptr::from_ref(stmt))
                    .into_iter()
                    .flatten()
                {
                    late_copies[local.index()] += 1;
                    let is_call = matches!(stmt.kind, StmtKind::Call { .. });
                    if is_call || late_copies[local.index()] > MAX_LATE_COPIES {
                        self.give_word(local);
                    }
                }
            });
        }
        self.live_refs = live_refs;
    }

    fn give_word(&mut self, local: Local) {
        if self.words[local.index()].is_none() {
            self.words[local.index()] = Some(self.word_count);
            self.word_count += 1;
        }
    }
}

/// Whether a statement pushes only constants, as those of a list literal often do.
pub(crate) fn pushes_constants(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Push { values, .. } if values.iter().all(|it| it.as_local().is_none()))
}

#[derive(Default)]
struct Survey {
    homes: Vec<Home>,
    /// For each local, the number of the block that assigns it.
    assigned_in: Vec<Option<usize>>,
    /// For each block so far, whether the walk is still inside it.
    is_open: Vec<bool>,
    size: usize,
    has_calls: bool,
    /// How many loops are around the present statement, and the most that are around any.
    open_loops: usize,
    loop_depth: usize,
    has_slow_paths: bool,
}

impl Survey {
    fn block(&mut self, block: &Block) {
        let number = self.is_open.len();
        self.is_open.push(true);
        // Pushes of constants in a row become one request.
        self.size += block
            .chunk_by(|a, b| pushes_constants(a) && pushes_constants(b))
            .count();
        for stmt in block {
            self.stmt(stmt, number);
        }
        self.is_open[number] = false;
    }

    fn stmt(&mut self, stmt: &Stmt, block: usize) {
        stmt.kind.walk_operands(|operand| {
            if let Operand::Local(local) = operand
                && !self.assigned_in[local.index()].is_some_and(|block| self.is_open[block])
            {
                self.homes[local.index()] = Home::Variable;
            }
        });
        for dest in stmt.kind.dests() {
            if self.assigned_in[dest.index()].replace(block).is_some() {
                self.homes[dest.index()] = Home::Variable;
            }
        }
        match stmt.kind {
            StmtKind::Call {
                callee: Callee::Direct(_) | Callee::Indirect(_),
                ..
            } => {
                (self.has_calls, self.has_slow_paths) = (true, true);
            }
            StmtKind::Push { .. }
            | StmtKind::Assign(_, Rvalue::NewRecord(..) | Rvalue::NewList(..)) => {
                self.has_slow_paths = true
            }
            _ => {}
        }
        let outer_loops = self.open_loops;
        if let StmtKind::Loop { .. } = stmt.kind {
            self.open_loops += 1;
            self.loop_depth = self.loop_depth.max(self.open_loops);
        }
        stmt.kind.walk_blocks(|block| self.block(block));
        self.open_loops = outer_loops;
    }
}

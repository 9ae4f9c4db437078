//! Decides, before a function is translated, where each of its locals will live.
//!
//! The collector never moves an object, so it only has to find a copy of each live reference, and
//! the code can go on using the one in a register. A statement at which the collector may run is a
//! *safepoint*, and the references that are live there are its *roots*:
//!
//! ```text
//! fn f(name: Ref, tag: Ref) -> Ref {
//!     n = call count()            roots: name, tag
//!     pair = new Record(name)     roots: name, tag
//!     call log(tag)               roots: pair, since `log` looks after its own argument
//!     return pair
//! }
//! ```
//!
//! A reference that is live across a call is copied to the frame whenever it is assigned. One that is
//! only live across allocations, which seldom collect, is copied on their slow paths. The lists of
//! roots become the stack maps of Diwan, Moss and Hudson, *Compiler Support for Garbage Collection in
//! a Statically Typed Language* (1992).

use std::cmp::Reverse;

use mir::liveness::{BitSet, Liveness, Precision, Tracked};
use mir::{Block, Callee, Function, Local, Rvalue, Scalar, Stmt, StmtKind};
use rustc_hash::FxHashMap;

use crate::carried::carried_locals;
use crate::machine::Effort;

/// With more statements than this, the time to optimise a function grows faster than its size.
const MAX_OPTIMISED_SIZE: usize = 10_000;
/// Likewise with loops nested deeper than this, out of all of which Cranelift moves constants.
const MAX_OPTIMISED_LOOP_DEPTH: usize = 32;
/// A reference is not copied on more slow paths than this, so that code stays linear in size.
const MAX_LATE_COPIES: u32 = 16;
/// So many locals may be live at the average statement.
const MAX_MEAN_PRESSURE: usize = 64;
/// So many pairs of a local and a statement at which it is live cost the register allocator too
/// little to be worth any slower code.
const FREE_PAIRS: usize = 50_000;
/// About the most bytes that Cranelift takes to optimise a statement, and for each such pair.
const MEMORY_PER_STATEMENT: usize = 16 * 1024;
const MEMORY_PER_PAIR: usize = 1024;

pub(crate) struct Plan {
    pub(crate) effort: Effort,
    pub(crate) homes: Vec<Home>,
    /// For each local, the frame's word that has a copy of it.
    pub(crate) words: Vec<Option<u32>>,
    pub(crate) word_count: u32,
    /// So many of the first words start as null, and are always roots.
    pub(crate) constant_roots: u32,
    /// The roots of each safepoint, by the address of its statement.
    pub(crate) live_refs: FxHashMap<*const Stmt, Vec<Local>>,
    /// Whether it calls MIR functions, and so must check the stack.
    pub(crate) has_calls: bool,
    has_slow_paths: bool,
    has_barriers: bool,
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
    /// It settles for slower code where better would take more than about `max_memory` bytes to make.
    pub(crate) fn new(function: &Function, max_memory: usize) -> Self {
        let mut survey = Survey::default();
        survey.block(&function.body, 0);
        let home = |is_ssa| if is_ssa { Home::Value } else { Home::Variable };
        let mut plan = Self {
            effort: Effort::Full,
            homes: mir::ssa_locals(function).into_iter().map(home).collect(),
            words: vec![None; function.locals.len()],
            word_count: 0,
            constant_roots: 0,
            live_refs: FxHashMap::default(),
            has_calls: survey.has_calls,
            has_slow_paths: survey.has_slow_paths,
            has_barriers: survey.has_barriers,
        };
        let max_size = MAX_OPTIMISED_SIZE.min(max_memory / MEMORY_PER_STATEMENT);
        let is_huge = survey.size.max(function.locals.len()) > max_size
            || survey.loop_depth > MAX_OPTIMISED_LOOP_DEPTH;
        // Optimising a statement takes thousands of times as long as running it once.
        if is_huge || (function.is_seldom_called && survey.loop_depth == 0) {
            plan.put_all_in_frame(function);
        } else {
            let lifetimes = plan.find_roots(function);
            let max_pairs = FREE_PAIRS.max(MAX_MEAN_PRESSURE * survey.size);
            plan.relieve_pressure(&lifetimes, max_pairs.min(max_memory / MEMORY_PER_PAIR));
            for local in carried_locals(function) {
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

    pub(crate) fn wants_barrier_stub(&self) -> bool {
        self.effort == Effort::Full && self.has_barriers
    }

    fn put_all_in_frame(&mut self, function: &Function) {
        self.effort = Effort::Linear;
        self.homes.fill(Home::Word);
        let (refs, numbers): (Vec<_>, Vec<_>) = function
            .local_ids()
            .partition(|&local| is_ref(function, local));
        self.constant_roots = refs.len() as u32;
        for local in refs.into_iter().chain(numbers) {
            self.give_word(local);
        }
    }

    /// Fills in `live_refs`. Returns, for each local, the number of statements that it is live at.
    fn find_roots(&mut self, function: &Function) -> Vec<usize> {
        // With every local tracked, the number of each is its own index.
        let tracked = Tracked::new(function, function.local_ids(), usize::MAX);
        let mut lifetimes = vec![0; function.locals.len()];
        // A dead reference that was called live would keep its object from being collected.
        Liveness::new(function, &tracked, Precision::Exact).visit(function, |stmt, live| {
            // A long run of these is one statement to the register allocator.
            if !pushes_constants(stmt) {
                live.for_each(|local| lifetimes[local] += 1);
            }
            if allocates(&stmt.kind) || matches!(stmt.kind, StmtKind::Call { .. }) {
                self.live_refs
                    .insert(stmt, roots(function, &stmt.kind, live.clone()));
            }
        });
        lifetimes
    }

    /// Keeps the locals that live longest in the frame, if too many are live at once.
    ///
    /// The register allocator works on every pair of a local and a place at which it is live. A
    /// thousand variables that are live across thousands of statements would take it seconds,
    /// though only a dozen can be in registers.
    fn relieve_pressure(&mut self, lifetimes: &[usize], budget: usize) {
        let mut pairs: usize = lifetimes.iter().sum();
        let mut longest_first: Vec<_> = (0..lifetimes.len() as u32).map(Local).collect();
        longest_first.sort_by_key(|local| Reverse(lifetimes[local.index()]));
        for local in longest_first {
            if pairs <= budget {
                break;
            }
            pairs -= lifetimes[local.index()];
            self.homes[local.index()] = Home::Word;
            self.give_word(local);
        }
    }

    fn copy_roots_to_frame(&mut self, function: &Function) {
        let live_refs = std::mem::take(&mut self.live_refs);
        let mut late_copies = vec![0; function.locals.len()];
        mir::walk(&function.body, |stmt| {
            let roots = live_refs.get(&std::ptr::from_ref(stmt));
            for &local in roots.into_iter().flatten() {
                late_copies[local.index()] += 1;
                if !allocates(&stmt.kind) || late_copies[local.index()] > MAX_LATE_COPIES {
                    self.give_word(local);
                }
            }
        });
        self.live_refs = live_refs;
    }

    fn give_word(&mut self, local: Local) {
        if self.words[local.index()].is_none() {
            self.words[local.index()] = Some(self.word_count);
            self.word_count += 1;
        }
    }
}

/// The references that must survive a collection during a statement, given what is live after it.
fn roots(function: &Function, kind: &StmtKind, mut live: BitSet) -> Vec<Local> {
    for dest in kind.dests() {
        live.remove(dest.index());
    }
    // A callee looks after its arguments, but these store theirs only after they have allocated.
    if allocates(kind) {
        kind.walk_reads(|local| live.insert(local.index()));
    }
    let mut roots = Vec::new();
    live.for_each(|index| {
        let local = Local(index as u32);
        if is_ref(function, local) {
            roots.push(local);
        }
    });
    roots
}

fn is_ref(function: &Function, local: Local) -> bool {
    function.scalar_of(local.into()) == Scalar::Ref
}

fn allocates(kind: &StmtKind) -> bool {
    matches!(
        kind,
        StmtKind::Push { .. } | StmtKind::Assign(_, Rvalue::NewRecord(..) | Rvalue::NewList(..))
    )
}

/// Whether a statement pushes only constants, as those of a list literal often do.
pub(crate) fn pushes_constants(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Push { values, .. } if values.iter().all(|it| it.as_local().is_none()))
}

/// What one walk over a function tells of the work that it will be to compile.
#[derive(Default)]
struct Survey {
    size: usize,
    /// The most loops that are around any statement.
    loop_depth: usize,
    has_calls: bool,
    has_slow_paths: bool,
    has_barriers: bool,
}

impl Survey {
    fn block(&mut self, block: &Block, open_loops: usize) {
        self.loop_depth = self.loop_depth.max(open_loops);
        // Pushes of constants in a row become one request.
        let runs = block.chunk_by(|a, b| pushes_constants(a) && pushes_constants(b));
        self.size += runs.count();
        for Stmt { kind, .. } in block {
            if let StmtKind::Call { callee, .. } = kind {
                self.has_calls |= !matches!(callee, Callee::Native(_));
            }
            self.has_slow_paths |= self.has_calls || allocates(kind);
            self.has_barriers |= matches!(kind, StmtKind::Barrier { .. });
            let is_loop = matches!(kind, StmtKind::Loop { .. });
            kind.walk_blocks(|inner| self.block(inner, open_loops + usize::from(is_loop)));
        }
    }
}

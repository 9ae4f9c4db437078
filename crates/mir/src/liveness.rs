//! Liveness analysis: which locals hold a value that may still be read.
//!
//! A local is *live* at a point if some path from there reads it before writing it. The analysis
//! sweeps a function from its end to its start. A statement takes the locals that it writes out of
//! the set, and adds those that it reads:
//!
//! ```text
//!                             live after the statement
//! sum = 0                     sum n
//! loop '0 {
//!     if n == 0 { break '0 }  sum n
//!     step = n * n            sum n step
//!     sum = sum + step        sum n
//!     n = n - 1               sum n       ← what is live at the top of the loop
//! }
//! return sum
//! ```
//!
//! Control flow is structured, so no graph is needed: a `break` takes the set from after its block,
//! and a `continue` or the end of a loop's body takes the set from the top of the loop. That one is
//! not known until the body has been swept. The first sweep takes it to be empty, and
//! [`Precision`] chooses how the guess is corrected.
//!
//! This is the classic backward data-flow analysis over bit vectors: see Aho, Lam, Sethi and Ullman,
//! *Compilers: Principles, Techniques, and Tools* (2006), chapter 9.

use smallvec::{SmallVec, smallvec};

use crate::{Block, Function, Label, Local, Stmt, StmtKind};

/// The locals that an analysis follows, numbered from zero. Each takes a bit in every set.
pub struct Tracked {
    numbers: Vec<Option<u32>>,
    pub locals: Vec<Local>,
}

/// A set of the numbers of [`Tracked`] locals.
#[derive(Clone, PartialEq, Eq)]
pub struct BitSet(SmallVec<[u64; 2]>);

/// How much time to spend on nested loops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Sweeps until nothing changes, which can take one more sweep for each level of nesting.
    Exact,
    /// Sweeps twice in all. Whatever is live at the top of a loop then counts as live at the top of
    /// each loop inside it, so a dead local may be called live, but never the reverse.
    Conservative,
}

/// An analysis that knows what is live at the top of each loop, and is ready for its last sweep.
pub struct Liveness<'a> {
    tracked: &'a Tracked,
    precision: Precision,
    /// For each label, what is live where a `break` goes.
    at_break: Vec<BitSet>,
    /// For each label of a loop, what is live where a `continue` goes.
    at_continue: Vec<BitSet>,
    /// The loops around the current statement, outermost first.
    open_loops: Vec<Label>,
    /// Whether this sweep has changed the set at the top of some loop.
    has_changed: bool,
}

impl<'a> Liveness<'a> {
    pub fn new(function: &Function, tracked: &'a Tracked, precision: Precision) -> Self {
        let labels = vec![tracked.empty_set(); function.label_count as usize];
        let mut liveness = Self {
            tracked,
            precision,
            at_break: labels.clone(),
            at_continue: labels,
            open_loops: Vec::new(),
            has_changed: !tracked.locals.is_empty(),
        };
        while std::mem::take(&mut liveness.has_changed) {
            liveness.visit(function, |_, _| {});
            if precision == Precision::Conservative {
                break;
            }
        }
        liveness
    }

    /// What is live at the top of a loop. With [`Precision::Conservative`], an inner loop lacks what it
    /// takes from the outer ones until the last sweep has been [made](Self::visit).
    pub(crate) fn at_top(&self, label: Label) -> &BitSet {
        &self.at_continue[label.index()]
    }

    /// Shows `visit` every statement, last first, with what is live after it. A statement with
    /// blocks is shown after their statements, with what is live once it has chosen a block.
    /// Returns what is live on entry to the function.
    pub fn visit(&mut self, function: &Function, mut visit: impl FnMut(&Stmt, &BitSet)) -> BitSet {
        self.visit_block(&function.body, self.tracked.empty_set(), &mut visit)
    }

    /// Like [`Self::visit`], and removes the statements that `keep` refuses. What they read does
    /// not become live, so one sweep removes a whole chain of useless statements.
    pub fn retain(
        &mut self,
        function: &mut Function,
        mut keep: impl FnMut(&Stmt, &BitSet) -> bool,
    ) {
        self.retain_block(&mut function.body, self.tracked.empty_set(), &mut keep);
    }

    /// Turns what is live after the block into what is live before it.
    fn visit_block(
        &mut self,
        block: &[Stmt],
        mut live: BitSet,
        visit: &mut impl FnMut(&Stmt, &BitSet),
    ) -> BitSet {
        for stmt in block.iter().rev() {
            if let Some(at_end) = self.enter(&stmt.kind, &mut live) {
                stmt.kind.walk_blocks(|inner| {
                    live.union(&self.visit_block(inner, at_end.clone(), visit))
                });
                self.leave(&stmt.kind, &live);
            }
            visit(stmt, &live);
            self.transfer(&stmt.kind, &mut live);
        }
        live
    }

    fn retain_block(
        &mut self,
        block: &mut Block,
        mut live: BitSet,
        keep: &mut impl FnMut(&Stmt, &BitSet) -> bool,
    ) -> BitSet {
        // The statements that are kept gather at the end of the block, in their order.
        let mut first_kept = block.len();
        for at in (0..block.len()).rev() {
            let stmt = &mut block[at];
            if let Some(at_end) = self.enter(&stmt.kind, &mut live) {
                stmt.kind.walk_blocks_mut(|inner| {
                    live.union(&self.retain_block(inner, at_end.clone(), keep))
                });
                self.leave(&stmt.kind, &live);
            }
            if keep(stmt, &live) {
                self.transfer(&stmt.kind, &mut live);
                first_kept -= 1;
                block.swap(at, first_kept);
            }
        }
        block.drain(..first_kept);
        live
    }

    /// Follows a jump. For a statement with blocks, returns what is live at the end of each of them,
    /// and empties `live` so that it can collect what is live at their starts.
    fn enter(&mut self, kind: &StmtKind, live: &mut BitSet) -> Option<BitSet> {
        cancellation::check();
        let mut take_live = || std::mem::replace(live, self.tracked.empty_set());
        match *kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => return Some(take_live()),
            StmtKind::Block { label, .. } => {
                self.at_break[label.index()] = take_live();
                return Some(self.at_break[label.index()].clone());
            }
            StmtKind::Loop { label, .. } => {
                self.at_break[label.index()] = take_live();
                if let (Precision::Conservative, Some(outer)) =
                    (self.precision, self.open_loops.last())
                {
                    let at_outer_top = self.at_continue[outer.index()].clone();
                    self.at_continue[label.index()].union(&at_outer_top);
                }
                self.open_loops.push(label);
                return Some(self.at_continue[label.index()].clone());
            }
            StmtKind::Break(label) => live.clone_from(&self.at_break[label.index()]),
            StmtKind::Continue(label) => live.clone_from(&self.at_continue[label.index()]),
            StmtKind::Return(_) | StmtKind::Fail(_) => *live = self.tracked.empty_set(),
            _ => {}
        }
        None
    }

    fn leave(&mut self, kind: &StmtKind, at_top: &BitSet) {
        if let StmtKind::Loop { label, .. } = kind {
            self.open_loops.pop();
            self.has_changed |= self.at_continue[label.index()] != *at_top;
            self.at_continue[label.index()].clone_from(at_top);
        }
    }

    /// The transfer function: a write ends the life of the old value, and a read needs it alive.
    fn transfer(&self, kind: &StmtKind, live: &mut BitSet) {
        for &dest in kind.dests() {
            if let Some(number) = self.tracked.number(dest) {
                live.remove(number);
            }
        }
        kind.walk_reads(|local| {
            if let Some(number) = self.tracked.number(local) {
                live.insert(number);
            }
        });
    }
}

impl Tracked {
    /// Takes the first `limit` different locals. A limit keeps a sweep linear in the size of the
    /// function, since the size of a set then does not grow with it.
    pub fn new(function: &Function, chosen: impl IntoIterator<Item = Local>, limit: usize) -> Self {
        let mut numbers = vec![None; function.locals.len()];
        let mut locals = Vec::new();
        for local in chosen {
            if locals.len() < limit && numbers[local.index()].is_none() {
                numbers[local.index()] = Some(locals.len() as u32);
                locals.push(local);
            }
        }
        Self { numbers, locals }
    }

    pub fn number(&self, local: Local) -> Option<usize> {
        self.numbers[local.index()].map(|number| number as usize)
    }

    /// Whether the local is known to be dead. One that is not tracked never is.
    pub fn is_dead(&self, local: Local, live: &BitSet) -> bool {
        self.number(local)
            .is_some_and(|number| !live.contains(number))
    }

    pub fn empty_set(&self) -> BitSet {
        BitSet(smallvec![0; self.locals.len().div_ceil(64)])
    }
}

impl BitSet {
    pub(crate) fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    pub fn insert(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn remove(&mut self, number: usize) {
        self.0[number / 64] &= !(1 << (number % 64));
    }

    pub fn union(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word |= other;
        }
    }

    pub fn intersects(&self, other: &Self) -> bool {
        std::iter::zip(&self.0, &other.0).any(|(word, other)| word & other != 0)
    }

    /// Visits the numbers in the set, from the least up.
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.iter().copied().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                // This clears the lowest bit that is set.
                word &= word - 1;
            }
        }
    }
}

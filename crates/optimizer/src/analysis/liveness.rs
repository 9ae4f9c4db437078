//! Which locals hold a value that may still be read.
//!
//! It is worked out backwards, for a limited number of chosen locals, so that a set is a few words
//! in a function of any size. It errs towards live.

use mir::{Block, Function, Local, Operand, Stmt, StmtKind};
use smallvec::{SmallVec, smallvec};

pub(crate) const MAX_TRACKED: usize = 1024;

/// The chosen locals, numbered from zero.
pub(crate) struct Tracked {
    numbers: Vec<Option<u16>>,
    pub(crate) locals: Vec<Local>,
}

/// A set of the numbers of tracked locals.
#[derive(Clone, Default)]
pub(crate) struct BitSet(SmallVec<[u64; 2]>);

impl Tracked {
    /// Takes the first [`MAX_TRACKED`] different locals.
    pub(crate) fn new(function: &Function, chosen: impl IntoIterator<Item = Local>) -> Self {
        let mut numbers = vec![None; function.locals.len()];
        let mut locals = Vec::new();
        for local in chosen {
            if locals.len() < MAX_TRACKED && numbers[local.index()].is_none() {
                numbers[local.index()] = Some(locals.len() as u16);
                locals.push(local);
            }
        }
        Self { numbers, locals }
    }

    pub(crate) fn number(&self, local: Local) -> Option<usize> {
        self.numbers[local.index()].map(usize::from)
    }

    pub(crate) fn empty_set(&self) -> BitSet {
        BitSet(smallvec![0; self.locals.len().div_ceil(64)])
    }
}

impl BitSet {
    pub(crate) fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    pub(crate) fn insert(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub(crate) fn remove(&mut self, number: usize) {
        self.0[number / 64] &= !(1 << (number % 64));
    }

    pub(crate) fn union(&mut self, other: &Self) {
        (self.0.iter_mut().zip(&other.0)).for_each(|(word, other)| *word |= other);
    }

    pub(crate) fn intersects(&self, other: &Self) -> bool {
        (self.0.iter().zip(&other.0)).any(|(word, other)| word & other != 0)
    }
}

/// Shows `keep` every statement, last first, with what is live after it, and removes those that it
/// refuses. A statement with blocks is shown after them. Returns what is live on entry.
pub(crate) fn retain(
    function: &mut Function,
    tracked: &Tracked,
    keep: impl FnMut(&Stmt, &BitSet) -> bool,
) -> BitSet {
    let labels = vec![BitSet::default(); function.label_count as usize];
    let mut liveness = Liveness {
        tracked,
        at_break: labels.clone(),
        at_continue: labels,
        enclosing_loop: tracked.empty_set(),
    };
    // A first sweep, as if no loop repeated, finds what each turn reads before it writes it.
    if !tracked.locals.is_empty() {
        let mut live = tracked.empty_set();
        liveness.block(&mut function.body, &mut live, &mut |_, _| true);
    }
    let mut live = tracked.empty_set();
    liveness.block(&mut function.body, &mut live, &mut { keep });
    live
}

struct Liveness<'a> {
    tracked: &'a Tracked,
    at_break: Vec<BitSet>,
    at_continue: Vec<BitSet>,
    /// What is live at the top of the innermost loop around the current statement.
    enclosing_loop: BitSet,
}

impl Liveness<'_> {
    fn block(
        &mut self,
        block: &mut Block,
        live: &mut BitSet,
        keep: &mut impl FnMut(&Stmt, &BitSet) -> bool,
    ) {
        let mut first_kept = block.len();
        for at in (0..block.len()).rev() {
            cancellation::check();
            let stmt = &mut block[at];
            self.follow_control(&mut stmt.kind, live, keep);
            if keep(stmt, live) {
                self.apply(&stmt.kind, live);
                first_kept -= 1;
                block.swap(at, first_kept);
            }
        }
        block.drain(..first_kept);
    }

    fn follow_control(
        &mut self,
        kind: &mut StmtKind,
        live: &mut BitSet,
        keep: &mut impl FnMut(&Stmt, &BitSet) -> bool,
    ) {
        match kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                let after = std::mem::replace(live, self.tracked.empty_set());
                kind.walk_blocks_mut(|branch| {
                    let mut in_branch = after.clone();
                    self.block(branch, &mut in_branch, keep);
                    live.union(&in_branch);
                });
            }
            StmtKind::Block { label, body } => {
                self.at_break[label.0 as usize] = live.clone();
                mir::recurse(|| self.block(body, live, keep));
            }
            StmtKind::Loop { label, body } => {
                let label = label.0 as usize;
                let mut at_top = self.enclosing_loop.clone();
                at_top.union(&self.at_continue[label]);
                self.at_break[label] = std::mem::replace(live, at_top.clone());
                self.at_continue[label] = at_top.clone();
                let outer = std::mem::replace(&mut self.enclosing_loop, at_top);
                mir::recurse(|| self.block(body, live, keep));
                self.enclosing_loop = outer;
                self.at_continue[label] = live.clone();
            }
            StmtKind::Break(label) => live.clone_from(&self.at_break[label.0 as usize]),
            StmtKind::Continue(label) => live.clone_from(&self.at_continue[label.0 as usize]),
            StmtKind::Return(_) | StmtKind::Fail(_) => *live = self.tracked.empty_set(),
            _ => {}
        }
    }

    fn apply(&self, kind: &StmtKind, live: &mut BitSet) {
        for &dest in kind.dests() {
            if let Some(number) = self.tracked.number(dest) {
                live.remove(number);
            }
        }
        kind.walk_operands(|operand| {
            if let Operand::Local(local) = *operand
                && let Some(number) = self.tracked.number(local)
            {
                live.insert(number);
            }
        });
    }
}

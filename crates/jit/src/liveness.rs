//! Which references are still needed at each statement that may collect garbage.
//!
//! The analysis walks a body backwards with the set of live references. A `Break` takes the set
//! from after its block and a `Continue` the one from the top of its loop. That one is not known
//! on the first walk, so the walk repeats until no loop's set grows.

use fixedbitset::FixedBitSet;
use mir::{Block, Function, Local, Operand, Rvalue, Scalar, Stmt, StmtKind};
use rustc_hash::FxHashMap;

/// The references to keep alive, by the address of the statement.
pub(crate) type LiveRefs = FxHashMap<*const Stmt, Vec<Local>>;

pub(crate) fn live_refs(function: &Function) -> LiveRefs {
    let mut refs = Vec::new();
    let bits = (0..).zip(&function.locals).map(|(index, local)| {
        (local.scalar == Scalar::Ref).then(|| {
            refs.push(Local(index));
            refs.len() - 1
        })
    });
    let bits = bits.collect();
    let nothing = FixedBitSet::with_capacity(refs.len());
    let mut analysis = Analysis {
        bits,
        after: vec![nothing.clone(); function.label_count as usize],
        at_top: vec![nothing.clone(); function.label_count as usize],
        found: FxHashMap::default(),
        has_grown: !refs.is_empty(),
    };
    while std::mem::take(&mut analysis.has_grown) {
        analysis.block(&function.body, &mut nothing.clone());
    }
    let locals = |live: FixedBitSet| live.ones().map(|bit| refs[bit]).collect();
    analysis
        .found
        .into_iter()
        .map(|(stmt, live)| (stmt, locals(live)))
        .collect()
}

struct Analysis {
    /// For each local that is a reference, its place in the sets.
    bits: Vec<Option<usize>>,
    /// For each label, what is live where a `Break` goes.
    after: Vec<FixedBitSet>,
    /// For each label, what is live where a `Continue` goes.
    at_top: Vec<FixedBitSet>,
    found: FxHashMap<*const Stmt, FixedBitSet>,
    has_grown: bool,
}

impl Analysis {
    /// Turns what is live after the block into what is live before it.
    fn block(&mut self, block: &Block, live: &mut FixedBitSet) {
        mir::recurse(|| block.iter().rev().for_each(|stmt| self.stmt(stmt, live)));
    }

    fn stmt(&mut self, stmt: &Stmt, live: &mut FixedBitSet) {
        for dest in stmt.kind.dests() {
            if let Some(bit) = self.bits[dest.index()] {
                live.remove(bit);
            }
        }
        match &stmt.kind {
            // The callee looks after its arguments.
            StmtKind::Call { .. } => {
                self.found.insert(stmt, live.clone());
            }
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                let after = live.clone();
                live.clear();
                stmt.kind.walk_blocks(|branch| {
                    let mut before = after.clone();
                    self.block(branch, &mut before);
                    live.union_with(&before);
                });
            }
            StmtKind::Block { label, body } => {
                self.after[label.0 as usize].clone_from(live);
                self.block(body, live);
            }
            StmtKind::Loop { label, body } => {
                let label = label.0 as usize;
                self.after[label].clone_from(live);
                live.clone_from(&self.at_top[label]);
                self.block(body, live);
                self.has_grown |= *live != self.at_top[label];
                self.at_top[label].clone_from(live);
            }
            StmtKind::Break(label) => live.clone_from(&self.after[label.0 as usize]),
            StmtKind::Continue(label) => live.clone_from(&self.at_top[label.0 as usize]),
            StmtKind::Return(_) | StmtKind::Fail(_) => live.clear(),
            StmtKind::Assign(..)
            | StmtKind::SetField { .. }
            | StmtKind::SetItem { .. }
            | StmtKind::SetGlobal(..)
            | StmtKind::Push { .. }
            | StmtKind::Truncate { .. } => {}
        }
        stmt.kind.walk_operands(|operand| {
            if let Operand::Local(local) = operand
                && let Some(bit) = self.bits[local.index()]
            {
                live.insert(bit);
            }
        });
        // These store their operands only after they have allocated.
        if let StmtKind::Push { .. }
        | StmtKind::Assign(_, Rvalue::NewRecord(..) | Rvalue::NewList(..)) = stmt.kind
        {
            self.found.insert(stmt, live.clone());
        }
    }
}

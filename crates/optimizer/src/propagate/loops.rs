//! What each loop may change, and so what has to be forgotten at its top.
//!
//! The writes of the whole function are listed once, in order. Those of a loop are then a range of
//! the list, so deep nesting costs no more memory than a flat function.

use std::ops::Range;

use mir::{Function, Label, Local, Operand, Rvalue, Stmt, StmtKind, Usage};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::effects::{self, Regions};

#[derive(Default)]
pub(super) struct Loops {
    /// Every write of a reassigned local, in order. The others have no value before their write.
    writes: Vec<Write>,
    loops: FxHashMap<Label, (Range<usize>, Regions)>,
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) local: Local,
    /// A write of the constant that the local holds before the loop changes nothing.
    pub(super) constant: Option<Operand>,
}

impl Loops {
    pub(super) fn new(ctx: &Context<'_>, function: &Function, usage: &Usage) -> Self {
        let mut loops = Self::default();
        loops.scan(ctx, function, usage, &function.body);
        loops
    }

    pub(super) fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    pub(super) fn changed_by(&self, label: Label) -> (&[Write], Regions) {
        let (writes, memory) = &self.loops[&label];
        (&self.writes[writes.clone()], *memory)
    }

    fn scan(
        &mut self,
        ctx: &Context<'_>,
        function: &Function,
        usage: &Usage,
        block: &[Stmt],
    ) -> Regions {
        let mut in_block = Regions::NONE;
        for Stmt { kind, .. } in block {
            let first = self.writes.len();
            let constant = match *kind {
                StmtKind::Assign(_, Rvalue::Use(value)) if value.as_local().is_none() => {
                    Some(value)
                }
                _ => None,
            };
            let dests = kind.dests().iter().filter(|&&it| usage.is_reassigned(it));
            (self.writes).extend(dests.map(|&local| Write { local, constant }));
            let mut memory = effects::writes(ctx, function, kind);
            kind.walk_blocks(|inner| memory |= self.scan(ctx, function, usage, inner));
            if let StmtKind::Loop { label, .. } = kind {
                self.loops
                    .insert(*label, (first..self.writes.len(), memory));
            }
            in_block |= memory;
        }
        in_block
    }
}

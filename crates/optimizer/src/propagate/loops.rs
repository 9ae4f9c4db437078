//! What each loop may change, and so what has to be forgotten at its top.
//!
//! The writes of the whole function are listed once, in order. Those of a loop are then a range of
//! the list, so deep nesting costs no more memory than a flat function.

use std::ops::Range;

use mir::{Function, Label, Local, Stmt, StmtKind, Usage};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::effects::{self, Regions};

#[derive(Default)]
pub(super) struct Loops {
    /// Every write of a reassigned local, in order. The others have no value before their write.
    writes: Vec<Local>,
    loops: FxHashMap<Label, (Range<usize>, Regions)>,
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

    pub(super) fn changed_by(&self, label: Label) -> (&[Local], Regions) {
        let (locals, memory) = &self.loops[&label];
        (&self.writes[locals.clone()], *memory)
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
            let dests = kind.dests().iter();
            self.writes
                .extend(dests.filter(|&&dest| usage.is_reassigned(dest)));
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

//! Blocks, branches and loops.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, JumpTableData, Value, types};
use cranelift_frontend::Switch;
use mir::{Block, Cond, Label, Operand, Stmt, StmtKind, SwitchArm};

use super::Translator;
use crate::plan::pushes_constants;

/// With fewer cases, comparing each is quicker than a jump through a table.
const MIN_TABLE_CASES: usize = 4;
/// A table may be this many times as long as it has cases.
const MAX_TABLE_SPREAD: usize = 8;
/// So many pushes of constants in a row are data, not code.
const MIN_EXTEND: usize = 16;

/// Where jumps to a label go. A block is made when the first jump needs it.
#[derive(Clone, Copy, Default)]
pub(super) struct LabelBlocks {
    after: Option<ir::Block>,
    latch: Option<ir::Block>,
}

impl Translator<'_, '_> {
    pub(super) fn block(&mut self, block: &[Stmt]) {
        let list_of = |stmt: &Stmt| match stmt.kind {
            StmtKind::Push { list, .. } if pushes_constants(stmt) => Some(list),
            _ => None,
        };
        for run in block.chunk_by(|a, b| list_of(a).is_some() && list_of(a) == list_of(b)) {
            for stmt in run {
                if !self.is_reachable {
                    return;
                }
                self.site = stmt.site;
                self.locate(|this| this.describe(stmt));
                let address = std::ptr::from_ref(stmt);
                self.live_refs = self.plan.live_refs.get(&address).map_or(&[], |refs| refs);
                self.known = self.settled.get(&address).copied().unwrap_or_default();
                if run.len() >= MIN_EXTEND {
                    self.extend(run);
                    break;
                }
                mir::recurse(|| self.stmt(stmt));
            }
        }
    }

    pub(super) fn if_stmt(&mut self, cond: &Cond, then: &Block, otherwise: &Block) {
        if self.select(cond, then, otherwise) {
            return;
        }
        let holds = self.cond(cond);
        let blocks = [self.b.create_block(), self.b.create_block()];
        self.b.ins().brif(holds, blocks[0], &[], blocks[1], &[]);
        self.branches(blocks.into_iter().zip([then, otherwise]));
    }

    pub(super) fn switch(&mut self, value: Operand, arms: &[SwitchArm], default: &Block) {
        let value = self.operand(value);
        let blocks: Vec<_> = arms.iter().map(|_| self.b.create_block()).collect();
        let otherwise = self.b.create_block();
        let cases = arms
            .iter()
            .zip(&blocks)
            .flat_map(|(arm, &block)| arm.values.iter().map(move |&case| (case, block)));
        let mut cases: Vec<_> = cases.collect();
        cases.sort_unstable();
        self.dispatch(value, &cases, otherwise);
        let bodies = arms.iter().map(|arm| &arm.body);
        self.branches(blocks.into_iter().zip(bodies).chain([(otherwise, default)]));
    }

    /// The cases are in order.
    fn dispatch(&mut self, value: Value, cases: &[(i64, ir::Block)], otherwise: ir::Block) {
        if cases.len() < MIN_TABLE_CASES {
            for &(case, block) in cases {
                let (is_case, next) = (
                    self.b.ins().icmp_imm_s(IntCC::Equal, value, case),
                    self.b.create_block(),
                );
                self.b.ins().brif(is_case, block, &[], next, &[]);
                self.begin(next);
            }
            return self.jump(otherwise, &[]);
        }
        let least = cases[0].0;
        let last_index = cases[cases.len() - 1].0.abs_diff(least);
        if last_index >= (cases.len() * MAX_TABLE_SPREAD) as u64 {
            let mut search = Switch::new();
            cases
                .iter()
                .for_each(|&(case, block)| search.set_entry((case as u64).into(), block));
            return search.emit(self.b, value, otherwise);
        }
        let index = self.b.ins().iadd_imm_s(value, least.wrapping_neg());
        let is_outside =
            self.b
                .ins()
                .icmp_imm_u(IntCC::UnsignedGreaterThan, index, last_index as i64);
        let inside = self.b.create_block();
        self.b.ins().brif(is_outside, otherwise, &[], inside, &[]);
        self.begin(inside);
        let mut targets = vec![otherwise; last_index as usize + 1];
        for &(case, block) in cases {
            targets[case.abs_diff(least) as usize] = block;
        }
        let targets: Vec<_> = targets
            .into_iter()
            .map(|block| self.b.func.dfg.block_call(block, &[]))
            .collect();
        let otherwise = self.b.func.dfg.block_call(otherwise, &[]);
        let table = self
            .b
            .create_jump_table(JumpTableData::new(otherwise, &targets));
        let index = self.b.ins().ireduce(types::I32, index);
        self.b.ins().br_table(index, table);
    }

    /// Fills each block with its statements, and goes on where they meet.
    fn branches<'a>(&mut self, branches: impl Iterator<Item = (ir::Block, &'a Block)>) {
        let mut after = None;
        for (block, body) in branches {
            if mir::ends_in_failure(body) {
                self.b.set_cold_block(block);
            }
            self.begin(block);
            self.block(body);
            after = self.leave_for(after);
        }
        after.inspect(|&after| self.begin(after));
    }

    pub(super) fn labelled_block(&mut self, label: Label, body: &Block) {
        self.block(body);
        if self.labels[label.index()].after.is_some() {
            self.break_stmt(label);
            self.begin_after(label);
        }
    }

    pub(super) fn loop_stmt(&mut self, label: Label, body: &Block) {
        if !self.counted_loop(label, body) {
            self.plain_loop(label, body);
        }
        self.begin_after(label);
    }

    /// Every iteration ends in one block, the latch, which polls.
    fn plain_loop(&mut self, label: Label, body: &Block) {
        let (top, site) = (self.b.create_block(), self.site);
        self.jump(top, &[]);
        self.b.switch_to_block(top);
        self.block(body);
        self.continue_stmt(label);
        if let Some(latch) = self.labels[label.index()].latch.take() {
            self.begin(latch);
            self.site = site;
            self.locate(|_| None);
            self.poll();
            self.leave_for(Some(top));
        }
        self.b.seal_block(top);
    }

    pub(super) fn break_stmt(&mut self, label: Label) {
        let index = label.index();
        self.labels[index].after = self.leave_for(self.labels[index].after);
    }

    pub(super) fn continue_stmt(&mut self, label: Label) {
        let index = label.index();
        self.labels[index].latch = self.leave_for(self.labels[index].latch);
    }

    fn begin_after(&mut self, label: Label) {
        if let Some(after) = self.labels[label.index()].after.take() {
            self.begin(after);
        }
    }

    /// If control gets here, jumps to the target, which is made if need be.
    fn leave_for(&mut self, target: Option<ir::Block>) -> Option<ir::Block> {
        if !std::mem::take(&mut self.is_reachable) {
            return target;
        }
        let target = target.unwrap_or_else(|| self.b.create_block());
        self.jump(target, &[]);
        Some(target)
    }
}

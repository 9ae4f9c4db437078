//! Writes out the first turn of a short loop that reads the same element on every turn.
//!
//! In `for j in 0..n { sum += a[j] * b[k][j] }`, the row `b[k]` cannot be hoisted: its check would
//! come before that of `a[j]`, and might give another error. With one turn written out, the checks
//! keep their order, and propagation finds that the later turns have the row already.

use mir::{Block, Function, Label, Local, Operand, Rvalue, Stmt, StmtKind};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::effects::{self, Regions, can_fail};
use crate::analysis::usage::Usage;
use crate::edit::{self, has_blocks, label_mut, rename_locals, size_within, stmt, walk, walk_mut};

/// A longer loop gains too little to be worth having twice.
const MAX_SIZE: usize = 48;

pub(crate) fn run(ctx: Context<'_>, function: &mut Function) {
    let usage = Usage::new(function);
    let mut body = std::mem::take(&mut function.body);
    peel_block(ctx, function, &usage, &mut body);
    function.body = body;
}

fn peel_block(ctx: Context<'_>, function: &mut Function, usage: &Usage, block: &mut Block) {
    for current in block {
        if let StmtKind::Loop { label, body } = &mut current.kind
            && let Some(survey) = Survey::new(ctx, function, *label, body)
            && survey.repeats_a_late_read(ctx, function, body)
        {
            let (after, site) = (function.new_label(), current.site);
            let first = first_turn(function, usage, &survey, body, after);
            let turns = [first, current.kind.clone()];
            current.kind = StmtKind::Block {
                label: after,
                body: turns.map(|kind| stmt(kind, site)).into(),
            };
        } else {
            (current.kind).walk_blocks_mut(|inner| peel_block(ctx, function, usage, inner));
        }
    }
}

/// What the body of one loop uses.
struct Survey {
    label: Label,
    reads: FxHashMap<Local, u32>,
    writes: FxHashMap<Local, u32>,
    memory: Regions,
}

impl Survey {
    /// `None` unless the body is short, and has no call and no loop of its own.
    fn new(ctx: Context<'_>, function: &Function, label: Label, body: &[Stmt]) -> Option<Self> {
        size_within(body, MAX_SIZE)?;
        let mut survey = Self {
            label,
            reads: FxHashMap::default(),
            writes: FxHashMap::default(),
            memory: Regions::NONE,
        };
        let mut is_simple = true;
        walk(body, |Stmt { kind, .. }| {
            is_simple &= !matches!(kind, StmtKind::Loop { .. } | StmtKind::Call { .. });
            survey.memory |= effects::writes(ctx, function, kind);
            kind.walk_operands(|operand| {
                if let Operand::Local(local) = *operand {
                    *survey.reads.entry(local).or_default() += 1;
                }
            });
            for &dest in kind.dests() {
                *survey.writes.entry(dest).or_default() += 1;
            }
        });
        is_simple.then_some(survey)
    }

    /// Whether every turn reads one and the same element, and too late for hoisting to move it.
    fn repeats_a_late_read(&self, ctx: Context<'_>, function: &Function, body: &[Stmt]) -> bool {
        let mut invariants = Vec::new();
        let mut is_late = false;
        let every_turn = body.iter().take_while(|stmt| !self.may_end_turn(stmt));
        for (at, Stmt { kind, .. }) in every_turn.enumerate() {
            let StmtKind::Assign(dest, rvalue) = kind else {
                // Hoisting gets past the loop's test by copying it.
                is_late |= at > 0 || !has_blocks(kind);
                continue;
            };
            let region =
                effects::read_region(ctx.program, rvalue, function.scalar_of((*dest).into()));
            let mut is_invariant = self.writes[dest] == 1
                && region.is_none_or(|region| !self.memory.contains(region))
                && !matches!(rvalue, Rvalue::NewRecord(..) | Rvalue::NewList(..));
            rvalue.walk_operands(|operand| {
                is_invariant &= (operand.as_local())
                    .is_none_or(|it| !self.writes.contains_key(&it) || invariants.contains(&it));
            });
            match rvalue {
                _ if !is_invariant => is_late |= can_fail(rvalue),
                Rvalue::Item(_) if is_late => return true,
                _ => invariants.push(*dest),
            }
        }
        false
    }

    fn may_end_turn(&self, stmt: &Stmt) -> bool {
        let mut may_continue = false;
        stmt.walk(&mut |inner| may_continue |= inner.kind == StmtKind::Continue(self.label));
        may_continue
    }
}

/// A copy of the body, which goes to `after` where that would leave the loop.
fn first_turn(
    function: &mut Function,
    usage: &Usage,
    survey: &Survey,
    body: &[Stmt],
    after: Label,
) -> StmtKind {
    let turn = function.new_label();
    let mut labels = FxHashMap::from_iter([(survey.label, after)]);
    let mut locals = FxHashMap::default();
    let mut body = edit::duplicate(body);
    walk_mut(&mut body, |Stmt { kind, .. }| {
        match *kind {
            StmtKind::Continue(label) if label == survey.label => *kind = StmtKind::Break(turn),
            StmtKind::Block { label, .. } => drop(labels.insert(label, function.new_label())),
            // What no other turn and no later code reads gets a local of its own, to keep its value.
            StmtKind::Assign(dest, _)
                if !usage.is_reassigned(dest)
                    && survey.reads.get(&dest) == Some(&usage.reads[dest.index()]) =>
            {
                let decl = function.locals[dest.index()].clone();
                locals.insert(dest, function.new_local(decl.scalar, decl.name));
            }
            _ => {}
        }
        rename_locals(kind, |local| *locals.get(&local).unwrap_or(&local));
        if let Some(label) = label_mut(kind) {
            *label = *labels.get(label).unwrap_or(label);
        }
    });
    StmtKind::Block { label: turn, body }
}

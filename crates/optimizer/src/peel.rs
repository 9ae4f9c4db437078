//! Loop peeling: writes out the first iteration of a short loop that reads the same element on every
//! iteration.
//!
//! ```text
//!                                   x = a[j]; row = b[k]; …
//! loop {                            loop {
//!     x = a[j]; row = b[k]; …   →       x = a[j]; row = b[k]; …
//! }                                 }
//! ```
//!
//! The row `b[k]` cannot be hoisted: its check would come before that of `a[j]`, and might give
//! another error. With one iteration written out, the checks keep their order, and the next
//! propagation finds that the loop has the row already.
//!
//! It does the same for a loop that tests a flag and then sets it, as `Iter::max` does to tell its first
//! element from the others. In the loop that is left, the flag is a constant.
//!
//! Ardö, Bolz and Fijałkowski use peeling in the same way in *Loop-Aware Optimizations in PyPy's
//! Tracing JIT* (2012).

use mir::{Block, Function, Label, Local, Operand, Rvalue, Stmt, StmtKind, Usage, walk, walk_mut};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::effects::{self, Regions, can_fail};
use crate::edit::{has_blocks, label_mut, new_local_like, rename_locals, size_within};

/// A longer loop gains too little to be worth having twice.
const MAX_SIZE: usize = 48;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let usage = Usage::new(function);
    let mut body = std::mem::take(&mut function.body);
    peel_block(ctx, function, &usage, &mut body);
    function.body = body;
}

fn peel_block(ctx: &Context<'_>, function: &mut Function, usage: &Usage, block: &mut Block) {
    for current in block {
        if let StmtKind::Loop { label, body } = &mut current.kind
            && let Some(survey) = Survey::new(ctx, function, *label, body)
            && (survey.repeats_a_late_read(ctx, function, body) || survey.settles_a_flag(body))
        {
            let (after, site) = (function.new_label(), current.site);
            let private = private_locals(usage, body);
            let first = copy_iteration(function, &private, body.clone(), *label, after);
            let iterations = [first, current.kind.clone()];
            current.kind = StmtKind::Block {
                label: after,
                body: iterations.map(|kind| Stmt::new(kind, site)).into(),
            };
        } else {
            current
                .kind
                .walk_blocks_mut(|inner| peel_block(ctx, function, usage, inner));
        }
    }
}

/// What the body of one loop uses.
struct Survey {
    label: Label,
    writes: FxHashMap<Local, u32>,
    memory: Regions,
}

impl Survey {
    /// `None` unless the body is short, and has no call and no loop of its own.
    fn new(ctx: &Context<'_>, function: &Function, label: Label, body: &[Stmt]) -> Option<Self> {
        size_within(body, MAX_SIZE)?;
        let mut survey = Self {
            label,
            writes: FxHashMap::default(),
            memory: Regions::NONE,
        };
        let mut is_simple = true;
        walk(body, |Stmt { kind, .. }| {
            is_simple &= !matches!(kind, StmtKind::Loop { .. } | StmtKind::Call { .. });
            survey.memory |= effects::writes(ctx, function, kind);
            for &dest in kind.dests() {
                *survey.writes.entry(dest).or_default() += 1;
            }
        });
        is_simple.then_some(survey)
    }

    /// Whether every iteration reads one and the same element, and too late for hoisting to move it.
    fn repeats_a_late_read(&self, ctx: &Context<'_>, function: &Function, body: &[Stmt]) -> bool {
        let mut invariants = Vec::new();
        let mut is_late = false;
        let every_iteration = body.iter().take_while(|stmt| !self.may_end_iteration(stmt));
        for (at, Stmt { kind, .. }) in every_iteration.enumerate() {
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

    /// Whether every iteration tests a local and then gives it one and the same constant.
    fn settles_a_flag(&self, body: &[Stmt]) -> bool {
        let mut tested = Vec::new();
        let mut every_iteration = body.iter().take_while(|stmt| !self.may_end_iteration(stmt));
        every_iteration.any(|Stmt { kind, .. }| match *kind {
            StmtKind::Assign(dest, Rvalue::Use(Operand::Int(_))) => {
                self.writes[&dest] == 1 && tested.contains(&dest)
            }
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                kind.walk_reads(|local| tested.push(local));
                false
            }
            _ => false,
        })
    }

    fn may_end_iteration(&self, stmt: &Stmt) -> bool {
        let mut may_continue = false;
        stmt.walk(&mut |inner| may_continue |= inner.kind == StmtKind::Continue(self.label));
        may_continue
    }
}

/// The locals of a loop that no other iteration and no later code reads.
pub(crate) fn private_locals(usage: &Usage, body: &[Stmt]) -> Vec<Local> {
    let (mut reads, mut assigned) = (FxHashMap::<Local, u32>::default(), Vec::new());
    walk(body, |Stmt { kind, .. }| {
        kind.walk_reads(|local| *reads.entry(local).or_default() += 1);
        assigned.extend(kind.dests().iter().filter(|&&it| !usage.is_reassigned(it)));
    });
    assigned.retain(|local: &Local| reads.get(local) == Some(&usage.reads[local.index()]));
    assigned
}

/// Makes one iteration of a copy of a loop's body. It goes to `after` where that would leave the loop,
/// and has its own `private` locals, so that each of those is still assigned only once.
pub(crate) fn copy_iteration(
    function: &mut Function,
    private: &[Local],
    mut body: Block,
    loop_label: Label,
    after: Label,
) -> StmtKind {
    let iteration = function.new_label();
    let mut labels = FxHashMap::from_iter([(loop_label, after)]);
    let locals = private.iter().map(|&it| (it, new_local_like(function, it)));
    let locals: FxHashMap<_, _> = locals.collect();
    walk_mut(&mut body, |Stmt { kind, .. }| {
        match *kind {
            StmtKind::Continue(label) if label == loop_label => *kind = StmtKind::Break(iteration),
            StmtKind::Block { label, .. } => drop(labels.insert(label, function.new_label())),
            _ => {}
        }
        rename_locals(kind, |local| *locals.get(&local).unwrap_or(&local));
        if let Some(label) = label_mut(kind) {
            *label = *labels.get(label).unwrap_or(label);
        }
    });
    StmtKind::Block {
        label: iteration,
        body,
    }
}

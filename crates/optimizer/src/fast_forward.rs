//! Fast-forwarding: jumps over the iterations of a loop that only count.
//!
//! An iterator cannot be asked for its tenth element, so `skip` and `step_by` take each one and count
//! down to the next that they want. Once they are fused with a list or a range, those *idle* iterations
//! do nothing but move an index, and one addition does the same:
//!
//! ```text
//! loop {                                   i = i + left; left = 0
//!     if i >= n { break }                  loop {
//!     x = xs[i]; i = i + 1                     if i >= n { break }
//!     if left > 0 {                            x = xs[i]; i = i + 1
//!         left = left - 1           →          left = 2; sum = sum + x
//!     } else {                                 i = i + left; left = 0
//!         left = 2; sum = sum + x          }
//!     }
//! }
//! ```
//!
//! The addition stops at `Int::MAX`. It may go past `n`, so nothing may read `i` or `left` once the test
//! has ended the loop. This is the *final value replacement* of other compilers, for a part of a loop.

use std::ptr;

use mir::liveness::{Liveness, Precision, Tracked};
use mir::{
    BinaryOp, Block, CompareOp, Cond, Function, Label, Local, Operand, Rvalue, Scalar, Site, Stmt,
    StmtKind, Usage, walk, walk_mut,
};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::MAX_TRACKED;
use crate::analysis::effects::can_fail;
use crate::edit::has_blocks;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let loops = find(function);
    if loops.is_empty() {
        return;
    }
    let mut body = std::mem::take(&mut function.body);
    rewrite(function, &loops, &mut body);
    function.body = body;
    ctx.has_progressed = true;
}

/// A loop that has idle iterations.
#[derive(Clone, Copy)]
struct IdleLoop {
    label: Label,
    /// Each idle iteration adds 1 to this,
    index: Local,
    /// and takes 1 from this.
    left: Local,
    /// Where in the body `left` is tested.
    test: usize,
    /// Whether that test holds when the iteration is idle.
    is_idle_if_true: bool,
}

fn find(function: &Function) -> FxHashMap<Label, IdleLoop> {
    let usage = Usage::new(function);
    let (mut by_exit, mut counters) = (FxHashMap::default(), Vec::new());
    walk(&function.body, |stmt| {
        if let StmtKind::Loop { label, body } = &stmt.kind
            && let Some((found, exit)) = IdleLoop::of(&usage, *label, body)
        {
            by_exit.insert(ptr::from_ref(exit), found);
            counters.extend([found.index, found.left]);
        }
    });
    let mut loops = FxHashMap::default();
    if by_exit.is_empty() {
        return loops;
    }
    counters.sort();
    counters.dedup();
    let tracked = Tracked::new(function, counters, MAX_TRACKED);
    Liveness::new(function, &tracked, Precision::Conservative).visit(function, |stmt, live| {
        if let Some(found) = by_exit.get(&ptr::from_ref(stmt))
            && [found.index, found.left]
                .into_iter()
                .all(|counter| tracked.is_dead(counter, live) && !reads(stmt, counter))
        {
            loops.insert(found.label, *found);
        }
    });
    loops
}

impl IdleLoop {
    /// Also gives the first statement that runs once the index has reached its end.
    fn of<'a>(usage: &Usage, label: Label, body: &'a [Stmt]) -> Option<(Self, &'a Stmt)> {
        let mut branches = (0..body.len()).filter(|&at| has_blocks(&body[at].kind));
        let (end_test, test) = (branches.next()?, branches.next()?);
        let (index, end, exit) = as_end_test(&body[end_test])?;
        let StmtKind::If {
            cond,
            then,
            otherwise,
        } = &body[test].kind
        else {
            return None;
        };
        let left = cond.lhs.as_local()?;
        let idle = match (cond.op, cond.rhs) {
            (CompareOp::Gt, Operand::Int(0)) => then,
            (CompareOp::Le, Operand::Int(0)) => otherwise,
            _ => return None,
        };

        let (head, middle) = (&body[..end_test], &body[end_test + 1..test]);
        let tail = idle.iter().chain(&body[test + 1..]);
        let tail = tail.take_while(|stmt| stmt.kind != StmtKind::Continue(label));
        let steps = steps(usage, middle.iter().chain(tail))?;

        let has_fixed_end = [index, left].into_iter().all(|counter| {
            let is_fixed = |stmt| is_temporary(usage, stmt) && !reads(stmt, counter);
            end != counter.into() && head.iter().all(is_fixed)
        });
        let only_counts = index != left
            && (steps == [(index, 1), (left, -1)] || steps == [(left, -1), (index, 1)])
            && middle.iter().all(|stmt| !reads(stmt, left));
        let found = Self {
            label,
            index,
            left,
            test,
            is_idle_if_true: cond.op == CompareOp::Gt,
        };
        (has_fixed_end && only_counts).then_some((found, exit))
    }

    /// `if left > 0 { index = min(index + left, Int::MAX); left = 0 }`
    fn jump(self, function: &mut Function, site: Site) -> Stmt {
        let stmt = |kind| Stmt::new(kind, site);
        let binary =
            |dest, op, lhs, rhs| stmt(StmtKind::Assign(dest, Rvalue::Binary(op, lhs, rhs)));
        let (index, left, max) = (self.index.into(), self.left.into(), Operand::Int(i64::MAX));
        let highest = function.new_local(Scalar::Int, None);
        let fits = Cond::new(CompareOp::Le, index, highest.into());
        let add = vec![binary(self.index, BinaryOp::Add, index, left)];
        let saturate = vec![Stmt::copy(self.index, max, site)];
        let jump = vec![
            binary(highest, BinaryOp::WrappingSub, max, left),
            stmt(StmtKind::branch(fits, add, saturate)),
            Stmt::copy(self.left, Operand::Int(0), site),
        ];
        let is_idle = Cond::new(CompareOp::Gt, left, Operand::Int(0));
        stmt(StmtKind::branch(is_idle, jump, Block::new()))
    }
}

/// The index, the end and the start of the exit in `if index >= end { exit }`.
fn as_end_test(stmt: &Stmt) -> Option<(Local, Operand, &Stmt)> {
    match &stmt.kind {
        StmtKind::If {
            cond,
            then,
            otherwise,
        } if cond.op == CompareOp::Ge && otherwise.is_empty() && then.last()?.kind.is_jump() => {
            Some((cond.lhs.as_local()?, cond.rhs, then.first()?))
        }
        _ => None,
    }
}

/// The locals that some statements add 1 or -1 to, with those numbers, if they do nothing else.
fn steps<'a>(usage: &Usage, stmts: impl Iterator<Item = &'a Stmt>) -> Option<Vec<(Local, i64)>> {
    let (mut stmts, mut steps) = (stmts.peekable(), Vec::new());
    while let Some(stmt) = stmts.next() {
        match as_step(stmt, stmts.peek().copied()) {
            Some((sum, step)) if !usage.is_reassigned(sum) => {
                steps.push(step);
                stmts.next();
            }
            _ => is_temporary(usage, stmt).then_some(())?,
        }
    }
    Some(steps)
}

/// The parts of `sum = counter + 1; counter = sum`, or of the same with `-`.
fn as_step(first: &Stmt, second: Option<&Stmt>) -> Option<(Local, (Local, i64))> {
    let StmtKind::Assign(sum, Rvalue::Binary(op, Operand::Local(counter), Operand::Int(1))) =
        first.kind
    else {
        return None;
    };
    let amount = match op {
        BinaryOp::Add | BinaryOp::WrappingAdd => 1,
        BinaryOp::Sub | BinaryOp::WrappingSub => -1,
        _ => return None,
    };
    let is_stored = second?.kind == StmtKind::Assign(counter, Rvalue::Use(sum.into()));
    is_stored.then_some((sum, (counter, amount)))
}

/// Whether a statement leaves no trace in the next iteration.
fn is_temporary(usage: &Usage, stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Assign(dest, rvalue) => !usage.is_reassigned(*dest) && !can_fail(rvalue),
        _ => false,
    }
}

fn reads(stmt: &Stmt, local: Local) -> bool {
    let mut is_read = false;
    stmt.kind.walk_reads(|read| is_read |= read == local);
    is_read
}

/// The jump goes before the loop and after each iteration, where `left` is often a constant.
fn rewrite(function: &mut Function, loops: &FxHashMap<Label, IdleLoop>, block: &mut Block) {
    for mut stmt in std::mem::take(block) {
        if let StmtKind::Loop { label, body } = &mut stmt.kind
            && let Some(found) = loops.get(label)
        {
            if let StmtKind::If { cond, .. } = &mut body[found.test].kind {
                *cond = Cond::is_true(Operand::Int(i64::from(!found.is_idle_if_true)));
            }
            let end = function.new_label();
            walk_mut(body, |Stmt { kind, .. }| {
                if *kind == StmtKind::Continue(*label) {
                    *kind = StmtKind::Break(end);
                }
            });
            let iteration = StmtKind::Block {
                label: end,
                body: std::mem::take(body),
            };
            body.push(Stmt::new(iteration, stmt.site));
            body.push(found.jump(function, stmt.site));
            block.push(found.jump(function, stmt.site));
        }
        (stmt.kind).walk_blocks_mut(|inner| rewrite(function, loops, inner));
        block.push(stmt);
    }
}

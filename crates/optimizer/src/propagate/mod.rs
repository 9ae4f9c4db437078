//! Propagation: walks a function forwards and rewrites each statement with what is known there.
//!
//! ```text
//! n = 6 * 7                           n = 42
//! a = x + n                           a = x + 42
//! b = x + n                     →     b = a
//! if a == b { r = b } else { … }      r = a
//! ```
//!
//! That is constant folding, constant propagation, common subexpression elimination, copy
//! propagation and the removal of a branch whose outcome is known. They are one pass because each
//! finding leads to the next, which is the argument of Click and Cooper, *Combining Analyses,
//! Combining Optimizations* (1995). Removing the assignments that are left unread is another's job.
//!
//! This file follows the control flow. Each branch starts from the state before it, the states are
//! joined where branches meet, and a loop forgets at its top whatever its body may change. What is
//! known is in [`values`] and [`relations`], and what it does to an assignment is in [`assign`].

mod assign;
mod explain;
mod loops;
mod relations;
mod values;

use mir::{
    Block, Callee, Cond, Function, Local, Operand, Rvalue, Site, SiteData, Stmt, StmtKind,
    SwitchArm, Usage,
};

use self::explain::Evidence;
use self::loops::{Loops, Write};
use self::values::{State, Values};
use crate::analysis::{bounds, effects, fold};
use crate::{Context, StoredConstants, edit, evaluate};
use mir::interval::Interval;

/// Work that is a pass of its own, but needs all that propagation knows and adds to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extra {
    EvaluateCalls,
    /// Until then an overflow check stays even if it cannot fail, because it tells later passes
    /// that the result is exact.
    RemoveChecks,
}

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    run_with(ctx, function, None);
}

/// Propagates with a [range](bounds) for each counter of a loop, which proves most of its indexes,
/// and turns arithmetic that cannot overflow into its unchecked form.
///
/// ```text
/// i = 0                                i = 0
/// loop '0 {                            loop '0 {
///     if i >= len { break '0 }     →       if i >= len { break '0 }
///     xs[i] = 0                            xs[unchecked i] = 0
///     i = i + 1                            i = i +% 1
/// }                                    }
/// ```
pub(crate) fn remove_checks(ctx: &mut Context<'_>, function: &mut Function) {
    run_with(ctx, function, Some(Extra::RemoveChecks));
}

pub(crate) fn run_with(ctx: &Context<'_>, function: &mut Function, extra: Option<Extra>) {
    let usage = Usage::new(function);
    let loops = Loops::new(ctx, function, &usage);
    let bounds = (extra == Some(Extra::RemoveChecks) && !loops.is_empty())
        .then(|| bounds::of_locals(function, &usage))
        .flatten();
    let mut body = std::mem::take(&mut function.body);
    let mut propagation = Propagation {
        ctx,
        extra,
        known: Values::new(ctx.program, function, usage, bounds),
        loops,
        breaks: vec![Vec::new(); function.label_count as usize],
        stored: StoredConstants::default(),
        evidence: None,
        function,
    };
    propagation.block(&mut body);
    propagation.function.body = body;
}

struct Propagation<'a> {
    ctx: &'a Context<'a>,
    extra: Option<Extra>,
    function: &'a mut Function,
    known: Values<'a>,
    loops: Loops,
    /// By label, the state at each `break` so far.
    breaks: Vec<Vec<State>>,
    stored: StoredConstants,
    /// What decided the fate of the latest check.
    evidence: Option<Evidence>,
}

impl Propagation<'_> {
    /// Returns whether control can reach the end.
    fn block(&mut self, block: &mut Block) -> bool {
        let end = block.iter_mut().position(|stmt| !self.stmt(stmt));
        if let Some(last) = end {
            edit::discard(block.drain(last + 1..));
        }
        block.retain(|stmt| match stmt.kind {
            StmtKind::Assign(dest, Rvalue::Use(source)) => source != dest.into(),
            _ => true,
        });
        end.is_none()
    }

    /// Returns whether control can reach the next statement, as does [`Self::branch`].
    fn stmt(&mut self, stmt: &mut Stmt) -> bool {
        cancellation::check();
        match self.ctx.watcher {
            Some(_) => self.rewrite_and_explain(stmt),
            None => self.rewrite(stmt),
        }
    }

    fn rewrite(&mut self, stmt: &mut Stmt) -> bool {
        match &mut stmt.kind {
            StmtKind::Assign(dest, rvalue) => self.assign(*dest, rvalue),
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                return mir::recurse(|| self.branch(stmt));
            }
            StmtKind::Block { label, body } => {
                let falls_through = mir::recurse(|| self.block(body));
                let mut exits = std::mem::take(&mut self.breaks[label.index()]);
                if falls_through && exits.is_empty() {
                    return true;
                }
                exits.extend(falls_through.then(|| self.known.state()));
                return self.known.join(&exits);
            }
            StmtKind::Loop { label, body } => {
                let (writes, memory) = self.loops.changed_by(*label);
                for &Write { local, constant } in writes {
                    if !constant.is_some_and(|it| self.known.holds(local, it)) {
                        self.known.forget(local);
                    }
                }
                self.known.clobber(memory);
                mir::recurse(|| self.block(body));
                let exits = std::mem::take(&mut self.breaks[label.index()]);
                return self.known.join(&exits);
            }
            StmtKind::Break(label) => self.breaks[label.index()].push(self.known.state()),
            StmtKind::Call { .. } => self.call(stmt),
            other => {
                other.walk_operands_mut(|operand| *operand = self.known.best_form(*operand));
                self.store(other);
            }
        }
        !stmt.kind.is_jump()
    }

    fn branch(&mut self, Stmt { kind, site }: &mut Stmt) -> bool {
        let mut exits = Vec::new();
        let taken = match kind {
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => self.visit_if(cond, site, [then, otherwise], &mut exits),
            StmtKind::Switch {
                value,
                arms,
                default,
            } => self.visit_switch(value, arms, default, &mut exits),
            _ => None,
        };
        let Some(mut taken) = taken else {
            return self.known.join(&exits);
        };
        kind.walk_blocks_mut(|untaken| edit::discard(untaken.drain(..)));
        let falls_through = self.block(&mut taken);
        *kind = edit::sequence(self.function, taken);
        falls_through
    }

    /// Returns the branch that always runs, or else visits both.
    fn visit_if(
        &mut self,
        cond: &mut Cond,
        site: &mut Site,
        [then, otherwise]: [&mut Block; 2],
        exits: &mut Vec<State>,
    ) -> Option<Block> {
        let tested = self.known.read_cond(*cond);
        if let Some(holds) = self.known.decide(tested) {
            return Some(std::mem::take(if holds { then } else { otherwise }));
        }
        let before = self.known.state();
        let (written, is_inverted) = self.known.write_cond(tested);
        *cond = written;
        // It may now test the comparison that a tag came from, whose numbers are not tags.
        if self.function.subject(*site).is_some() && self.known.comparison_behind(tested).is_some()
        {
            *site = self.function.new_site(SiteData {
                subject: None,
                ..self.function.sites[site.index()].clone()
            });
        }
        for (branch, holds) in [(&mut *then, true), (&mut *otherwise, false)] {
            self.known.restore(&before);
            self.known.assume(tested, holds);
            if self.block(branch) {
                exits.push(self.known.state());
            }
        }
        if is_inverted {
            std::mem::swap(then, otherwise);
        }
        None
    }

    fn visit_switch(
        &mut self,
        operand: &mut Operand,
        arms: &mut Vec<SwitchArm>,
        default: &mut Block,
        exits: &mut Vec<State>,
    ) -> Option<Block> {
        let value = self.known.read(*operand);
        *operand = self.known.best_form(*operand);
        let possible = self.known.interval(value);
        for arm in arms.iter_mut() {
            arm.values.retain(|&listed| possible.contains(listed));
        }
        edit::discard((arms.extract_if(.., |arm| arm.values.is_empty())).flat_map(|arm| arm.body));
        let listed: usize = arms.iter().map(|arm| arm.values.len()).sum();
        if possible.max.abs_diff(possible.min) < listed as u64
            && let Some(last) = arms.pop()
        {
            edit::discard(std::mem::replace(default, last.body));
        }
        if arms.is_empty() {
            return Some(std::mem::take(default));
        }

        let before = self.known.state();
        let arms = arms
            .iter_mut()
            .map(|arm| (arm.values.as_slice(), &mut arm.body));
        for (values, body) in arms.chain([(&[][..], default)]) {
            self.known.restore(&before);
            let values = values.iter().copied().map(Interval::only);
            if let Some(interval) = values.reduce(Interval::union) {
                self.known.narrow(value, interval);
            }
            if self.block(body) {
                exits.push(self.known.state());
            }
        }
        None
    }

    fn call(&mut self, stmt: &mut Stmt) {
        stmt.kind
            .walk_operands_mut(|operand| *operand = self.known.best_form(*operand));
        let StmtKind::Call {
            dests,
            callee,
            args,
        } = &mut stmt.kind
        else {
            return;
        };
        if let Callee::Indirect(index) = *callee
            && let Some(id) = fold::function(self.ctx.program, index)
            && self.fits(&self.ctx.program[id], dests, args)
        {
            *callee = Callee::Direct(id);
        }

        if self.extra == Some(Extra::EvaluateCalls)
            && let Some(results) = evaluate::results(self.ctx, &self.stored, &stmt.kind)
        {
            let results = stmt.kind.dests().iter().zip(results);
            let copies = results.map(|(&dest, value)| Stmt::copy(dest, value, stmt.site));
            let mut copies = copies.collect();
            self.block(&mut copies);
            stmt.kind = edit::sequence(self.function, copies);
            return;
        }
        for &dest in stmt.kind.dests() {
            self.known.define(dest);
        }
        self.known
            .clobber(effects::writes(self.ctx, self.function, &stmt.kind));
    }

    /// Code that never runs may call a word that holds a function of another type.
    fn fits(&self, callee: &Function, dests: &[Local], args: &[Operand]) -> bool {
        let scalar_of = |operand| self.function.scalar_of(operand);
        let params = callee.params().iter().map(|param| param.scalar);
        let results = dests.iter().map(|&dest| scalar_of(dest.into()));
        params.eq(args.iter().copied().map(scalar_of)) && results.eq(callee.results.iter().copied())
    }
}

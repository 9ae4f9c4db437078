//! Deforestation: does away with a list that one loop fills and another reads, by putting the body of
//! the second in place of each `push` of the first.
//!
//! ```text
//! squares = new List                       sum = 0.0
//! loop '0 {               the producer     loop '0 {
//!     if i >= n { break '0 }                   if i >= n { break '0 }
//!     x = xs[i]                                x = xs[i]
//!     y = x *. x                               y = x *. x
//!     push squares, y                          item = y
//!     i = i + 1                                sum = sum +. item
//! }                                   →        i = i + 1
//! sum = 0.0; j = 0        the middle       }
//! loop '1 {               the consumer
//!     if j >= len squares { break '1 }
//!     item = squares[j]
//!     sum = sum +. item
//!     j = j + 1
//! }
//! ```
//!
//! The consumer now runs before the producer has finished, which nothing may be able to tell. So
//! neither may write what the other uses, and one of two things must hold:
//!
//! - The producer only computes. The consumer may then do anything.
//! - The consumer changes nothing but locals and objects that nobody else can see. The producer may
//!   then print or fail, and the consumer's own failures and exits are [put off](defer) until it ends.
//!
//! Where all that stands in the way is that two locals may hold one object, as in `for (i, x) in
//! xs.enumerate() { ys[i] = x }`, the original code is kept for when they do. That is *loop versioning*.
//!
//! A payment of fuel is an effect, so metered code is left as it is. [`shape`] finds the three parts,
//! [`plan`] judges them, and [`rewrite`] joins them. In a chain, what has been joined is the producer
//! of the next link.
//!
//! The name is from Wadler, *Deforestation: Transforming Programs to Eliminate Trees* (1990), and the
//! method is that of Gill, Launchbury and Peyton Jones, *A Short Cut to Deforestation* (1993).

mod defer;
mod plan;
mod rewrite;
mod shape;
mod text;

use mir::{Function, Local, Site, Stmt, StmtKind};
use rustc_hash::FxHashSet;

use self::plan::{Plan, Refusal};
use super::NewList;
use super::census::Census;
use super::footprint::Scope;
use crate::Context;

/// The function is counted anew after each fusion, until so many statements have been in all.
const MAX_WORK: usize = 200_000;
/// The most lists that are looked at in one function.
const MAX_CANDIDATES: usize = 256;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let (mut tried, mut work) = (FxHashSet::default(), 0);
    while work < MAX_WORK && super::any_stmt(function, |it| NewList::of(ctx.program, it).is_some())
    {
        let census = Census::with_callees(ctx, function);
        let mut search = Search {
            scope: Scope {
                ctx,
                function,
                census: &census,
            },
            tried: &mut tried,
            refusals: Vec::new(),
        };
        let plan = search.block(&function.body, Place::OutsideLoops);
        let refusals = search.refusals;
        if let Some(watcher) = &mut ctx.watcher {
            for (site, refusal) in refusals {
                watcher.explain_once(function, site, format!("kept a list, as {refusal}"));
            }
            if let Some(plan) = &plan {
                watcher.explain(function, plan.site, |_| {
                    format!("removed a list, as {plan}")
                });
            }
        }
        let Some(plan) = plan else {
            return;
        };
        rewrite::run(ctx.program, function, &plan);
        ctx.has_progressed = true;
        work += census.size;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    InLoop,
    OutsideLoops,
}

/// Looks for the next list to remove.
struct Search<'a> {
    scope: Scope<'a>,
    tried: &'a mut FxHashSet<Local>,
    refusals: Vec<(Site, Refusal)>,
}

impl Search<'_> {
    /// Inner lists come first, as filling one counts against the producer that it is in.
    fn block(&mut self, block: &[Stmt], place: Place) -> Option<Plan> {
        let mut plan = None;
        for Stmt { kind, .. } in block {
            let place = match kind {
                StmtKind::Loop { .. } => Place::InLoop,
                _ => place,
            };
            kind.walk_blocks(|inner| plan = plan.take().or_else(|| self.block(inner, place)));
        }
        plan.or_else(|| (0..block.len()).find_map(|at| self.consider(&block[at..], place)))
    }

    /// Considers the list that the first of these statements makes.
    fn consider(&mut self, stmts: &[Stmt], place: Place) -> Option<Plan> {
        let made = NewList::of(self.scope.ctx.program, &stmts[0].kind)?;
        let uses = self.scope.census[made.list];
        let is_temporary =
            uses.writes == 1 && uses.other_reads() == 0 && (uses.appends == 0) == made.is_text();
        if !is_temporary || self.tried.len() == MAX_CANDIDATES || !self.tried.insert(made.list) {
            return None;
        }
        let plan = Plan::new(self.scope, made, stmts, place)?;
        plan.map_err(|refusal| self.refusals.push((stmts[0].site, refusal)))
            .ok()
    }
}

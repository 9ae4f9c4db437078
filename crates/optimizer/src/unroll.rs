//! Loop unrolling: writes out every iteration of a short loop inside another, if their number is known.
//!
//! ```text
//! dx = -1                                   dx = -1
//! loop {                                    x = xs[i + dx]; sum += x; dx += 1
//!     if dx > 1 { break }             →     x = xs[i + dx]; sum += x; dx += 1
//!     x = xs[i + dx]; sum += x; dx += 1     x = xs[i + dx]; sum += x; dx += 1
//! }
//! ```
//!
//! The next propagation finds that `dx` is a constant in each copy. And the loop around them now has
//! none inside it, so that it can be [vectorised](crate::strategy), as an image filter's should.

use mir::loops::CountedLoop;
use mir::{Block, Function, Label, Operand, Rvalue, Stmt, StmtKind, Usage};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::fold;
use crate::peel::{copy_iteration, private_locals};

const MAX_ITERATIONS: usize = 8;
/// The most statements that one loop may become, and that one function may gain.
const MAX_SIZE: usize = 200;
const MAX_GROWTH: usize = 600;
/// Each round does the innermost loops, so this is the deepest nest that is written out.
const MAX_ROUNDS: usize = 3;

/// A loop that is to be written out.
struct Unrolling {
    /// The number of iterations that pass the test.
    count: usize,
    /// The index of the test in the body.
    test: usize,
}

struct Search<'a> {
    ctx: &'a Context<'a>,
    function: &'a Function,
    budget: usize,
    found: FxHashMap<Label, Unrolling>,
}

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let mut budget = MAX_GROWTH;
    for _ in 0..MAX_ROUNDS {
        let mut search = Search {
            ctx,
            function,
            budget,
            found: FxHashMap::default(),
        };
        search.block(&function.body, 0);
        let found = search.found;
        if found.is_empty() {
            return;
        }
        budget = search.budget;
        let usage = Usage::new(function);
        let mut body = std::mem::take(&mut function.body);
        mir::walk_mut(&mut body, |stmt| {
            if let StmtKind::Loop { label, ref body } = stmt.kind
                && let Some(unrolling) = found.get(&label)
            {
                let iterations = unrolling.iterations(function, &usage, label, body);
                let body = iterations.map(|kind| Stmt::new(kind, stmt.site)).collect();
                stmt.kind = StmtKind::Block { label, body };
            }
        });
        function.body = body;
    }
}

impl Search<'_> {
    fn block(&mut self, block: &[Stmt], loop_depth: usize) {
        for (at, stmt) in block.iter().enumerate() {
            let is_loop = matches!(stmt.kind, StmtKind::Loop { .. });
            // A loop that is in no other seldom runs often enough to repay the code.
            if is_loop && loop_depth > 0 {
                self.consider(&block[..at], stmt);
            }
            (stmt.kind).walk_blocks(|inner| self.block(inner, loop_depth + usize::from(is_loop)));
        }
    }

    fn consider(&mut self, before: &[Stmt], stmt: &Stmt) -> Option<()> {
        let StmtKind::Loop { label, ref body } = stmt.kind else {
            return None;
        };
        let counted = CountedLoop::new(self.function, label, body).ok()?;
        let count = count_iterations(before, &counted)?;
        let size = count * counted.size();
        let is_affordable = size <= MAX_SIZE.min(self.budget);
        if is_affordable {
            self.budget -= size;
            let test = counted.test;
            self.found.insert(label, Unrolling { count, test });
        }
        (self.ctx.watcher.as_ref()?).explain(self.function, stmt.site, |_| match is_affordable {
            true => format!("loop {label} is written out, as it goes round {count} times"),
            false => format!("loop {label} is left, as it would become {size} statements"),
        });
        None
    }
}

/// How many iterations pass the test, if they are few and the counter has just been given a constant.
fn count_iterations(before: &[Stmt], counted: &CountedLoop<'_>) -> Option<usize> {
    let (counter, StmtKind::If { cond, .. }) = (counted.counter, &counted.body[counted.test].kind)
    else {
        return None;
    };
    let is_assignment = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Assign(..));
    let mut assignments = before.iter().rev().take_while(is_assignment);
    let latest = assignments.find(|it| it.kind.dests() == [counter.local])?;
    let (&StmtKind::Assign(_, Rvalue::Use(Operand::Int(start))), Operand::Int(step)) =
        (&latest.kind, counter.step)
    else {
        return None;
    };
    let values = std::iter::successors(Some(start), |value| value.checked_add(step));
    values.take(MAX_ITERATIONS + 1).position(|value| {
        let mut cond = *cond;
        for side in [&mut cond.lhs, &mut cond.rhs] {
            if *side == counter.local.into() {
                *side = Operand::Int(value);
            }
        }
        fold::compare(cond) == Some(true)
    })
}

impl Unrolling {
    /// Those that pass the test, and then the part of one that leaves by it.
    fn iterations(
        &self,
        function: &mut Function,
        usage: &Usage,
        label: Label,
        body: &[Stmt],
    ) -> impl Iterator<Item = StmtKind> {
        let (before_test, from_test) = body.split_at(self.test);
        let passing = [before_test, &from_test[1..]].concat();
        let mut leaving: Block = before_test.to_vec();
        (from_test[0].kind).walk_blocks(|exit| leaving.extend_from_slice(exit));
        let private = private_locals(usage, body);
        let bodies = std::iter::repeat_n(passing, self.count).chain([leaving]);
        bodies.map(move |body| copy_iteration(function, &private, body, label, label))
    }
}

//! On-stack replacement: makes a function that finishes a call which is already in one of its loops.
//!
//! A call that is stuck in a long loop would never gain from a better version of its function. So the
//! rest of that call becomes a function of its own, whose parameters are the locals that are live at
//! the top of the loop. Here a call has come to the top of `'1`:
//!
//! ```text
//! fn f(n) {                         fn f(sum, i, j) {
//!     sum = 0                           n = 1000
//!     loop '0 {                         block '0 {
//!         before                            block '2 {
//!         loop '1 { inner }    →                loop '1 { inner }
//!         after                                 after
//!     }                                     }
//!     return sum                            loop '3 { before; loop '4 { inner }; after }
//! }                                     }
//!                                       return sum
//!                                   }
//! ```
//!
//! The MIR cannot jump into a loop, so the present iteration of each outer loop is written out before
//! it. If the function is for this one call, a number that will not change, as `n` here, is a constant.
//!
//! This is the method of Fink and Qian, *Design, Implementation and Evaluation of Adaptive
//! Recompilation with On-Stack Replacement* (2003).

use mir::liveness::{Liveness, Precision, Tracked};
use mir::{
    Block, Function, Label, Local, Operand, Scalar, Site, Stmt, StmtKind, Usage, walk, walk_mut,
};
use rustc_hash::FxHashSet;

use crate::edit::{duplicate, rename_locals};

/// The rest of a call that is at the top of a loop, and the locals that are its arguments. It serves any call
/// whose locals hold the words that `known` gives.
pub fn rest_of_call(
    function: &Function,
    loop_label: Label,
    known: impl Fn(Local) -> Option<u64>,
) -> (Function, Vec<Local>) {
    let mut rest = Function {
        name: function.name.clone(),
        locals: function.locals.clone(),
        results: function.results.clone(),
        sites: function.sites.clone(),
        label_count: function.label_count,
        ..Function::default()
    };
    let body = from_loop(function, &mut rest, &function.body, loop_label);
    rest.body = body.expect("the loop is in the function");

    let (usage, mut start, mut params) = (Usage::new(&rest), Block::new(), Vec::new());
    let live = live_on_entry(&rest, &usage, assigned_before(function, loop_label));
    for &local in &live {
        let constant = known(local).filter(|_| usage.writes[local.index()] == 0);
        let value = match (rest.scalar_of(local.into()), constant) {
            (Scalar::Int, Some(word)) => Operand::Int(word as i64),
            (Scalar::Float, Some(word)) => Operand::Float(word),
            _ => {
                params.push(local);
                continue;
            }
        };
        start.push(Stmt::copy(local, value, Site::ENTRY));
    }
    rest.body.splice(..0, start);
    make_parameters(&mut rest, &params);
    (rest, params)
}

/// What is left of a block for a call that is at the top of a loop, if that is inside it.
fn from_loop(
    function: &Function,
    rest: &mut Function,
    block: &[Stmt],
    target: Label,
) -> Option<Block> {
    let mut stmts = block.iter();
    let mut left = stmts.find_map(|stmt| from_loop_in(function, rest, stmt, target))?;
    if !left.last().is_some_and(|last| last.kind.is_jump()) {
        left.extend(stmts.cloned());
    }
    Some(left)
}

fn from_loop_in(
    function: &Function,
    rest: &mut Function,
    stmt: &Stmt,
    target: Label,
) -> Option<Block> {
    cancellation::check();
    if stmt.kind.declared_label() == Some(target) {
        return Some(vec![stmt.clone()]);
    }
    let mut left = None;
    stmt.kind.walk_blocks(|inner| {
        left = left
            .take()
            .or_else(|| from_loop(function, rest, inner, target));
    });
    let mut left = left?;
    let block = |label, body| Stmt::new(StmtKind::Block { label, body }, stmt.site);
    Some(match stmt.kind {
        StmtKind::Block { label, .. } => vec![block(label, left)],
        StmtKind::Loop { label, .. } => {
            let iteration = rest.new_label();
            walk_mut(&mut left, |stmt| {
                if stmt.kind == StmtKind::Continue(label) {
                    stmt.kind = StmtKind::Break(iteration);
                }
            });
            let mut iterations = vec![block(iteration, left)];
            let is_own = own_locals(function, stmt, label);
            iterations.extend(duplicate(rest, std::slice::from_ref(stmt), |it| {
                is_own[it.index()]
            }));
            vec![block(label, iterations)]
        }
        _ => left,
    })
}

/// Which locals only one iteration of a loop uses. A copy of the loop gets new ones, or they would seem to
/// be used outside it, and the JIT would make slower code of both.
fn own_locals(function: &Function, loop_stmt: &Stmt, label: Label) -> Vec<bool> {
    let mut reads_outside = Usage::new(function).reads;
    loop_stmt.walk(&mut |stmt| stmt.kind.walk_reads(|it| reads_outside[it.index()] -= 1));
    let mut is_own = Vec::from_iter(reads_outside.into_iter().map(|count| count == 0));
    for local in assigned_before(function, label) {
        is_own[local.index()] = false;
    }
    is_own
}

/// Only these can be live at the top of the loop, as the first way there runs no later statement.
fn assigned_before(function: &Function, loop_label: Label) -> Vec<Local> {
    let mut assigned = Vec::from_iter(function.local_ids().take(function.param_count));
    let mut is_before = true;
    walk(&function.body, |stmt| {
        is_before &= stmt.kind.declared_label() != Some(loop_label);
        if is_before {
            assigned.extend_from_slice(stmt.kind.dests());
        }
    });
    assigned
}

fn live_on_entry(function: &Function, usage: &Usage, candidates: Vec<Local>) -> Vec<Local> {
    let candidates = candidates
        .into_iter()
        .filter(|it| usage.reads[it.index()] > 0);
    let tracked = Tracked::new(function, candidates, usize::MAX);
    let mut live = Vec::new();
    Liveness::new(function, &tracked, Precision::Exact)
        .visit(function, |_, _| {})
        .for_each(|number| live.push(tracked.locals[number]));
    live
}

/// Renumbers the locals so that these come first.
fn make_parameters(function: &mut Function, params: &[Local]) {
    let is_param = FxHashSet::from_iter(params);
    let others = function.local_ids().filter(|it| !is_param.contains(it));
    let order = Vec::from_iter(params.iter().copied().chain(others));
    let mut new_numbers = vec![Local(0); order.len()];
    for (new, old) in (0..).zip(&order) {
        new_numbers[old.index()] = Local(new);
    }
    walk_mut(&mut function.body, |stmt| {
        rename_locals(&mut stmt.kind, |local| new_numbers[local.index()]);
    });
    function.locals = (order.iter().map(|old| function.locals[old.index()].clone())).collect();
    function.param_count = params.len();
}

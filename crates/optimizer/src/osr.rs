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
//! it. The function serves this one call, so a number that will not change, as `n` here, is a constant.
//!
//! This is the method of Fink and Qian, *Design, Implementation and Evaluation of Adaptive
//! Recompilation with On-Stack Replacement* (2003).

use mir::liveness::{Liveness, Precision, Tracked};
use mir::{
    Block, Function, Label, Local, Operand, Scalar, Site, Stmt, StmtKind, Usage, walk, walk_mut,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{label_mut, rename_locals};

/// The rest of a call that is at the top of a loop, and its arguments. `word_of` reads the call's locals.
pub fn rest_of_call(
    function: &Function,
    loop_label: Label,
    word_of: impl Fn(Local) -> u64,
) -> (Function, Vec<u64>) {
    let mut rest = Function {
        name: function.name.clone(),
        locals: function.locals.clone(),
        results: function.results.clone(),
        sites: function.sites.clone(),
        label_count: function.label_count,
        ..Function::default()
    };
    let body = from_loop(&mut rest, &function.body, loop_label);
    rest.body = body.expect("the loop is in the function");

    let (usage, mut start, mut params) = (Usage::new(&rest), Block::new(), Vec::new());
    let live = live_on_entry(&rest, &usage, assigned_before(function, loop_label));
    for &local in &live {
        let is_constant = usage.writes[local.index()] == 0;
        let value = match rest.scalar_of(local.into()) {
            Scalar::Int if is_constant => Operand::Int(word_of(local) as i64),
            Scalar::Float if is_constant => Operand::Float(word_of(local)),
            _ => {
                params.push(local);
                continue;
            }
        };
        start.push(Stmt::copy(local, value, Site::ENTRY));
    }
    rest.body.splice(..0, start);
    make_parameters(&mut rest, &params);
    (rest, params.into_iter().map(word_of).collect())
}

/// What is left of a block for a call that is at the top of a loop, if that is inside it.
fn from_loop(rest: &mut Function, block: &[Stmt], target: Label) -> Option<Block> {
    let mut stmts = block.iter();
    let mut left = stmts.find_map(|stmt| from_loop_in(rest, stmt, target))?;
    if !left.last().is_some_and(|last| last.kind.is_jump()) {
        left.extend(stmts.cloned());
    }
    Some(left)
}

fn from_loop_in(rest: &mut Function, stmt: &Stmt, target: Label) -> Option<Block> {
    cancellation::check();
    if stmt.kind.declared_label() == Some(target) {
        return Some(vec![stmt.clone()]);
    }
    let mut left = None;
    stmt.kind.walk_blocks(|inner| {
        left = left.take().or_else(|| from_loop(rest, inner, target));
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
            let later_iterations = with_new_labels(rest, stmt.clone());
            vec![block(label, vec![block(iteration, left), later_iterations])]
        }
        _ => left,
    })
}

fn with_new_labels(function: &mut Function, mut stmt: Stmt) -> Stmt {
    let mut new_labels = FxHashMap::default();
    stmt.walk_mut(&mut |stmt| {
        if let Some(label) = stmt.kind.declared_label() {
            new_labels.insert(label, function.new_label());
        }
        if let Some(label) = label_mut(&mut stmt.kind) {
            *label = new_labels.get(label).copied().unwrap_or(*label);
        }
    });
    stmt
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

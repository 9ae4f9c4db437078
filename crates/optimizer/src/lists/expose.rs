//! Inlines the function that builds a list and the one that reads it, if nothing else uses the list.
//!
//! ```text
//! pairs = call enumerate(xs)              pairs = new List; loop { … push pairs, … }
//! total = call checksum(pairs)      →     loop { … pairs[i] … }
//! ```
//!
//! Beside a callee's loop a call costs little, so [`crate::inline`] leaves most of these. But the list
//! can go only once both loops are in one function.

use mir::{Function, Local, Native, Program, Rvalue, Stmt, StmtKind, walk, walk_mut};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;
use super::counted::Counted;
use super::{NewList, native_call, small_callee};
use crate::Context;
use crate::inline;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let lists = temporary_lists(ctx, function);
    if lists.is_empty() {
        return;
    }
    let mut body = std::mem::take(&mut function.body);
    walk_mut(&mut body, |stmt| {
        let mut has_list = stmt.kind.dests().iter().any(|it| lists.contains(it));
        stmt.kind.walk_reads(|it| has_list |= lists.contains(&it));
        let Some(template) = small_callee(ctx, stmt).filter(|_| has_list) else {
            return;
        };
        let Some(left) = ctx.inline_budget.checked_sub(template.size) else {
            return;
        };
        if let Some(watcher) = &ctx.watcher {
            watcher.explain(function, stmt.site, |_| {
                let name = &template.function.name;
                format!("inlined, as `{name}` builds or reads a list that has no other use")
            });
        }
        inline::expand(function, stmt, &template.function);
        (ctx.inline_budget, ctx.has_progressed) = (left, true);
    });
    function.body = body;
}

/// The new lists that one loop may be all that reads.
fn temporary_lists(ctx: &Context<'_>, function: &Function) -> FxHashSet<Local> {
    let mut lists = FxHashMap::<Local, Readers>::default();
    let mut has_call = false;
    walk(&function.body, |stmt| {
        let template = small_callee(ctx, stmt);
        if let (Some(template), StmtKind::Call { args, .. }) = (template, &stmt.kind) {
            for (param, arg) in template.function.local_ids().zip(args) {
                if let Some(readers) = arg.as_local().and_then(|it| lists.get_mut(&it)) {
                    readers.calls += u32::from(only_reads(ctx.program, &template.function, param));
                    has_call = true;
                }
            }
        }
        if let StmtKind::Assign(_, Rvalue::Item(item)) = stmt.kind
            && let Some(readers) = item.list.as_local().and_then(|it| lists.get_mut(&it))
        {
            readers.is_indexed |= item.is_checked;
        }
        let is_built = template.is_some_and(|it| returns_new_list(ctx.program, &it.function));
        let is_result = function.sites[stmt.site.index()].inlined_at.is_some()
            || native_call(ctx.program, &stmt.kind).is_some();
        if is_built || (is_result && makes_list(ctx.program, &stmt.kind)) {
            lists.insert(stmt.kind.dests()[0], Readers::default());
            has_call |= is_built;
        }
    });
    if !has_call {
        return FxHashSet::default();
    }
    let census = Census::new(ctx.program, function);
    lists.retain(|&list, readers| {
        let uses = census[list];
        let loops = readers.calls + u32::from(uses.items > 0);
        uses.writes == 1 && uses.other_reads() == readers.calls && loops == 1 && !readers.is_indexed
    });
    lists.into_keys().collect()
}

#[derive(Default)]
struct Readers {
    /// The calls that are given the list and only read it.
    calls: u32,
    /// Whether an element is read at an index that needs a check, which that of a `for` does not.
    is_indexed: bool,
}

fn makes_list(program: &Program, kind: &StmtKind) -> bool {
    NewList::of(program, kind).is_some()
        || matches!(
            native_call(program, kind),
            Some((Native::ListSlice | Native::ListSublist, _))
        )
}

/// Whether it returns a slice, or a list that it only appends to in loops that are sure to end.
fn returns_new_list(program: &Program, function: &Function) -> bool {
    let Some(StmtKind::Return(values)) = function.body.last().map(|it| &it.kind) else {
        return false;
    };
    let makes_result =
        |stmt: &&Stmt| makes_list(program, &stmt.kind) && *values == [stmt.kind.dests()[0].into()];
    let Some(made) = function.body.iter().find(makes_result) else {
        return false;
    };
    let uses = Census::new(program, function)[made.kind.dests()[0]];
    let (mut has_loop, mut loops_end) = (false, true);
    walk(&function.body, |stmt| {
        if let StmtKind::Loop { label, body } = &stmt.kind {
            (has_loop, loops_end) = (true, loops_end && Counted::of(*label, body).is_some());
        }
    });
    let is_slice = NewList::of(program, &made.kind).is_none();
    uses.reads == uses.appends + uses.returns && loops_end && (has_loop || is_slice)
}

/// Whether it reads the elements of a parameter, and does nothing else with it.
fn only_reads(program: &Program, function: &Function, param: Local) -> bool {
    let uses = Census::new(program, function)[param];
    uses.items > 0 && uses.reads == uses.items + uses.lens
}

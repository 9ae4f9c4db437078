//! Copy coalescing: gives the two sides of a copy one local, where their values are never needed at
//! the same time.
//!
//! ```text
//! t = i + 1
//! i = t               →     i = i + 1
//! ```
//!
//! Two locals *interfere* if one is written while the other is live. The pass takes the copies one
//! by one, those in the deepest loops first, and merges their sides unless they interfere. It comes
//! last, because the other passes know more about a local that is assigned once.
//!
//! It is from Chaitin and others, *Register Allocation via Coloring* (1981).

use std::cmp::Reverse;

use mir::liveness::{BitSet, Liveness, Precision, Tracked};
use mir::{Block, Function, Local, Operand, Rvalue, Stmt, StmtKind};

use crate::Context;
use crate::analysis::MAX_TRACKED;
use crate::edit::rename_locals;

/// Locals that will be one. The groups are a union-find forest over the tracked locals.
struct Group {
    members: BitSet,
    /// The locals that are live where a member is written.
    interference: BitSet,
    merged_into: Option<usize>,
}

pub(crate) fn run(_: &mut Context<'_>, function: &mut Function) {
    let mut copies = Vec::new();
    collect_copies(&function.body, 0, &mut copies);
    if copies.is_empty() {
        return;
    }
    copies.sort_by_key(|&(loop_depth, _)| Reverse(loop_depth));
    let copied = copies.iter().flat_map(|&(_, sides)| sides);
    let tracked = Tracked::new(function, copied, MAX_TRACKED);
    let mut groups = find_interference(function, &tracked);

    // A parameter has to keep its place, and a listing reads better with names.
    let rank = |number: usize| {
        let local = tracked.locals[number];
        let is_named = function.locals[local.index()].name.is_some();
        (local.index() >= function.param_count, !is_named, local)
    };
    for (_, sides) in copies {
        if let [Some(dest), Some(source)] = sides.map(|local| tracked.number(local)) {
            let mut roots = [dest, source].map(|number| root(&groups, number));
            roots.sort_by_key(|&number| rank(number));
            try_merge(&mut groups, roots);
        }
    }

    let rename = |local| match tracked.number(local) {
        Some(number) => tracked.locals[root(&groups, number)],
        None => local,
    };
    rewrite(&mut function.body, &rename);
}

fn as_copy(kind: &StmtKind) -> Option<[Local; 2]> {
    match *kind {
        StmtKind::Assign(dest, Rvalue::Use(Operand::Local(source))) => Some([dest, source]),
        _ => None,
    }
}

fn collect_copies(block: &[Stmt], loop_depth: usize, copies: &mut Vec<(usize, [Local; 2])>) {
    for Stmt { kind, .. } in block {
        copies.extend(as_copy(kind).map(|sides| (loop_depth, sides)));
        let loop_depth = loop_depth + usize::from(matches!(kind, StmtKind::Loop { .. }));
        kind.walk_blocks(|inner| collect_copies(inner, loop_depth, copies));
    }
}

fn find_interference(function: &Function, tracked: &Tracked) -> Vec<Group> {
    let alone = |number| {
        let mut members = tracked.empty_set();
        members.insert(number);
        Group {
            members,
            interference: tracked.empty_set(),
            merged_into: None,
        }
    };
    let mut groups: Vec<_> = (0..tracked.locals.len()).map(alone).collect();
    let mut write_together = |dests: &[Local], mut live: BitSet| {
        let numbers = || dests.iter().filter_map(|&dest| tracked.number(dest));
        numbers().for_each(|number| live.insert(number));
        numbers().for_each(|number| groups[number].interference.union(&live));
    };

    let params: Vec<_> = (0..function.param_count as u32).map(Local).collect();
    let mut liveness = Liveness::new(function, tracked, Precision::Conservative);
    let on_entry = liveness.visit(function, |stmt, live| {
        let mut live = live.clone();
        // A copy leaves its source equal to its destination, so the two do not interfere.
        if let Some(source) = as_copy(&stmt.kind).and_then(|[_, source]| tracked.number(source)) {
            live.remove(source);
        }
        write_together(stmt.kind.dests(), live);
    });
    write_together(&params, on_entry);
    groups
}

fn root(groups: &[Group], mut number: usize) -> usize {
    while let Some(parent) = groups[number].merged_into {
        number = parent;
    }
    number
}

fn try_merge(groups: &mut [Group], roots: [usize; 2]) {
    let Ok([kept, other]) = groups.get_disjoint_mut(roots) else {
        return;
    };
    if !kept.interference.intersects(&other.members)
        && !other.interference.intersects(&kept.members)
    {
        kept.members.union(&other.members);
        kept.interference.union(&other.interference);
        other.merged_into = Some(roots[0]);
    }
}

fn rewrite(block: &mut Block, rename: &impl Fn(Local) -> Local) {
    block.retain_mut(|Stmt { kind, .. }| {
        rename_locals(kind, rename);
        kind.walk_blocks_mut(|inner| rewrite(inner, rename));
        as_copy(kind).is_none_or(|[dest, source]| dest != source)
    });
}

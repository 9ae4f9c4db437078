//! Gives the two sides of a copy one local, where their values are never needed at the same time.
//!
//! `t = i + 1; i = t` becomes `i = i + 1`. This is Chaitin's coalescing, and it comes last because
//! the other passes know more about a local that is assigned once.

use std::cmp::Reverse;

use mir::{Block, Function, Local, Operand, Rvalue, Stmt, StmtKind};

use crate::analysis::liveness::{self, BitSet, Tracked};
use crate::edit::rename_locals;

/// Locals that will be one.
#[derive(Clone)]
struct Group {
    members: BitSet,
    /// The locals that are live where a member is written.
    conflicts: BitSet,
    merged_into: Option<usize>,
}

/// Returns whether there were any copies.
pub(crate) fn run(function: &mut Function) -> bool {
    let mut copies = Vec::new();
    collect_copies(&function.body, 0, &mut copies);
    if copies.is_empty() {
        return false;
    }
    copies.sort_by_key(|&(loop_depth, _)| Reverse(loop_depth));
    let tracked = Tracked::new(function, copies.iter().flat_map(|&(_, sides)| sides));
    let mut groups = find_conflicts(function, &tracked);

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
    true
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

fn find_conflicts(function: &mut Function, tracked: &Tracked) -> Vec<Group> {
    let alone = |number| {
        let mut members = tracked.empty_set();
        members.insert(number);
        Group {
            members,
            conflicts: tracked.empty_set(),
            merged_into: None,
        }
    };
    let mut groups: Vec<_> = (0..tracked.locals.len()).map(alone).collect();
    let mut write_together = |dests: &[Local], mut live: BitSet| {
        let numbers = || dests.iter().filter_map(|&dest| tracked.number(dest));
        numbers().for_each(|number| live.insert(number));
        numbers().for_each(|number| groups[number].conflicts.union(&live));
    };

    let params: Vec<_> = (0..function.param_count as u32).map(Local).collect();
    let on_entry = liveness::retain(function, tracked, |stmt, live| {
        let mut live = live.clone();
        // A copy leaves its source equal to its destination, which is no conflict.
        if let Some(source) = as_copy(&stmt.kind).and_then(|[_, source]| tracked.number(source)) {
            live.remove(source);
        }
        write_together(stmt.kind.dests(), live);
        true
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
    if !kept.conflicts.intersects(&other.members) && !other.conflicts.intersects(&kept.members) {
        kept.members.union(&other.members);
        kept.conflicts.union(&other.conflicts);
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

//! Finds the locals that a loop only carries to its exit, such as the words of the best item so far.
//!
//! ```text
//! loop '0 {
//!     …
//!     if distance < limit { limit = distance; best0 = x; best1 = y; … }
//! }
//! return best0, best1, …
//! ```
//!
//! Each is live all through the loop, though no iteration reads what an earlier one left. Where there
//! are many, the register allocator spills what the loop does use, and shuffles them at every jump.
//! In the frame they cost a store when they change, and nothing otherwise.

use mir::{Function, Local, Stmt, StmtKind, Usage, walk};
use rustc_hash::{FxHashMap, FxHashSet};

/// Fewer than this many find registers that are free.
const MIN_CARRIED: usize = 6;

/// Those of each innermost loop that has many.
pub(crate) fn carried_locals(function: &Function) -> Vec<Local> {
    let mut loops = Vec::new();
    find_innermost_loops(&function.body, &mut loops);
    if loops.is_empty() {
        return Vec::new();
    }
    let usage = Usage::new(function);
    let in_loop = |body: &[Stmt]| {
        let (mut written, mut reads) = (Vec::new(), FxHashMap::<Local, u32>::default());
        walk(body, |stmt| {
            written.extend(
                stmt.kind
                    .dests()
                    .iter()
                    .filter(|&&it| usage.is_reassigned(it)),
            );
            (stmt.kind).walk_reads(|local| *reads.entry(local).or_default() += 1);
        });
        let mut needed = FxHashSet::default();
        find_needed(body, &mut FxHashSet::default(), &mut needed);
        let is_read_outside = |it: &Local| usage.reads[it.index()] > *reads.get(it).unwrap_or(&0);
        written.retain(|local| is_read_outside(local) && !needed.contains(local));
        written.sort_unstable();
        written.dedup();
        written
    };
    let carried = loops.into_iter().map(in_loop);
    carried
        .filter(|it| it.len() >= MIN_CARRIED)
        .flatten()
        .collect()
}

fn find_innermost_loops<'a>(block: &'a [Stmt], loops: &mut Vec<&'a [Stmt]>) {
    for stmt in block {
        let count = loops.len();
        (stmt.kind).walk_blocks(|inner| find_innermost_loops(inner, loops));
        if let StmtKind::Loop { body, .. } = &stmt.kind
            && loops.len() == count
        {
            loops.push(body);
        }
    }
}

/// Adds to `needed` each local that is read where it may not have been `assigned` in this iteration.
fn find_needed(block: &[Stmt], assigned: &mut FxHashSet<Local>, needed: &mut FxHashSet<Local>) {
    let mut assigned_here = Vec::new();
    for Stmt { kind, .. } in block {
        kind.walk_reads(|local| {
            if !assigned.contains(&local) {
                needed.insert(local);
            }
        });
        assigned_here.extend(kind.dests().iter().filter(|&&dest| assigned.insert(dest)));
        kind.walk_blocks(|inner| find_needed(inner, assigned, needed));
    }
    for local in assigned_here {
        assigned.remove(local);
    }
}

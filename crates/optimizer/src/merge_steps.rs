//! Tail merging: gives a loop one step again, where each `continue` has had a copy of it.
//!
//! ```text
//! loop '0 {                                  loop '0 {
//!     if x < 0 { i = i + 1; continue }           block '1 {
//!     work                              →            if x < 0 { break '1 }
//!     i = i + 1                                      work
//! }                                              }
//!                                                i = i + 1
//!                                            }
//! ```
//!
//! That is how a `for` over a range comes from the HIR. With one step, it is a [counted](mir::loops) loop.
//! The pass runs before any other, while the copies are still alike. See Muchnick, *Advanced Compiler
//! Design and Implementation* (1997), chapter 18, where it is also called cross jumping.

use mir::{Block, Function, Label, Stmt, StmtKind, Usage, walk, walk_mut};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::edit::{rename_locals, size_within};

/// A larger loop would not be counted anyway.
const MAX_SIZE: usize = 200;
const MAX_STEP_SIZE: usize = 8;

pub(crate) fn run(_: &mut Context<'_>, function: &mut Function) {
    let mut continued = Vec::new();
    walk(&function.body, |stmt| {
        if let StmtKind::Continue(label) = stmt.kind {
            continued.push(label);
        }
    });
    if continued.is_empty() {
        return;
    }
    continued.sort_unstable();
    let usage = Usage::new(function);
    let mut body = std::mem::take(&mut function.body);
    walk_mut(&mut body, |stmt| {
        if let StmtKind::Loop { label, body } = &mut stmt.kind
            && continued.binary_search(label).is_ok()
            && size_within(body, MAX_SIZE).is_some()
            && merge(function, &usage, *label, body).is_none()
            && let Some(StmtKind::If {
                then, otherwise, ..
            }) = body.last_mut().map(|it| &mut it.kind)
            && only_breaks(otherwise)
        {
            // The work of a `while` is inside its test.
            merge(function, &usage, *label, then);
        }
    });
    function.body = body;
}

fn only_breaks(block: &[Stmt]) -> bool {
    matches!(block, [only] if matches!(only.kind, StmtKind::Break(_)))
}

/// `block` is the one at whose end an iteration ends. Gives `None` if it is left as it is.
fn merge(function: &mut Function, usage: &Usage, label: Label, block: &mut Block) -> Option<()> {
    let continues = StmtKind::Continue(label);
    let (mut first, mut last, mut copies) = (None, 0, Vec::new());
    for (at, stmt) in block.iter().enumerate() {
        let count = copies.len();
        stmt.walk(&mut |inner| {
            inner.kind.walk_blocks(|branch| {
                let ending = branch.split_last().filter(|(end, _)| end.kind == continues);
                copies.extend(ending.map(|(_, before)| before));
            });
        });
        if copies.len() > count {
            (first, last) = (first.or(Some(at)), at);
        }
    }
    let first = first.filter(|_| !block[block.len() - 1].kind.is_jump())?;
    let longest = MAX_STEP_SIZE.min(block.len() - last - 1);
    let size = (1..=longest).rev().find(|&size| {
        let step = &block[block.len() - size..];
        let is_copy = |copy: &&[Stmt]| {
            (copy.len().checked_sub(size))
                .is_some_and(|at| is_alike(function, usage, &copy[at..], step))
        };
        copies.iter().all(is_copy)
    })?;

    let (end, site) = (function.new_label(), block[first].site);
    let mut body: Block = block.drain(first..block.len() - size).collect();
    walk_mut(&mut body, |stmt| {
        stmt.kind.walk_blocks_mut(|branch| {
            if let Some(jump) = branch.pop_if(|it| it.kind == continues) {
                branch.truncate(branch.len() - size);
                branch.push(Stmt::new(StmtKind::Break(end), jump.site));
            }
        });
    });
    block.insert(first, Stmt::new(StmtKind::Block { label: end, body }, site));
    Some(())
}

/// Whether two runs of statements come from one source and differ only in their temporaries.
fn is_alike(function: &Function, usage: &Usage, copy: &[Stmt], original: &[Stmt]) -> bool {
    let mut originals = Vec::new();
    walk(original, |stmt| originals.push(stmt));
    let (mut originals, mut renamed) = (originals.into_iter(), FxHashMap::default());
    let mut copy = copy.to_vec();
    walk_mut(&mut copy, |stmt| {
        let Some(original) = originals.next() else {
            return;
        };
        for (&dest, &like) in stmt.kind.dests().iter().zip(original.kind.dests()) {
            if !usage.is_reassigned(dest) && !usage.is_reassigned(like) {
                renamed.insert(dest, like);
            }
        }
        rename_locals(&mut stmt.kind, |local| {
            *renamed.get(&local).unwrap_or(&local)
        });
        if function.sites[stmt.site.index()] == function.sites[original.site.index()] {
            stmt.site = original.site;
        }
    });
    copy == original
}

//! Code sinking: puts off reading the words of a wide element until they are needed.
//!
//! An element is read whole, as a copy. A loop that searches a list often tests a few of its words, and
//! uses the rest only when it has found something:
//!
//! ```text
//! key = xs[i].0                        key = xs[i].0
//! size = xs[i].1                 →     if key != wanted { break '1 }
//! if key != wanted { break '1 }        size = xs[i].1
//! total = total + size                 total = total + size
//! ```
//!
//! Each load moves down its block, and into the one inner block that has all its uses, but never into a
//! loop. It stops at its first use, and at whatever may change the element, the list or the index.

use mir::{Block, Function, Item, Local, Rvalue, Stmt, StmtKind, Stride, Usage, walk};

use crate::Context;
use crate::analysis::effects;
use crate::edit::{has_blocks, size_within};

/// The words of a narrower element are too few to crowd the registers.
const MIN_WORDS: u32 = 4;
/// So many loads may be on their way at once, past statements of up to this size.
const MAX_MOVING: usize = 32;
const MAX_PASSED_SIZE: usize = 200;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let mut has_wide_loads = false;
    walk(&function.body, |stmt| {
        has_wide_loads |= wide_load(stmt).is_some()
    });
    if !has_wide_loads {
        return;
    }
    let (usage, is_ssa) = (Usage::new(function), mir::ssa_locals(function));
    let mut body = std::mem::take(&mut function.body);
    let sinker = Sinker {
        ctx,
        function,
        usage,
        is_ssa,
    };
    sinker.block(&mut body, Vec::new());
    function.body = body;
}

struct Sinker<'a> {
    ctx: &'a Context<'a>,
    function: &'a Function,
    usage: Usage,
    /// Every read of such a local is in the rest of the block that assigns it.
    is_ssa: Vec<bool>,
}

/// A load that has been taken out of its place.
struct Load {
    stmt: Stmt,
    dest: Local,
    item: Item,
}

/// Where a load goes when it meets a statement.
#[derive(PartialEq)]
enum Way {
    Before,
    Past,
    /// Into the block of the statement that has this index.
    Into(usize),
}

impl Sinker<'_> {
    /// `moving` are the loads that come in from outside.
    fn block(&self, block: &mut Block, mut moving: Vec<Load>) {
        for mut stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
            let mut entering = Vec::new();
            for load in std::mem::take(&mut moving) {
                match self.way(&load, &stmt) {
                    Way::Before => block.push(load.stmt),
                    Way::Past => moving.push(load),
                    Way::Into(index) => entering.push((index, load)),
                }
            }
            let mut index = 0;
            stmt.kind.walk_blocks_mut(|inner| {
                let loads = entering.extract_if(.., |it| it.0 == index).map(|it| it.1);
                self.block(inner, loads.collect());
                index += 1;
            });
            match wide_load(&stmt) {
                Some((dest, item)) if self.is_ssa[dest.index()] && moving.len() < MAX_MOVING => {
                    moving.push(Load { stmt, dest, item });
                }
                _ => block.push(stmt),
            }
        }
        block.extend(moving.into_iter().map(|load| load.stmt));
    }

    fn way(&self, load: &Load, stmt: &Stmt) -> Way {
        let whole = std::slice::from_ref(stmt);
        if stmt.kind.is_jump() || size_within(whole, MAX_PASSED_SIZE).is_none() {
            return Way::Before;
        }
        if reads(whole, load.dest) == 0 {
            return match self.may_spoil(stmt, load.item) {
                true => Way::Before,
                false => Way::Past,
            };
        }
        let (mut way, mut index) = (Way::Before, 0);
        if has_blocks(&stmt.kind) && !matches!(stmt.kind, StmtKind::Loop { .. }) {
            stmt.kind.walk_blocks(|inner| {
                if reads(inner, load.dest) == self.usage.reads[load.dest.index()] {
                    way = Way::Into(index);
                }
                index += 1;
            });
        }
        way
    }

    /// Whether the element might be another after the statement. A call counts in any case, as the
    /// list would have to be kept across it.
    fn may_spoil(&self, stmt: &Stmt, item: Item) -> bool {
        let mut may_spoil = false;
        walk(std::slice::from_ref(stmt), |Stmt { kind, .. }| {
            let mut dests = kind.dests().iter();
            may_spoil |= matches!(kind, StmtKind::Call { .. })
                || dests.any(|&dest| [item.list, item.index].contains(&dest.into()))
                || effects::writes(self.ctx, self.function, kind) != effects::Regions::NONE;
        });
        may_spoil
    }
}

/// A load that cannot fail, of a word of a wide element.
fn wide_load(stmt: &Stmt) -> Option<(Local, Item)> {
    match stmt.kind {
        StmtKind::Assign(dest, Rvalue::Item(item))
            if !item.is_checked && matches!(item.stride, Stride::Words(MIN_WORDS..)) =>
        {
            Some((dest, item))
        }
        _ => None,
    }
}

fn reads(block: &[Stmt], local: Local) -> u32 {
    let mut count = 0;
    walk(block, |stmt| {
        stmt.kind
            .walk_reads(|read| count += u32::from(read == local))
    });
    count
}

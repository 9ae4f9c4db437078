//! Removes the [write barriers](mir::barrier) that could never find anything to do.
//!
//! A barrier matters only if the collector has already looked at the object. It runs only at a
//! *safepoint*, which is a call or an allocation, so it has not seen an object that was made since
//! the last of those. And until the next, it has no need to be told the same thing twice:
//!
//! ```text
//! pair%2 = new List(capacity 2)
//! push pair%2, a%0
//! barrier pair%2, a%0               removed: the list is new, and the push had room
//! node%1.left = pair%2
//! barrier node%1, pair%2
//! node%1.right = pair%2
//! barrier node%1, pair%2            removed: the same as the one above
//! ```

use mir::{Block, Function, Operand, Rvalue, Stmt, StmtKind};

use crate::Context;

/// So many facts of each kind are kept, which keeps the pass linear.
const MAX_FACTS: usize = 8;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let mut removed = Vec::new();
    remove_in(&mut function.body, Facts::default(), &mut removed);
    let Some(watcher) = &ctx.watcher else { return };
    for (stmt, reason) in removed {
        watcher.explain(function, stmt.site, |printer| {
            format!("`{}` is not needed, as {reason}", printer.head(&stmt))
        });
    }
}

/// What has happened since the last safepoint.
#[derive(Clone, Default)]
struct Facts {
    /// The locals that hold the object which that safepoint made.
    new_object: Vec<Operand>,
    /// How many elements that object has room for, if it is a list.
    room: u32,
    /// The object and the value of each barrier.
    barriers: Vec<(Operand, Operand)>,
}

/// Returns the facts at the end of the block, if control gets there.
fn remove_in(
    block: &mut Block,
    mut facts: Facts,
    removed: &mut Vec<(Stmt, &'static str)>,
) -> Option<Facts> {
    cancellation::check();
    block.retain_mut(|stmt| {
        if let Some(reason) = facts.why_needless(&stmt.kind) {
            removed.push((stmt.clone(), reason));
            return false;
        }
        match stmt.kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                let mut ends = Vec::new();
                (stmt.kind)
                    .walk_blocks_mut(|it| ends.extend(remove_in(it, facts.clone(), removed)));
                facts = ends.into_iter().reduce(Facts::common).unwrap_or_default();
            }
            // Jumps lead to the end of a block, and to both ends of a loop.
            StmtKind::Block { .. } => {
                let before = std::mem::take(&mut facts);
                (stmt.kind).walk_blocks_mut(|it| _ = remove_in(it, before.clone(), removed));
            }
            _ => {
                facts.note(&stmt.kind);
                (stmt.kind).walk_blocks_mut(|it| _ = remove_in(it, Facts::default(), removed));
            }
        }
        true
    });
    (!block.last().is_some_and(|last| last.kind.is_jump())).then_some(facts)
}

impl Facts {
    fn why_needless(&self, kind: &StmtKind) -> Option<&'static str> {
        let &StmtKind::Barrier { object, value } = kind else {
            return None;
        };
        if self.new_object.contains(&object) {
            Some("the collector has not run since the object was made")
        } else if object == value {
            Some("the object refers to itself")
        } else if self.barriers.contains(&(object, value)) {
            Some("the collector has not run since the same barrier")
        } else {
            None
        }
    }

    fn note(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Assign(dest, Rvalue::NewRecord(..)) => *self = Self::made(dest.into(), 0),
            StmtKind::Assign(dest, Rvalue::NewList(_, room)) => {
                *self = Self::made(dest.into(), room);
            }
            StmtKind::Assign(dest, ref rvalue) => {
                let dest = Operand::Local(dest);
                let is_new = matches!(rvalue, Rvalue::Use(it) if self.new_object.contains(it));
                self.new_object.retain(|&local| local != dest);
                (self.barriers).retain(|&(object, value)| object != dest && value != dest);
                if is_new && self.new_object.len() < MAX_FACTS {
                    self.new_object.push(dest);
                }
            }
            StmtKind::Push { list, .. } if self.room > 0 && self.new_object.contains(&list) => {
                self.room -= 1;
            }
            StmtKind::Barrier { object, value } => {
                if self.barriers.len() < MAX_FACTS {
                    self.barriers.push((object, value));
                }
            }
            StmtKind::SetField { .. }
            | StmtKind::SetItem { .. }
            | StmtKind::SetGlobal(..)
            | StmtKind::Truncate { .. } => {}
            _ => *self = Self::default(),
        }
    }

    fn made(object: Operand, room: u32) -> Self {
        Self {
            new_object: vec![object],
            room,
            barriers: Vec::new(),
        }
    }

    /// What holds after either of two paths.
    fn common(mut self, other: Self) -> Self {
        self.new_object.retain(|it| other.new_object.contains(it));
        self.barriers.retain(|it| other.barriers.contains(it));
        self.room = self.room.min(other.room);
        self
    }
}

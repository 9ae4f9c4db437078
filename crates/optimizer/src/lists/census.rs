//! Counts what a function does with each local, to tell which lists and records it keeps to itself.

use std::cell::OnceCell;
use std::ops::Index;

use mir::{Function, Local, Native, Operand, Program, Rvalue, StmtKind, walk};

use super::{ListOp, NewList, list_op, native_call, small_callee};
use crate::Context;
use crate::analysis::effects::{self, Regions};

pub(super) struct Census {
    locals: Vec<Uses>,
    /// The number of statements in the function.
    pub(super) size: usize,
    own_writes: OnceCell<Regions>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    /// Being passed counts as a write of a parameter.
    pub(super) writes: u32,
    pub(super) reads: u32,
    /// The reads that are each [`ListOp`], and those that return it.
    pub(super) appends: u32,
    pub(super) items: u32,
    pub(super) lens: u32,
    pub(super) returns: u32,
    /// The reads that only reach into its object, as a load or a store does.
    accesses: u32,
    /// The position of its last write in the text.
    written_at: usize,
    is_allocated: bool,
}

impl Census {
    pub(super) fn new(program: &Program, function: &Function) -> Self {
        let mut locals = vec![Uses::default(); function.locals.len()];
        for param in &mut locals[..function.param_count] {
            param.writes = 1;
        }
        let mut size = 0;
        walk(&function.body, |stmt| {
            let kind = &stmt.kind;
            size += 1;
            kind.walk_reads(|local| {
                locals[local.index()].reads += 1;
                locals[local.index()].returns += u32::from(matches!(kind, StmtKind::Return(_)));
            });
            for dest in kind.dests() {
                let uses = &mut locals[dest.index()];
                uses.writes += 1;
                (uses.written_at, uses.is_allocated) = (size, allocates(program, kind));
            }
            if let Some(object) = accessed_object(program, kind) {
                locals[object.index()].accesses += 1;
            }
            match list_op(program, kind) {
                Some((ListOp::Append, list)) => locals[list.index()].appends += 1,
                Some((ListOp::Item, list)) => locals[list.index()].items += 1,
                Some((ListOp::Len, list)) => locals[list.index()].lens += 1,
                None => {}
            }
        });
        Self {
            locals,
            size,
            own_writes: OnceCell::new(),
        }
    }

    /// Also knows the results of the small functions that return a new object, as `List::filled` does.
    pub(super) fn with_callees(ctx: &Context<'_>, function: &Function) -> Self {
        let mut this = Self::new(ctx.program, function);
        walk(&function.body, |stmt| {
            if let &[dest] = stmt.kind.dests()
                && this[dest].accesses > 0
                && let Some(callee) = small_callee(ctx, stmt)
            {
                let census = Self::new(ctx.program, &callee.function);
                let mut is_new = true;
                walk(&callee.function.body, |stmt| {
                    if let StmtKind::Return(values) = &stmt.kind {
                        is_new &= values[0]
                            .as_local()
                            .is_some_and(|it| census.is_unshared(it));
                    }
                });
                this.locals[dest.index()].is_allocated = is_new;
            }
        });
        this
    }

    /// The memory that the function may change when it calls itself. It has no summary yet.
    pub(super) fn own_writes(&self, ctx: &Context<'_>, function: &Function) -> Regions {
        *(self.own_writes).get_or_init(|| effects::function_writes(ctx, ctx.id, function))
    }

    /// Whether the local holds an object that nothing else refers to before the function returns.
    pub(super) fn is_unshared(&self, local: Local) -> bool {
        let uses = self[local];
        uses.is_new_object() && uses.reads == uses.accesses + uses.returns
    }

    /// Whether two locals that are each written once may hold one object. `None` is any object that
    /// can be reached from elsewhere.
    pub(super) fn may_alias(&self, a: Option<Local>, b: Option<Local>) -> bool {
        if a == b {
            return true;
        }
        if [a, b].into_iter().flatten().any(|it| self.is_unshared(it)) {
            return false;
        }
        // An object differs from all those that were there before it.
        let later = a
            .zip(b)
            .map(|(a, b)| std::cmp::max_by_key(self[a], self[b], |uses| uses.written_at));
        !later.is_some_and(Uses::is_new_object)
    }
}

impl Index<Local> for Census {
    type Output = Uses;

    fn index(&self, local: Local) -> &Uses {
        &self.locals[local.index()]
    }
}

impl Uses {
    pub(super) fn is_new_object(self) -> bool {
        self.writes == 1 && self.is_allocated
    }

    /// The reads that are no [`ListOp`].
    pub(super) fn other_reads(self) -> u32 {
        self.reads - self.appends - self.items - self.lens
    }
}

fn allocates(program: &Program, kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::Assign(_, Rvalue::NewRecord(..)))
        || NewList::of(program, kind).is_some()
        || matches!(
            native_call(program, kind),
            Some((Native::ListSlice | Native::ListSublist | Native::MapNew, _))
        )
}

/// The record or collection that a statement loads from or stores to, and keeps no reference to.
pub(super) fn accessed_object(program: &Program, kind: &StmtKind) -> Option<Local> {
    let object: Operand = match *kind {
        StmtKind::Assign(
            _,
            Rvalue::Field { object, .. }
            | Rvalue::Len(object)
            | Rvalue::KeyCount(object)
            | Rvalue::KeyVersion(object),
        )
        | StmtKind::SetField { object, .. }
        | StmtKind::Push { list: object, .. }
        | StmtKind::Truncate { list: object, .. } => object,
        StmtKind::Assign(_, Rvalue::Item(item)) | StmtKind::SetItem { item, .. } => item.list,
        _ => match native_call(program, kind)? {
            (
                Native::ListExtend
                | Native::ListRepeatFirst
                | Native::ListSlice
                | Native::ListSublist
                | Native::MapFind
                | Native::MapClaim,
                args,
            ) => args[0],
            _ => return None,
        },
    };
    object.as_local()
}

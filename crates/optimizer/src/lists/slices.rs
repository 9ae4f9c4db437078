//! Reads the elements of a slice in the list that it would have been copied from.
//!
//! ```text
//! part = slice(xs, start, end)          unless 0 <= start <= end <= len xs { slice(xs, start, end) }
//! n = len part                    →     n = end - start
//! x = part[i]                           x = xs[start + i]
//! ```
//!
//! It takes a slice that is only read, while nothing can change the elements of the list. The call
//! that is left is there to report a range that is out of bounds.

use std::slice;

use mir::{
    BinaryOp, Block, CompareOp, Function, Local, Native, Operand, Program, Rvalue, Scalar, Stmt,
    StmtKind, walk, walk_mut,
};
use rustc_hash::FxHashMap;

use super::census::Census;
use super::footprint::{Footprint, Scope};
use super::{MAX_SPAN, list_op, native_call};
use crate::Context;
use crate::edit::{self, Writer, size_within};

/// The most slices that are looked at in one function.
const MAX_CANDIDATES: usize = 256;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let program = ctx.program;
    if !super::any_stmt(function, |kind| arguments(program, kind).is_some()) {
        return;
    }
    let census = Census::new(program, function);
    let scope = Scope {
        ctx,
        function,
        census: &census,
    };
    let mut verdicts = Vec::new();
    judge_all(scope, &function.body, &mut verdicts);

    let mut views = FxHashMap::default();
    for (stmt, may_change) in verdicts {
        if let Some(watcher) = &mut ctx.watcher {
            let text = match may_change {
                true => "kept a slice, as its list may change before it is read",
                false => {
                    "removed a slice, as it is only read and its list does not change meanwhile"
                }
            };
            watcher.explain_once(function, stmt.site, text.to_owned());
        }
        if !may_change {
            views.insert(stmt.kind.dests()[0], View::new(function, stmt));
            ctx.has_progressed = true;
        }
    }

    let mut body = std::mem::take(&mut function.body);
    walk_mut(&mut body, |stmt| {
        let mut out = Writer::new(function, stmt.site);
        if let Some(view) = stmt.kind.dests().first().and_then(|it| views.get(it)) {
            view.open(&mut out, program);
        } else if let Some(view) = list_op(program, &stmt.kind).and_then(|(_, it)| views.get(&it)) {
            view.read(&mut out, &stmt.kind);
        } else {
            return;
        }
        let block = out.block;
        stmt.kind = edit::sequence(function, block);
    });
    function.body = body;
}

/// The list, the start and the end, if the statement makes a slice.
fn arguments(program: &Program, kind: &StmtKind) -> Option<[Operand; 3]> {
    match native_call(program, kind)? {
        (Native::ListSlice | Native::ListSublist, args) => args.try_into().ok(),
        _ => None,
    }
}

/// Lists the statements that make a slice which is only read, with whether its list may change.
fn judge_all(scope: Scope<'_>, block: &[Stmt], verdicts: &mut Vec<(Stmt, bool)>) {
    for (at, stmt) in block.iter().enumerate() {
        (stmt.kind).walk_blocks(|inner| judge_all(scope, inner, verdicts));
        if let Some([list, ..]) = arguments(scope.ctx.program, &stmt.kind)
            && verdicts.len() < MAX_CANDIDATES
            && let Some(readers) = readers(scope, stmt.kind.dests()[0], &block[at + 1..])
        {
            verdicts.push((stmt.clone(), readers.may_change_items(scope, list)));
        }
    }
}

/// What the statements do up to the last that reads an element of the slice.
fn readers(scope: Scope<'_>, part: Local, stmts: &[Stmt]) -> Option<Footprint> {
    let uses = scope.census[part];
    if uses.writes > 1 || uses.items == 0 || uses.reads > uses.items + uses.lens {
        return None;
    }
    let (mut footprint, mut items, mut room) = (Footprint::default(), 0, MAX_SPAN);
    for stmt in stmts {
        room -= size_within(slice::from_ref(stmt), room)?;
        footprint.add(scope, stmt, part);
        walk(slice::from_ref(stmt), |inner| {
            // A loop would pay more for the check of any other index than it gains.
            if let StmtKind::Assign(_, Rvalue::Item(item)) = inner.kind
                && item.list == part.into()
            {
                items += u32::from(!item.is_checked || matches!(item.index, Operand::Int(0..)));
            }
        });
        if items == uses.items {
            return Some(footprint);
        }
    }
    None
}

/// The locals that stand for a slice.
struct View {
    /// The statement that made it.
    call: Stmt,
    list: Local,
    start: Local,
    end: Local,
    len: Local,
}

impl View {
    fn new(function: &mut Function, call: Stmt) -> Self {
        let list = function.new_local(Scalar::Ref, None);
        let [start, end, len] = [(); 3].map(|()| function.new_local(Scalar::Int, None));
        Self {
            call,
            list,
            start,
            end,
            len,
        }
    }

    fn open(&self, out: &mut Writer<'_>, program: &Program) {
        let Self {
            list,
            start,
            end,
            len,
            ..
        } = *self;
        let args = arguments(program, &self.call.kind).into_iter().flatten();
        for (local, arg) in [list, start, end].into_iter().zip(args) {
            out.copy(local, arg);
        }
        if let Some((Native::ListSlice, _)) = native_call(program, &self.call.kind) {
            let whole_len = out.compute(Scalar::Int, Rvalue::Len(list.into()));
            let ascending = [Operand::Int(0), start.into(), end.into(), whole_len.into()];
            let is_in_bounds =
                [0, 1, 2].map(|at| (ascending[at], CompareOp::Le, ascending[at + 1]));
            let failure = self.fail(out, None);
            out.unless_all(&is_in_bounds, failure);
        }
        out.add(StmtKind::Assign(
            len,
            Rvalue::Binary(BinaryOp::WrappingSub, end.into(), start.into()),
        ));
    }

    fn read(&self, out: &mut Writer<'_>, kind: &StmtKind) {
        let StmtKind::Assign(dest, Rvalue::Item(mut item)) = *kind else {
            return out.copy(kind.dests()[0], self.len.into());
        };
        if item.is_checked {
            let failure = self.fail(out, Some(kind));
            out.if_all(&[(self.len.into(), CompareOp::Le, item.index)], failure);
        }
        let index = Rvalue::Binary(BinaryOp::WrappingAdd, item.index, self.start.into());
        item.index = out.compute(Scalar::Int, index).into();
        (item.list, item.is_checked) = (self.list.into(), false);
        out.add(StmtKind::Assign(dest, Rvalue::Item(item)));
    }

    /// Makes the slice after all, and reads it if that is what is sure to fail.
    fn fail(&self, out: &mut Writer<'_>, read: Option<&StmtKind>) -> Block {
        let (part, mut call) = (out.function.new_local(Scalar::Ref, None), self.call.clone());
        if let StmtKind::Call { dests, args, .. } = &mut call.kind {
            *dests = vec![part];
            *args = [self.list, self.start, self.end].map(Operand::from).into();
        }
        let mut failure = Writer::new(out.function, out.site);
        failure.block.push(call);
        if let Some(&StmtKind::Assign(dest, Rvalue::Item(mut item))) = read {
            item.list = part.into();
            failure.compute(failure.function.scalar_of(dest.into()), Rvalue::Item(item));
        }
        // It is never reached, and tells the other passes so.
        failure.add(StmtKind::Fail(Operand::Null));
        failure.block
    }
}

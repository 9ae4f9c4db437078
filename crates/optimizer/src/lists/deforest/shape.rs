//! Finds the producer of a list and its consumer, and checks that the consumer reads each element
//! once, in order. Positions count from the statement that makes the list.

use std::ops::Range;
use std::slice;

use mir::{CompareOp, Cond, Local, Operand, Program, Rvalue, Stmt, StmtKind, walk};

use crate::edit::size_within;
use crate::lists::counted::Counted;
use crate::lists::footprint::{Footprint, Scope};
use crate::lists::{ListOp, MAX_SPAN, NewList, count_ops, list_op};

/// The statements from the first that appends to the list to the last, if nothing reads it by then.
pub(super) fn producer(scope: Scope<'_>, list: Local, stmts: &[Stmt]) -> Option<Range<usize>> {
    let program = scope.ctx.program;
    let (mut start, mut appends, mut room) = (None, 0, MAX_SPAN);
    for (at, stmt) in stmts.iter().enumerate() {
        let stmt = slice::from_ref(stmt);
        room -= size_within(stmt, room)?;
        let count = |op| count_ops(program, stmt, op, list);
        if count(ListOp::Item) + count(ListOp::Len) > 0 {
            return None;
        }
        appends += count(ListOp::Append);
        start = start.or((appends > 0).then_some(at));
        if appends == scope.census[list].appends {
            return Some(start?..at + 1);
        }
    }
    None
}

/// The loop that reads a list, and the way to it from the end of the producer.
pub(super) struct Consumer<'a> {
    /// The position of each `block` around it, inside the one before, and then its own.
    pub(super) path: Vec<usize>,
    /// The statements that come first.
    pub(super) middle: Vec<&'a Stmt>,
    pub(super) body: &'a [Stmt],
    pub(super) counted: Counted,
}

impl<'a> Consumer<'a> {
    pub(super) fn find(scope: Scope<'_>, made: NewList, mut stmts: &'a [Stmt]) -> Option<Self> {
        let (mut path, mut middle, mut room) = (Vec::new(), Vec::new(), MAX_SPAN);
        loop {
            let mut rest = stmts.iter().enumerate();
            let (at, reader) = loop {
                let (at, stmt) = rest.next()?;
                let size = size_within(slice::from_ref(stmt), room)?;
                if count_ops(
                    scope.ctx.program,
                    slice::from_ref(stmt),
                    ListOp::Item,
                    made.list,
                ) > 0
                {
                    break (at, stmt);
                }
                room -= size;
            };
            path.push(at);
            middle.extend(&stmts[..at]);
            match &reader.kind {
                StmtKind::Block { body, .. } => stmts = body,
                StmtKind::Loop { label, body } => {
                    let consumer = Self {
                        path,
                        middle,
                        body,
                        counted: Counted::of(*label, body)?,
                    };
                    return consumer.reads_in_order(scope, made).then_some(consumer);
                }
                _ => return None,
            }
        }
    }

    /// What it does for each element.
    pub(super) fn iteration(&self) -> &'a [Stmt] {
        &self.body[self.counted.test + 1..]
    }

    fn reads_in_order(&self, scope: Scope<'_>, made: NewList) -> bool {
        let Counted {
            counter,
            test,
            step,
            is_plain,
            ..
        } = self.counted;
        let program = scope.ctx.program;
        let start = StmtKind::Assign(counter, Rvalue::Use(Operand::Int(0)));
        let is_len = |stmt: &Stmt| list_op(program, &stmt.kind) == Some((ListOp::Len, made.list));
        let is_for_loop = is_plain
            && scope.census[counter].writes == 2
            && self.middle.iter().any(|stmt| stmt.kind == start)
            && self.body[..test].iter().all(is_len)
            && matches!(&self.body[test].kind, StmtKind::If { otherwise, .. } if otherwise.is_empty());
        if !is_for_loop {
            return false;
        }

        // Code that never runs may take the list for one of another layout.
        let (stride, slots) = made.element(program);
        let mut reads = 0;
        walk(&self.body[test + 1..step], |stmt| {
            if let StmtKind::Assign(dest, Rvalue::Item(item)) = stmt.kind {
                let scalar = scope.function.scalar_of(dest.into());
                reads += u32::from(
                    (item.list, item.index, item.stride)
                        == (made.list.into(), counter.into(), stride)
                        && slots.get(item.slot as usize) == Some(&scalar),
                );
            }
        });
        reads == scope.census[made.list].items
    }
}

/// What the middle and the consumer do with the length of the list, which will not be known to them.
///
/// They may only give it to a new list as its capacity and stop at it, and do either with the lesser
/// of it and another number, as `zip` does.
pub(super) struct Lengths {
    /// The locals that they put it in.
    pub(super) locals: Vec<Local>,
    /// That other number.
    pub(super) limit: Option<Operand>,
    /// Whether code after the consumer needs the length.
    pub(super) is_read_later: bool,
}

impl Lengths {
    /// `footprint` is that of the middle and of each iteration.
    pub(super) fn new(
        scope: Scope<'_>,
        list: Local,
        consumer: &Consumer<'_>,
        footprint: &Footprint,
    ) -> Option<Self> {
        let Scope { ctx, census, .. } = scope;
        let head = &consumer.body[..consumer.counted.test];
        let is_len = |stmt: &&Stmt| list_op(ctx.program, &stmt.kind) == Some((ListOp::Len, list));
        let lens = consumer.middle.iter().copied().chain(head).filter(is_len);
        let locals = Vec::from_iter(lens.map(|stmt| stmt.kind.dests()[0]));
        let lens_in_middle = (locals.len() - head.len()) as u32;
        if footprint.reads_of(list) != census[list].items + lens_in_middle {
            return None;
        }

        let bound = consumer.counted.bound.as_local()?;
        let as_capacity = |local| capacity_reads(ctx.program, &consumer.middle, local);
        let (mut limit, mut limited) = (None, None);
        if !locals.contains(&bound) {
            let mut pair = consumer
                .middle
                .iter()
                .find_map(|it| minimum(&it.kind, bound))?;
            let is_length =
                |operand: Operand| operand.as_local().is_some_and(|it| locals.contains(&it));
            pair.sort_by_key(|&operand| is_length(operand));
            let [other, length] = pair;
            let is_steady = other.as_local().is_none_or(|it| census[it].writes == 1);
            let is_only_bound =
                census[bound].writes == 2 && census[bound].reads == 1 + as_capacity(bound);
            if !is_length(length) || is_length(other) || !is_steady || !is_only_bound {
                return None;
            }
            (limit, limited) = (Some(other), length.as_local());
        }

        let mut is_read_later = census[list].lens > locals.len() as u32;
        for &local in &locals {
            let allowed = as_capacity(local) + if limited == Some(local) { 2 } else { 0 };
            if census[local].writes > 1 || footprint.reads_of(local) != allowed {
                return None;
            }
            is_read_later |= census[local].reads > allowed + u32::from(local == bound);
        }
        Some(Self {
            locals,
            limit,
            is_read_later,
        })
    }
}

fn capacity_reads(program: &Program, stmts: &[&Stmt], local: Local) -> u32 {
    let lists = stmts.iter().filter_map(|it| NewList::of(program, &it.kind));
    lists.filter(|it| it.has_capacity(local.into())).count() as u32
}

/// The two numbers, if the statement is `dest = min(a, b)`.
fn minimum(kind: &StmtKind, dest: Local) -> Option<[Operand; 2]> {
    let StmtKind::If {
        cond: Cond { op, lhs, rhs },
        then,
        otherwise,
    } = kind
    else {
        return None;
    };
    let assigns = |block: &[Stmt], value: Operand| matches!(block, [only] if only.kind == StmtKind::Assign(dest, Rvalue::Use(value)));
    let [if_true, if_false] = match op {
        CompareOp::Lt | CompareOp::Le => [*lhs, *rhs],
        CompareOp::Gt | CompareOp::Ge => [*rhs, *lhs],
        CompareOp::Eq | CompareOp::Ne => return None,
    };
    (assigns(then, if_true) && assigns(otherwise, if_false)).then_some([*lhs, *rhs])
}

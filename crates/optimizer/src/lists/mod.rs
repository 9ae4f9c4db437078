//! The passes that do away with a list which is built only to be read at once, and their analyses.
//!
//! `xs.skip(1).map(f).sum()` builds two. [`expose`] inlines the functions that build and read them,
//! [`deforest`] makes one loop of `map` and `sum`, and [`slices`] lets that loop read `xs` itself. None
//! of them knows a method by name, so a program's own functions gain as the library's do.

mod census;
mod counted;
pub(crate) mod deforest;
pub(crate) mod expose;
mod footprint;
pub(crate) mod slices;

use mir::{
    Block, Callee, CompareOp, Cond, Function, Layout, LayoutId, Local, Native, Operand, Program,
    Rvalue, Scalar, Site, Stmt, StmtKind, Stride,
};

/// The most statements that may lie between the making of a list and the end of its last read.
const MAX_SPAN: usize = 1_000;

/// A statement that makes an empty list.
#[derive(Clone, Copy)]
struct NewList {
    list: Local,
    layout: LayoutId,
    capacity: Operand,
}

impl NewList {
    fn of(program: &Program, kind: &StmtKind) -> Option<Self> {
        let (layout, capacity) = match *kind {
            StmtKind::Assign(_, Rvalue::NewList(layout, capacity)) => {
                (layout, Operand::Int(capacity.into()))
            }
            StmtKind::Call {
                callee: Callee::Native(id),
                ref args,
                ..
            } if program[id].native == Some(Native::ListWithCapacity) => {
                (program[id].result_layout?, args[0])
            }
            _ => return None,
        };
        Some(Self {
            list: kind.dests()[0],
            layout,
            capacity,
        })
    }

    /// The size of an element, and its slots.
    fn element(self, program: &Program) -> (Stride, &[Scalar]) {
        match &program[self.layout] {
            Layout::List(slots) => (Stride::Words(slots.len() as u32), slots),
            _ => (Stride::Byte, &[Scalar::Int]),
        }
    }
}

/// What a statement does with a list, other than handing it on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ListOp {
    /// It adds one element at the end, or those of another list.
    Append,
    Item,
    Len,
}

fn list_op(program: &Program, kind: &StmtKind) -> Option<(ListOp, Local)> {
    let (op, list) = match *kind {
        StmtKind::Push { list, .. } => (ListOp::Append, list),
        StmtKind::Assign(_, Rvalue::Item(item)) => (ListOp::Item, item.list),
        StmtKind::Assign(_, Rvalue::Len(list)) => (ListOp::Len, list),
        _ => match native_call(program, kind)? {
            (Native::ListExtend, &[list, _]) => (ListOp::Append, list),
            _ => return None,
        },
    };
    Some((op, list.as_local()?))
}

fn any_stmt(function: &Function, test: impl Fn(&StmtKind) -> bool) -> bool {
    let mut found = false;
    mir::walk(&function.body, |stmt| found |= test(&stmt.kind));
    found
}

/// How many statements inside these do something with a list.
fn count_ops(program: &Program, block: &[Stmt], op: ListOp, list: Local) -> u32 {
    let mut count = 0;
    mir::walk(block, |stmt| {
        count += u32::from(list_op(program, &stmt.kind) == Some((op, list)));
    });
    count
}

/// The function of the runtime that a statement calls, and its arguments.
fn native_call<'a>(program: &Program, kind: &'a StmtKind) -> Option<(Native, &'a [Operand])> {
    match kind {
        StmtKind::Call {
            callee: Callee::Native(id),
            args,
            ..
        } => Some((program[*id].native?, args)),
        _ => None,
    }
}

/// Writes new statements, which all have one site.
struct Writer<'a> {
    function: &'a mut Function,
    site: Site,
    block: Block,
}

impl<'a> Writer<'a> {
    fn new(function: &'a mut Function, site: Site) -> Self {
        Self {
            function,
            site,
            block: Block::new(),
        }
    }

    fn add(&mut self, kind: StmtKind) {
        self.block.push(Stmt::new(kind, self.site));
    }

    fn copy(&mut self, dest: Local, value: Operand) {
        self.add(StmtKind::Assign(dest, Rvalue::Use(value)));
    }

    fn compute(&mut self, scalar: Scalar, rvalue: Rvalue) -> Local {
        let dest = self.function.new_local(scalar, None);
        self.add(StmtKind::Assign(dest, rvalue));
        dest
    }

    /// Runs `then` if all the comparisons hold.
    fn if_all(&mut self, conds: &[(Operand, CompareOp, Operand)], mut then: Block) {
        for &(lhs, op, rhs) in conds.iter().rev() {
            let branch = StmtKind::branch(Cond::new(op, lhs, rhs), then, Block::new());
            then = vec![Stmt::new(branch, self.site)];
        }
        self.block.append(&mut then);
    }

    /// Runs `otherwise` unless all the comparisons hold.
    fn unless_all(&mut self, conds: &[(Operand, CompareOp, Operand)], otherwise: Block) {
        let (label, start) = (self.function.new_label(), self.block.len());
        self.if_all(conds, vec![Stmt::new(StmtKind::Break(label), self.site)]);
        let body = self.block.drain(start..).chain(otherwise).collect();
        self.add(StmtKind::Block { label, body });
    }
}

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

use crate::edit::native_call;
use mir::{
    Callee, Function, Layout, LayoutId, Local, Native, Operand, Program, Rvalue, Scalar, Stmt,
    StmtKind, Stride,
};

use crate::Context;
use crate::inline::Template;

/// The most statements that may lie between the making of a list and the end of its last read.
const MAX_SPAN: usize = 1_000;
/// The largest callee that is looked into or inlined for the sake of a list.
const MAX_CALLEE: usize = 72;

/// A statement that makes a list.
#[derive(Clone, Copy)]
struct NewList {
    list: Local,
    layout: LayoutId,
    contents: Contents,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Empty { capacity: Operand },
    Text(Unit, Operand),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Byte,
    Char,
}

impl NewList {
    fn of(program: &Program, kind: &StmtKind) -> Option<Self> {
        let (layout, contents) = match *kind {
            StmtKind::Assign(_, Rvalue::NewList(layout, capacity)) => {
                let capacity = Operand::Int(capacity.into());
                (layout, Contents::Empty { capacity })
            }
            StmtKind::Call {
                callee: Callee::Native(id),
                ref args,
                ..
            } => {
                let contents = match program[id].native? {
                    Native::ListWithCapacity => Contents::Empty { capacity: args[0] },
                    Native::StringBytes => Contents::Text(Unit::Byte, args[0]),
                    Native::StringChars => Contents::Text(Unit::Char, args[0]),
                    _ => return None,
                };
                (program[id].result_layout?, contents)
            }
            _ => return None,
        };
        let list = kind.dests()[0];
        Some(Self {
            list,
            layout,
            contents,
        })
    }

    fn is_text(self) -> bool {
        matches!(self.contents, Contents::Text(..))
    }

    fn has_capacity(self, capacity: Operand) -> bool {
        self.contents == Contents::Empty { capacity }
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

fn small_callee<'a>(ctx: &Context<'a>, stmt: &Stmt) -> Option<&'a Template> {
    let StmtKind::Call {
        callee: Callee::Direct(id),
        ..
    } = stmt.kind
    else {
        return None;
    };
    Template::of(ctx, id)
        .ok()
        .filter(|it| it.size <= MAX_CALLEE)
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

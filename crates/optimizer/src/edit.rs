//! Ways to measure, change and drop statements, however deeply they are nested.

use mir::{Block, CompareOp, Cond, Function, Local, Operand, Scalar, Stmt, StmtKind};

/// Makes one statement of several. Tidying removes the wrapper.
pub(crate) fn sequence(function: &mut Function, body: Block) -> StmtKind {
    let label = function.new_label();
    StmtKind::Block { label, body }
}

/// Replaces each local that the statement itself reads or writes.
pub(crate) fn rename_locals(kind: &mut StmtKind, mut rename: impl FnMut(Local) -> Local) {
    kind.walk_operands_mut(|operand| {
        if let Operand::Local(local) = operand {
            *local = rename(*local);
        }
    });
    for dest in kind.dests_mut() {
        *dest = rename(*dest);
    }
}

/// The label that the statement declares or jumps to.
pub(crate) fn label_mut(kind: &mut StmtKind) -> Option<&mut mir::Label> {
    match kind {
        StmtKind::Block { label, .. }
        | StmtKind::Loop { label, .. }
        | StmtKind::Break(label)
        | StmtKind::Continue(label) => Some(label),
        _ => None,
    }
}

pub(crate) fn has_blocks(kind: &StmtKind) -> bool {
    matches!(
        kind,
        StmtKind::If { .. }
            | StmtKind::Switch { .. }
            | StmtKind::Block { .. }
            | StmtKind::Loop { .. }
    )
}

/// The number of statements, if it is within the limit. It looks at no more than that many.
pub(crate) fn size_within(block: &[Stmt], limit: usize) -> Option<usize> {
    let mut size = block.len();
    for stmt in block {
        if size > limit {
            return None;
        }
        stmt.kind.walk_blocks(|inner| {
            let inner = (limit.checked_sub(size)).and_then(|left| size_within(inner, left));
            size = inner.map_or(usize::MAX, |inner| size + inner);
        });
    }
    (size <= limit).then_some(size)
}

/// A drop that cannot overflow the stack.
pub(crate) fn discard(stmts: impl IntoIterator<Item = Stmt>) {
    for mut stmt in stmts {
        stmt.kind.walk_blocks_mut(|block| discard(block.drain(..)));
    }
}

/// The opposite condition. An ordering of floats has none, because NaN fails both.
pub(crate) fn negate(cond: Cond, scalar: Scalar) -> Option<Cond> {
    let op = match cond.op {
        CompareOp::Eq => CompareOp::Ne,
        CompareOp::Ne => CompareOp::Eq,
        _ if scalar == Scalar::Float => return None,
        CompareOp::Lt => CompareOp::Ge,
        CompareOp::Le => CompareOp::Gt,
        CompareOp::Gt => CompareOp::Le,
        CompareOp::Ge => CompareOp::Lt,
    };
    Some(Cond { op, ..cond })
}

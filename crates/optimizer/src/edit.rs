//! Ways to build, search, copy and drop statements, however deeply they are nested.

use mir::{Block, CompareOp, Cond, Function, Local, Operand, Rvalue, Scalar, Site, Stmt, StmtKind};

pub(crate) fn stmt(kind: StmtKind, site: Site) -> Stmt {
    Stmt { kind, site }
}

pub(crate) fn copy(dest: Local, value: Operand, site: Site) -> Stmt {
    stmt(StmtKind::Assign(dest, Rvalue::Use(value)), site)
}

/// Makes one statement of several. Tidying removes the wrapper.
pub(crate) fn sequence(function: &mut Function, body: Block) -> StmtKind {
    let label = function.new_label();
    StmtKind::Block { label, body }
}

pub(crate) fn walk<'a>(block: &'a [Stmt], mut visit: impl FnMut(&'a Stmt)) {
    block.iter().for_each(|stmt| stmt.walk(&mut visit));
}

pub(crate) fn walk_mut(block: &mut [Stmt], mut visit: impl FnMut(&mut Stmt)) {
    block.iter_mut().for_each(|stmt| stmt.walk_mut(&mut visit));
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

/// A clone that cannot overflow the stack, as the derived one can.
pub(crate) fn duplicate(block: &[Stmt]) -> Block {
    let inner = |block: &Block| mir::recurse(|| duplicate(block));
    let duplicate_kind = |kind: &StmtKind| match kind {
        StmtKind::If {
            cond,
            then,
            otherwise,
        } => StmtKind::If {
            cond: *cond,
            then: inner(then),
            otherwise: inner(otherwise),
        },
        StmtKind::Switch {
            value,
            arms,
            default,
        } => StmtKind::Switch {
            value: *value,
            arms: (arms.iter())
                .map(|arm| mir::SwitchArm {
                    values: arm.values.clone(),
                    body: inner(&arm.body),
                })
                .collect(),
            default: inner(default),
        },
        StmtKind::Block { label, body } => StmtKind::Block {
            label: *label,
            body: inner(body),
        },
        StmtKind::Loop { label, body } => StmtKind::Loop {
            label: *label,
            body: inner(body),
        },
        simple => simple.clone(),
    };
    (block.iter())
        .map(|original| stmt(duplicate_kind(&original.kind), original.site))
        .collect()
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

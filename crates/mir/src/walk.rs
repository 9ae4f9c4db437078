//! Traversals, for passes that care only about what a statement reads, writes and contains.
//!
//! For `if a < b { c = a + 1 }`, the operands are `a` and `b`, there is no destination, and there are
//! two blocks, of which the second is empty. [`walk`] visits the `if` and then the assignment. Every
//! descent into a block goes through [`recurse`], so a pass that uses these cannot overflow the stack.

use crate::debug::DebugOp;
use crate::{
    Block, Callee, Cond, GeneratorOp, Item, Label, Local, Operand, Rvalue, Stmt, StmtKind, recurse,
};

/// Visits every statement of a block and of the blocks inside it, in the order of the text.
pub fn walk<'a>(block: &'a [Stmt], mut visit: impl FnMut(&'a Stmt)) {
    block.iter().for_each(|stmt| stmt.walk(&mut visit));
}

/// Like [`walk`]. A statement's blocks are visited as `visit` leaves them.
pub fn walk_mut(block: &mut [Stmt], mut visit: impl FnMut(&mut Stmt)) {
    block.iter_mut().for_each(|stmt| stmt.walk_mut(&mut visit));
}

/// Removes the statements that `keep` refuses, from a block and from the blocks inside it.
pub(crate) fn retain(block: &mut Block, keep: impl Fn(&StmtKind) -> bool) {
    let retain = |block: &mut Block| block.retain(|stmt| keep(&stmt.kind));
    retain(block);
    walk_mut(block, |stmt| stmt.kind.walk_blocks_mut(retain));
}

/// The number of statements in a block and in the blocks inside it.
pub fn size(block: &[Stmt]) -> usize {
    let mut size = 0;
    walk(block, |_| size += 1);
    size
}

/// Whether the block ends the run with an error, which is a sign that it seldom runs.
pub fn ends_in_failure(block: &[Stmt]) -> bool {
    matches!(block.last().map(|last| &last.kind), Some(StmtKind::Fail(_)))
}

/// Writes each traversal once, for shared and for mutable references.
macro_rules! traversals {
    ($operands:ident, $blocks:ident, $dests:ident, $from:ident $(, $mut:tt)?) => {
        impl Rvalue {
            pub fn $operands(&$($mut)? self, mut visit: impl FnMut(&$($mut)? Operand)) {
                match self {
                    Self::Use(operand)
                    | Self::Unary(_, operand)
                    | Self::Field { object: operand, .. }
                    | Self::Tag(operand)
                    | Self::Len(operand)
                    | Self::StringLen(operand)
                    | Self::KeyCount(operand)
                    | Self::KeyVersion(operand) => visit(operand),
                    Self::Binary(_, first, second)
                    | Self::Compare(Cond { lhs: first, rhs: second, .. })
                    | Self::Item(Item { list: first, index: second, .. })
                    | Self::StringByte(first, second) => {
                        [first, second].into_iter().for_each(visit)
                    }
                    Self::NewRecord(_, slots) => slots.into_iter().for_each(visit),
                    Self::Global(_) | Self::NewList(..) => {}
                }
            }
        }

        impl StmtKind {
            /// Visits what the statement itself reads, leaving out the blocks inside it.
            pub fn $operands(&$($mut)? self, mut visit: impl FnMut(&$($mut)? Operand)) {
                match self {
                    Self::Assign(_, rvalue) => rvalue.$operands(visit),
                    Self::SetGlobal(_, value) | Self::Switch { value, .. } | Self::Fail(value) => {
                        visit(value)
                    }
                    Self::SetField { object: first, value: second, .. }
                    | Self::Truncate { list: first, len: second }
                    | Self::Barrier { object: first, value: second }
                    | Self::If { cond: Cond { lhs: first, rhs: second, .. }, .. } => {
                        [first, second].into_iter().for_each(visit)
                    }
                    Self::SetItem { item: Item { list, index, .. }, value } => {
                        [list, index, value].into_iter().for_each(visit)
                    }
                    Self::Push { list, values, .. } => {
                        [list].into_iter().chain(values).for_each(visit)
                    }
                    Self::Call { callee, args, .. } => {
                        if let Callee::Indirect(function) = callee {
                            visit(function);
                        }
                        args.into_iter().for_each(visit)
                    }
                    Self::Return(values) | Self::Debug(DebugOp::Pin(values)) => {
                        values.into_iter().for_each(visit)
                    }
                    Self::Block { .. }
                    | Self::Loop { .. }
                    | Self::Break(_)
                    | Self::Continue(_)
                    | Self::Debug(DebugOp::Point(_)) => {}
                }
            }

            /// Visits the blocks directly inside the statement.
            pub fn $blocks<'a>(&'a $($mut)? self, mut visit: impl FnMut(&'a $($mut)? Block)) {
                match self {
                    Self::If { then, otherwise, .. } => {
                        recurse(|| [then, otherwise].into_iter().for_each(visit))
                    }
                    Self::Switch { arms, default, .. } => recurse(|| {
                        let bodies = arms.into_iter().map(|arm| &$($mut)? arm.body);
                        bodies.chain([default]).for_each(visit)
                    }),
                    Self::Block { body, .. } | Self::Loop { body, .. } => recurse(|| visit(body)),
                    _ => {}
                }
            }

            /// The locals that the statement itself writes.
            pub fn $dests(&$($mut)? self) -> &$($mut)? [Local] {
                match self {
                    Self::Assign(dest, _) => std::slice::$from(dest),
                    Self::Call { dests, .. } => dests,
                    _ => &$($mut)? [],
                }
            }
        }
    };
}

traversals!(walk_operands, walk_blocks, dests, from_ref);
traversals!(walk_operands_mut, walk_blocks_mut, dests_mut, from_mut, mut);

impl StmtKind {
    /// Visits the locals among the statement's own operands.
    pub fn walk_reads(&self, mut visit: impl FnMut(Local)) {
        self.walk_operands(|operand| operand.as_local().into_iter().for_each(&mut visit));
    }

    /// The label of a `Block` or a `Loop`.
    pub fn declared_label(&self) -> Option<Label> {
        match *self {
            Self::Block { label, .. } | Self::Loop { label, .. } => Some(label),
            _ => None,
        }
    }

    pub fn is_yield(&self) -> bool {
        matches!(self.generator_op(), Some((GeneratorOp::Yield, _)))
    }

    /// Whether the statement always goes somewhere other than to the next one.
    pub fn is_jump(&self) -> bool {
        matches!(
            self,
            Self::Break(_) | Self::Continue(_) | Self::Return(_) | Self::Fail(_)
        )
    }
}

impl Stmt {
    /// Visits this statement and then every statement inside it, in order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        cancellation::check();
        visit(self);
        self.kind
            .walk_blocks(|block| block.iter().for_each(|stmt| stmt.walk(visit)));
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Stmt)) {
        cancellation::check();
        visit(self);
        self.kind
            .walk_blocks_mut(|block| block.iter_mut().for_each(|stmt| stmt.walk_mut(visit)));
    }
}

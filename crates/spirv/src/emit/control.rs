//! Structured control flow.
//!
//! SPIR-V can leave only the innermost loop, and a MIR block is a loop that runs once. A jump that
//! goes further notes its target in a variable, and each construct on the way passes it on:
//!
//! ```text
//! loop '0 {                         loop {
//!     loop '1 { break '0 }      →       loop { pending = 1; break }
//!     …                                 if pending == 1 { pending = 0; break }
//! }                                     …
//!                                   }
//! ```
//!
//! Erosa and Hendren move a `goto` outwards in the same way in *Taming Control Flow* (1994).

use std::collections::BTreeSet;

use mir::{Cond, Label, Operand, Stmt, SwitchArm};
use rspirv::dr;
use rspirv::spirv::{LoopControl, Op, Word};

use super::Emitter;
use crate::piece::{Shared, Type, ids};

/// A SPIR-V loop that is being emitted.
pub(super) struct Construct {
    label: Label,
    /// The basic block after it.
    merge: Word,
    continue_target: Word,
    /// The jumps that leave it on their way further out.
    passing: BTreeSet<Jump>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Jump {
    /// The position of the target among the constructs.
    depth: usize,
    edge: Edge,
}

/// The two ways out of the body of a construct.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edge {
    Break,
    Continue,
}

impl Jump {
    /// Never 0, which means that no jump is pending.
    fn code(self) -> Shared {
        Shared::U32(2 * self.depth as u32 + self.edge as u32 + 1)
    }

    fn target(self, constructs: &[Construct]) -> Word {
        let construct = &constructs[self.depth];
        match self.edge {
            Edge::Continue => construct.continue_target,
            Edge::Break => construct.merge,
        }
    }
}

impl Emitter<'_> {
    pub(super) fn branch(&mut self, cond: Cond, then: &[Stmt], otherwise: &[Stmt]) {
        let cond = self.cond(cond);
        let merge = self.piece.id();
        let [if_true, if_false] = [then, otherwise].map(|body| {
            if body.is_empty() {
                merge
            } else {
                self.piece.id()
            }
        });
        self.piece.select(merge);
        self.piece
            .end_block(Op::BranchConditional, ids(&[cond, if_true, if_false]));
        let arms = [(if_true, then), (if_false, otherwise)];
        self.arms(arms.into_iter().filter(|&(label, _)| label != merge), merge);
    }

    pub(super) fn switch(&mut self, value: Operand, arms: &[SwitchArm], default: &[Stmt]) {
        let value = self.read(value);
        let [merge, otherwise] = [self.piece.id(), self.piece.id()];
        let mut operands = ids(&[value, otherwise]);
        let mut bodies = Vec::new();
        for arm in arms {
            let label = self.piece.id();
            bodies.push((label, arm.body.as_slice()));
            for listed in &arm.values {
                operands.extend([listed.cast_unsigned().into(), dr::Operand::IdRef(label)]);
            }
        }
        self.piece.select(merge);
        self.piece.end_block(Op::Switch, operands);
        self.arms(bodies.into_iter().chain([(otherwise, default)]), merge);
    }

    fn arms<'a>(&mut self, arms: impl Iterator<Item = (Word, &'a [Stmt])>, merge: Word) {
        for (label, body) in arms {
            self.piece.begin_block(label);
            self.block(body);
            self.piece.branch(merge);
        }
        self.piece.begin_block(merge);
    }

    /// Emits a block or a loop. They differ only in the edge that the end of the body takes.
    pub(super) fn construct(&mut self, label: Label, body: &[Stmt], at_end: Edge) {
        let [header, first, continue_target, merge] = [(); 4].map(|()| self.piece.id());
        self.piece.branch(header);
        self.piece.begin_block(header);
        let operands = [
            ids(&[merge, continue_target]),
            vec![LoopControl::NONE.into()],
        ];
        self.piece.effect(Op::LoopMerge, operands.concat());
        self.piece.branch(first);

        self.piece.begin_block(first);
        self.constructs.push(Construct {
            label,
            merge,
            continue_target,
            passing: BTreeSet::new(),
        });
        self.block(body);
        let passing = self.constructs.pop().map(|construct| construct.passing);
        self.piece.branch(match at_end {
            Edge::Break => merge,
            Edge::Continue => continue_target,
        });

        self.piece.begin_block(continue_target);
        self.piece.branch(header);
        self.piece.begin_block(merge);
        self.pass_on(passing.unwrap_or_default());
    }

    pub(super) fn jump(&mut self, label: Label, edge: Edge) {
        let depth = self.constructs.iter().rposition(|it| it.label == label);
        let depth = depth.expect("a jump is inside its target");
        let jump = Jump { depth, edge };
        let innermost = self.constructs.len() - 1;
        if depth == innermost {
            return self.piece.branch(jump.target(&self.constructs));
        }
        let new_variable = || self.piece.variable(Type::U32);
        let pending = *self.pending_jump.get_or_insert_with(new_variable);
        let code = self.piece.shared(jump.code());
        self.piece.store(pending, code);
        self.constructs[innermost].passing.insert(jump);
        self.piece.branch(self.constructs[innermost].merge);
    }

    /// Finishes the jumps whose target is now the innermost construct, and sends the others on.
    fn pass_on(&mut self, mut jumps: BTreeSet<Jump>) {
        let Some(pending) = self.pending_jump.filter(|_| !jumps.is_empty()) else {
            return;
        };
        let piece = &mut self.piece;
        let depth = self.constructs.len() - 1;
        let code = piece.value(Op::Load, Type::U32, &[pending]);
        let none = piece.shared(Shared::U32(0));
        for jump in jumps.extract_if(.., |jump| jump.depth == depth) {
            let expected = piece.shared(jump.code());
            let has_arrived = piece.value(Op::IEqual, Type::Bool, &[code, expected]);
            piece.when(has_arrived, |piece| {
                piece.store(pending, none);
                piece.branch(jump.target(&self.constructs));
            });
        }
        if !jumps.is_empty() {
            let outer = &mut self.constructs[depth];
            let is_pending = piece.value(Op::INotEqual, Type::Bool, &[code, none]);
            piece.when(is_pending, |piece| piece.branch(outer.merge));
            outer.passing.append(&mut jumps);
        }
    }
}

//! Where each local lives: in an id if it can, and else in a variable.

use mir::{Function, Local, Operand, Stmt};
use rspirv::spirv::{Op, Word};

use super::Emitter;
use crate::piece::{Piece, Shared, Type};

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// The result of the one instruction that writes it, once that has been emitted.
    Id(Word),
    Variable(Word),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    Unwritten,
    Written,
    /// The block that wrote it has ended, so SPIR-V may no longer see that the write comes first.
    OutOfScope,
    NeedsVariable,
}

pub(super) fn places(piece: &mut Piece, function: &Function) -> Vec<Place> {
    let mut lives = vec![Life::Unwritten; function.locals.len()];
    lives[..function.param_count].fill(Life::Written);
    scan(&function.body, &mut lives);

    let place = |(life, decl): (Life, &mir::LocalDecl)| {
        if life != Life::NeedsVariable {
            return Place::Id(0);
        }
        let variable = piece.variable(Type::of(decl.scalar));
        if let Some(name) = &decl.name {
            piece.name(variable, name);
        }
        Place::Variable(variable)
    };
    lives.into_iter().zip(&function.locals).map(place).collect()
}

fn scan(block: &[Stmt], lives: &mut [Life]) {
    for Stmt { kind, .. } in block {
        kind.walk_operands(|operand| {
            if let Operand::Local(local) = operand
                && lives[local.index()] != Life::Written
            {
                lives[local.index()] = Life::NeedsVariable;
            }
        });
        for dest in kind.dests() {
            lives[dest.index()] = match lives[dest.index()] {
                Life::Unwritten => Life::Written,
                _ => Life::NeedsVariable,
            };
        }
        kind.walk_blocks(|inner| scan(inner, lives));
    }
    for dest in block.iter().flat_map(|stmt| stmt.kind.dests()) {
        if lives[dest.index()] == Life::Written {
            lives[dest.index()] = Life::OutOfScope;
        }
    }
}

impl Emitter<'_> {
    pub(super) fn read(&mut self, operand: Operand) -> Word {
        let ty = Type::of(self.function.scalar_of(operand));
        match operand {
            Operand::Local(local) => match self.places[local.index()] {
                Place::Id(id) => id,
                Place::Variable(variable) => self.piece.value(Op::Load, ty, &[variable]),
            },
            Operand::Int(value) => self.piece.int(value),
            Operand::Float(0) => self.piece.hidden_zero(),
            Operand::Float(bits) => self.piece.shared(Shared::Float(bits)),
            // The checks have rejected these.
            Operand::Null | Operand::Constant(_) | Operand::Function(_) => self.piece.int(0),
        }
    }

    pub(super) fn write(&mut self, local: Local, value: Word) {
        match &mut self.places[local.index()] {
            Place::Id(id) => *id = value,
            Place::Variable(variable) => self.piece.store(*variable, value),
        }
    }
}

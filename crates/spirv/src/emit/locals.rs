//! Where each local lives.
//!
//! SPIR-V is in SSA form: each instruction defines an id, once. A local that is [already in that
//! form](mir::ssa_locals) is simply the id of its value. Any other gets a variable, with a load for
//! each read and a store for each write, and the driver turns those into SSA form itself.

use mir::{Function, Local, LocalDecl, Operand};
use rspirv::spirv::{Op, Word};

use super::Emitter;
use crate::piece::{Piece, Shared, Type};

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// The result of the one instruction that writes it, once that has been emitted.
    Id(Word),
    Variable(Word),
}

pub(super) fn places(piece: &mut Piece, function: &Function) -> Vec<Place> {
    let place = |(is_ssa, decl): (bool, &LocalDecl)| {
        if is_ssa {
            return Place::Id(0);
        }
        let variable = piece.variable(Type::of(decl.scalar));
        if let Some(name) = &decl.name {
            piece.name(variable, name);
        }
        Place::Variable(variable)
    };
    let is_ssa = mir::ssa_locals(function).into_iter();
    is_ssa.zip(&function.locals).map(place).collect()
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

//! What a statement does besides computing: whether it can fail, and which memory it touches.
//!
//! Memory is divided into 64 regions, by the kind of access and the scalar. A store of a `Float` to
//! slot 1 of any record may change what a load of a `Float` from slot 1 of any other gives, but not a
//! load from slot 0, nor an element of a list. This is a coarse form of Diwan, McKinley and Moss,
//! *Type-Based Alias Analysis* (1998).

use std::ops::{BitOr, BitOrAssign};

use mir::{
    BinaryOp, Callee, Effect, FuncId, Function, GeneratorOp, GlobalId, Native, NativeDecl, Operand,
    Program, Rvalue, Scalar, StmtKind, UnaryOp, walk,
};

use crate::Context;

/// A part of memory. Two accesses can be to one word only if they are in the same region.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Region(pub(crate) usize);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Regions(u64);

impl Region {
    pub(crate) const COUNT: usize = 64;
    /// The lengths of lists, and the counts and versions of maps.
    pub(crate) const SIZES: Self = Self(0);

    fn items(scalar: Scalar) -> Self {
        Self(1 + scalar as usize)
    }

    fn fields(slot: u32, scalar: Scalar) -> Self {
        Self(4 + 16 * scalar as usize + slot as usize % 16)
    }

    fn global(global: GlobalId) -> Self {
        Self(52 + global.index() % 12)
    }
}

impl Regions {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const COLLECTIONS: Self = Self((1 << 4) - 1);
    pub(crate) const ALL: Self = Self(u64::MAX);

    pub(crate) fn contains(self, region: Region) -> bool {
        self.0 >> region.0 & 1 == 1
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn iter(mut self) -> impl Iterator<Item = Region> {
        std::iter::from_fn(move || {
            let lowest = (self.0 != 0).then(|| Region(self.0.trailing_zeros() as usize));
            self.0 &= self.0.wrapping_sub(1);
            lowest
        })
    }
}

impl From<Region> for Regions {
    fn from(region: Region) -> Self {
        Self(1 << region.0)
    }
}

impl BitOr for Regions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Regions {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Running out of memory does not count: where that strikes is allowed to differ.
pub(crate) fn can_fail(rvalue: &Rvalue) -> bool {
    match *rvalue {
        Rvalue::Unary(op, _) => op == UnaryOp::Neg,
        Rvalue::Binary(op, _, rhs) => match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => true,
            BinaryOp::Div => !matches!(rhs, Operand::Int(..=-2 | 1..)),
            BinaryOp::Rem => !matches!(rhs, Operand::Int(..=-1 | 1..)),
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned => {
                !matches!(rhs, Operand::Int(0..64))
            }
            _ => false,
        },
        Rvalue::Item(item) => item.is_checked,
        _ => false,
    }
}

/// The memory that a value of this scalar is read from, if that can change.
pub(crate) fn read_region(program: &Program, rvalue: &Rvalue, scalar: Scalar) -> Option<Region> {
    match *rvalue {
        Rvalue::Field {
            slot, is_mutable, ..
        } => is_mutable.then(|| Region::fields(slot, scalar)),
        Rvalue::Item(_) => Some(Region::items(scalar)),
        Rvalue::Len(_) | Rvalue::KeyCount(_) | Rvalue::KeyVersion(_) => Some(Region::SIZES),
        Rvalue::Global(global) => (!program[global].is_set_once).then(|| Region::global(global)),
        _ => None,
    }
}

/// The memory that the statement itself may change.
pub(crate) fn writes(ctx: &Context<'_>, function: &Function, kind: &StmtKind) -> Regions {
    match *kind {
        StmtKind::SetField { slot, value, .. } => {
            Region::fields(slot, function.scalar_of(value)).into()
        }
        StmtKind::SetItem { value, .. } => Region::items(function.scalar_of(value)).into(),
        StmtKind::SetGlobal(global, _) => Region::global(global).into(),
        StmtKind::Push { .. } => Region::SIZES.into(),
        // An element that has been dropped may come back with another value.
        StmtKind::Truncate { .. } => Regions::COLLECTIONS,
        StmtKind::Call { callee, .. } => match callee {
            Callee::Direct(id) => ctx.summary(id).map_or(Regions::ALL, |callee| callee.writes),
            Callee::Generator(GeneratorOp::Start(_)) => Regions::NONE,
            Callee::Indirect(_) | Callee::Generator(_) => Regions::ALL,
            Callee::Native(id) => native_writes(&ctx.program[id]),
        },
        _ => Regions::NONE,
    }
}

pub(crate) fn function_writes(ctx: &Context<'_>, id: FuncId, function: &Function) -> Regions {
    let mut regions = Regions::NONE;
    walk(&function.body, |stmt| {
        if !is_call_of(id, &stmt.kind) {
            regions |= writes(ctx, function, &stmt.kind);
        }
    });
    regions
}

pub(crate) fn is_call_of(id: FuncId, kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::Call { callee, .. } if *callee == Callee::Direct(id))
}

/// What the library's table says of a native function. A host function is not in that table.
fn native_writes(decl: &NativeDecl) -> Regions {
    match decl.native.map(Native::effects) {
        Some(effects) if effects.contains(&Effect::Anything) => Regions::ALL,
        Some(effects) if effects.contains(&Effect::Mutates) => Regions::COLLECTIONS,
        Some(_) => Regions::NONE,
        None => Regions::ALL,
    }
}

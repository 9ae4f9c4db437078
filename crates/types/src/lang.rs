//! The items of the prelude that the language itself relies on.

use hir::{AdtId, BinaryOp, Definition, Program, TraitId};

use crate::{Args, Ty};

/// The ids of the prelude's types and traits.
#[derive(Debug, Clone)]
pub struct Lang {
    pub option: AdtId,
    pub result: AdtId,
    pub ordering: AdtId,
    pub iter: AdtId,
    traits: [TraitId; BuiltinTrait::ALL.len()],
}

/// A trait that some types have without an `impl`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BuiltinTrait {
    Eq,
    Hash,
    Ord,
    Display,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
}

impl Lang {
    pub(crate) fn new(hir: &Program) -> Self {
        let find = |name| hir.find_type(hir.prelude(), name);
        let adt = |name| match find(name) {
            Some(Definition::Adt(adt)) => Some(adt),
            _ => None,
        };
        let of_trait = |name| match find(name) {
            Some(Definition::Trait(id)) => Some(id),
            _ => None,
        };
        let [option, result, ordering, iter] = ["Option", "Result", "Ordering", "Iter"]
            .map(|name| adt(name).expect("the prelude declares the built-in types"));
        let traits = BuiltinTrait::ALL
            .map(|it| of_trait(it.name()).expect("the prelude declares the built-in traits"));
        Self {
            option,
            result,
            ordering,
            iter,
            traits,
        }
    }

    pub fn trait_id(&self, builtin: BuiltinTrait) -> TraitId {
        self.traits[builtin as usize]
    }

    pub fn builtin(&self, id: TraitId) -> Option<BuiltinTrait> {
        let position = self.traits.iter().position(|&known| known == id)?;
        Some(BuiltinTrait::ALL[position])
    }

    pub fn option_of(&self, value: Ty) -> Ty {
        Ty::Adt(self.option, Args::from_iter([value]))
    }

    pub fn result_of(&self, value: Ty, error: Ty) -> Ty {
        Ty::Adt(self.result, Args::from_iter([value, error]))
    }
}

impl BuiltinTrait {
    pub const ALL: [Self; 10] = [
        Self::Eq,
        Self::Hash,
        Self::Ord,
        Self::Display,
        Self::Add,
        Self::Sub,
        Self::Mul,
        Self::Div,
        Self::Rem,
        Self::Neg,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Eq => "Eq",
            Self::Hash => "Hash",
            Self::Ord => "Ord",
            Self::Display => "Display",
            Self::Add => "Add",
            Self::Sub => "Sub",
            Self::Mul => "Mul",
            Self::Div => "Div",
            Self::Rem => "Rem",
            Self::Neg => "Neg",
        }
    }

    /// Whether a type has the trait when all of its parts do.
    pub fn is_structural(self) -> bool {
        matches!(self, Self::Eq | Self::Hash | Self::Ord | Self::Display)
    }

    /// The trait that gives an operator. Those of logic and of bits have none.
    pub(crate) fn of_operator(op: BinaryOp) -> Option<Self> {
        match op {
            BinaryOp::Add => Some(Self::Add),
            BinaryOp::Sub => Some(Self::Sub),
            BinaryOp::Mul => Some(Self::Mul),
            BinaryOp::Div => Some(Self::Div),
            BinaryOp::Rem => Some(Self::Rem),
            BinaryOp::Eq | BinaryOp::Ne => Some(Self::Eq),
            BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge => Some(Self::Ord),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Shl | BinaryOp::Shr => None,
            BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::BitOr => None,
        }
    }
}

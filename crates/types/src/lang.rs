//! The items of the prelude that the language itself relies on.

use std::iter::repeat_n;

use hir::{AdtId, BinaryOp, Definition, Program, TraitId};

use crate::{Args, Db, TraitRef, Ty};

/// The ids of the prelude's types and traits.
#[derive(Debug, Clone)]
pub struct Lang {
    pub option: AdtId,
    pub result: AdtId,
    pub ordering: AdtId,
    pub iter: AdtId,
    pub index: TraitId,
    pub set_index: TraitId,
    pub from: TraitId,
    traits: [TraitId; BuiltinTrait::ALL.len()],
}

/// A trait that some types have without an `impl`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BuiltinTrait {
    Eq,
    Hash,
    Ord,
    Display,
    Data,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
}

/// A type of `std` that has a form of its own as `Data`, whatever its fields are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LibraryData {
    Json,
    Deque,
    Date,
    DateTime,
}

impl Db<'_> {
    /// These go by name, so that no module of `std` is loaded to learn an id.
    pub fn library_data(self, adt: AdtId) -> Option<LibraryData> {
        match &*self.hir[adt].name {
            _ if !self.is_library(adt.module) => None,
            "Json" => Some(LibraryData::Json),
            "Deque" => Some(LibraryData::Deque),
            "Date" => Some(LibraryData::Date),
            "DateTime" => Some(LibraryData::DateTime),
            _ => None,
        }
    }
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
        let of_trait = |name| of_trait(name).expect("the prelude declares the built-in traits");
        Self {
            option,
            result,
            ordering,
            iter,
            index: of_trait("Index"),
            set_index: of_trait("SetIndex"),
            from: of_trait("From"),
            traits: BuiltinTrait::ALL.map(|it| of_trait(it.name())),
        }
    }

    pub fn trait_id(&self, builtin: BuiltinTrait) -> TraitId {
        self.traits[builtin as usize]
    }

    pub fn builtin(&self, id: TraitId) -> Option<BuiltinTrait> {
        let position = self.traits.iter().position(|&known| known == id)?;
        Some(BuiltinTrait::ALL[position])
    }

    /// A built-in trait as it is written with no arguments, for the type `ty`.
    pub fn plain(&self, builtin: BuiltinTrait, ty: &Ty) -> TraitRef {
        let count = if builtin.is_arithmetic() { 2 } else { 0 };
        TraitRef::new(self.trait_id(builtin), repeat_n(ty.clone(), count))
    }

    /// Whether a trait is that of `+`, `-`, `*`, `/` or `%`.
    pub fn is_arithmetic(&self, id: TraitId) -> bool {
        self.builtin(id).is_some_and(BuiltinTrait::is_arithmetic)
    }

    /// The arguments that a program writes to ask this trait of `subject`. Those of an operator have
    /// neither the result nor a right operand of the same type.
    pub fn written_args<'t>(&self, subject: &Ty, of_trait: &'t TraitRef) -> &'t [Ty] {
        match &of_trait.args[..] {
            all if !self.is_arithmetic(of_trait.id) => all,
            [right, _] if right != subject => std::slice::from_ref(right),
            _ => &[],
        }
    }

    /// The arguments of a trait that tell one `impl` of a type from another.
    pub(crate) fn inputs<'t>(&self, of_trait: &'t TraitRef) -> &'t [Ty] {
        let id = of_trait.id;
        match &of_trait.args[..] {
            [inputs @ .., _] if self.is_arithmetic(id) || self.is_indexing(id) => inputs,
            all => all,
        }
    }

    pub(crate) fn is_indexing(&self, id: TraitId) -> bool {
        id == self.index || id == self.set_index
    }

    pub(crate) fn iter_of(&self, item: Ty) -> Ty {
        Ty::Adt(self.iter, Args::from_iter([item]))
    }

    /// The items of an `Iter`.
    pub(crate) fn item_of<'t>(&self, ty: &'t Ty) -> Option<&'t Ty> {
        matches!(ty, Ty::Adt(adt, _) if *adt == self.iter).then(|| &ty.args()[0])
    }

    /// The error of a `Result`.
    pub(crate) fn error_of<'t>(&self, ty: &'t Ty) -> Option<&'t Ty> {
        matches!(ty, Ty::Adt(adt, _) if *adt == self.result).then(|| &ty.args()[1])
    }

    pub fn option_of(&self, value: Ty) -> Ty {
        Ty::Adt(self.option, Args::from_iter([value]))
    }

    pub fn result_of(&self, value: Ty, error: Ty) -> Ty {
        Ty::Adt(self.result, Args::from_iter([value, error]))
    }
}

impl BuiltinTrait {
    pub const ALL: [Self; 11] = [
        Self::Eq,
        Self::Hash,
        Self::Ord,
        Self::Display,
        Self::Data,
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
            Self::Data => "Data",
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
        self.is_only_structural() || matches!(self, Self::Ord | Self::Display)
    }

    /// Whether that is the only way to have it, as it has no methods that a type could write.
    pub(crate) fn is_only_structural(self) -> bool {
        matches!(self, Self::Eq | Self::Hash | Self::Data)
    }

    /// Whether it gives an operator with two operands and a result of any type.
    pub fn is_arithmetic(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Rem
        )
    }

    /// The trait that gives an operator. Those of logic and of bits have none.
    pub fn of_operator(op: BinaryOp) -> Option<Self> {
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

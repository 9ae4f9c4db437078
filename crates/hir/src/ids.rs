//! Small copyable names for everything that a program defines.
//!
//! An id is a module and an index into one of its lists: the second function of module 30 is
//! `FunctionId { module: ModuleId(30), index: 1 }`. In an editor an item keeps its index through
//! edits, so the order of ids need not be that of the text; see `declarations/renumber.rs`.

use diagnostics::FileId;

use crate::{BuiltinType, LabelIdx, LocalIdx};

/// A source text. Library files come first, at their index in the library's table; the rest are
/// numbered as they are added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub u32);

impl ModuleId {
    pub fn of_file(file: FileId) -> Self {
        Self(file.0)
    }

    pub fn file(self) -> FileId {
        FileId(self.0)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

macro_rules! item_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub module: ModuleId,
            /// The position in the module's list of such items.
            pub index: u32,
        }

        impl $name {
            pub fn new(module: ModuleId, index: usize) -> Self {
                Self { module, index: index as u32 }
            }
        }
    )*};
}

item_ids! {
    /// A free function, a nested one, a method of an `impl` or a trait, or a default.
    FunctionId,
    /// A struct or an enum.
    AdtId,
    TraitId,
    ImplId,
    /// A `type Name = …`.
    AliasId,
    /// One name bound by a top-level `let`.
    GlobalId,
    TestId,
}

/// A variant of an enum, or the only variant of a struct.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariantId {
    pub adt: AdtId,
    pub index: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId {
    pub variant: VariantId,
    pub index: u32,
}

/// A piece of code that is lowered and checked alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BodyId {
    /// A module's top-level statements.
    Script(ModuleId),
    Function(FunctionId),
    Test(TestId),
}

impl BodyId {
    pub fn module(self) -> ModuleId {
        match self {
            Self::Script(module) => module,
            Self::Function(function) => function.module,
            Self::Test(test) => test.module,
        }
    }
}

/// An item with a header, which may write types and, unless it is a variable's, declare type
/// parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ItemId {
    Function(FunctionId),
    Adt(AdtId),
    Alias(AliasId),
    Trait(TraitId),
    Impl(ImplId),
    Global(GlobalId),
}

impl ItemId {
    pub fn module(self) -> ModuleId {
        match self {
            Self::Function(FunctionId { module, .. })
            | Self::Adt(AdtId { module, .. })
            | Self::Alias(AliasId { module, .. })
            | Self::Trait(TraitId { module, .. })
            | Self::Impl(ImplId { module, .. })
            | Self::Global(GlobalId { module, .. }) => module,
        }
    }
}

/// Anything that a name can refer to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Definition {
    Module(ModuleId),
    Builtin(BuiltinType),
    Adt(AdtId),
    Alias(AliasId),
    Trait(TraitId),
    /// The index counts within the owner's own list.
    TypeParam(ItemId, u32),
    Variant(VariantId),
    Field(FieldId),
    Function(FunctionId),
    Global(GlobalId),
    Local(BodyId, LocalIdx),
    Label(BodyId, LabelIdx),
}

impl Definition {
    /// The module that holds the definition. Built-in types have none.
    pub fn module(self) -> Option<ModuleId> {
        Some(match self {
            Self::Builtin(_) => return None,
            Self::Module(module) => module,
            Self::TypeParam(owner, _) => owner.module(),
            Self::Adt(id) => id.module,
            Self::Alias(id) => id.module,
            Self::Function(id) => id.module,
            Self::Trait(id) => id.module,
            Self::Variant(id) => id.adt.module,
            Self::Field(id) => id.variant.adt.module,
            Self::Global(id) => id.module,
            Self::Local(body, _) | Self::Label(body, _) => body.module(),
        })
    }
}

//! What a module declares: everything but the code in its bodies.
//!
//! The two are kept apart because other code depends only on the declarations. An edit inside a
//! function with a written signature leaves these equal, so no other body needs to be checked
//! again.

use smol_str::SmolStr;

use crate::{Database, FunctionId, GlobalId, ImplId, ItemId, TraitId, TraitRef, TypeRefIdx};

/// A module's declarations, nested ones included, with no source positions. An id's index points
/// into these lists, and a `TypeRefIdx` into the `db` of its item. Functions are lowered one by one,
/// so [`Program::functions`](crate::Program::functions) lists those.
#[derive(Debug, PartialEq, Eq)]
pub struct Items {
    pub adts: Vec<Adt>,
    pub traits: Vec<Trait>,
    pub impls: Vec<Impl>,
    pub globals: Vec<Global>,
    pub tests: Vec<Test>,
    /// In a REPL input that ends in an expression, the variable that receives the script's tail.
    pub it: Option<GlobalId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Function {
    pub name: SmolStr,
    pub public: bool,
    pub owner: Owner,
    /// Its own type parameters, without those of its `impl`.
    pub generics: Box<[TypeParam]>,
    /// Whether the first parameter is `self`, whose type is `TypeRef::SelfType`.
    pub has_self: bool,
    /// Whether that is written `mut self`, by which a host says that the method changes its value.
    pub has_mut_self: bool,
    pub params: Box<[Param]>,
    /// `None` asks for inference. A method or a native function always has every type.
    pub ret: Option<TypeRefIdx>,
    pub kind: FunctionKind,
    pub db: Database,
}

/// Where a function is declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Module,
    Block,
    Impl(ImplId),
    Trait(TraitId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    /// It has a body, which is `Missing` if the user left it out.
    Defined,
    /// The runtime or the host supplies it.
    Native,
    /// A trait's method with no default.
    Required,
    /// The default of a parameter or a field. It takes nothing, and has the owner and the type
    /// parameters of what it belongs to.
    Default,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Param {
    /// `_` if the pattern is not a plain name.
    pub name: SmolStr,
    pub ty: Option<TypeRefIdx>,
    pub default: Option<FunctionId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypeParam {
    pub name: SmolStr,
    pub bounds: Box<[TraitRef]>,
}

/// An *algebraic data type*: a struct or an enum.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Adt {
    pub name: SmolStr,
    pub public: bool,
    pub kind: AdtKind,
    pub generics: Box<[TypeParam]>,
    /// A struct has one, named as it is; an opaque type has none.
    pub variants: Box<[Variant]>,
    pub db: Database,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AdtKind {
    Struct,
    Enum,
    /// A reference to something that the runtime or the host owns.
    Opaque,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variant {
    pub name: SmolStr,
    pub shape: Shape,
    pub fields: Box<[Field]>,
}

/// How a variant's fields are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Unit,
    Tuple,
    Named,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    /// A positional field is named by its number.
    pub name: SmolStr,
    pub ty: TypeRefIdx,
    pub default: Option<FunctionId>,
}

/// Another name for a type. No other node refers to one, as each use holds a copy of its type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alias {
    pub name: SmolStr,
    pub public: bool,
    pub generics: Box<[TypeParam]>,
    /// With the aliases in it expanded. It is `Missing` if any part of it is wrong.
    pub ty: TypeRefIdx,
    pub db: Database,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trait {
    pub name: SmolStr,
    pub public: bool,
    pub generics: Box<[TypeParam]>,
    pub supertraits: Box<[TraitRef]>,
    pub methods: Box<[FunctionId]>,
    pub db: Database,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Impl {
    pub generics: Box<[TypeParam]>,
    /// `None` for an inherent `impl`, which names no trait, and for one whose trait is unknown.
    pub of_trait: Option<TraitRef>,
    /// `Missing` if the type or the trait is wrong.
    pub self_ty: TypeRefIdx,
    pub methods: Box<[FunctionId]>,
    pub db: Database,
}

/// One name bound by a top-level `let`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Global {
    pub name: SmolStr,
    pub public: bool,
    pub mutable: bool,
    /// Its type, if the `let` writes it in full.
    pub ty: Option<TypeRefIdx>,
    pub db: Database,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Test {
    pub name: SmolStr,
}

impl Impl {
    /// The trait that it names, without the arguments.
    pub fn trait_id(&self) -> Option<TraitId> {
        self.of_trait.as_ref().map(|it| it.id)
    }
}

impl Owner {
    /// The `impl` or the trait, if it is one.
    pub fn item(self) -> Option<ItemId> {
        match self {
            Self::Module | Self::Block => None,
            Self::Impl(id) => Some(ItemId::Impl(id)),
            Self::Trait(id) => Some(ItemId::Trait(id)),
        }
    }
}

impl FunctionKind {
    /// Whether there is code to lower and check.
    pub fn has_body(self) -> bool {
        matches!(self, Self::Defined | Self::Default)
    }
}

impl Function {
    /// Whether every type is written, so that callers need not look at the body.
    pub fn has_full_signature(&self) -> bool {
        self.ret.is_some() && self.params.iter().all(|param| param.ty.is_some())
    }
}

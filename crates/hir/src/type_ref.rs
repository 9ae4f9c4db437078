//! Types as they are written, with their names resolved.

use crate::{AdtId, TraitId, TypeRefIdx};

/// A written type. The number of its arguments is right, except that the type of an
/// `Expr::Associated` may have none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TypeRef {
    /// Absent or wrong. The error has been reported.
    Missing,
    /// `_`, which only a body may hold.
    Infer,
    Builtin {
        ty: BuiltinType,
        args: Box<[TypeRefIdx]>,
    },
    Adt {
        adt: AdtId,
        args: Box<[TypeRefIdx]>,
    },
    /// A type parameter. In a method, those of its `impl` or trait are counted first, then its own.
    Param(u32),
    /// `Self`, in a trait or an `impl`.
    SelfType,
    /// With no elements, `()`.
    Tuple(Box<[TypeRefIdx]>),
    Function {
        params: Box<[TypeRefIdx]>,
        ret: TypeRefIdx,
    },
    Dyn(TraitRef),
}

/// A written trait with its arguments, such as `Parser<Int>`. Their number is right, except that the
/// trait of an operator has one or none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TraitRef {
    pub id: TraitId,
    pub args: Box<[TypeRefIdx]>,
}

/// A type that no source text declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BuiltinType {
    Int,
    Float,
    Bool,
    Char,
    String,
    List,
    Map,
    Set,
    Range,
    Bytes,
}

impl TypeRef {
    /// The types directly inside this one.
    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut TypeRefIdx> {
        let (parts, last): (&mut [_], _) = match self {
            Self::Missing | Self::Infer | Self::Param(_) | Self::SelfType => (&mut [], None),
            Self::Builtin { args, .. }
            | Self::Adt { args, .. }
            | Self::Tuple(args)
            | Self::Dyn(TraitRef { args, .. }) => (args, None),
            Self::Function { params, ret } => (params, Some(ret)),
        };
        parts.iter_mut().chain(last)
    }
}

impl BuiltinType {
    pub const ALL: [Self; 10] = [
        Self::Int,
        Self::Float,
        Self::Bool,
        Self::Char,
        Self::String,
        Self::List,
        Self::Map,
        Self::Set,
        Self::Range,
        Self::Bytes,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "Int",
            Self::Float => "Float",
            Self::Bool => "Bool",
            Self::Char => "Char",
            Self::String => "String",
            Self::List => "List",
            Self::Map => "Map",
            Self::Set => "Set",
            Self::Range => "Range",
            Self::Bytes => "Bytes",
        }
    }

    /// How many type arguments it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Int | Self::Float | Self::Bool | Self::Char => 0,
            Self::String | Self::Range | Self::Bytes => 0,
            Self::List | Self::Set => 1,
            Self::Map => 2,
        }
    }
}

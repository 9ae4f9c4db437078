//! The types that generated programs use.

use std::fmt;

use self::Ty::{Bool, Char, Float, Int};
use crate::Generator;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Ty {
    Int,
    Float,
    Bool,
    Char,
    String,
    Bytes,
    Tuple(Vec<Ty>),
    List(Box<Ty>),
    Iter(Box<Ty>),
    Set(Box<Ty>),
    Map(Box<Ty>, Box<Ty>),
    Option(Box<Ty>),
    /// Its error is a `String`.
    Result(Box<Ty>),
    Cell(Box<Ty>),
    Chain(Box<Ty>),
    Struct(usize),
    Enum(usize),
    Fn(Vec<Ty>, Box<Ty>),
    Dyn,
}

impl Ty {
    pub(crate) fn list(&self) -> Self {
        Self::List(Box::new(self.clone()))
    }

    pub(crate) fn iter(&self) -> Self {
        Self::Iter(Box::new(self.clone()))
    }

    pub(crate) fn option(&self) -> Self {
        Self::Option(Box::new(self.clone()))
    }
}

impl Generator {
    pub(crate) fn ty(&mut self, depth: u32) -> Ty {
        if self.is_kernel {
            return self.kernel_ty(depth);
        }
        if self.is_numeric && self.chance(85) {
            return self.one_of(&[Int, Int, Int, Int, Float, Bool, Int.list()]);
        }
        if depth == 0 || self.chance(35) {
            return self.one_of(&[Int, Int, Int, Float, Bool, Char, Ty::String]);
        }
        let inner = Box::new(self.ty(depth - 1));
        match self.below(19) {
            0 | 1 => Ty::Tuple(self.several(2, 4, |this| this.ty(depth - 1))),
            2 => Ty::Set(Box::new(self.key_ty())),
            3 => Ty::Map(Box::new(self.key_ty()), inner),
            4 | 5 => Ty::Option(inner),
            6 => Ty::Result(inner),
            7 => self.one_of(&[Ty::Cell, Ty::Chain])(inner),
            8 | 9 if !self.structs.is_empty() => Ty::Struct(self.below(self.structs.len())),
            10 | 11 if !self.enums.is_empty() => Ty::Enum(self.below(self.enums.len())),
            12 => Ty::Fn(self.several(0, 2, |this| this.ty(depth - 1)), inner),
            13 => Ty::Dyn,
            14 | 15 if !self.avoids_iterators => Ty::Iter(inner),
            16 => Ty::Bytes,
            _ => Ty::List(inner),
        }
    }

    /// The type of some variable, so that there is something to work on, or else any.
    pub(crate) fn familiar_ty(&mut self) -> Ty {
        match self.find_variable(|variable| !matches!(variable.ty, Ty::Fn(..))) {
            Some(variable) if self.chance(70) => variable.ty,
            _ => self.ty(1),
        }
    }

    /// A struct or an enum of the program.
    pub(crate) fn own_ty(&mut self) -> Ty {
        let index = self.below(self.structs.len() + self.enums.len());
        (index.checked_sub(self.structs.len())).map_or(Ty::Struct(index), Ty::Enum)
    }

    /// A type as it is written, which may be through an alias.
    pub(crate) fn spell(&mut self, ty: &Ty) -> String {
        let takes_alias = !self.is_kernel && self.chance(40);
        match (self.aliases.iter().position(|it| it == ty), ty) {
            (Some(index), _) if takes_alias => format!("A{index}"),
            (_, Ty::List(item)) if takes_alias => format!("Row<{}>", self.spell(item)),
            (_, Ty::Result(value)) if takes_alias => format!("Outcome<{}>", self.spell(value)),
            _ => ty.to_string(),
        }
    }

    pub(crate) fn key_ty(&mut self) -> Ty {
        let pair = Ty::Tuple(vec![Int, self.one_of(&[Int, Bool, Ty::String])]);
        self.one_of(&[Int, Int, Ty::String, Char, Int.option(), pair])
    }

    pub(crate) fn is_eq(&self, ty: &Ty) -> bool {
        !self.holds(ty, &|ty| matches!(ty, Ty::Fn(..) | Ty::Dyn | Ty::Iter(_)))
    }

    pub(crate) fn is_ord(&self, ty: &Ty) -> bool {
        self.is_eq(ty) && !self.holds(ty, &|ty| matches!(ty, Ty::Map(..) | Ty::Set(_)))
    }

    fn holds(&self, ty: &Ty, is_sought: &dyn Fn(&Ty) -> bool) -> bool {
        let any = |parts: &[Ty]| parts.iter().any(|part| self.holds(part, is_sought));
        is_sought(ty)
            || match ty {
                Ty::Tuple(parts) => any(parts),
                Ty::List(inner)
                | Ty::Map(_, inner)
                | Ty::Option(inner)
                | Ty::Result(inner)
                | Ty::Cell(inner)
                | Ty::Chain(inner) => self.holds(inner, is_sought),
                Ty::Struct(index) => {
                    (self.structs[*index].iter()).any(|field| self.holds(&field.ty, is_sought))
                }
                Ty::Enum(index) => self.enums[*index].iter().any(|fields| any(fields)),
                _ => false,
            }
    }
}

pub(crate) fn commas<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int | Self::Float | Self::Bool | Self::Char | Self::String | Self::Bytes => {
                write!(f, "{self:?}")
            }
            Self::Tuple(parts) => write!(f, "({})", commas(parts)),
            Self::List(item) => write!(f, "List<{item}>"),
            Self::Iter(item) => write!(f, "Iter<{item}>"),
            Self::Set(key) => write!(f, "Set<{key}>"),
            Self::Map(key, value) => write!(f, "Map<{key}, {value}>"),
            Self::Option(value) => write!(f, "Option<{value}>"),
            Self::Result(value) => write!(f, "Result<{value}, String>"),
            Self::Cell(value) => write!(f, "Cell<{value}>"),
            Self::Chain(item) => write!(f, "Chain<{item}>"),
            Self::Struct(index) => write!(f, "S{index}"),
            Self::Enum(index) => write!(f, "E{index}"),
            Self::Fn(params, result) => write!(f, "fn({}) -> {result}", commas(params)),
            Self::Dyn => write!(f, "dyn Score"),
        }
    }
}

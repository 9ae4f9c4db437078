//! Rust types as a script sees them, and the one check that they fit its types.
//!
//! Fitting is matching, or one-way unification: only the script's side has variables. Fitting the
//! Rust type `fn(Vec<f64>) -> f64` to `fn first<T>(items: List<T>) -> T` meets `T` against `f64`,
//! chooses `Float` for it, and then finds that the result agrees.

use std::any::TypeId;
use std::fmt;
use std::mem::{ManuallyDrop, discriminant};

use hir::{AdtKind, Definition, ModuleId, ModuleKind};
use types::{Args, Db, Ty};

use crate::Opaque;
use crate::serde_bridge::SerdeType;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RustType {
    Int,
    Float,
    Bool,
    Char,
    String,
    Bytes,
    Ordering,
    List(Box<Self>),
    Set(Box<Self>),
    Option(Box<Self>),
    Map(Box<[Self; 2]>),
    Result(Box<[Self; 2]>),
    Tuple(Vec<Self>),
    /// The parameters, then the result.
    Function(Vec<Self>),
    Opaque {
        name: &'static str,
        id: TypeId,
        /// Whether it is a `&mut` parameter of a script's function.
        is_lent_mutably: bool,
    },
    /// It fits any type, as each value is checked when it is converted.
    Serde(SerdeType),
    /// The struct or enum that a `Serde` stands for.
    Named {
        name: String,
        args: Vec<Self>,
    },
}

/// Fits Rust types to a script's type, and so chooses that type's generics.
pub(crate) struct Fitting<'a> {
    db: Db<'a>,
    /// Where the names of opaque and serde types are looked up, in order.
    scopes: &'a [ModuleId],
    generics: Vec<Option<Ty>>,
}

impl RustType {
    pub(crate) const UNIT: Self = Self::Tuple(Vec::new());

    pub(crate) fn opaque<T: Opaque>() -> Self {
        Self::lent::<T>(false)
    }

    pub(crate) fn lent<T: Opaque>(is_lent_mutably: bool) -> Self {
        Self::Opaque {
            name: T::NAME,
            id: TypeId::of::<T>(),
            is_lent_mutably,
        }
    }

    /// Like `==`, but where `other` is a constant with no parts it takes no call.
    #[inline(always)]
    pub(crate) fn is_same_as(&self, other: Self) -> bool {
        match other {
            Self::Int | Self::Float | Self::Bool | Self::String => {
                let other = ManuallyDrop::new(other);
                discriminant(self) == discriminant(&*other)
            }
            _ => *self == other,
        }
    }

    pub(crate) fn has_serde(&self) -> bool {
        matches!(self, Self::Serde { .. }) || self.parts().iter().any(Self::has_serde)
    }

    /// The types directly inside this one.
    #[inline]
    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::List(it) | Self::Set(it) | Self::Option(it) => std::slice::from_ref(it),
            Self::Map(pair) | Self::Result(pair) => &pair[..],
            Self::Tuple(parts) | Self::Function(parts) | Self::Named { args: parts, .. } => parts,
            _ => &[],
        }
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::List(it) | Self::Set(it) | Self::Option(it) => std::slice::from_mut(it),
            Self::Map(pair) | Self::Result(pair) => &mut pair[..],
            Self::Tuple(parts) | Self::Function(parts) | Self::Named { args: parts, .. } => parts,
            _ => &mut [],
        }
    }
}

impl<'a> Fitting<'a> {
    pub(crate) fn new(db: Db<'a>, scopes: &'a [ModuleId], generic_count: usize) -> Self {
        Self {
            db,
            scopes,
            generics: vec![None; generic_count],
        }
    }

    /// The generics under which the types fit, if they do. One that nothing decides is `()`.
    pub(crate) fn fit(mut self, rust: &RustType, ty: &Ty) -> Option<Args> {
        let fits = self.fits(rust, ty);
        let generics = self.generics.into_iter();
        fits.then(|| generics.map(|ty| ty.unwrap_or(Ty::UNIT)).collect())
    }

    fn fits(&mut self, rust: &RustType, ty: &Ty) -> bool {
        if let &Ty::Param(index) = ty {
            let chosen = self.generics[index as usize]
                .clone()
                .or_else(|| self.translate(rust));
            self.generics[index as usize].clone_from(&chosen);
            return chosen.is_some_and(|chosen| self.fits(rust, &chosen));
        }
        if let RustType::Serde { .. } = rust {
            return true;
        }
        let (parts, args) = (rust.parts(), ty.args());
        parts.len() == args.len()
            && self.apply(rust, args.iter().cloned().collect()).as_ref() == Some(ty)
            && parts
                .iter()
                .zip(args)
                .all(|(part, arg)| self.fits(part, arg))
    }

    /// The script's type that a Rust type stands for.
    pub(crate) fn translate(&self, rust: &RustType) -> Option<Ty> {
        if let RustType::Serde(serde) = rust {
            return self.translate(&serde.script_type());
        }
        let args = rust.parts().iter().map(|part| self.translate(part));
        self.apply(rust, args.collect::<Option<_>>()?)
    }

    /// The script's type that has the outermost constructor of `rust`, with these arguments.
    fn apply(&self, rust: &RustType, args: Args) -> Option<Ty> {
        let hir = self.db.hir;
        let find = |name: &str, wanted: &dyn Fn(hir::AdtId) -> bool| {
            self.scopes
                .iter()
                .find_map(|&module| match hir.find_type(module, name)? {
                    Definition::Adt(adt)
                        if wanted(adt) && hir[adt].generics.len() == args.len() =>
                    {
                        Some(Ty::Adt(adt, args.clone()))
                    }
                    _ => None,
                })
        };
        Some(match rust {
            RustType::Int => Ty::Int,
            RustType::Float => Ty::Float,
            RustType::Bool => Ty::Bool,
            RustType::Char => Ty::Char,
            RustType::String => Ty::String,
            RustType::Bytes => Ty::Bytes,
            RustType::Ordering => Ty::Adt(self.db.lang().ordering, args),
            RustType::List(_) => Ty::List(args),
            RustType::Set(_) => Ty::Set(args),
            RustType::Map(_) => Ty::Map(args),
            RustType::Option(_) => Ty::Adt(self.db.lang().option, args),
            RustType::Result(_) => Ty::Adt(self.db.lang().result, args),
            RustType::Tuple(_) => Ty::Tuple(args),
            RustType::Function(_) => Ty::Fn(args),
            RustType::Opaque { name, .. } => find(name, &|adt| {
                hir[adt].kind == AdtKind::Opaque && hir[adt.module].kind == ModuleKind::Host
            })?,
            RustType::Named { name, .. } => find(name, &|_| true)?,
            RustType::Serde(_) => return None,
        })
    }
}

/// As a script would write it.
impl fmt::Display for RustType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let commas = |parts: &[Self]| {
            let texts: Vec<_> = parts.iter().map(Self::to_string).collect();
            texts.join(", ")
        };
        let parts = self.parts();
        match self {
            Self::Int | Self::Float | Self::Bool | Self::Char | Self::String | Self::Bytes => {
                write!(f, "{self:?}")
            }
            Self::Ordering => f.write_str("Ordering"),
            Self::List(_) => write!(f, "List<{}>", commas(parts)),
            Self::Set(_) => write!(f, "Set<{}>", commas(parts)),
            Self::Option(_) => write!(f, "Option<{}>", commas(parts)),
            Self::Map(_) => write!(f, "Map<{}>", commas(parts)),
            Self::Result(_) => write!(f, "Result<{}>", commas(parts)),
            Self::Tuple(_) if parts.len() == 1 => write!(f, "({},)", commas(parts)),
            Self::Tuple(_) => write!(f, "({})", commas(parts)),
            Self::Function(_) => {
                let (params, result) = parts.split_at(parts.len() - 1);
                write!(f, "fn({}) -> {}", commas(params), commas(result))
            }
            Self::Opaque { name, .. } => f.write_str(name),
            Self::Serde(serde) => serde.script_type().fmt(f),
            Self::Named { name, .. } if parts.is_empty() => f.write_str(name),
            Self::Named { name, .. } => write!(f, "{name}<{}>", commas(parts)),
        }
    }
}

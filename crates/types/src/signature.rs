//! Written types and signatures as [`Ty`]s.
//!
//! A signature is a *type scheme*: a function type with a list of generics, to which [`Ty::Param`]
//! refers by position. Those of the `impl` or the trait come first. So in
//!
//! ```text
//! impl<T> List<T> { fn map<U>(self, f: fn(T) -> U) -> List<U> }
//! ```
//!
//! `T` is `Param(0)` and `U` is `Param(1)`, and a call chooses them by substituting one list of types.

use cancellation::recurse;
use hir::{Database, FunctionId, Owner, TraitId, TypeParam, TypeRef, TypeRefIdx};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{Args, Db, Ty};

/// The type of a function, written or inferred.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    /// Those of its `impl`, or its trait's `Self`; then its written ones; then inferred ones.
    pub generics: Box<[Generic]>,
    /// A [`Ty::Fn`], with `self` as the first parameter.
    pub ty: Ty,
}

/// A type parameter.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Generic {
    pub name: SmolStr,
    pub bounds: SmallVec<[TraitId; 2]>,
}

impl Signature {
    pub fn params(&self) -> &[Ty] {
        self.ty.as_fn().map_or(&[], |(params, _)| params)
    }

    pub fn result(&self) -> &Ty {
        self.ty.as_fn().map_or(&Ty::Error, |(_, result)| result)
    }

    /// Whether the result is a type that the caller picks freely, as for `panic`. The function has
    /// no way to make such a value, so it cannot return.
    pub fn diverges(&self) -> bool {
        diverges(&self.ty, &self.generics)
    }
}

pub(crate) fn diverges(function: &Ty, generics: &[Generic]) -> bool {
    let Some((params, &Ty::Param(result))) = function.as_fn() else {
        return false;
    };
    generics[result as usize].bounds.is_empty()
        && !params.iter().any(Ty::has_vars)
        && params.iter().flat_map(Ty::params).all(|it| it != result)
}

impl From<&TypeParam> for Generic {
    fn from(param: &TypeParam) -> Self {
        Self {
            name: param.name.clone(),
            bounds: param.bounds.iter().map(|it| it.id).collect(),
        }
    }
}

/// What `Self` and the type parameters mean where a type is written.
#[derive(Debug, Clone)]
pub(crate) struct Scope {
    self_ty: Ty,
    /// The `Ty::Param` index of the first written type parameter.
    first_param: u32,
}

impl Scope {
    /// A place with no `Self`.
    pub(crate) fn starting_at(first_param: u32) -> Self {
        Self {
            self_ty: Ty::Error,
            first_param,
        }
    }

    /// The same scope in a unit where `offset` other generics come first.
    pub(crate) fn shifted(self, offset: u32) -> Self {
        if offset == 0 {
            return self;
        }
        Self {
            self_ty: self.self_ty.map_params(&mut |at| Ty::Param(offset + at)),
            first_param: offset + self.first_param,
        }
    }

    /// Translates a written type, taking each `_` from `hole`.
    pub(crate) fn lower(&self, db: &Database, ty: TypeRefIdx, hole: &mut dyn FnMut() -> Ty) -> Ty {
        let mut all = |types: &[TypeRefIdx], last: Option<TypeRefIdx>| -> Args {
            let types = types.iter().copied().chain(last);
            recurse(|| types.map(|ty| self.lower(db, ty, hole)).collect())
        };
        match &db[ty] {
            TypeRef::Missing => Ty::Error,
            TypeRef::Infer => hole(),
            TypeRef::Builtin { ty, args } if args.is_empty() => Ty::builtin(*ty, Args::EMPTY),
            TypeRef::Builtin { ty, args } => Ty::builtin(*ty, all(args, None)),
            TypeRef::Adt { adt, args } => Ty::Adt(*adt, all(args, None)),
            TypeRef::Param(index) => Ty::Param(self.first_param + index),
            TypeRef::SelfType => self.self_ty.clone(),
            TypeRef::Tuple(items) => Ty::Tuple(all(items, None)),
            TypeRef::Function { params, ret } => Ty::Fn(all(params, Some(*ret))),
            TypeRef::Dyn(it) => Ty::Dyn(it.id),
        }
    }

    /// Translates a type written in an item, where nothing is inferred.
    pub(crate) fn lower_item(&self, db: &Database, ty: TypeRefIdx) -> Ty {
        self.lower(db, ty, &mut || Ty::Error)
    }
}

impl Db<'_> {
    /// The scope of a function's signature and body.
    pub(crate) fn scope(self, function: FunctionId) -> Scope {
        match self.hir[function].owner {
            Owner::Module | Owner::Block => Scope::starting_at(0),
            Owner::Impl(id) => Scope {
                self_ty: self.impl_self(id).clone(),
                first_param: 0,
            },
            Owner::Trait(_) => Scope {
                self_ty: Ty::Param(0),
                first_param: 1,
            },
        }
    }

    /// Whether a function's type has to be found from its body. The library's never has, so that
    /// its bodies can stay unread: there, no `->` means `()`.
    pub(crate) fn is_inferred(self, function: FunctionId) -> bool {
        !self.hir[function].has_full_signature() && !self.is_library(function.module)
    }

    /// The generics that a function has before any are inferred.
    pub(crate) fn written_generics(self, function: FunctionId) -> Vec<Generic> {
        let function = &self.hir[function];
        let mut generics = match function.owner {
            Owner::Module | Owner::Block => Vec::new(),
            Owner::Impl(id) => self.hir[id].generics.iter().map(Generic::from).collect(),
            Owner::Trait(id) => vec![Generic {
                name: SmolStr::new_static("Self"),
                bounds: SmallVec::from_slice(&[id]),
            }],
        };
        generics.extend(function.generics.iter().map(Generic::from));
        generics
    }

    pub(crate) fn written_signature(self, id: FunctionId) -> Signature {
        let (function, scope) = (&self.hir[id], self.scope(id));
        let lower = |ty: Option<_>| ty.map_or(Ty::Error, |ty| scope.lower_item(&function.db, ty));
        let params = function.params.iter().map(|param| lower(param.ty));
        Signature {
            generics: self.written_generics(id).into(),
            ty: Ty::function(
                params,
                function.ret.map_or(Ty::UNIT, |ret| lower(Some(ret))),
            ),
        }
    }
}

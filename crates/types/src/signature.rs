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
use hir::{AdtId, Database, FunctionId, ImplId, Owner, TraitId, TypeParam, TypeRef, TypeRefIdx};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{Args, Db, TraitRef, Ty};

/// The type of a function, written or inferred.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    /// Those of its `impl`, or its trait's after `Self`; then its written ones; then inferred ones.
    pub generics: Box<[Generic]>,
    /// A [`Ty::Fn`], with `self` as the first parameter.
    pub ty: Ty,
}

/// A type parameter.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Generic {
    pub name: SmolStr,
    /// Their arguments may mention any parameter of the same list.
    pub bounds: Bounds,
}

pub(crate) type Bounds = SmallVec<[TraitRef; 1]>;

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
        && generics
            .iter()
            .flat_map(Generic::mentions)
            .all(|it| it != result)
}

impl Generic {
    /// The type parameters in the arguments of its bounds.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = u32> {
        let args = self.bounds.iter().flat_map(|bound| bound.args.iter());
        args.flat_map(Ty::params)
    }

    /// The same parameter in a list that is numbered differently.
    pub(crate) fn map_params(&self, mut replace: impl FnMut(u32) -> Ty) -> Self {
        let bounds = self.bounds.iter().map(|it| it.map_params(&mut replace));
        Self {
            name: self.name.clone(),
            bounds: bounds.collect(),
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

    /// Inside a trait, where `Self` is the first parameter.
    pub(crate) fn of_trait() -> Self {
        Self {
            self_ty: Ty::Param(0),
            first_param: 1,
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
    pub(crate) fn lower(
        &self,
        db: &Database,
        ty: TypeRefIdx,
        hole: &mut dyn FnMut(TypeRefIdx) -> Ty,
    ) -> Ty {
        let mut all = |types: &[TypeRefIdx], last: Option<TypeRefIdx>| -> Args {
            let types = types.iter().copied().chain(last);
            recurse(|| types.map(|ty| self.lower(db, ty, hole)).collect())
        };
        match &db[ty] {
            TypeRef::Missing => Ty::Error,
            TypeRef::Infer => hole(ty),
            TypeRef::Builtin { ty, args } if args.is_empty() => Ty::builtin(*ty, Args::EMPTY),
            TypeRef::Builtin { ty, args } => Ty::builtin(*ty, all(args, None)),
            TypeRef::Adt { adt, args } => Ty::Adt(*adt, all(args, None)),
            TypeRef::Param(index) => Ty::Param(self.first_param + index),
            TypeRef::SelfType => self.self_ty.clone(),
            TypeRef::Tuple(items) => Ty::Tuple(all(items, None)),
            TypeRef::Function { params, ret } => Ty::Fn(all(params, Some(*ret))),
            TypeRef::Dyn(it) => Ty::Dyn(it.id, all(&it.args, None)),
        }
    }

    /// Translates a type written in an item, where nothing is inferred.
    pub(crate) fn lower_item(&self, db: &Database, ty: TypeRefIdx) -> Ty {
        self.lower(db, ty, &mut |_| Ty::Error)
    }
}

impl Db<'_> {
    /// The scope of a function's signature and body.
    pub(crate) fn scope(self, function: FunctionId) -> Scope {
        match self.hir[function].owner {
            Owner::Module | Owner::Block => Scope::starting_at(0),
            Owner::Impl(id) => self.impl_scope(id),
            Owner::Trait(_) => Scope::of_trait(),
        }
    }

    pub(crate) fn impl_scope(self, id: ImplId) -> Scope {
        Scope {
            self_ty: self.impl_self(id).clone(),
            first_param: 0,
        }
    }

    /// Translates a trait that an item asks of `subject`, and fills in what an operator's leaves out.
    pub(crate) fn lower_bound(
        self,
        (scope, code): (&Scope, &Database),
        subject: &Ty,
        written: &hir::TraitRef,
    ) -> TraitRef {
        let mut args = written.args.iter().map(|&it| scope.lower_item(code, it));
        if !self.lang().is_arithmetic(written.id) {
            return TraitRef::new(written.id, args);
        }
        let right = args.next().unwrap_or_else(|| subject.clone());
        TraitRef::new(written.id, [right, subject.clone()])
    }

    /// Appends the type parameters that an item writes to those that it inherits.
    fn extend_generics(
        self,
        mut generics: Vec<Generic>,
        site: (&Scope, &Database),
        written: &[TypeParam],
    ) -> Vec<Generic> {
        for param in written {
            let subject = Ty::Param(generics.len() as u32);
            let bounds = param.bounds.iter();
            generics.push(Generic {
                name: param.name.clone(),
                bounds: bounds
                    .map(|it| self.lower_bound(site, &subject, it))
                    .collect(),
            });
        }
        generics
    }

    pub fn adt_generics(self, id: AdtId) -> Vec<Generic> {
        let (adt, scope) = (&self.hir[id], Scope::starting_at(0));
        self.extend_generics(Vec::new(), (&scope, &adt.db), &adt.generics)
    }

    pub(crate) fn impl_generics(self, id: ImplId) -> Vec<Generic> {
        let (block, scope) = (&self.hir[id], self.impl_scope(id));
        self.extend_generics(Vec::new(), (&scope, &block.db), &block.generics)
    }

    /// `Self`, and then the parameters that the trait writes.
    pub(crate) fn trait_generics(self, id: TraitId) -> Vec<Generic> {
        let def = &self.hir[id];
        let itself = TraitRef::new(id, (1..=def.generics.len() as u32).map(Ty::Param));
        let self_param = Generic {
            name: SmolStr::new_static("Self"),
            bounds: Bounds::from_iter([itself]),
        };
        self.extend_generics(
            vec![self_param],
            (&Scope::of_trait(), &def.db),
            &def.generics,
        )
    }

    /// How many parameters a call must give, a `self` included.
    pub(crate) fn required_count(self, function: FunctionId) -> usize {
        let mut params = self.hir[function].params.iter();
        params
            .rposition(|it| it.default.is_none())
            .map_or(0, |last| last + 1)
    }

    /// How many of a function's generics come from its `impl` or its trait.
    pub(crate) fn inherited_count(self, function: FunctionId) -> usize {
        match self.hir[function].owner {
            Owner::Module | Owner::Block => 0,
            Owner::Impl(id) => self.hir[id].generics.len(),
            Owner::Trait(id) => 1 + self.hir[id].generics.len(),
        }
    }

    /// Whether a function's type has to be found from its body. The library's never has, so that
    /// its bodies can stay unread: there, no `->` means `()`.
    pub(crate) fn is_inferred(self, function: FunctionId) -> bool {
        !self.hir[function].has_full_signature() && !self.is_library(function.module)
    }

    /// The generics that a function has before any are inferred.
    pub(crate) fn written_generics(self, id: FunctionId) -> Vec<Generic> {
        let function = &self.hir[id];
        let inherited = match function.owner {
            Owner::Module | Owner::Block => Vec::new(),
            Owner::Impl(owner) => self.impl_generics(owner),
            Owner::Trait(owner) => self.trait_generics(owner),
        };
        self.extend_generics(
            inherited,
            (&self.scope(id), &function.db),
            &function.generics,
        )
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

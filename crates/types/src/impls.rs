//! Finding the `impl`s of a type, and the code behind a trait's method.
//!
//! A search has two steps. The [index](ImplIndex) narrows all `impl`s down to a few candidates, and
//! [`Db::fit`] matches the type of each against the one in question. That is one-way unification, or
//! matching: only the `impl`'s parameters may be bound.
//!
//! ```text
//! impl<T> Size for List<T>     against List<Int>     fits, with T = Int
//! impl Size for List<Int>      against List<_>       may fit, once more is known
//! impl Size for List<Int>      against Set<Int>      does not fit
//! ```
//!
//! No two `impl`s of a trait share a type, which `items` checks and which is called coherence. So the
//! first one that fits is the only one.

mod index;
mod wide;

use cancellation::recurse;
use hir::{BuiltinType, FunctionId, ImplId, ModuleId, ModuleKind, Owner, TraitId};
use smallvec::{SmallVec, smallvec};
use smol_str::{SmolStr, format_smolstr};

use self::index::Entries;
pub(crate) use self::index::{Entry, Head, ImplIndex, Key};
pub(crate) use self::wide::WideTraits;
use crate::reuse::Read;
use crate::solve::Goal;
use crate::{Args, BuiltinTrait, Db, FnRef, Ty};

/// What a call runs, once all of its types are concrete.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Dispatch {
    /// A native function or one with a body, which may be a trait's default.
    Function(FnRef),
    /// The method of a built-in trait, on a type that has no `impl` of it.
    Builtin(BuiltinTrait),
    /// The method of the value inside a `dyn`.
    Dynamic,
}

/// Whether an `impl` is for a type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Fit {
    /// It is, with these arguments for its generics.
    Yes(Args),
    /// That depends on parts of the type that are still unknown.
    Maybe,
    No,
}

impl<'a> Db<'a> {
    /// What runs when `callee`, whose arguments are concrete, is called. There is always an answer
    /// in a program that has no errors.
    pub fn resolve(self, callee: &FnRef) -> Option<Dispatch> {
        let method = &self.hir[callee.function];
        let Owner::Trait(of_trait) = method.owner else {
            return Some(Dispatch::Function(callee.clone()));
        };
        let (self_ty, own_args) = callee.args.split_first()?;
        let builtin = self.lang().builtin(of_trait);
        if let Ty::Dyn(object) = self_ty
            && (builtin == Some(BuiltinTrait::Display) || self.extends(*object, of_trait))
        {
            return Some(Dispatch::Dynamic);
        }
        let Some((id, impl_args)) = self.impl_of(self_ty, of_trait) else {
            return builtin.map(Dispatch::Builtin);
        };
        let target = match self.method_named(Owner::Impl(id), &method.name) {
            Some(function) => FnRef {
                function,
                args: impl_args.iter().chain(own_args).cloned().collect(),
            },
            None => callee.clone(),
        };
        Some(Dispatch::Function(target))
    }

    /// The `cmp`, `to_string`, `add` and so on that a concrete type has written for itself.
    pub fn own_method(self, ty: &Ty, builtin: BuiltinTrait) -> Option<FnRef> {
        let (id, args) = self.impl_of(ty, self.lang().trait_id(builtin))?;
        let function = *self.hir[id].methods.first()?;
        Some(FnRef { function, args })
    }

    /// The library's function of this name in a bare `impl` for a concrete type. The arguments are
    /// those of the `impl`; append the function's own, if it has any.
    pub fn library_method(self, ty: &Ty, name: &str) -> Option<FnRef> {
        let entries = self.library_entries(ty, &Key::Method(name.into()));
        let mut bare = (entries.iter()).filter(|entry| self.hir[entry.id].trait_id().is_none());
        bare.find_map(|entry| match self.fit(entry.id, ty) {
            Fit::Yes(args) => entry.method.map(|function| FnRef { function, args }),
            Fit::Maybe | Fit::No => None,
        })
    }

    /// The `impl` of a trait that a checked program uses for a concrete type, with the arguments of
    /// its generics.
    fn impl_of(self, ty: &Ty, of_trait: TraitId) -> Option<(ImplId, Args)> {
        let mut candidates = self.trait_impls(ty, of_trait).into_iter();
        let (id, args) = candidates.find_map(|id| match self.fit(id, ty) {
            Fit::Yes(args) => Some((id, args)),
            Fit::Maybe | Fit::No => None,
        })?;
        // Bounds matter only where the structure of the type can serve instead. For any other trait
        // there is one `impl` that fits, and it is the one that the checker accepted.
        let holds = |goal: Goal| match self.lang().builtin(of_trait) {
            Some(BuiltinTrait::Display) => self.implements(&goal.ty, goal.of_trait),
            Some(BuiltinTrait::Ord) => {
                self.implements(&goal.ty, goal.of_trait)
                    || self.implements_given_eq(&goal.ty, goal.of_trait)
            }
            _ => true,
        };
        let applies = self.impl_bounds(id, &args).all(holds);
        applies.then_some((id, args))
    }

    /// What an `impl` demands of its arguments.
    pub(crate) fn impl_bounds(self, id: ImplId, args: &[Ty]) -> impl Iterator<Item = Goal> {
        let params = self.hir[id].generics.iter().zip(args);
        params.flat_map(|(param, ty)| {
            param.bounds.iter().map(|it| it.id).map(|of_trait| Goal {
                ty: ty.clone(),
                of_trait,
            })
        })
    }

    /// Whether an `impl` is for every type, as `impl<T: Ord> Sorted for T` is.
    pub(crate) fn is_blanket(self, id: ImplId) -> bool {
        matches!(self.impl_self(id), Ty::Param(_))
    }

    /// The `impl`s of a trait that may be for `ty`.
    pub(crate) fn trait_impls(self, ty: &Ty, of_trait: TraitId) -> SmallVec<[ImplId; 2]> {
        let key = Key::Trait(of_trait);
        let mut entries = self.user_entries(ty, &key);
        if self.is_library(of_trait.module) {
            match ty {
                // The library's own `Display` and `Ord` stand beside their types, so `1 + 2` and
                // `Some(1) == None` load no file.
                Ty::Adt(adt, _) if self.lang().builtin(of_trait).is_some() => {
                    entries.extend(self.entries_in(adt.module, ty, &key));
                }
                _ if self.lang().builtin(of_trait).is_some() => {}
                _ => entries.extend(self.library_entries(ty, &key)),
            }
        }
        entries.iter().map(|entry| entry.id).collect()
    }

    /// The entries outside the library that may be for `ty`. A type that is unknown has none.
    pub(crate) fn user_entries(self, ty: &Ty, key: &Key) -> Entries {
        if matches!(ty, Ty::Var(_) | Ty::Error) {
            return Entries::new();
        }
        let _read = hir::memo::read(|| Read::UserEntries(ty.clone(), key.clone()));
        let mut entries = self.types().impls.get(ty, key);
        if let Key::Method(name) = key {
            for &(of_trait, method) in self.types().wide_traits.declaring(name) {
                let impls = self.types().impls.get(ty, &Key::Trait(of_trait));
                let method = Some(method);
                entries.extend(impls.into_iter().map(|it| Entry { method, ..it }));
            }
        }
        self.in_written_order(entries)
    }

    /// The `impl` of an earlier input that an input's `impl` defines again.
    ///
    /// Its header must be the same, bounds included. Older code was checked against that header, and
    /// runs the new `impl` from here on without being checked again.
    pub(crate) fn redefined_by(self, id: ImplId) -> Option<ImplId> {
        let is_input = |it: ImplId| self.hir.kind(it.module) == ModuleKind::Input;
        let bounds = |it: ImplId| self.hir[it].generics.iter().map(|param| &param.bounds);
        let of_trait = self.hir[id].trait_id().filter(|_| is_input(id))?;
        let rivals = self.rivals(id, &Key::Trait(of_trait)).into_iter();
        rivals.map(|entry| entry.id).find(|&old| {
            is_input(old)
                && old.module != id.module
                && self.impl_self(old) == self.impl_self(id)
                && bounds(old).eq(bounds(id))
        })
    }

    /// The entries that may share a type with the `impl`. The library's are compared only with each
    /// other, and so are a program's.
    pub(crate) fn rivals(self, id: ImplId, key: &Key) -> Entries {
        let any_instance = self.impl_self(id).map_params(&mut |_| Ty::Error);
        if self.is_library(id.module) {
            self.library_entries(&any_instance, key)
        } else {
            self.in_written_order(self.types().impls.get(&any_instance, key))
        }
    }

    fn in_written_order(self, mut entries: Entries) -> Entries {
        entries.sort_by_key(|entry| self.hir.position(hir::ItemId::Impl(entry.id)));
        entries
    }

    pub(crate) fn library_entries(self, ty: &Ty, key: &Key) -> Entries {
        let lang = self.lang();
        let (home, file) = match Head::of(ty) {
            Some(Head::Adt(adt, _)) if adt == lang.option => (adt.module, "option"),
            Some(Head::Adt(adt, _)) if adt == lang.result => (adt.module, "result"),
            Some(Head::Adt(adt, _)) if adt == lang.iter => (adt.module, "iter"),
            Some(Head::Adt(adt, _)) => return self.entries_in(adt.module, ty, key),
            Some(Head::Builtin(ty)) => (self.hir.prelude(), library_file(ty)),
            Some(Head::Tuple(_) | Head::Fn(_) | Head::Dyn(_) | Head::Any) | None => {
                return Entries::new();
            }
        };
        let modules = self.hir.library_module(file).into_iter().chain([home]);
        modules
            .flat_map(|module| self.entries_in(module, ty, key))
            .collect()
    }

    fn entries_in(self, module: ModuleId, ty: &Ty, key: &Key) -> Entries {
        if !self.is_library(module) {
            return Entries::new();
        }
        let index = self.module(module).library_impls.get_or_init(|| {
            let mut index = ImplIndex::default();
            for position in 0..self.hir[module].items.impls.len() {
                let id = ImplId::new(module, position);
                index.insert(self.impl_self(id), ImplIndex::entries_of(self, id));
            }
            index
        });
        index.get(ty, key)
    }

    /// `area` or `Point::shift`.
    pub fn function_name(self, id: FunctionId) -> SmolStr {
        let name = &self.hir[id].name;
        match self.hir[id].owner {
            Owner::Module | Owner::Block => name.clone(),
            Owner::Trait(owner) => format_smolstr!("{}::{name}", self.hir[owner].name),
            Owner::Impl(owner) => {
                let ty = self.display(self.impl_self(owner), &self.signature(id).generics);
                format_smolstr!("{}::{name}", ty.split('<').next().unwrap_or_default())
            }
        }
    }

    /// How the library's tables name a function: `String::split`, `fs::read` or `_print`. An
    /// embedder's function is `host::price`, so that it is never taken for one of those.
    pub fn function_path(self, id: FunctionId) -> SmolStr {
        let (name, module) = (self.function_name(id), &self.hir[id.module]);
        match module.path.strip_prefix("std::") {
            _ if module.kind == ModuleKind::Host => format_smolstr!("host::{name}"),
            Some(path) if self.hir[id].owner == Owner::Module => format_smolstr!("{path}::{name}"),
            _ => name,
        }
    }

    /// What a function of the library may do besides computing its result.
    pub fn library_effects(self, id: FunctionId) -> &'static [library::Effect] {
        library::effects(&self.hir[id.module].path, &self.function_path(id))
    }

    pub(crate) fn is_library(self, module: ModuleId) -> bool {
        self.hir.kind(module) == ModuleKind::Library
    }

    /// Matches the type of an `impl` against `ty`, whose variables must be resolved.
    pub(crate) fn fit(self, id: ImplId, ty: &Ty) -> Fit {
        let mut args = smallvec![None; self.hir[id].generics.len()];
        let mut certain = true;
        if !matches(self.impl_self(id), ty, &mut args, &mut certain) {
            return Fit::No;
        }
        if !certain {
            return Fit::Maybe;
        }
        Fit::Yes(args.into_iter().map(|it| it.unwrap_or(Ty::Error)).collect())
    }
}

fn library_file(ty: BuiltinType) -> &'static str {
    match ty {
        BuiltinType::Int => "int",
        BuiltinType::Float => "float",
        BuiltinType::Bool => "bool",
        BuiltinType::Char => "char",
        BuiltinType::String => "string",
        BuiltinType::List => "list",
        BuiltinType::Map => "map",
        BuiltinType::Set => "set",
        BuiltinType::Range => "range",
        BuiltinType::Bytes => "bytes",
    }
}

/// Binds the parameters of `pattern` in `args`. It clears `certain` if the answer rests on a part of
/// `ty` that is still unknown.
fn matches(
    pattern: &Ty,
    ty: &Ty,
    args: &mut SmallVec<[Option<Ty>; 4]>,
    certain: &mut bool,
) -> bool {
    match (pattern, ty) {
        (Ty::Param(index), _) => match args.get_mut(*index as usize) {
            Some(Some(earlier)) if earlier != ty => {
                *certain = false;
                earlier.has_vars() || ty.has_vars()
            }
            Some(arg) => {
                *arg = Some(ty.clone());
                true
            }
            None => false,
        },
        (Ty::Error, _) | (_, Ty::Error) => true,
        (_, Ty::Var(_)) => {
            *certain = false;
            true
        }
        _ => {
            let mut pairs = pattern.args().iter().zip(ty.args());
            pattern.same_head(ty)
                && recurse(|| pairs.all(|(pattern, ty)| matches(pattern, ty, args, certain)))
        }
    }
}

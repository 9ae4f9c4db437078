//! Finding the `impl`s of a type, and the code behind a trait's method.
//!
//! A search has two steps. The [index](ImplIndex) narrows all `impl`s down to a few candidates, and
//! [`Db::fit`] matches each against the type in question.
//!
//! No two `impl`s of a trait share a type and arguments, which `items` checks and which is called
//! coherence. So the first one that fits is the only one.

pub(crate) mod fit;
mod index;
mod wide;

use hir::{BuiltinType, FunctionId, FunctionKind, ImplId, ModuleId, ModuleKind, Owner, TraitId};
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};

pub(crate) use self::fit::Fit;
use self::index::Entries;
pub(crate) use self::index::{Entry, Head, ImplIndex, Key};
pub(crate) use self::wide::WideTraits;
use crate::infer::Table;
use crate::reuse::Read;
use crate::trait_ref::Goal;
use crate::{Args, BuiltinTrait, Db, FnRef, TraitRef, Ty};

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

impl<'a> Db<'a> {
    /// What runs when `callee`, whose arguments are concrete, is called. There is always an answer
    /// in a program that has no errors.
    pub fn resolve(self, callee: &FnRef) -> Option<Dispatch> {
        let method = &self.hir[callee.function];
        let (Owner::Trait(id), false) = (method.owner, method.kind == FunctionKind::Default) else {
            return Some(Dispatch::Function(callee.clone()));
        };
        let (inherited, own_args) = callee
            .args
            .split_at_checked(self.inherited_count(callee.function))?;
        let goal = Goal::new(
            &inherited[0],
            TraitRef::new(id, inherited[1..].iter().cloned()),
        );
        let builtin = self.lang().builtin(id);
        if let Ty::Dyn(..) = goal.ty
            && self.is_given(&goal, &[])
        {
            return Some(Dispatch::Dynamic);
        }
        let Some((id, impl_args)) = self.impl_of(&goal) else {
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

    /// Whether a call of a trait's method may choose an `impl`, for some types of the caller's generics
    /// or of the value in a `dyn`. Bounds are not looked at.
    pub fn may_choose(self, callee: &FnRef, id: ImplId) -> bool {
        let of_trait = self.hir[id].trait_id().map(Owner::Trait);
        // With no types to take their places, parameters become the error type, which fits anything.
        let args = callee.args.substitute(&[]);
        match args.get(..self.inherited_count(callee.function)) {
            Some([ty, trait_args @ ..]) if of_trait == Some(self.hir[callee.function].owner) => {
                let ty = if let Ty::Dyn(..) = ty { &Ty::Error } else { ty };
                self.fit(id, ty, trait_args).0 != Fit::No
            }
            _ => false,
        }
    }

    /// The `cmp`, `to_string`, `add` and so on that a concrete type has written for itself.
    pub fn own_method(self, ty: &Ty, builtin: BuiltinTrait) -> Option<FnRef> {
        let (id, args) = self.impl_of(&Goal::new(ty, self.lang().plain(builtin, ty)))?;
        let function = *self.hir[id].methods.first()?;
        Some(FnRef { function, args })
    }

    /// The library's function of this name in a bare `impl` for a concrete type. The arguments are
    /// those of the `impl`; append the function's own, if it has any.
    pub fn library_method(self, ty: &Ty, name: &str) -> Option<FnRef> {
        let entries = self.library_entries(ty, &Key::Method(name.into()));
        let mut bare = (entries.iter()).filter(|entry| self.hir[entry.id].trait_id().is_none());
        bare.find_map(|entry| match self.fit(entry.id, ty, &[]) {
            (Fit::Yes, args) => entry.method.map(|function| FnRef { function, args }),
            (Fit::Maybe | Fit::No, _) => None,
        })
    }

    /// The `impl` that a checked program uses for a concrete goal, with the arguments of its generics.
    fn impl_of(self, Goal { ty, of_trait }: &Goal) -> Option<(ImplId, Args)> {
        let mut candidates = self.trait_impls(ty, of_trait.id).into_iter();
        let (id, args) = candidates.find_map(|id| match self.fit(id, ty, &of_trait.args) {
            (Fit::Yes, args) => Some((id, args)),
            (Fit::Maybe | Fit::No, _) => None,
        })?;
        // Bounds matter only where the structure of the type can serve instead. For any other trait
        // there is one `impl` that fits, and it is the one that the checker accepted.
        let holds = |goal: Goal| match self.lang().builtin(of_trait.id) {
            Some(BuiltinTrait::Display) => self.holds(&goal),
            Some(BuiltinTrait::Ord) => self.holds(&goal) || self.holds_given_eq(&goal),
            _ => true,
        };
        let applies = self.impl_bounds(id, &args).all(holds);
        applies.then_some((id, args))
    }

    /// What an `impl` demands of its arguments.
    pub(crate) fn impl_bounds(self, id: ImplId, args: &[Ty]) -> impl Iterator<Item = Goal> {
        let params = self.impl_generics(id).into_iter().zip(args);
        params.flat_map(move |(param, ty)| {
            let bounds = param.bounds.into_iter();
            bounds.map(move |bound| Goal::new(ty, bound.substitute(args)))
        })
    }

    /// Translates the trait of an `impl`. The result of an operator is the one that its method
    /// declares, unless both operands could have one type.
    pub(crate) fn written_trait(self, id: ImplId) -> Option<TraitRef> {
        let (block, ty, scope) = (&self.hir[id], self.impl_self(id), self.impl_scope(id));
        let written = self.lower_bound((&scope, &block.db), ty, block.of_trait.as_ref()?);
        if !self.lang().is_arithmetic(written.id) || self.could_be_equal(id, ty, &written.args[0]) {
            return Some(written);
        }
        let name = &self.hir[self.hir[written.id].methods[0]].name;
        let method = self.method_named(Owner::Impl(id), name);
        let method = method.filter(|&it| self.hir[it].generics.is_empty());
        let result = method.map_or(&Ty::Error, |it| self.signature(it).result());
        Some(TraitRef::new(
            written.id,
            [&written.args[0], result].map(Ty::clone),
        ))
    }

    /// Whether some choice of an `impl`'s generics makes two types equal.
    pub(crate) fn could_be_equal(self, id: ImplId, a: &Ty, b: &Ty) -> bool {
        if a == b {
            return true;
        }
        let mut table = Table::new();
        let args = table.fresh_for(&self.hir[id].generics);
        let [a, b] = [a, b].map(|ty| ty.substitute(&args));
        !b.has_error() && table.unify(&a, &b).is_ok()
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
        self.possible_entries(ty, key)
    }

    /// Like [`user_entries`](Self::user_entries), but a type that is unknown has all.
    pub(crate) fn possible_entries(self, ty: &Ty, key: &Key) -> Entries {
        let _read = hir::memo::read(|| Read::PossibleEntries(ty.clone(), key.clone()));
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
        let bounds = |it: ImplId| self.impl_generics(it).into_iter().map(|param| param.bounds);
        let of_trait = self.hir[id].trait_id().filter(|_| is_input(id))?;
        let rivals = self.rivals(id, &Key::Trait(of_trait)).into_iter();
        rivals.map(|entry| entry.id).find(|&old| {
            is_input(old)
                && old.module != id.module
                && self.impl_self(old) == self.impl_self(id)
                && self.impl_trait(old) == self.impl_trait(id)
                && bounds(old).eq(bounds(id))
        })
    }

    /// The entries that may share a type with the `impl`. The library's are compared only with each
    /// other, and so are a program's, except that a map takes a program's type as its key already.
    pub(crate) fn rivals(self, id: ImplId, key: &Key) -> Entries {
        let any_instance = self.impl_self(id).map_params(&mut |_| Ty::Error);
        if self.is_library(id.module) {
            return self.library_entries(&any_instance, key);
        }
        let mut entries = self.in_written_order(self.types().impls.get(&any_instance, key));
        if matches!(key, Key::Trait(it) if self.lang().is_indexing(*it))
            && matches!(any_instance, Ty::Map(_) | Ty::Error)
        {
            entries.extend(self.library_entries(&Ty::map(Ty::Error, Ty::Error), key));
        }
        entries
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
            Some(Head::Adt(adt, _)) if adt == lang.ordering => (adt.module, "ordering"),
            Some(Head::Adt(adt, _)) if adt == lang.iter => (adt.module, "iter"),
            Some(Head::Adt(adt, _)) => return self.entries_in(adt.module, ty, key),
            Some(Head::Builtin(ty)) => (self.hir.prelude(), library_file(ty)),
            Some(Head::Tuple(_) | Head::Fn(_) | Head::Dyn(..) | Head::Any) | None => {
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
                let ty = self.display(self.impl_self(owner), &self.impl_generics(owner));
                format_smolstr!("{}::{name}", ty.split('<').next().unwrap_or_default())
            }
        }
    }

    /// How the library's tables name a function: `String::split`, `fs::read` or `_print`. An
    /// embedder's function is `host::price`, so that it is never taken for one of those.
    pub fn function_path(self, id: FunctionId) -> SmolStr {
        let (name, module) = (self.function_name(id), &self.hir[id.module]);
        match module.path.strip_prefix("std::") {
            _ if module.kind == ModuleKind::Host => format_smolstr!("host::{}", self.host_name(id)),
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

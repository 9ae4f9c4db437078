//! Finding the `impl`s of a type, and the code behind a trait's method.

use hir::{AdtId, BuiltinType, FunctionId, ImplId, ModuleId, ModuleKind, Owner, TraitId};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use smol_str::SmolStr;

use crate::{Args, BuiltinTrait, Db, FnRef, Ty, with_stack};

/// What a call runs, once all of its types are concrete.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// A native function or one with a body, which may be a trait's default.
    Function(FnRef),
    /// The method of a built-in trait, on a type that has no `impl` of it.
    Builtin(BuiltinTrait),
    /// The method of the value inside a `dyn`.
    Dynamic,
}

/// The `impl`s of some modules, by the outermost constructor of their type.
#[derive(Default)]
pub(crate) struct ImplIndex {
    entries: FxHashMap<(Head, Key), SmallVec<[Entry; 1]>>,
    /// The key of every entry, oldest first.
    journal: Vec<(Head, Key)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Trait(TraitId),
    Method(SmolStr),
    /// Every `impl`.
    All,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) id: ImplId,
    /// Under a method's name: the method of a bare `impl`, or its declaration in the trait.
    pub(crate) method: Option<FunctionId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Builtin(BuiltinType),
    Adt(AdtId),
    Tuple(usize),
    Fn(usize),
    Dyn(TraitId),
    /// The head of `impl<T> Trait for T`.
    Any,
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

impl ImplIndex {
    pub(crate) fn entries_of(db: Db<'_>, id: ImplId) -> Vec<((Head, Key), Entry)> {
        let Some(head) = Head::of(db.impl_self(id)) else {
            return Vec::new();
        };
        let block = &db.hir[id];
        let methods = block
            .of_trait
            .map_or(&block.methods, |it| &db.hir[it].methods);
        let keys = methods
            .iter()
            .map(|&method| (Key::Method(db.hir[method].name.clone()), Some(method)))
            .chain(block.of_trait.map(|it| (Key::Trait(it), None)))
            .chain([(Key::All, None)]);
        keys.map(|(key, method)| ((head, key), Entry { id, method }))
            .collect()
    }

    pub(crate) fn extend(&mut self, entries: Vec<((Head, Key), Entry)>) {
        for (key, entry) in entries {
            self.journal.push(key.clone());
            self.entries.entry(key).or_default().push(entry);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.journal.len()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        for key in self.journal.drain(len.min(self.journal.len())..) {
            self.entries.get_mut(&key).and_then(SmallVec::pop);
        }
    }

    pub(crate) fn get(&self, head: Head, key: &Key) -> &[Entry] {
        let entries = self.entries.get(&(head, key.clone()));
        entries.map_or(&[], SmallVec::as_slice)
    }
}

impl Head {
    pub(crate) fn of(ty: &Ty) -> Option<Head> {
        Some(match ty {
            Ty::Int => Head::Builtin(BuiltinType::Int),
            Ty::Float => Head::Builtin(BuiltinType::Float),
            Ty::Bool => Head::Builtin(BuiltinType::Bool),
            Ty::Char => Head::Builtin(BuiltinType::Char),
            Ty::String => Head::Builtin(BuiltinType::String),
            Ty::Range => Head::Builtin(BuiltinType::Range),
            Ty::List(_) => Head::Builtin(BuiltinType::List),
            Ty::Map(_) => Head::Builtin(BuiltinType::Map),
            Ty::Set(_) => Head::Builtin(BuiltinType::Set),
            Ty::Tuple(items) => Head::Tuple(items.len()),
            Ty::Fn(args) => Head::Fn(args.len()),
            Ty::Adt(adt, _) => Head::Adt(*adt),
            Ty::Dyn(id) => Head::Dyn(*id),
            Ty::Param(_) => Head::Any,
            Ty::Error | Ty::Var(_) => return None,
        })
    }
}

impl<'a> Db<'a> {
    /// What runs when `callee`, whose arguments are concrete, is called. There is always an answer
    /// in a program that has no errors.
    pub fn resolve(self, callee: &FnRef) -> Option<Target> {
        let method = &self.hir[callee.function];
        let Owner::Trait(of_trait) = method.owner else {
            return Some(Target::Function(callee.clone()));
        };
        let (self_ty, own_args) = callee.args.split_first()?;
        let builtin = self.lang().builtin(of_trait);
        if let Ty::Dyn(object) = self_ty
            && (builtin == Some(BuiltinTrait::Display)
                || self.with_supertraits(&[*object]).contains(&of_trait))
        {
            return Some(Target::Dynamic);
        }
        let Some((id, impl_args)) = self.impl_of(self_ty, of_trait) else {
            return builtin.map(Target::Builtin);
        };
        let mut methods = self.hir[id].methods.iter().copied();
        let target = match methods.find(|&it| self.hir[it].name == method.name) {
            Some(function) => FnRef {
                function,
                args: impl_args.iter().chain(own_args).cloned().collect(),
            },
            None => callee.clone(),
        };
        Some(Target::Function(target))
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
        let mut bare = (entries.iter()).filter(|entry| self.hir[entry.id].of_trait.is_none());
        bare.find_map(|entry| match self.fit(entry.id, ty) {
            Fit::Yes(args) => entry.method.map(|function| FnRef { function, args }),
            Fit::Maybe | Fit::No => None,
        })
    }

    /// The `impl` of a trait that applies to a concrete type, with the arguments of its generics.
    pub fn impl_of(self, ty: &Ty, of_trait: TraitId) -> Option<(ImplId, Args)> {
        let mut candidates = self.trait_impls(ty, of_trait).into_iter();
        let (id, args) = candidates.find_map(|id| match self.fit(id, ty) {
            Fit::Yes(args) => Some((id, args)),
            Fit::Maybe | Fit::No => None,
        })?;
        let mut bounds = self.impl_bounds(id, &args);
        let applies = bounds.all(|(ty, bound)| self.implements(&ty, bound));
        drop(bounds);
        applies.then_some((id, args))
    }

    /// What an `impl` demands of its arguments.
    pub(crate) fn impl_bounds(
        self,
        id: ImplId,
        args: &[Ty],
    ) -> impl Iterator<Item = (Ty, TraitId)> {
        let params = self.hir[id].generics.iter().zip(args);
        params.flat_map(|(param, ty)| param.bounds.iter().map(|&bound| (ty.clone(), bound)))
    }

    /// The `impl`s of a trait for types with the outermost constructor of `ty`.
    pub(crate) fn trait_impls(self, ty: &Ty, of_trait: TraitId) -> SmallVec<[ImplId; 2]> {
        let key = Key::Trait(of_trait);
        let mut entries = self.user_entries(ty, &key);
        if self.is_library(of_trait.module) {
            match ty {
                // The library's own `Display` and `Ord` stand beside their types, so `1 + 2` and
                // `Some(1) == None` load no file.
                Ty::Adt(adt, _) if self.lang().builtin(of_trait).is_some() => {
                    entries.extend(self.entries_in(adt.module, Head::Adt(*adt), &key));
                }
                _ if self.lang().builtin(of_trait).is_some() => {}
                _ => entries.extend(self.library_entries(ty, &key)),
            }
        }
        entries.iter().map(|entry| entry.id).collect()
    }

    pub(crate) fn user_entries(self, ty: &Ty, key: &Key) -> SmallVec<[Entry; 2]> {
        let mut entries = SmallVec::new();
        let Some(head) = Head::of(ty).filter(|_| self.types.impls.len() > 0) else {
            return entries;
        };
        entries.extend_from_slice(self.types.impls.get(head, key));
        if head != Head::Any {
            entries.extend_from_slice(self.types.impls.get(Head::Any, key));
        }
        entries
    }

    pub(crate) fn library_entries(self, ty: &Ty, key: &Key) -> SmallVec<[Entry; 2]> {
        let Some(head) = Head::of(ty) else {
            return SmallVec::new();
        };
        let lang = self.lang();
        let (home, file) = match head {
            Head::Adt(adt) if adt == lang.option => (adt.module, "option"),
            Head::Adt(adt) if adt == lang.result => (adt.module, "result"),
            Head::Adt(adt) => return self.entries_in(adt.module, head, key).collect(),
            Head::Builtin(ty) => (self.hir.prelude(), library_file(ty)),
            Head::Tuple(_) | Head::Fn(_) | Head::Dyn(_) | Head::Any => return SmallVec::new(),
        };
        let modules = self.hir.library_module(file).into_iter().chain([home]);
        modules
            .flat_map(|module| self.entries_in(module, head, key))
            .collect()
    }

    fn entries_in(self, module: ModuleId, head: Head, key: &Key) -> impl Iterator<Item = Entry> {
        let build = || {
            let mut index = ImplIndex::default();
            for position in 0..self.hir[module].items.impls.len() {
                index.extend(ImplIndex::entries_of(self, ImplId::new(module, position)));
            }
            index
        };
        let index =
            (self.is_library(module)).then(|| self.module(module).library_impls.get_or_init(build));
        let entries = index.map_or(&[][..], |index| index.get(head, key));
        entries.iter().copied()
    }

    pub(crate) fn is_library(self, module: ModuleId) -> bool {
        self.hir[module].kind == ModuleKind::Library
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
    }
}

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
                && with_stack(|| pairs.all(|(pattern, ty)| matches(pattern, ty, args, certain)))
        }
    }
}

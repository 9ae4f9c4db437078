//! The methods, associated functions and fields of a type.
//!
//! *Method resolution* finds what `value.name` calls. It gathers *candidates* of that name from the
//! bounds of a type parameter, from the `impl`s that fit the type and from the built-in traits, and
//! gives each a [`Rank`]. The best rank wins, and two functions of that rank are an ambiguity.
//!
//! So if a program implements a trait with a method `sum` for `List<Int>`, then `[1].sum()` is that
//! method and `[1.5].sum()` is the library's. While the type of the elements is unknown the answer is
//! [`Lookup::Undecided`], and inference asks again later.

mod first_release;

use hir::{AdtKind, BodyId, Definition, FieldId, FunctionId, ModuleId, TraitId, VariantId};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use smol_str::SmolStr;

use self::first_release::is_of_first_release;
use crate::impls::{Entry, Fit, Key};
use crate::trait_ref::Goal;
use crate::{BuiltinTrait, Db, Generic, Ty};

/// Something that may follow `value.` or `Type::`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    pub name: SmolStr,
    pub kind: MemberKind,
    /// A tuple's fields have none.
    pub def: Option<Definition>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    Field,
    /// A function that takes `self`.
    Method,
    Function,
    Constant,
    Variant,
}

pub(crate) enum Lookup {
    /// A function of a bare `impl`, or the declaration of one in a trait.
    Found(FunctionId),
    /// Which of these it is depends on unknowns inside the type.
    Undecided(Vec<FunctionId>),
    Ambiguous(Vec<FunctionId>),
    Absent,
}

/// Of several functions with one name, those of the first rank win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// From a bound, the trait of a `dyn`, or one of the program's bare `impl`s.
    Own,
    /// From a trait that the calling module declares.
    LocalTrait,
    Trait,
    Library,
    /// From another module's private trait, which must not change what this module means.
    ForeignTrait,
    Builtin,
    /// From an `impl` whose bounds do not hold, which is worth saying if there is nothing else.
    Unmet,
}

struct Candidate {
    rank: Rank,
    function: FunctionId,
    certain: bool,
}

impl Db<'_> {
    /// The fields and methods of a value of type `ty`, for code in `body`.
    pub fn members(self, ty: &Ty, body: BodyId) -> Vec<Member> {
        self.members_among(ty, self.generics(body), body.module(), usize::MAX)
    }

    /// The variants, functions and constants under `ty`, for code in `body`. Give [`Ty::Error`] for
    /// arguments that are not known.
    pub fn associated(self, ty: &Ty, body: BodyId) -> Vec<Member> {
        self.associated_among(ty, self.generics(body), body.module(), usize::MAX)
    }

    /// The fields and methods that an error may suggest.
    pub(crate) fn members_in(self, ty: &Ty, generics: &[Generic], from: ModuleId) -> Vec<Member> {
        self.members_among(ty, generics, from, self.impls_to_suggest(from))
    }

    /// The variants, functions and constants that an error may suggest.
    pub(crate) fn associated_in(
        self,
        ty: &Ty,
        generics: &[Generic],
        from: ModuleId,
    ) -> Vec<Member> {
        self.associated_among(ty, generics, from, self.impls_to_suggest(from))
    }

    /// A file has only so many errors with suggestions, but a REPL session may have any number.
    fn impls_to_suggest(self, from: ModuleId) -> usize {
        match self.hir.kind(from) {
            hir::ModuleKind::Input => 128,
            _ => usize::MAX,
        }
    }

    fn members_among(
        self,
        ty: &Ty,
        generics: &[Generic],
        from: ModuleId,
        latest_impls: usize,
    ) -> Vec<Member> {
        let mut members = self.fields_of(ty, from);
        let functions = self
            .functions_of(ty, generics, from, latest_impls)
            .into_iter();
        members.extend(functions.filter(|it| it.kind == MemberKind::Method));
        members
    }

    fn associated_among(
        self,
        ty: &Ty,
        generics: &[Generic],
        from: ModuleId,
        latest_impls: usize,
    ) -> Vec<Member> {
        let mut members = Vec::new();
        if let Ty::Adt(adt, _) = *ty
            && self.hir[adt].kind == AdtKind::Enum
        {
            let variants = self.hir[adt].variants.iter().zip(0..);
            members.extend(variants.map(|(variant, index)| Member {
                name: variant.name.clone(),
                kind: MemberKind::Variant,
                def: Some(Definition::Variant(VariantId { adt, index })),
            }));
        }
        if let Ty::Adt(adt, _) = *ty {
            members.extend(self.hir.constants(adt).map(|id| Member {
                name: self.hir[id].name.clone(),
                kind: MemberKind::Constant,
                def: Some(Definition::Global(id)),
            }));
        }
        members.extend(self.functions_of(ty, generics, from, latest_impls));
        members
    }

    fn fields_of(self, ty: &Ty, from: ModuleId) -> Vec<Member> {
        let field = |name, def| Member {
            name,
            kind: MemberKind::Field,
            def,
        };
        match *ty {
            Ty::Tuple(ref items) => (0..items.len())
                .map(|index| field(index.to_string().into(), None))
                .collect(),
            Ty::Adt(adt, _) if self.hir[adt].kind == AdtKind::Struct => {
                let variant = VariantId { adt, index: 0 };
                let fields = self.hir[variant].fields.iter().zip(0..);
                fields
                    .filter(|(it, _)| self.is_visible(&it.name, adt.module, from))
                    .map(|(it, index)| (it.name.clone(), FieldId { variant, index }))
                    .map(|(name, id)| field(name, Some(Definition::Field(id))))
                    .collect()
            }
            Ty::Adt(adt, _) if self.hir[adt].kind == AdtKind::Opaque => {
                let functions = self
                    .functions_of(ty, &[], adt.module, usize::MAX)
                    .into_iter();
                let getter =
                    |it: Member| Some(field(it.name.strip_prefix("_get_")?.into(), it.def));
                functions.filter_map(getter).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Of the program's own `impl`s for the type, it reads only the latest so many.
    fn functions_of(
        self,
        ty: &Ty,
        generics: &[Generic],
        from: ModuleId,
        latest_impls: usize,
    ) -> Vec<Member> {
        let own = self.user_entries(ty, &Key::All);
        let entries = (own[own.len().saturating_sub(latest_impls)..]
            .iter()
            .copied())
        .chain(self.library_entries(ty, &Key::All));
        let in_impls = entries.flat_map(|entry| {
            let block = &self.hir[entry.id];
            block
                .trait_id()
                .map_or(&block.methods, |it| &self.hir[it].methods)
        });
        let builtins = BuiltinTrait::ALL.map(|it| self.lang().trait_id(it));
        let traits = self
            .with_supertraits(&bounds_of(ty, generics))
            .chain(builtins);
        let in_traits = traits.flat_map(|it| &self.hir[it].methods);

        let mut seen = FxHashSet::default();
        let names = in_impls.chain(in_traits).map(|&it| &self.hir[it].name);
        let member = |name: &SmolStr| {
            let candidates = self.candidates(ty, name, generics, from);
            let best = candidates.first().filter(|it| it.rank != Rank::Unmet)?;
            let kind = match &self.hir[best.function] {
                function if function.has_self => MemberKind::Method,
                _ if self.is_constant(best.function) => MemberKind::Constant,
                _ => MemberKind::Function,
            };
            Some(Member {
                name: name.clone(),
                kind,
                def: Some(Definition::Function(best.function)),
            })
        };
        names
            .filter(|name| seen.insert(*name))
            .filter_map(member)
            .collect()
    }

    /// The function that `ty.name` or `Type::name` means in the module `from`. The variables of `ty`
    /// must be resolved, and its parameters are `generics`.
    pub(crate) fn lookup(
        self,
        ty: &Ty,
        name: &str,
        generics: &[Generic],
        from: ModuleId,
    ) -> Lookup {
        let mut candidates = self.candidates(ty, name, generics, from);
        let first_certain = candidates.iter().find(|it| it.certain).map(|it| it.rank);
        candidates.retain(|it| first_certain.is_none_or(|rank| it.rank <= rank));
        let mut functions: Vec<_> = candidates.iter().map(|it| it.function).collect();
        functions.sort_unstable();
        functions.dedup();
        functions.sort_by_key(|&it| self.hir.position(hir::ItemId::Function(it)));
        match functions[..] {
            [] => Lookup::Absent,
            [function] => Lookup::Found(function),
            _ if candidates.iter().any(|it| !it.certain) => Lookup::Undecided(functions),
            // A later REPL input may define a method again; anywhere else that has been reported.
            [.., latest] if matches!(self.hir[latest].owner, hir::Owner::Impl(_)) => {
                Lookup::Found(latest)
            }
            [ref older @ .., latest] if older.iter().all(|&it| self.is_shadowed_by(it, latest)) => {
                Lookup::Found(latest)
            }
            _ => Lookup::Ambiguous(functions),
        }
    }

    /// Whether two methods are of traits that have one name, so that a REPL can name only the newer.
    fn is_shadowed_by(self, older: FunctionId, newer: FunctionId) -> bool {
        let is_input = |it: FunctionId| self.hir.kind(it.module) == hir::ModuleKind::Input;
        match (self.hir[older].owner, self.hir[newer].owner) {
            (hir::Owner::Trait(old), hir::Owner::Trait(new)) => {
                self.hir[old].name == self.hir[new].name
                    && old.module != new.module
                    && (is_input(older) || is_input(newer))
            }
            _ => false,
        }
    }

    /// The functions that could be meant, best first. Worse ones may be left out.
    fn candidates(
        self,
        ty: &Ty,
        name: &str,
        generics: &[Generic],
        from: ModuleId,
    ) -> SmallVec<[Candidate; 2]> {
        let key = Key::Method(name.into());
        let mut found: SmallVec<[Candidate; 2]> = SmallVec::new();
        let declared_in = |id: TraitId, rank| {
            let function = self.method_named(hir::Owner::Trait(id), name)?;
            Some(Candidate {
                rank,
                function,
                certain: true,
            })
        };
        let from_impl = |entry| self.candidate(entry, ty, generics, from);
        let is_decided =
            |found: &[Candidate], rank| found.iter().any(|it| it.certain && it.rank < rank);

        let of_bounds = self.methods_within(&bounds_of(ty, generics), name);
        found.extend(of_bounds.into_iter().map(|function| Candidate {
            rank: Rank::Own,
            function,
            certain: true,
        }));
        // What the library means must not depend on the program that uses it.
        if !self.is_library(from) {
            found.extend(
                self.user_entries(ty, &key)
                    .into_iter()
                    .filter_map(from_impl),
            );
        }
        if !is_decided(&found, Rank::Library) {
            found.extend(
                self.library_entries(ty, &key)
                    .into_iter()
                    .filter_map(from_impl),
            );
        }
        if !is_decided(&found, Rank::Builtin) {
            found.extend(BuiltinTrait::ALL.into_iter().filter_map(|builtin| {
                let mut candidate = declared_in(self.lang().trait_id(builtin), Rank::Builtin)?;
                let goal = Goal::new(ty, self.lang().plain(builtin, ty));
                if self.solve(&goal, generics).is_err() {
                    candidate.rank = builtin.is_structural().then_some(Rank::Unmet)?;
                }
                Some(candidate)
            }));
        }
        found.retain(|it| self.is_visible(name, it.function.module, from));
        let is_programs =
            |it: &Candidate| !self.is_library(it.function.module) && it.rank != Rank::Unmet;
        if found.iter().any(is_programs) {
            found.retain(|it| {
                it.rank != Rank::Library || is_of_first_release(&self.function_name(it.function))
            });
        }
        found.sort_by_key(|it| it.rank);
        found
    }

    fn candidate(
        self,
        entry: Entry,
        ty: &Ty,
        generics: &[Generic],
        from: ModuleId,
    ) -> Option<Candidate> {
        let (certain, unmet) = match self.fit(entry.id, ty, &[]) {
            (Fit::No, _) => return None,
            (Fit::Maybe, _) => (false, false),
            (Fit::Yes, args) => {
                let mut bounds = self.impl_bounds(entry.id, &args);
                (true, bounds.any(|it| self.solve(&it, generics).is_err()))
            }
        };
        let rank = match self.hir[entry.id].trait_id() {
            _ if unmet => Rank::Unmet,
            _ if self.is_library(entry.id.module) => Rank::Library,
            None => Rank::Own,
            Some(id) if id.module == from => Rank::LocalTrait,
            Some(id) if self.hir[id].public => Rank::Trait,
            Some(id) if self.hir.kind(id.module) == hir::ModuleKind::Input => Rank::Trait,
            Some(_) => Rank::ForeignTrait,
        };
        Some(Candidate {
            rank,
            function: entry.method?,
            certain,
        })
    }

    /// The library and the host keep their names that start with `_` to themselves.
    pub(crate) fn is_visible(self, name: &str, home: ModuleId, from: ModuleId) -> bool {
        !name.starts_with('_') || !self.hir.is_privileged(home) || self.hir.is_privileged(from)
    }

    /// Whether naming the function, as in `Int::MAX`, calls it.
    pub fn is_constant(self, id: FunctionId) -> bool {
        let function = &self.hir[id];
        function.params.is_empty()
            && matches!(function.owner, hir::Owner::Impl(_))
            && self.hir.is_privileged(id.module)
            && !function.name.contains(char::is_lowercase)
    }
}

/// The traits that a type parameter or a `dyn` has by declaration, without their supertraits.
fn bounds_of(ty: &Ty, generics: &[Generic]) -> SmallVec<[TraitId; 2]> {
    match *ty {
        Ty::Param(index) => {
            let bounds = generics
                .get(index as usize)
                .into_iter()
                .flat_map(|it| &it.bounds);
            bounds.map(|it| it.id).collect()
        }
        Ty::Dyn(id, _) => SmallVec::from_slice(&[id]),
        _ => SmallVec::new(),
    }
}

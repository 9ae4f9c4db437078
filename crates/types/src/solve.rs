//! Deciding whether a type has a trait.
//!
//! A goal such as `List<(Int, Tree)>: Ord` is replaced by the goals that imply it until none are
//! left. A goal that comes up again is taken to hold, which is what makes a recursive type `Eq`.

use hir::{AdtId, AdtKind, FieldId, TraitId, VariantId};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::impls::Fit;
use crate::{BuiltinTrait, Db, Generic, MAX_TYPE_SIZE, Ty};

/// Why a type lacks a trait.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Unmet {
    Lacks {
        /// The type itself, or the part of it that is to blame.
        part: Ty,
        of_trait: TraitId,
        /// The innermost field that holds the part.
        field: Option<FieldId>,
    },
    /// The type unfolds into ever larger ones, like `enum Nest<T> { Deeper(Nest<(T, T)>) }`.
    Endless,
}

/// The goals that cannot be decided until more of their types is known.
pub(crate) type Undecided = SmallVec<[(Ty, TraitId); 2]>;

const MAX_GOALS: usize = 200_000;

struct Goal {
    ty: Ty,
    of_trait: TraitId,
    field: Option<FieldId>,
}

type Goals = SmallVec<[Goal; 4]>;

enum Step {
    /// It holds if the goals just added do.
    Reduced,
    Undecided,
    Fails,
}

impl Db<'_> {
    /// Whether a concrete type has a trait.
    pub fn implements(self, ty: &Ty, of_trait: TraitId) -> bool {
        self.solve(ty, of_trait, &[]).is_ok()
    }

    /// Decides what it can of `ty: of_trait`. The variables of `ty` must be resolved, and its
    /// parameters are `generics`.
    pub(crate) fn solve(
        self,
        ty: &Ty,
        of_trait: TraitId,
        generics: &[Generic],
    ) -> Result<Undecided, Unmet> {
        let mut undecided = Undecided::new();
        let mut seen = FxHashSet::default();
        let mut goals: Goals = smallvec![Goal {
            ty: ty.clone(),
            of_trait,
            field: None
        }];
        while let Some(goal) = goals.pop() {
            let is_leaf = goal.ty.size() == 1 && !matches!(goal.ty, Ty::Adt(..));
            let may_recur = !is_leaf || self.lang().builtin(goal.of_trait).is_none();
            if may_recur && !seen.insert((goal.ty.clone(), goal.of_trait)) {
                continue;
            }
            if goal.ty.size() > MAX_TYPE_SIZE || seen.len() > MAX_GOALS {
                return Err(Unmet::Endless);
            }
            match self.step(&goal, generics, &mut goals) {
                Step::Reduced => {}
                Step::Undecided => undecided.push((goal.ty, goal.of_trait)),
                Step::Fails => {
                    return Err(Unmet::Lacks {
                        part: goal.ty,
                        of_trait: goal.of_trait,
                        field: goal.field,
                    });
                }
            }
        }
        Ok(undecided)
    }

    fn step(self, goal: &Goal, generics: &[Generic], goals: &mut Goals) -> Step {
        let builtin = self.lang().builtin(goal.of_trait);
        match &goal.ty {
            _ if builtin == Some(BuiltinTrait::Display) => return Step::Reduced,
            Ty::Error => return Step::Reduced,
            Ty::Var(_) => return Step::Undecided,
            Ty::Param(index) => {
                let bounds = generics.get(*index as usize).map(|it| &it.bounds[..]);
                if self.bounds_give(bounds.unwrap_or(&[]), goal.of_trait) {
                    return Step::Reduced;
                }
            }
            Ty::Dyn(object) if self.bounds_give(&[*object], goal.of_trait) => return Step::Reduced,
            Ty::Adt(..) => {}
            _ => {
                if let Some(builtin) = builtin {
                    return self.step_builtin(goal, builtin, goals);
                }
            }
        }
        let mut uncertain = false;
        for id in self.trait_impls(&goal.ty, goal.of_trait) {
            match self.fit(id, &goal.ty) {
                Fit::Yes(args) => {
                    goals.extend(self.impl_bounds(id, &args).map(|(ty, of_trait)| Goal {
                        ty,
                        of_trait,
                        field: goal.field,
                    }));
                    return Step::Reduced;
                }
                Fit::Maybe => uncertain = true,
                Fit::No => {}
            }
        }
        match builtin {
            _ if uncertain => Step::Undecided,
            Some(builtin) => self.step_builtin(goal, builtin, goals),
            None => Step::Fails,
        }
    }

    /// Whether a type with these bounds has the trait. Keys are compared as well as hashed, so
    /// `Hash` gives `Eq`.
    pub(crate) fn bounds_give(self, bounds: &[TraitId], of_trait: TraitId) -> bool {
        use BuiltinTrait::{Eq, Hash};
        let lang = self.lang();
        self.with_supertraits(bounds).iter().any(|&bound| {
            let builtins = (lang.builtin(bound), lang.builtin(of_trait));
            bound == of_trait || matches!(builtins, (Some(Hash), Some(Eq)))
        })
    }

    /// What a library type keeps in hidden fields is not its value: two equal heaps may differ there.
    fn hides_structure(self, id: AdtId) -> bool {
        let adt = &self.hir[id];
        let mut fields = adt.variants.iter().flat_map(|variant| &variant.fields);
        adt.kind == AdtKind::Opaque
            || (self.is_library(id.module) && fields.any(|field| field.name.starts_with('_')))
    }

    fn step_builtin(self, goal: &Goal, builtin: BuiltinTrait, goals: &mut Goals) -> Step {
        use BuiltinTrait::{Add, Hash, Ord};
        let part = |ty: Ty, field| Goal {
            ty,
            of_trait: goal.of_trait,
            field,
        };
        match (&goal.ty, builtin) {
            (Ty::Float, Hash) | (Ty::Map(_) | Ty::Set(_), Ord) => return Step::Fails,
            (Ty::Int | Ty::Float, _) | (Ty::String | Ty::List(_), Add) => {}
            _ if !builtin.is_structural() => return Step::Fails,
            (Ty::Bool | Ty::Char | Ty::String | Ty::Range, _) => {}
            (Ty::List(args) | Ty::Map(args) | Ty::Set(args) | Ty::Tuple(args), _) => {
                goals.extend(args.iter().rev().map(|ty| part(ty.clone(), goal.field)));
            }
            (Ty::Adt(adt, args), _) if !self.hides_structure(*adt) => {
                let in_library = self.is_library(adt.module);
                for index in (0..self.hir[*adt].variants.len() as u32).rev() {
                    let variant = VariantId { adt: *adt, index };
                    for (index, ty) in self.fields(variant).iter().enumerate().rev() {
                        let index = index as u32;
                        let own = (!in_library).then_some(FieldId { variant, index });
                        goals.push(part(ty.substitute(args), own.or(goal.field)));
                    }
                }
            }
            _ => return Step::Fails,
        }
        Step::Reduced
    }
}

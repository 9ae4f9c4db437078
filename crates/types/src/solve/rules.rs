//! The one step that reduces a goal to simpler ones.
//!
//! | Goal | Rule | What is left to prove |
//! |---|---|---|
//! | `T: Eq`, inside `fn f<T: Ord>` | a bound, or a supertrait of one | nothing |
//! | `List<P>: Size`, given `impl<T: Size> Size for List<T>` | an `impl` | `P: Size` |
//! | `P: Parser<Int>`, given `impl Parser<Int> for P` | an `impl` whose arguments fit too | nothing |
//! | `(Int, P): Ord` | the structure of the type | `Int: Ord` and `P: Ord` |

use hir::{AdtId, AdtKind, FieldId, ImplId, TraitId, VariantId};
use smallvec::SmallVec;

use crate::impls::fit::{self, Fit};
use crate::trait_ref::Goal;
use crate::{Args, BuiltinTrait, Db, Generic, TraitRef, Ty};

pub(super) enum Rule {
    Holds,
    /// It holds if the bounds of this `impl` do, for these arguments.
    Impl(ImplId, Args),
    /// It holds if each of these has the trait. Those that the program declares come with their field.
    Parts(Parts),
    /// That depends on parts of the type that are still unknown.
    Undecided,
    Fails,
}

type Parts = SmallVec<[(Ty, Option<FieldId>); 4]>;

impl Db<'_> {
    pub(super) fn rule(self, goal: &Goal, generics: &[Generic]) -> Rule {
        let Goal { ty, of_trait } = goal;
        let builtin = self.lang().builtin(of_trait.id);
        let mut is_uncertain = false;
        match ty {
            _ if builtin == Some(BuiltinTrait::Display) => return Rule::Holds,
            Ty::Error => return Rule::Holds,
            Ty::Var(_) => return Rule::Undecided,
            _ if !of_trait.args.is_empty() => {
                for given in self.given(ty, of_trait.id, generics) {
                    match fit::all(&given.args, &of_trait.args, fit::equality) {
                        Fit::Yes => return Rule::Holds,
                        Fit::Maybe => is_uncertain = true,
                        Fit::No => {}
                    }
                }
                // A blanket `impl` fits too, but its bounds need not hold if the bound is what is meant.
                if is_uncertain {
                    return Rule::Undecided;
                }
            }
            Ty::Param(index) => {
                let bounds = generics.get(*index as usize).map(|it| &it.bounds[..]);
                if self.bounds_give(bounds.unwrap_or(&[]), of_trait.id) {
                    return Rule::Holds;
                }
            }
            Ty::Dyn(object, _) if self.extends(*object, of_trait.id) => return Rule::Holds,
            Ty::Adt(..) => {}
            _ => {
                if let Some(builtin) = builtin {
                    return self.builtin_rule(ty, builtin);
                }
            }
        }
        for id in self.trait_impls(ty, of_trait.id) {
            match self.fit(id, ty, &of_trait.args) {
                (Fit::Yes, args) => return Rule::Impl(id, args),
                (Fit::Maybe, _) => is_uncertain = true,
                (Fit::No, _) => {}
            }
        }
        match builtin {
            _ if is_uncertain => Rule::Undecided,
            Some(builtin) if builtin.is_structural() => self.builtin_rule(ty, builtin),
            _ => Rule::Fails,
        }
    }

    /// Whether a goal holds by the bounds of its type alone, or because every type has the trait.
    pub(crate) fn is_given(self, goal: &Goal, generics: &[Generic]) -> bool {
        matches!(self.rule(goal, generics), Rule::Holds)
    }

    /// Whether it is not known yet which rule applies to a goal.
    pub(crate) fn is_undecided_itself(self, goal: &Goal, generics: &[Generic]) -> bool {
        matches!(self.rule(goal, generics), Rule::Undecided)
    }

    /// Whether a blanket `impl` is what would give a type a trait.
    pub(crate) fn rests_on_blanket(self, goal: &Goal, generics: &[Generic]) -> bool {
        matches!(self.rule(goal, generics), Rule::Impl(id, _) if self.is_blanket(id))
    }

    /// Whether a concrete type can be ordered by its parts, provided that they can.
    pub fn has_structural_order(self, ty: &Ty) -> bool {
        !matches!(self.builtin_rule(ty, BuiltinTrait::Ord), Rule::Fails)
    }

    /// Whether a type with these bounds has a trait that takes no arguments. Keys are compared as well
    /// as hashed, so `Hash` gives `Eq`.
    pub(crate) fn bounds_give(self, bounds: &[TraitRef], of_trait: TraitId) -> bool {
        use BuiltinTrait::{Eq, Hash};
        let lang = self.lang();
        let gives = |wanted| bounds.iter().any(|bound| self.extends(bound.id, wanted));
        gives(of_trait) || (of_trait == lang.trait_id(Eq) && gives(lang.trait_id(Hash)))
    }

    pub(super) fn builtin_rule(self, ty: &Ty, builtin: BuiltinTrait) -> Rule {
        use BuiltinTrait::{Add, Data, Hash, Ord};
        match (ty, builtin) {
            (Ty::Float, Hash) | (Ty::Map(_) | Ty::Set(_), Ord) | (Ty::Range, Data) => Rule::Fails,
            (Ty::Int | Ty::Float, _) | (Ty::String | Ty::List(_) | Ty::Bytes, Add) => Rule::Holds,
            _ if !builtin.is_structural() => Rule::Fails,
            (Ty::Bool | Ty::Char | Ty::String | Ty::Range | Ty::Bytes, _) => Rule::Holds,
            (Ty::List(args) | Ty::Map(args) | Ty::Set(args) | Ty::Tuple(args), _) => {
                Rule::Parts(args.iter().map(|ty| (ty.clone(), None)).collect())
            }
            (Ty::Adt(adt, args), Data) if self.library_data(*adt).is_some() => {
                Rule::Parts(args.iter().map(|ty| (ty.clone(), None)).collect())
            }
            (Ty::Adt(adt, args), _) if !self.hides_structure(*adt) => {
                Rule::Parts(self.parts_of(*adt, args))
            }
            _ => Rule::Fails,
        }
    }

    fn parts_of(self, adt: AdtId, args: &[Ty]) -> Parts {
        let is_own = !self.is_library(adt.module);
        let mut parts = Parts::new();
        for index in 0..self.hir[adt].variants.len() as u32 {
            let variant = VariantId { adt, index };
            for (ty, index) in self.fields(variant).iter().zip(0..) {
                let field = is_own.then_some(FieldId { variant, index });
                parts.push((ty.substitute(args), field));
            }
        }
        parts
    }

    /// What a library type keeps in hidden fields is not its value: two equal heaps may differ there.
    pub fn hides_structure(self, id: AdtId) -> bool {
        let adt = &self.hir[id];
        let mut fields = adt.variants.iter().flat_map(|variant| &variant.fields);
        adt.kind == AdtKind::Opaque
            || (self.is_library(id.module) && fields.any(|field| field.name.starts_with('_')))
    }
}

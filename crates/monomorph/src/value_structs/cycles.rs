//! The structs that a cycle would tell from their copies.
//!
//! A struct that never changes can still come to hold itself, by way of a list that does:
//!
//! ```text
//! struct Node { next: List<Node> }
//! let node = Node { next: [] }
//! node.next.push(node)
//! print(node)                          Node { next: [...] }
//! ```
//!
//! Printing stops at the first object that it meets again. Were `node` a value, that would be the list,
//! one level further in. And `==` fails if it meets a cycle before a difference, in an order that
//! depends on which parts are objects.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use types::{BuiltinTrait, Db, MAX_TYPE_SIZE, Ty};

use super::Obstacle;
use crate::code::Emitter;
use crate::repr::variants_of;

/// After looking at so many types in one build, it takes any type to have a cycle.
const MAX_PARTS_SEEN: usize = 20_000;

impl Emitter<'_, '_> {
    /// Objects to a candidate that may be met again while its fields are printed.
    pub(crate) fn note_printed(&mut self, ty: &Ty) {
        if !self.ctx.is_candidate(ty) {
            return;
        }
        let db = self.ctx.db;
        // A `to_string` of the program's own may print anything.
        let may_print_anything = |part: &Ty| {
            let own = db.own_method(part, BuiltinTrait::Display);
            matches!(part, Ty::Dyn(..))
                || own.is_some_and(|it| !db.hir.is_library(it.function.module.file()))
        };
        let seen = &mut self.ctx.built.value_structs.parts_seen;
        let may_recur = Parts::of(db, ty, seen).is_none_or(|parts| {
            parts.holds.iter().flatten().any(|&part| part == 0)
                || parts.types.iter().any(may_print_anything)
        });
        if may_recur {
            self.object_to_value(ty, Obstacle::PrintedInCycle);
        }
    }

    /// Objects to the candidates inside a type that the runtime compares, if that may have a cycle.
    pub(crate) fn note_compared(&mut self, ty: &Ty) {
        let structs = &mut self.ctx.built.value_structs;
        if structs.obstacles.is_empty() || !structs.compared.insert(ty.clone()) {
            return;
        }
        match Parts::of(self.ctx.db, ty, &mut structs.parts_seen) {
            Some(parts) if !parts.has_cycle() => {}
            Some(parts) => {
                for part in &parts.types {
                    self.object_to_value(part, Obstacle::ComparedInCycle);
                }
            }
            // Any struct may be among the parts that were not looked at.
            None => {
                let obstacle = Obstacle::ComparedInCycle(self.cause().span);
                let structs = &mut self.ctx.built.value_structs;
                structs.objection_to_all.get_or_insert(obstacle);
            }
        }
    }
}

/// The graph of a type, which comes first, and of all that its values hold.
struct Parts {
    types: IndexSet<Ty, FxBuildHasher>,
    /// For each type, the indexes of its fields or elements.
    holds: Vec<Vec<usize>>,
}

impl Parts {
    /// `None` if too many have been `seen`. What a function or a `dyn` holds is not among them.
    fn of(db: Db<'_>, root: &Ty, seen: &mut usize) -> Option<Self> {
        let mut types = IndexSet::from_iter([root.clone()]);
        let mut holds = Vec::new();
        while let Some(ty) = types.get_index(holds.len()) {
            cancellation::check();
            *seen += 1;
            if *seen > MAX_PARTS_SEEN || ty.size() > MAX_TYPE_SIZE {
                return None;
            }
            let held = match ty {
                Ty::Adt(adt, args) => {
                    let fields = variants_of(db, *adt).flat_map(|fields| fields.iter());
                    fields.map(|field| field.substitute(args)).collect()
                }
                Ty::Fn(_) | Ty::Dyn(..) => Vec::new(),
                _ => ty.args().to_vec(),
            };
            holds.push(Vec::from_iter(
                held.into_iter().map(|it| types.insert_full(it).0),
            ));
        }
        Some(Self { types, holds })
    }

    fn has_cycle(&self) -> bool {
        let holds_itself = |(at, held): (usize, &Vec<usize>)| held.contains(&at);
        types::components(&self.holds).len() < self.holds.len()
            || self.holds.iter().enumerate().any(holds_itself)
    }
}

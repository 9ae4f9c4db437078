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
use crate::schema::MAX_SHAPES;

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
        let may_recur = Parts::of(db, ty).is_none_or(|parts| {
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
        if !structs.compared.insert(ty.clone()) || !structs.has_candidates() {
            return;
        }
        match Parts::of(self.ctx.db, ty) {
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
                let all = structs.obstacles.keys().map(|&adt| (adt, obstacle));
                structs.objections.extend(all);
                structs.is_refuted = true;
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
    /// `None` for a type that has too many. What a function or a `dyn` holds is not among them.
    fn of(db: Db<'_>, root: &Ty) -> Option<Self> {
        let mut types = IndexSet::from_iter([root.clone()]);
        let mut holds = Vec::new();
        while let Some(ty) = types.get_index(holds.len()) {
            cancellation::check();
            if holds.len() == MAX_SHAPES || ty.size() > MAX_TYPE_SIZE {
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

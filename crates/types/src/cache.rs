//! Reusing the results of one check in the next, for an editor that rebuilds the program.
//!
//! A unit's result depends on its bodies, on the declarations of the program, and on the inferred
//! types of the functions and variables that it mentions. None of those holds a source position, so
//! comparing them by value tells exactly when the result still stands.

use std::sync::Arc;

use hir::{Body, BodyId, FunctionId, GlobalId, Items, ModuleId};
use rustc_hash::FxHashMap;

use crate::infer::Outcome;
use crate::schedule::signed_bodies;
use crate::{Db, Signature, Ty};

/// What [`Types::check_reusing`](crate::Types::check_reusing) keeps between versions of one program.
#[derive(Default)]
pub struct Cache {
    items: Vec<(ModuleId, Items)>,
    /// By the first body of the unit.
    entries: FxHashMap<BodyId, Entry>,
    checked: Vec<BodyId>,
}

struct Entry {
    members: Vec<BodyId>,
    outcome: Arc<Outcome>,
    /// One for each body of the outcome.
    code: Vec<Arc<Body>>,
    signatures: Vec<(FunctionId, Signature)>,
    globals: Vec<(GlobalId, Ty)>,
}

/// A unit that has been checked, or found in the cache.
pub(crate) struct Done {
    members: Vec<BodyId>,
    pub(crate) outcome: Arc<Outcome>,
    reused: bool,
}

impl Done {
    pub(crate) fn new(members: Vec<BodyId>, outcome: Outcome) -> Self {
        Self {
            members,
            outcome: Arc::new(outcome),
            reused: false,
        }
    }
}

impl Cache {
    /// The bodies that the latest check could not reuse.
    pub fn checked(&self) -> &[BodyId] {
        &self.checked
    }

    /// Forgets everything if any declaration has changed.
    pub(crate) fn prepare(&mut self, db: Db<'_>, modules: &[ModuleId]) {
        let items = || modules.iter().map(|&it| (it, &db.hir[it].items));
        if !items().eq(self.items.iter().map(|(id, items)| (*id, items))) {
            self.items = items().map(|(id, items)| (id, items.clone())).collect();
            self.entries.clear();
        }
    }

    pub(crate) fn reuse(&self, db: Db<'_>, members: &[BodyId]) -> Option<Done> {
        let entry = self.entries.get(members.first()?)?;
        let ids = || entry.outcome.bodies.iter().map(|(id, _)| *id);
        let has_new_member = |module| {
            let mut signed = signed_bodies(db, module).into_iter();
            signed.any(|body| {
                entry.outcome.unsettled.is_used_by(db.hir.body(body)) && ids().all(|it| it != body)
            })
        };
        let stands = entry.members == members
            && ids()
                .zip(&entry.code)
                .all(|(id, code)| db.hir.shared_body(id) == code)
            && (entry.signatures.iter()).all(|(id, it)| db.signature_cell(*id).get() == Some(it))
            && (entry.globals.iter()).all(|(id, it)| db.global_cell(*id).get() == Some(it))
            && !matches!(members[0], BodyId::Script(module) if has_new_member(module));
        stands.then(|| Done {
            members: members.to_vec(),
            outcome: Arc::clone(&entry.outcome),
            reused: true,
        })
    }

    pub(crate) fn update(&mut self, db: Db<'_>, units: &[Done]) {
        self.checked.clear();
        for done in units.iter().filter(|done| !done.reused) {
            let ids = || done.outcome.bodies.iter().map(|(id, _)| *id);
            self.checked.extend(ids());
            let first = done.members[0];
            // What a unit that spans a cycle of imports takes in depends on the units before it.
            if matches!(first, BodyId::Script(home) if ids().any(|id| id.module() != home)) {
                self.entries.remove(&first);
            } else {
                self.entries.insert(first, Entry::new(db, done));
            }
        }
    }
}

impl Entry {
    fn new(db: Db<'_>, done: &Done) -> Self {
        let outcome = &done.outcome;
        let code: Vec<Arc<Body>> = (outcome
            .bodies
            .iter()
            .map(|(id, _)| Arc::clone(db.hir.shared_body(*id))))
        .collect();
        let mut signatures = FxHashMap::default();
        let mut globals = FxHashMap::default();
        for body in &code {
            let inferred = body.functions.iter().filter(|&&it| db.is_inferred(it));
            signatures.extend(inferred.map(|&it| (it, db.signature(it).clone())));
            let inferred = body.globals.iter().filter(|&&it| db.hir[it].ty.is_none());
            globals.extend(inferred.map(|&it| (it, db.global(it))));
        }
        for (own, _) in &outcome.signatures {
            signatures.remove(own);
        }
        for (own, _) in &outcome.globals {
            globals.remove(own);
        }
        Self {
            members: done.members.clone(),
            outcome: Arc::clone(outcome),
            code,
            signatures: signatures.into_iter().collect(),
            globals: globals.into_iter().collect(),
        }
    }
}

//! The goals that have been decided, shared by every body and every thread.
//!
//! Logic programming calls this *tabling*. Without it, each `==` on a type would read all the types
//! that it holds again. `List<T>: Eq` holds in one function and not in another, so the key of an answer
//! includes the bounds of the type parameters in its goal.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hir::TraitId;
use rustc_hash::FxHashMap;

use super::{Goal, Unmet};
use crate::{Generic, Ty, Types};

/// Its answers hold for as long as the `impl`s stay the same.
#[derive(Default)]
pub(crate) struct Memo(Mutex<Table>);

#[derive(Default)]
struct Table {
    answers: FxHashMap<Key, Answer>,
    /// The keys, oldest first, each with the number of modules that there were at the time.
    journal: Vec<(Key, usize)>,
}

type Key = (Goal, Environment);

#[derive(Clone)]
pub(super) struct Answer {
    pub(super) result: Result<(), Unmet>,
    /// At least as many instances of generic types as it took to find.
    pub(super) instance_count: usize,
}

/// The bounds of the type parameters that a question mentions.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Environment(Option<Arc<[(u32, TraitId)]>>);

impl Memo {
    /// Forgets the answers that may mention a module beyond the first so many.
    pub(crate) fn truncate(&mut self, module_count: usize) {
        let mut table = self.table();
        while let Some((key, _)) = table.journal.pop_if(|(_, count)| *count > module_count) {
            table.answers.remove(&key);
        }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        // An answer goes in whole or not at all, so a panic elsewhere leaves the table sound.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Types {
    pub(super) fn recall(&self, goal: &Goal, environment: &Environment) -> Option<Answer> {
        let key = key(goal.clone(), environment)?;
        self.memo.table().answers.get(&key).cloned()
    }

    pub(super) fn remember(&self, goal: Goal, environment: &Environment, answer: Answer) {
        let Some(key) = key(goal, environment) else {
            return;
        };
        let mut table = self.memo.table();
        if table.answers.insert(key.clone(), answer).is_none() {
            table.journal.push((key, self.modules.len()));
        }
    }
}

/// An inference variable means nothing outside its own unit, so a goal that has one has no key.
fn key(goal: Goal, environment: &Environment) -> Option<Key> {
    if goal.ty.has_vars() {
        None
    } else if goal.ty.has_params() {
        Some((goal, environment.clone()))
    } else {
        Some((goal, Environment::default()))
    }
}

impl Environment {
    pub(super) fn new(ty: &Ty, generics: &[Generic]) -> Self {
        let mut bounds = Vec::new();
        for index in ty.params() {
            if let Some(generic) = generics.get(index as usize) {
                bounds.extend(generic.bounds.iter().map(|&bound| (index, bound)));
            }
        }
        bounds.sort_unstable();
        bounds.dedup();
        Self((!bounds.is_empty()).then(|| bounds.into()))
    }

    /// Type parameters with these bounds, as many as `ty` needs.
    pub(crate) fn generics(&self, ty: &Ty) -> Vec<Generic> {
        let count = ty.params().max().map_or(0, |last| last as usize + 1);
        let mut generics = vec![Generic::default(); count];
        for &(index, bound) in self.0.as_deref().unwrap_or_default() {
            generics[index as usize].bounds.push(bound);
        }
        generics
    }
}

//! The goals that have been decided, shared by every body and every thread.
//!
//! Logic programming calls this *tabling*. Without it, each `==` on a type would read all the types
//! that it holds again. `List<T>: Eq` holds in one function and not in another, so the key of an answer
//! includes the bounds of the type parameters in its goal.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Unmet;
use crate::signature::Bounds;
use crate::trait_ref::Goal;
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

/// The bounds of the type parameters that a question mentions, and of those that the bounds mention.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Environment(Option<Arc<[(u32, Bounds)]>>);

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
    if goal.types().any(Ty::has_vars) {
        None
    } else if goal.types().any(Ty::has_params) {
        Some((goal, environment.clone()))
    } else {
        Some((goal, Environment::default()))
    }
}

impl Environment {
    pub(super) fn new(goal: &Goal, generics: &[Generic]) -> Self {
        if !goal.types().any(Ty::has_params) {
            return Self(None);
        }
        let mut pending = Vec::from_iter(goal.types().flat_map(Ty::params));
        let mut mentioned = BTreeMap::new();
        while let Some(index) = pending.pop() {
            if let Some(generic) = generics.get(index as usize)
                && !generic.bounds.is_empty()
                && mentioned.insert(index, generic.bounds.clone()).is_none()
            {
                pending.extend(generic.mentions());
            }
        }
        Self((!mentioned.is_empty()).then(|| mentioned.into_iter().collect()))
    }

    /// Type parameters with these bounds.
    pub(crate) fn generics(&self) -> Vec<Generic> {
        let mut generics = Vec::new();
        for (index, bounds) in self.0.as_deref().unwrap_or_default() {
            generics.resize_with(*index as usize + 1, Generic::default);
            generics[*index as usize].bounds = bounds.clone();
        }
        generics
    }
}

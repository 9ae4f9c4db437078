//! A map from names whose insertions can be undone, newest first.
//!
//! This is the imperative symbol table of Appel's *Modern Compiler Implementation in ML* (1998). An
//! entry does not overwrite the older one of its name but links to it, so leaving a scope, or taking
//! back a module, only pops entries. After inserting `a = 1`, `b = 2` and `a = 3`:
//!
//! ```text
//! entries    0: a = 1     1: b = 2     2: a = 3, shadows 0
//! newest     a → 2        b → 1
//! ```

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{Checkpoint, ModuleId};

#[derive(Clone)]
pub(crate) struct UndoMap<V> {
    entries: Vec<Entry<V>>,
    newest: FxHashMap<SmolStr, usize>,
    /// Each name once, in the order of its first insertion.
    names: Vec<SmolStr>,
}

#[derive(Clone)]
struct Entry<V> {
    name: SmolStr,
    value: V,
    shadows: Option<usize>,
}

impl<V> Default for UndoMap<V> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            newest: FxHashMap::default(),
            names: Vec::new(),
        }
    }
}

impl<V: Copy> UndoMap<V> {
    pub(crate) fn insert(&mut self, name: SmolStr, value: V) {
        let shadows = self.newest.insert(name.clone(), self.entries.len());
        if shadows.is_none() {
            self.names.push(name.clone());
        }
        self.entries.push(Entry {
            name,
            value,
            shadows,
        });
    }

    pub(crate) fn get(&self, name: &str) -> Option<V> {
        self.versions(name).next()
    }

    /// Every value that a name has been given, newest first.
    pub(crate) fn versions(&self, name: &str) -> impl Iterator<Item = V> {
        let newest = self.newest.get(name).copied();
        std::iter::successors(newest, |&at| self.entries[at].shadows)
            .map(|at| self.entries[at].value)
    }

    pub(crate) fn names(&self) -> &[SmolStr] {
        &self.names
    }

    /// The present state, for [`Self::undo_to`].
    pub(crate) fn mark(&self) -> usize {
        self.entries.len()
    }

    /// The names that have been inserted since a mark, oldest first.
    pub(crate) fn names_since(&self, mark: usize) -> impl DoubleEndedIterator<Item = &SmolStr> {
        self.entries[mark..].iter().map(|entry| &entry.name)
    }

    pub(crate) fn undo_to(&mut self, mark: usize) {
        for Entry { name, shadows, .. } in self.entries.drain(mark..).rev() {
            if let Some(older) = shadows {
                self.newest.insert(name, older);
            } else {
                self.newest.remove(&name);
                self.names.pop();
            }
        }
    }
}

/// A map whose values are paired with the module that inserted them. It needs no marks, because a
/// checkpoint of the program says which entries stay.
pub(crate) type History<V> = UndoMap<(ModuleId, V)>;

impl<V: Copy> History<V> {
    pub(crate) fn rollback(&mut self, checkpoint: Checkpoint) {
        let last_kept = (self.entries.iter()).rposition(|entry| checkpoint.keeps(entry.value.0));
        self.undo_to(last_kept.map_or(0, |at| at + 1));
    }
}

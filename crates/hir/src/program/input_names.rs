//! The names that REPL inputs have defined.

use smol_str::SmolStr;

use crate::names::{Binding, Namespace, UndoMap};

/// In each namespace, this many of the latest names are compared with an unknown one.
const RECENT_NAMES: usize = 128;

/// A longer name has too many neighbours to try them all.
const MAX_RESPELT_LEN: usize = 64;

const NAME_CHARS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

#[derive(Default)]
pub(super) struct InputNames {
    bindings: UndoMap<(Namespace, SmolStr), Binding>,
    /// By namespace and oldest first, each name with the [mark](Self::mark) from before it existed.
    arrivals: [Vec<(SmolStr, usize)>; Namespace::ALL.len()],
}

impl InputNames {
    pub(super) fn get(&self, key: &(Namespace, SmolStr)) -> Option<Binding> {
        self.bindings.get(key)
    }

    pub(super) fn insert(&mut self, key: (Namespace, SmolStr), binding: Binding) {
        if self.get(&key).is_none() {
            let arrival = (key.1.clone(), self.mark());
            self.arrivals[key.0 as usize].push(arrival);
        }
        self.bindings.insert(key, binding);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&(Namespace, SmolStr), Binding)> {
        self.bindings.iter()
    }

    /// The present state, for [`Self::undo_to`].
    pub(super) fn mark(&self) -> usize {
        self.bindings.mark()
    }

    pub(super) fn undo_to(&mut self, mark: usize) {
        self.bindings.undo_to(mark);
        for arrivals in &mut self.arrivals {
            arrivals.truncate(arrivals.partition_point(|(_, before)| *before < mark));
        }
    }

    /// The names that an unknown one may be a slip for: the recent ones, and those of any age that
    /// are one keystroke away. So a mistake costs no more at the end of a long session.
    pub(super) fn near(&self, unknown: &str) -> Vec<SmolStr> {
        let mut names = Vec::new();
        for (namespace, arrivals) in Namespace::ALL.into_iter().zip(&self.arrivals) {
            let recent = arrivals.iter().rev().take(RECENT_NAMES);
            names.extend(recent.map(|(name, _)| name.clone()));
            if arrivals.len() > RECENT_NAMES && unknown.len() <= MAX_RESPELT_LEN {
                each_respelling(unknown, |name| {
                    let key = (namespace, SmolStr::new(name));
                    if self.get(&key).is_some() {
                        names.push(key.1);
                    }
                });
            }
        }
        names
    }
}

/// Visits `name` with one character added, dropped, replaced or swapped with the next.
fn each_respelling(name: &str, mut visit: impl FnMut(&str)) {
    let mut buffer = String::new();
    let mut visit_joined = |parts: &[&str]| {
        buffer.clear();
        buffer.extend(parts.iter().copied());
        visit(&buffer);
    };
    for at in name.char_indices().map(|(at, _)| at).chain([name.len()]) {
        let (before, rest) = name.split_at(at);
        let (this, after) = split_first_char(rest);
        let (next, after_next) = split_first_char(after);
        visit_joined(&[before, after]);
        visit_joined(&[before, next, this, after_next]);
        for other in NAME_CHARS.split_inclusive(|_| true) {
            visit_joined(&[before, other, rest]);
            visit_joined(&[before, other, after]);
        }
    }
}

fn split_first_char(text: &str) -> (&str, &str) {
    text.split_at(text.ceil_char_boundary(1))
}

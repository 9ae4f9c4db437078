//! Edits to one file that remember where their tokens came from.
//!
//! A [trial](super::trial) has to find each piece of the old program in the new one. Text outside the
//! edits only shifts, but inlining copies a value, so each token of a replacement carries its old
//! range:
//!
//! ```text
//! let n = a + 1; f(n, n)          the `a` is at 8..9
//! f(a + 1, a + 1)                 its images are 2..3 and 9..10
//! ```

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use super::Edit;
use crate::Location;

pub(super) type Patches = BTreeMap<PathBuf, Patch>;

/// Replacements that do not overlap, by the start and the end of the text that they replace.
#[derive(Default)]
pub(super) struct Patch {
    changes: BTreeMap<(TextSize, TextSize), Snippet>,
    wrapped: Option<TextRange>,
}

/// New text, some of whose tokens stand for old ones.
#[derive(Clone, Default)]
pub(super) struct Snippet {
    text: String,
    /// A token's range in the old text, and in this one.
    origins: Vec<(Role, TextRange, TextRange)>,
}

/// A shorthand field is one token with two meanings, which a patch may send to different places.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Field,
    Other,
}

impl Role {
    pub(super) fn of(def: hir::Definition) -> Self {
        match def {
            hir::Definition::Field(_) => Self::Field,
            _ => Self::Other,
        }
    }
}

impl Snippet {
    /// `text`, as what has become of some old tokens.
    pub(super) fn token(text: &str, origins: &[(Role, TextRange)]) -> Self {
        let new = TextRange::up_to(TextSize::of(text));
        Self {
            text: text.to_owned(),
            origins: origins
                .iter()
                .map(|&(role, old)| (role, old, new))
                .collect(),
        }
    }

    pub(super) fn then(mut self, more: impl Into<Self>) -> Self {
        let (more, offset) = (more.into(), TextSize::of(&self.text));
        let origins = more.origins.into_iter();
        self.origins
            .extend(origins.map(|(role, old, new)| (role, old, new + offset)));
        self.text += &more.text;
        self
    }

    pub(super) fn in_parens(self) -> Self {
        Self::from("(").then(self).then(")")
    }
}

impl<T: Into<String>> From<T> for Snippet {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            origins: Vec::new(),
        }
    }
}

impl Patch {
    pub(super) fn replace(&mut self, range: TextRange, with: impl Into<Snippet>) {
        let slot = self
            .changes
            .entry((range.start(), range.end()))
            .or_default();
        *slot = std::mem::take(slot).then(with);
    }

    pub(super) fn insert(&mut self, offset: TextSize, text: impl Into<Snippet>) {
        self.replace(TextRange::empty(offset), text);
    }

    /// Puts brackets around `range`. Larger code that ended with it then ends with the closer.
    pub(super) fn wrap(&mut self, range: TextRange, opener: Snippet, closer: impl Into<Snippet>) {
        self.insert(range.start(), opener);
        self.insert(range.end(), closer);
        self.wrapped = Some(range);
    }

    fn changes(&self) -> impl Iterator<Item = (TextRange, &Snippet)> {
        let changes = self.changes.iter();
        changes.map(|(&(start, end), snippet)| (TextRange::new(start, end), snippet))
    }

    pub(super) fn apply(&self, old: &str) -> (String, Moves) {
        let (mut text, mut moves) = (String::new(), Moves::default());
        moves.wrapped = self.wrapped;
        let mut done = TextSize::new(0);
        for (change, (range, snippet)) in self.changes().enumerate() {
            text += &old[TextRange::new(done, range.start())];
            let start = TextSize::of(&text);
            for &(role, old, new) in &snippet.origins {
                let starts = moves.starts.entry((role, old.start())).or_default();
                starts.push((change, start + new.start()));
                moves
                    .ends
                    .insert((role, old.end(), change), start + new.end());
            }
            text += &snippet.text;
            moves.replaced.push((range, TextSize::of(&text)));
            done = range.end();
        }
        (text + &old[done.into()..], moves)
    }
}

/// Editors differ over the order of edits that touch, so those become one.
pub(super) fn edits(patches: &Patches) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for (path, patch) in patches {
        for (range, Snippet { text, .. }) in patch.changes() {
            match edits.last_mut() {
                Some(Edit {
                    location: last,
                    text: before,
                }) if last.path == *path && last.range.end() == range.start() => {
                    last.range = last.range.cover(range);
                    *before += text;
                }
                _ => edits.push(Edit {
                    location: Location {
                        path: path.clone(),
                        range,
                    },
                    text: text.clone(),
                }),
            }
        }
    }
    edits
}

/// Where a patch has sent each piece of the old text.
#[derive(Default)]
pub(super) struct Moves {
    /// Each replaced range, and where its replacement ends in the new text.
    replaced: Vec<(TextRange, TextSize)>,
    /// By a token's old start, the changes that hold a copy of it and where each copy starts.
    starts: FxHashMap<(Role, TextSize), Vec<(usize, TextSize)>>,
    ends: FxHashMap<(Role, TextSize, usize), TextSize>,
    wrapped: Option<TextRange>,
}

impl Moves {
    /// Where the tokens of `range` are now: nowhere if deleted, in several places if copied.
    pub(super) fn images(&self, range: TextRange, role: Role) -> Vec<TextRange> {
        let copies = self.starts.get(&(role, range.start())).into_iter();
        let copies = copies.flatten().filter_map(|&(change, start)| {
            let end = *self.ends.get(&(role, range.end(), change))?;
            Some(TextRange::new(start, end))
        });
        let mut images: Vec<_> = copies.collect();

        // What is inserted at either end of the range stays outside it. The exception is the closer
        // of brackets that `Patch::wrap` has put around the last part of the range.
        let takes_closer = self
            .wrapped
            .is_some_and(|it| range.start() < it.start() && range.end() == it.end());
        let first = (self.replaced).partition_point(|(old, _)| old.end() <= range.start());
        let after = (self.replaced).partition_point(|(old, _)| old.start() < range.end())
            + usize::from(takes_closer);
        let touched = self.replaced.get(first..after).unwrap_or_default();
        let is_inside = |(old, _): &(TextRange, _)| *old != range && range.contains_range(*old);
        if [touched.first(), touched.last()]
            .into_iter()
            .flatten()
            .all(is_inside)
        {
            let start = self.shifted(range.start(), first);
            let end = self.shifted(range.end(), after.max(first));
            images.push(TextRange::new(start, end));
        }
        images
    }

    /// An old offset that follows `count` replacements, in the new text.
    fn shifted(&self, offset: TextSize, count: usize) -> TextSize {
        match self.replaced[..count].last() {
            Some(&(old, new_end)) => new_end + (offset - old.end()),
            None => offset,
        }
    }
}

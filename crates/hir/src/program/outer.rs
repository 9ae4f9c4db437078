//! The outer scope, which holds the names that a text may use without declaring or importing them.
//!
//! It lies between a module's own scopes and the prelude. A host's declarations enter it, and so do
//! the top-level names and fixities of each input that the caller [exports](Program::export):
//!
//! ```text
//! host       pub fn log(text: String)      log → the host's
//! input 1    let a = 1                     a   → that of input 1
//! input 2    fn a() {}  fn log() {}        a   → that of input 2, then that of input 1
//!                                          log → that of input 2, then the host's
//! ```
//!
//! A name keeps all of its meanings, and a module takes the newest that it may see. A third input
//! would find both names in input 2. A file that it imports would find the host's `log` and no `a`,
//! because a file must mean the same whoever imports it.

use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

use super::Env;
use crate::declarations::{FILE_SCOPE, Fixity};
use crate::names::{Binding, Namespace};
use crate::undo_map::History;
use crate::{Added, Checkpoint, Definition, Loader, ModuleId, ModuleKind};
use crate::{Program, Source};

/// In each namespace, this many of the latest names are compared with an unknown one.
const RECENT_NAMES: usize = 128;

/// A longer name has too many neighbours to try them all.
const MAX_RESPELT_LEN: usize = 64;

const NAME_CHARS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

#[derive(Clone, Default)]
pub(super) struct OuterScope {
    names: [History<Binding>; Namespace::ALL.len()],
    /// `None` records a `nonfix`.
    fixities: History<Option<Fixity>>,
}

impl OuterScope {
    pub(super) fn rollback(&mut self, checkpoint: Checkpoint) {
        for names in &mut self.names {
            names.rollback(checkpoint);
        }
        self.fixities.rollback(checkpoint);
    }

    pub(super) fn extend(&mut self, author: ModuleId, names: Vec<(Namespace, SmolStr, Binding)>) {
        for (namespace, name, binding) in names {
            // The index of an import means nothing outside the module that wrote it.
            let binding = Binding {
                import: None,
                ..binding
            };
            self.names[namespace as usize].insert(name, (author, binding));
        }
    }

    /// Whether a name has no meaning that another must give way to.
    fn is_free(&self, namespace: Namespace, name: &str) -> bool {
        let newest = self.names[namespace as usize].get(name);
        newest.is_none_or(|(_, binding)| binding.gives_way)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|map| map.get(name).is_some())
    }

    /// Every name that has a meaning, once for each namespace that it is in.
    pub(super) fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.names.iter().flat_map(History::names)
    }
}

impl Program {
    /// Adds a text that sees the whole outer scope, and keeps its last value in a variable `it`. Its
    /// own names do not enter that scope until they are [exported](Self::export).
    pub fn add_input(&mut self, source: Source, loader: &mut dyn Loader) -> Added {
        self.add(ModuleKind::Input, source, loader)
    }

    /// Puts the top-level names and fixities of the latest input in the outer scope, but not its `it`.
    pub fn export(&mut self, module: ModuleId) {
        let declarations = self.declarations(module);
        let items = Env::new(self, module).items(FILE_SCOPE);
        let mut names: Vec<_> = items
            .filter(|&(namespace, name, it)| !it.gives_way || self.outer.is_free(namespace, name))
            .map(|(namespace, name, binding)| (namespace, name.clone(), binding))
            .collect();
        for (name, globals) in &declarations.globals_by_name {
            if let Some(&last) = globals.last() {
                let binding = Binding::new(Definition::Global(last), false);
                names.push((Namespace::Value, name.clone(), binding));
            }
        }

        // A fixity's range starts where its declaration ends, so the byte before is in its scope.
        let is_top_level = |range: TextRange| {
            declarations.scope_at(range.start() - TextSize::new(1)) == FILE_SCOPE
        };
        let mut fixities = Vec::new();
        for (name, declared) in &declarations.fixities {
            if let Some(&(_, last)) = declared.iter().rfind(|(range, _)| is_top_level(*range)) {
                fixities.push((name.clone(), last));
            }
        }

        self.outer.extend(module, names);
        for (name, fixity) in fixities {
            self.outer.fixities.insert(name, (module, fixity));
        }
    }

    /// Makes `name` mean `def` for later inputs, until `author` is taken back. That must belong to
    /// the latest addition.
    pub fn bind(&mut self, author: ModuleId, name: SmolStr, def: Definition) {
        let binding = Binding::new(def, false);
        self.outer.names[Namespace::of(def) as usize].insert(name, (author, binding));
    }

    /// What the name of a value means to the next input.
    pub fn outer_value(&self, name: &str) -> Option<Definition> {
        let (_, binding) = self.outer.names[Namespace::Value as usize].get(name)?;
        binding.def()
    }

    /// Whether the name of a definition still means it, or a copy of it, to the next input.
    pub fn is_in_outer_scope(&self, def: Definition) -> bool {
        let newest = self.outer.names[Namespace::of(def) as usize].get(self.name(def));
        let meaning = newest.and_then(|(_, binding)| binding.def());
        meaning.is_some_and(|it| self.original(it) == self.original(def))
    }

    /// What the inputs have put in the outer scope, sorted by name.
    pub fn input_names(&self) -> Vec<(SmolStr, Definition)> {
        let mut all = Vec::new();
        for map in &self.outer.names {
            for name in map.names() {
                if let Some((author, binding)) = map.get(name)
                    && self.kind(author) == ModuleKind::Input
                {
                    all.extend(binding.def().map(|def| (name.clone(), def)));
                }
            }
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    }
}

impl Env<'_> {
    pub(super) fn outer_name(&self, namespace: Namespace, name: &str) -> Option<Binding> {
        if let Some(binding) = self.enclosing_name(namespace, name) {
            return Some(binding);
        }
        let mut versions = self.program.outer.names[namespace as usize].versions(name);
        let (_, binding) = versions.find(|&(author, _)| {
            self.sees_names_of(author) && !self.program.hides(self.module, author, name)
        })?;
        Some(binding)
    }

    pub(super) fn outer_fixity(&self, name: &str) -> Option<Fixity> {
        let mut versions = self.program.outer.fixities.versions(name);
        (self.enclosing_fixity(name))
            .or_else(|| versions.find(|&(author, _)| self.sees_names_of(author))?.1)
    }

    fn sees_names_of(&self, author: ModuleId) -> bool {
        match self.program.kind(self.module) {
            ModuleKind::Library => false,
            ModuleKind::Host | ModuleKind::File => self.program.kind(author) == ModuleKind::Host,
            ModuleKind::Input => self.sees_later_inputs || author < self.module,
        }
    }

    /// The outer names that an unknown one may be a slip for: the host's, the recent ones, and those
    /// of any age that are one keystroke away. So a mistake costs no more after many inputs.
    pub(super) fn outer_names_near(&self, unknown: &str) -> Vec<SmolStr> {
        let mut near = self.enclosing_names();
        for map in &self.program.outer.names {
            let is_from_host = |name: &&SmolStr| {
                (map.get(name)).is_some_and(|(author, _)| self.program.is_privileged(author))
            };
            let names = map.names();
            near.extend(names.iter().take_while(is_from_host).cloned());
            near.extend(names.iter().rev().take(RECENT_NAMES).cloned());
            if names.len() > RECENT_NAMES && unknown.len() <= MAX_RESPELT_LEN {
                each_respelling(unknown, |name| {
                    near.extend(map.get(name).map(|_| name.into()))
                });
            }
        }
        near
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

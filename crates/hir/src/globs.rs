//! The names that the `use parent::*` declarations of one scope bring.
//!
//! Such a declaration is called a glob import. Two globs may bring one name, and that is an error only
//! where the name is used, so a module can gain an item without breaking those that import it:
//!
//! ```text
//! use a::*     # has f and g         f → a::f
//! use b::*     # has g               g → ambiguous between a::g and b::g
//! ```
//!
//! That still breaks a program which uses `g`, and the library must break none. So a name that `std`
//! has gained since its first release *gives way*: through a glob, it counts only where the name has
//! no other meaning.
//!
//! ```text
//! use std::fs::*         # has read, and has gained copy       read → fs::read
//! use std::process::*    # has gained read
//! use mine::*            # has copy                            copy → mine::copy
//! ```

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::names::{Binding, Meaning, Names, Namespace};
use crate::{Definition, ModuleId, ModuleKind, Program};

/// A glob can be followed at each lookup, or its names can be copied into the scope once. Following
/// is slow where one scope has many globs, and copying where many scopes import one large module. So
/// a scope follows its first so many globs, and copies the rest.
const MAX_FOLLOWED: usize = 8;

/// What the modules of `std` had in the first release. This list never changes.
const FIRST_RELEASE: &[(&str, &[&str])] = &[
    ("std::collections", &["Deque", "Heap"]),
    ("std::env", &["args", "var"]),
    ("std::fs", &["append", "exists", "list", "read", "write"]),
    ("std::io", &["read_all", "read_line", "write"]),
    ("std::json", &["Json", "parse", "pretty", "stringify"]),
    ("std::process", &["exit"]),
    ("std::random", &["Rng"]),
    ("std::regex", &["Regex"]),
    ("std::time", &["clock", "now", "sleep"]),
];

#[derive(Default)]
pub(crate) struct Globs {
    followed: Vec<Glob>,
    /// What each name of the later globs means, given the earlier ones too.
    copied: Names,
}

#[derive(Clone, Copy)]
pub(crate) struct Glob {
    /// A module or an enum.
    pub(crate) parent: Definition,
    /// The module that wrote the glob, which decides whether the library's hidden names come too.
    pub(crate) viewer: ModuleId,
    pub(crate) import: u32,
}

impl Globs {
    pub(crate) fn is_empty(&self) -> bool {
        self.followed.is_empty()
    }

    pub(crate) fn add(&mut self, program: &Program, glob: Glob) {
        if self.followed.len() < MAX_FOLLOWED {
            return self.followed.push(glob);
        }
        for (name, def) in program.exports(glob.viewer, glob.parent) {
            let namespace = Namespace::of(def);
            let binding = join(
                self.get(program, namespace, name),
                glob.binding(program, def),
            );
            self.copied.insert(namespace, name.clone(), binding);
        }
    }

    pub(crate) fn get(
        &self,
        program: &Program,
        namespace: Namespace,
        name: &str,
    ) -> Option<Binding> {
        if let Some(binding) = self.copied.get(namespace, name) {
            return Some(binding);
        }
        let mut binding = None;
        for glob in &self.followed {
            if let Some(def) = glob.get(program, namespace, name) {
                binding = Some(join(binding, glob.binding(program, def)));
            }
        }
        binding
    }

    /// Each name once, in no order.
    pub(crate) fn iter<'a>(
        &'a self,
        program: &'a Program,
    ) -> impl Iterator<Item = (Namespace, &'a SmolStr, Binding)> {
        let followed = (self.followed.iter()).flat_map(|it| program.exports(it.viewer, it.parent));
        let names = followed
            .map(|(name, def)| (Namespace::of(def), name))
            .chain(
                self.copied
                    .iter()
                    .map(|(namespace, name, _)| (namespace, name)),
            );
        let bindings: FxHashMap<_, _> = names
            .filter_map(|key| Some((key, self.get(program, key.0, key.1)?)))
            .collect();
        (bindings.into_iter()).map(|((namespace, name), binding)| (namespace, name, binding))
    }
}

impl Glob {
    pub(crate) fn brings_a_trait(self, program: &Program) -> bool {
        let Definition::Module(module) = self.parent else {
            return false;
        };
        program.declarations(module).traits.iter().any(|it| {
            let brought = self.get(program, Namespace::Type, &it.site.name);
            matches!(brought, Some(Definition::Trait(_)))
        })
    }

    fn get(self, program: &Program, namespace: Namespace, name: &str) -> Option<Definition> {
        let member = program.member(self.viewer, self.parent, namespace, name);
        member.filter(|it| it.public)?.def()
    }

    fn binding(self, program: &Program, def: Definition) -> Binding {
        Binding {
            import: Some(self.import),
            gives_way: self.has_gained(program, def),
            ..Binding::new(def, false)
        }
    }

    /// Whether the parent is a module of `std` that lacked `def` in the first release.
    fn has_gained(self, program: &Program, def: Definition) -> bool {
        let Definition::Module(module) = self.parent else {
            return false;
        };
        let had = |&(path, names): &(&str, &[&str])| {
            path == program.module_path(module) && names.contains(&program.name(def))
        };
        program.kind(module) == ModuleKind::Library && !FIRST_RELEASE.iter().any(had)
    }
}

/// What a name means once a further glob has brought it.
fn join(earlier: Option<Binding>, later: Binding) -> Binding {
    let Some(earlier) = earlier else {
        return later;
    };
    match (
        earlier.gives_way,
        later.gives_way,
        earlier.def(),
        later.def(),
    ) {
        (true, false, ..) => later,
        (false, true, ..) => earlier,
        (.., Some(first), Some(second)) if first != second => Binding {
            meaning: Meaning::Ambiguous(first, second),
            ..later
        },
        _ => earlier,
    }
}

//! The names that the `use parent::*` declarations of one scope bring.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::names::{Binding, Meaning, Names, Namespace};
use crate::{Definition, ModuleId, Program};

/// Copying a parent's names would be slow where many scopes import it, and asking every parent
/// would be slow where one scope imports many. So this many are asked, and the rest are copied.
const MAX_ASKED: usize = 8;

#[derive(Default, PartialEq)]
pub(crate) struct Globs {
    asked: Vec<Glob>,
    /// What each name of the later globs means, given the earlier ones too.
    copied: Names,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Glob {
    /// A module or an enum.
    pub(crate) parent: Definition,
    pub(crate) viewer: ModuleId,
    pub(crate) import: u32,
}

impl Globs {
    pub(crate) fn add(&mut self, program: &Program, glob: Glob) {
        if self.asked.len() < MAX_ASKED {
            return self.asked.push(glob);
        }
        for (name, def) in program.exports(glob.viewer, glob.parent) {
            let namespace = Namespace::of(def);
            let binding = glob.join(self.get(program, namespace, name), def);
            self.copied.insert(namespace, name.clone(), binding);
        }
    }

    pub(crate) fn get(
        &self,
        program: &Program,
        namespace: Namespace,
        name: &str,
    ) -> Option<Binding> {
        let ask = |earlier, glob: &Glob| match glob.get(program, namespace, name) {
            Some(def) => Some(glob.join(earlier, def)),
            None => earlier,
        };
        (self.copied.get(namespace, name)).or_else(|| self.asked.iter().fold(None, ask))
    }

    /// Each name once, in no order.
    pub(crate) fn iter<'a>(
        &'a self,
        program: &'a Program,
    ) -> impl Iterator<Item = (Namespace, &'a SmolStr, Binding)> {
        let asked = (self.asked.iter()).flat_map(|it| program.exports(it.viewer, it.parent));
        let names = asked.map(|(name, def)| (Namespace::of(def), name)).chain(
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
        program
            .declarations(module)
            .traits
            .iter()
            .any(|(site, ..)| {
                matches!(
                    self.get(program, Namespace::Type, &site.name),
                    Some(Definition::Trait(_))
                )
            })
    }

    fn get(self, program: &Program, namespace: Namespace, name: &str) -> Option<Definition> {
        let member = program.member(self.viewer, self.parent, namespace, name);
        member.filter(|it| it.public)?.def()
    }

    /// What a name means once this glob has brought `def` under it.
    fn join(self, earlier: Option<Binding>, def: Definition) -> Binding {
        let meaning = match earlier {
            None => Meaning::Def(def),
            Some(earlier) => match earlier.meaning {
                Meaning::Def(other) if other != def => Meaning::Ambiguous(other, def),
                _ => return earlier,
            },
        };
        Binding {
            meaning,
            public: false,
            import: Some(self.import),
        }
    }
}

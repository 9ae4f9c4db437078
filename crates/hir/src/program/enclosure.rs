//! Adding a text as if it stood at some place in another, as a debugger's expression does.
//!
//! The text is an input with an *enclosure*, which is searched before the outer scope. The variables of
//! the stopped frame become the top-level variables of a module that is made up for them, so no later
//! stage needs a new kind of variable. For `total / count`, inside a function of `stats.eld`:
//!
//! ```text
//! <frame>         let total = ()  let count = ()     never checked or run: the debugger gives them
//!                                                    their types and their values
//! <expression>    total / count                      sees those, and then what the place sees
//! ```

use diagnostics::Span;
use smol_str::SmolStr;
use text_size::TextSize;

use super::Env;
use crate::declarations::Fixity;
use crate::names::{Binding, Namespace};
use crate::{Added, Definition, GlobalId, ModuleId, ModuleKind, NoModules, Program, Source};

#[derive(Clone)]
pub(super) struct Enclosure {
    place: Span,
    variables: Vec<(SmolStr, GlobalId)>,
}

impl Program {
    /// Adds an input that sees `variables`, and then the names at the start of `place`. It also gives
    /// the top-level variable that stands for each.
    pub fn add_enclosed(
        &mut self,
        source: Source,
        place: Span,
        variables: &[SmolStr],
    ) -> (Added, Vec<GlobalId>) {
        let lets = variables.iter().map(|name| match name.as_str() {
            "self" => "let self_ = ()\n".to_owned(),
            _ => format!("let {name} = ()\n"),
        });
        let frame = Source {
            name: "<frame>".to_owned(),
            text: lets.collect::<String>().into(),
        };
        let frame = self.parse(ModuleKind::Input, frame, &mut NoModules);
        let ids = Vec::from_iter((0..variables.len()).map(|index| GlobalId::new(frame, index)));
        let module = self.parse(ModuleKind::Input, source, &mut NoModules);
        let variables = variables.iter().cloned().zip(ids.clone()).collect();
        self.slots[module.index()].enclosure = Some(Enclosure { place, variables });
        self.load_imports(frame, &mut NoModules);
        (self.lower_added(module), ids)
    }

    /// Whether [`add_enclosed`](Self::add_enclosed) has added the module.
    pub fn is_for_debugger(&self, module: ModuleId) -> bool {
        // The module of a frame comes straight before that of its expression.
        let mut slots = self.slots[module.index()..].iter().take(2);
        slots.any(|slot| slot.enclosure.is_some())
    }

    /// The top-level variables that can be named at the start of a place, oldest first.
    pub fn variables_at(&self, place: Span) -> Vec<(SmolStr, GlobalId)> {
        let names = Place::new(self, place).into_iter().flat_map(Place::names);
        let mut variables = Vec::from_iter(names.filter_map(|(name, def)| match def {
            Definition::Global(id) => Some((name, id)),
            _ => None,
        }));
        variables.sort_by_key(|&(_, id)| id);
        variables
    }
}

/// The names at an offset of a module that has been lowered.
#[derive(Clone, Copy)]
struct Place<'a> {
    env: Env<'a>,
    at: TextSize,
}

impl<'a> Place<'a> {
    /// The library's own names stay hidden, since some of them check nothing.
    fn new(program: &'a Program, place: Span) -> Option<Self> {
        let (module, at) = (ModuleId::of_file(place.file), place.range.start());
        let env = Env::new(program, module).without_later_inputs();
        (!program.is_privileged(module)).then_some(Self { env, at })
    }

    fn lookup(self, namespace: Namespace, name: &str) -> Option<Binding> {
        let scope = self.env.declarations().scope_at(self.at);
        self.env.lookup(scope, namespace, name, self.at)
    }

    fn names(self) -> Vec<(SmolStr, Definition)> {
        let scope = self.env.declarations().scope_at(self.at);
        self.env.visible(scope, self.at)
    }
}

impl<'a> Env<'a> {
    pub(crate) fn enclosing_name(&self, namespace: Namespace, name: &str) -> Option<Binding> {
        let Enclosure { place, variables } = self.enclosure()?;
        let variable = variables.iter().find(|it| it.0 == name);
        if let (Some(&(_, id)), Namespace::Value) = (variable, namespace) {
            return Some(Binding::new(Definition::Global(id), false));
        }
        // The index of an import means nothing outside the module that wrote it.
        Some(Binding {
            import: None,
            ..Place::new(self.program, *place)?.lookup(namespace, name)?
        })
    }

    pub(super) fn enclosing_names(&self) -> Vec<SmolStr> {
        let Some(Enclosure { place, variables }) = self.enclosure() else {
            return Vec::new();
        };
        let items = Place::new(self.program, *place).into_iter();
        let items = items.flat_map(Place::names).map(|(name, _)| name);
        items
            .chain(variables.iter().map(|it| it.0.clone()))
            .collect()
    }

    pub(super) fn enclosing_fixity(&self, name: &str) -> Option<Fixity> {
        let Place { env, at } = Place::new(self.program, self.enclosure()?.place)?;
        env.fixity(name, at)
    }

    /// This is not recorded as a read, since no program that is being edited has one.
    fn enclosure(&self) -> Option<&'a Enclosure> {
        self.program.slots[self.module.index()].enclosure.as_ref()
    }
}

//! The host's declarations: what an embedder gives to its scripts, as a text with no code in it.
//!
//! An engine writes one such text. For `check` and the editor, the `*.d.eld` files of a folder stand
//! in for it. Each text is one module of the program, which owns all of its items, also those inside
//! a `mod`. A name needs a module to point at, so each distinct `mod` adds an empty one, whose
//! members are looked up in the scopes that it was written as:
//!
//! ```text
//! a.d.eld     pub mod math { pub fn lerp() }       module 40 owns `lerp`, in its scope 1
//! b.d.eld     pub mod math { pub let PI: Float }   module 41 owns `PI`, in its scope 1
//!                                                  module 42 is `math`: scope 1 of 40 and of 41
//! ```
//!
//! The public items at the top of each text, and the outermost modules, enter the outer scope. That
//! happens before any name is resolved, so the texts see each other whatever their order.

use diagnostics::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Slot;
use crate::declarations::{FILE_SCOPE, ModSite, Site};
use crate::error::{Error, HostError};
use crate::names::{Binding, Namespace};
use crate::undo_map::History;
use crate::*;

#[derive(Clone, Default)]
pub(super) struct HostScope {
    /// The modules of the texts.
    texts: Vec<ModuleId>,
    /// The entry file that was added although one of the texts could not be read.
    incomplete_for: Option<ModuleId>,
    /// The module of each `mod`, by its path.
    modules: History<()>,
    /// For each of those, the texts that write it, with its place among their `mod`s.
    parts: FxHashMap<ModuleId, Vec<(ModuleId, usize)>>,
    constants: FxHashMap<AdtId, Vec<GlobalId>>,
    /// The mistakes that show only when all the texts are put together.
    diagnostics: Vec<Diagnostic>,
}

impl HostScope {
    pub(super) fn rollback(&mut self, checkpoint: Checkpoint) {
        self.texts.retain(|&it| checkpoint.keeps(it));
        self.incomplete_for.take_if(|it| !checkpoint.keeps(*it));
        self.modules.rollback(checkpoint);
        self.parts.retain(|&it, _| checkpoint.keeps(it));
        for constants in self.constants.values_mut() {
            constants.retain(|it| checkpoint.keeps(it.module));
        }
        (self.diagnostics).retain(|it| checkpoint.keeps(ModuleId::of_file(it.primary.span.file)));
    }

    pub(super) fn diagnostics(&self, module: ModuleId) -> impl Iterator<Item = Diagnostic> {
        let all = self.diagnostics.iter();
        all.filter(move |it| it.primary.span.file == module.file())
            .cloned()
    }
}

impl Program {
    /// Adds an embedder's declarations. Their `pub` items are in scope in every later module.
    pub fn add_host(&mut self, source: Source) -> Added {
        let texts = self.load_hosts(vec![source], &mut NoModules);
        self.added_hosts(texts[0], texts)
    }

    pub fn has_host(&self) -> bool {
        !self.host.texts.is_empty()
    }

    /// Whether a text of the host could not be read, which might have declared any name.
    pub(crate) fn lacks_declarations(&self) -> bool {
        self.host.incomplete_for.is_some()
    }

    /// The host's module with this path, such as `math::noise`.
    pub fn host_module(&self, path: &str) -> Option<ModuleId> {
        self.host.modules.get(path).map(|(module, ())| module)
    }

    /// A name as a script writes it with no `use`: `math::lerp` or `Vec2::ZERO` for what the host
    /// declares in a `mod` or as a type's constant. Any other, a method's included, is left plain.
    pub fn qualified_name(&self, def: Definition) -> String {
        let name = self.name(def);
        let Some(module) = def.module().filter(|&it| self.kind(it) == ModuleKind::Host) else {
            return name.to_owned();
        };
        let declarations = self.declarations(module);
        let prefix = match def {
            Definition::Module(_) => return self.module_path(module).to_owned(),
            Definition::Function(id) if self[id].owner != Owner::Module => None,
            Definition::Variant(_) | Definition::Field(_) => None,
            _ => declarations.site(def),
        };
        let prefix = prefix.and_then(|site| declarations.scopes[site.scope].path.as_deref());
        match (self.type_with_constant(def), prefix) {
            (Some(adt), _) => format!("{}::{name}", self.qualified_name(Definition::Adt(adt))),
            (None, Some(prefix)) => format!("{prefix}::{name}"),
            (None, None) => name.to_owned(),
        }
    }

    /// The variables that the host declares as `Type::NAME`.
    pub fn constants(&self, adt: AdtId) -> impl Iterator<Item = GlobalId> {
        self.host.constants.get(&adt).into_iter().flatten().copied()
    }

    /// Each `mod` that a text writes, with the range of its name there.
    pub fn written_modules(&self, text: ModuleId) -> impl Iterator<Item = (ModuleId, Span)> {
        self.declarations(text).mods.iter().filter_map(move |it| {
            let span = Span::new(text.file(), it.site.name_range);
            Some((self.host_module(&it.path)?, span))
        })
    }

    fn type_with_constant(&self, def: Definition) -> Option<AdtId> {
        let Definition::Global(global) = def else {
            return None;
        };
        let constants = &self.declarations(global.module).constants;
        let index = constants.binary_search_by_key(&global, |it| it.1).ok()?;
        self.type_of_impl(constants[index].0)
    }

    /// The struct or enum of an `impl` that names no trait.
    fn type_of_impl(&self, id: ImplId) -> Option<AdtId> {
        let block = &self[id];
        match block.db[block.self_ty] {
            TypeRef::Adt { adt, .. } if block.of_trait.is_none() => Some(adt),
            _ => None,
        }
    }

    /// Each place where a module of the host is written. Any other module has none.
    fn parts_of(&self, module: ModuleId) -> impl Iterator<Item = (ModuleId, &ModSite)> {
        let parts = self.host.parts.get(&module).into_iter().flatten();
        parts.map(|&(text, index)| (text, &self.declarations(text).mods[index]))
    }

    /// Whether a module is a host's `mod`, and so has no text of its own.
    pub fn is_host_module(&self, module: ModuleId) -> bool {
        self.host.parts.contains_key(&module)
    }

    /// The text that first writes a module of the host, and the place there.
    pub(super) fn host_module_site(&self, module: ModuleId) -> Option<(ModuleId, &Site)> {
        self.parts_of(module)
            .next()
            .map(|(text, it)| (text, &it.site))
    }

    /// What `module::name` means, where the module is the host's.
    pub(super) fn host_member(
        &self,
        module: ModuleId,
        namespace: Namespace,
        name: &str,
    ) -> Option<Binding> {
        if namespace == Namespace::Module {
            let inner = self.host_module(&format!("{}::{name}", self.module_path(module)))?;
            return Some(Binding::new(Definition::Module(inner), true));
        }
        self.parts_of(module).find_map(|(text, part)| {
            let names = &self.declarations(text).scopes[part.inside].names;
            names.get(namespace, name)
        })
    }

    /// Every name in a module of the host, in no order.
    pub(super) fn host_members(&self, module: ModuleId) -> Vec<(Namespace, &SmolStr, Binding)> {
        let mut members = Vec::new();
        for (text, part) in self.parts_of(module) {
            let declarations = self.declarations(text);
            members.extend(declarations.scopes[part.inside].names.iter());
            for inner in &declarations.mods {
                let name = &inner.site.name;
                if inner.site.scope == part.inside
                    && let Some(binding) = self.host_member(module, Namespace::Module, name)
                    && !members.contains(&(Namespace::Module, name, binding))
                {
                    members.push((Namespace::Module, name, binding));
                }
            }
        }
        members
    }

    /// Parses the texts, and puts their names in scope.
    pub(super) fn load_hosts(
        &mut self,
        sources: Vec<Source>,
        loader: &mut dyn Loader,
    ) -> Vec<ModuleId> {
        let parse = |source| self.parse(ModuleKind::Host, source, loader);
        let texts: Vec<_> = sources.into_iter().map(parse).collect();
        let Some(&first) = texts.first() else {
            return texts;
        };
        self.host.texts.extend(&texts);
        // The newest meaning of a name wins, and of two namesakes it is the second that is wrong.
        for &text in texts.iter().rev() {
            let members = self.declarations(text).members();
            let public = members.filter(|(_, _, binding)| binding.public);
            let names = public.map(|(namespace, name, it)| (namespace, name.clone(), it));
            self.outer.extend(text, names.collect());
        }
        texts.iter().for_each(|&text| self.add_modules(text));
        self.load_imports(first, &mut NoModules);
        texts.iter().for_each(|&text| self.add_constants(text));
        self.report_namesakes(&texts);
        texts
    }

    /// A file that cannot be read has no text to blame, so the start of the entry is blamed.
    pub(super) fn report_unreadable(&mut self, entry: ModuleId, reason: String) {
        let span = Span::new(entry.file(), Default::default());
        let error = HostError::Unreadable { reason };
        self.host.diagnostics.push(error.into_diagnostic(span));
        self.host.incomplete_for = Some(entry);
    }

    pub(super) fn added_hosts(&self, module: ModuleId, texts: Vec<ModuleId>) -> Added {
        Added {
            module,
            diagnostics: texts.iter().flat_map(|&it| self.diagnostics(it)).collect(),
            run_order: texts,
        }
    }

    fn add_modules(&mut self, text: ModuleId) {
        let mods = self.declarations(text).mods.iter();
        let paths: Vec<_> = mods.map(|it| it.path.clone()).collect();
        for (index, path) in paths.into_iter().enumerate() {
            let module = self.host_module(&path);
            let module = module.unwrap_or_else(|| self.add_module(path));
            self.host
                .parts
                .entry(module)
                .or_default()
                .push((text, index));
        }
    }

    fn add_module(&mut self, path: SmolStr) -> ModuleId {
        let module = ModuleId(self.slots.len() as u32);
        let source = Source {
            name: path.to_string(),
            text: "".into(),
        };
        self.slots
            .push(Slot::new(ModuleKind::Host, &path, Some(source)));
        if !path.contains("::") {
            // A script that has a type of this name means that type.
            let binding = Binding {
                gives_way: true,
                ..Binding::new(Definition::Module(module), true)
            };
            (self.outer).extend(module, vec![(Namespace::Module, path.clone(), binding)]);
        }
        self.host.modules.insert(path, (module, ()));
        module
    }

    fn add_constants(&mut self, text: ModuleId) {
        for (owner, constant) in self.declarations(text).constants.clone() {
            let block = &self[owner];
            match self.type_of_impl(owner) {
                Some(adt) => self.host.constants.entry(adt).or_default().push(constant),
                None if block.db[block.self_ty] == TypeRef::Missing => {}
                None => self.report(Definition::Global(constant), HostError::MisplacedConstant),
            }
        }
    }

    /// Each scope has reported the names that it has twice. This finds those that two scopes share.
    fn report_namesakes(&mut self, texts: &[ModuleId]) {
        let mut declared = Vec::new();
        for &text in texts {
            let declarations = self.declarations(text);
            let scopes = declarations.mods.iter().map(|it| it.inside);
            for scope in scopes.chain([FILE_SCOPE]) {
                let names = declarations.scopes[scope].names.iter();
                let public = names.filter(|(_, _, binding)| binding.public);
                declared.extend(public.filter_map(|(_, _, binding)| binding.def()));
            }
            let constants = declarations.constants.iter();
            let constants = constants.filter(|&&(owner, _)| self.type_of_impl(owner).is_some());
            declared.extend(constants.map(|&(_, it)| Definition::Global(it)));
        }
        declared.sort_by_key(|&def| (def.module(), self.span(def).range.start()));
        let mut firsts = FxHashMap::default();
        for def in declared {
            let name = SmolStr::from(self.qualified_name(def));
            let first = *firsts
                .entry((Namespace::of(def), name.clone()))
                .or_insert(def);
            if first != def {
                let first = self.span(first);
                self.report(def, HostError::DeclaredTwice { name, first });
            }
        }
    }

    fn report(&mut self, def: Definition, error: HostError) {
        let diagnostic = error.into_diagnostic(self.span(def));
        self.host.diagnostics.push(diagnostic);
    }
}

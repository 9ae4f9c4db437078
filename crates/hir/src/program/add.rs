//! Adding a text to a program, with the files that it imports.

use diagnostics::{Diagnostic, Span};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::SyntaxNode;

use super::Slot;
use crate::declarations::{FILE_SCOPE, declare};
use crate::error::{Error, Mentions};
use crate::imports::{self, Wanted};
use crate::names::{Binding, Namespace};
use crate::{
    Added, BodyId, Definition, GlobalId, Loader, ModuleId, ModuleKind, NoModules, Program, Source,
    lower, signatures,
};

/// What the loader said of each path that was looked for and has not been added.
pub(crate) type Probes = FxHashMap<String, Result<Option<Source>, String>>;

/// With fewer bodies than this, starting threads costs more than it saves.
const PARALLEL_BODIES: usize = 512;

/// Looking for a similar name reads every name in scope, so only this many errors of a module do.
const SUGGESTIONS: usize = 50;
/// In a longer file than this, they are fewer in proportion.
const SUGGESTION_BYTES: usize = 100_000;

impl Program {
    /// Adds an embedder's declarations. Their `pub` items are in scope in every later module.
    pub fn add_host(&mut self, source: Source) -> Added {
        let added = self.add(ModuleKind::Host, source, &mut NoModules);
        self.has_host = true;
        let members = self
            .declarations(added.module)
            .members()
            .filter(|(_, _, binding)| binding.public);
        let members: Vec<_> = members
            .map(|(namespace, name, binding)| ((namespace, name.clone()), binding))
            .collect();
        for (key, binding) in members {
            self.host_names.insert(key, binding);
        }
        added
    }

    /// Adds an entry file and the modules that it imports.
    pub fn add_file(&mut self, source: Source, loader: &mut dyn Loader) -> Added {
        self.add(ModuleKind::File, source, loader)
    }

    /// Adds a REPL input, which sees the names of the inputs before it.
    pub fn add_input(&mut self, source: Source, loader: &mut dyn Loader) -> Added {
        let added = self.add(ModuleKind::Input, source, loader);
        self.publish_input(added.module);
        added
    }

    /// Adds a tree that is parsed already and may import only the library.
    pub(crate) fn add_tree(&mut self, root: &SyntaxNode) -> ModuleId {
        let module = ModuleId(self.slots.len() as u32);
        let source = Source {
            name: String::new(),
            text: root.to_string().into(),
        };
        let slot = Slot::new(ModuleKind::File, "", Some(source));
        slot.declarations
            .get_or_init(|| declare(module, slot.kind, root).into());
        self.slots.push(slot);
        self.load_imports(module, &mut NoModules);
        module
    }

    fn add(&mut self, kind: ModuleKind, source: Source, loader: &mut dyn Loader) -> Added {
        let module = self.load(kind, source, loader);
        self.lower_added(module)
    }

    /// Parses a text and all that it imports.
    pub(super) fn load(
        &mut self,
        kind: ModuleKind,
        source: Source,
        loader: &mut dyn Loader,
    ) -> ModuleId {
        let module = self.parse(kind, source, loader);
        self.load_imports(module, loader);
        module
    }

    pub(super) fn lower_added(&self, module: ModuleId) -> Added {
        let (run_order, has_cycle) = self.run_order(module);

        let mut bodies: Vec<_> = run_order
            .iter()
            .flat_map(|&module| self.bodies(module))
            .collect();
        bodies.retain(|&body| self.lowered_cell(body).get().is_none());
        if bodies.len() >= PARALLEL_BODIES {
            let lower = cancellation::carry(|&body| _ = self.lowered(body));
            bodies.par_iter().for_each(lower);
        }

        let mut diagnostics = Vec::new();
        for &module in &run_order {
            diagnostics.extend(self.diagnostics(module));
            if has_cycle {
                diagnostics.extend(self.untyped_exports_in_cycle(module));
            }
        }
        Added {
            module,
            run_order,
            diagnostics,
        }
    }

    fn parse(&mut self, kind: ModuleKind, source: Source, loader: &mut dyn Loader) -> ModuleId {
        let module = ModuleId(self.slots.len() as u32);
        if kind == ModuleKind::File {
            self.files.insert(source.name.clone(), module);
        }
        let (root, syntax_errors) = loader.parse(&source, module.file());
        let mut slot = Slot::new(kind, "", Some(source));
        slot.syntax_errors = syntax_errors;
        slot.declarations
            .get_or_init(|| declare(module, kind, &root).into());
        self.slots.push(slot);
        module
    }

    /// Resolves the imports of `first` and of every module that this adds.
    fn load_imports(&mut self, first: ModuleId, loader: &mut dyn Loader) {
        let mut probes = Probes::default();
        let mut module = first;
        while module.index() < self.slots.len() {
            let imports = imports::resolve(self, module, &probes);
            if imports.wanted.is_empty() {
                self.slot(module).imports.get_or_init(|| imports.into());
                module.0 += 1;
                continue;
            }
            for wanted in imports.wanted {
                match wanted {
                    Wanted::Probe(path) if self.file_module(&path).is_none() => {
                        probes.entry(path).or_insert_with_key(|path| {
                            loader.load(&path.split("::").collect::<Vec<_>>())
                        });
                    }
                    Wanted::Probe(_) => {}
                    Wanted::Add(path) => {
                        if let Some(Ok(Some(source))) = probes.remove(&path) {
                            self.add_import(path, source, loader);
                        }
                    }
                }
            }
        }
    }

    fn add_import(&mut self, path: String, source: Source, loader: &mut dyn Loader) {
        let known = self.files.get(&source.name);
        let module = known.unwrap_or_else(|| self.parse(ModuleKind::File, source, loader));
        self.slots[module.index()].path.clone_from(&path);
        self.paths.insert(path, module);
    }

    /// The new modules, each after those that it imports, and whether some import each other.
    fn run_order(&self, entry: ModuleId) -> (Vec<ModuleId>, bool) {
        let mut order = Vec::new();
        let mut has_cycle = false;
        let mut is_finished = FxHashMap::from_iter([(entry, false)]);
        let imports = |module| {
            self.imports(module)
                .modules
                .iter()
                .filter(|&&it| it >= entry)
        };
        let mut stack = vec![(entry, imports(entry))];
        while let Some((module, rest)) = stack.last_mut() {
            let Some(&next) = rest.next() else {
                order.push(*module);
                is_finished.insert(*module, true);
                stack.pop();
                continue;
            };
            match is_finished.get(&next) {
                Some(is_finished) => has_cycle |= !is_finished,
                None => {
                    is_finished.insert(next, false);
                    stack.push((next, imports(next)));
                }
            }
        }
        (order, has_cycle)
    }

    fn untyped_exports_in_cycle(&self, module: ModuleId) -> Vec<Diagnostic> {
        let globals = self[module].items.globals.iter().enumerate();
        let mut untyped = globals
            .filter(|(_, it)| it.public && it.ty.is_none())
            .peekable();
        if untyped.peek().is_none() || !self.imports_itself(module) {
            return Vec::new();
        }
        let error = |(index, global): (usize, &crate::Global)| {
            let span = self.span(Definition::Global(GlobalId::new(module, index)));
            Error::UntypedExportInCycle {
                name: global.name.clone(),
            }
            .into_diagnostic(span)
        };
        untyped.map(error).collect()
    }

    fn imports_itself(&self, module: ModuleId) -> bool {
        let mut seen = FxHashSet::default();
        let mut stack = vec![module];
        while let Some(next) = stack.pop() {
            stack.extend(
                self.imports(next)
                    .modules
                    .iter()
                    .filter(|&&it| seen.insert(it)),
            );
        }
        seen.contains(&module)
    }

    /// The syntax and name errors and the warnings of one module, in the order of its text.
    pub fn diagnostics(&self, module: ModuleId) -> Vec<Diagnostic> {
        let mut all = self.declarations(module).diagnostics.clone();
        all.extend_from_slice(&self.imports(module).diagnostics);

        // Steps run without suggestions, so that their results do not depend on their order. The
        // first few that met an unknown name run again with them.
        let len = self.file_text(module.file()).len().max(SUGGESTION_BYTES);
        let mut budget = (SUGGESTIONS * SUGGESTION_BYTES).div_ceil(len);
        let findings = &self.signatures(module).1;
        if findings.unknown_names > 0 {
            all.extend(signatures::lower(self, module, budget).1.diagnostics);
        } else {
            all.extend_from_slice(&findings.diagnostics);
        }
        let bodies = self.bodies(module);
        for &body in &bodies {
            let findings = &self.lowered(body).findings;
            if findings.unknown_names > 0 && budget > 0 {
                all.extend(lower::body(self, body, budget).findings.diagnostics);
                budget = budget.saturating_sub(findings.unknown_names);
            } else {
                all.extend_from_slice(&findings.diagnostics);
            }
        }

        cancellation::check();
        all.retain(|it| !self.holds_syntax_error(it.primary.span));
        all.splice(..0, self.slot(module).syntax_errors.iter().cloned());

        // In broken code the use of a name may be the very thing that is broken.
        if all.iter().any(Diagnostic::is_error) {
            all.retain(Diagnostic::is_error);
        } else {
            all.extend(self.unused_imports(module, &bodies));
            all.extend(self.unused_globals(module, &bodies));
            all.extend(self.uncalled_main(module, &bodies));
        }
        all.sort_by_key(|diagnostic| diagnostic.primary.span.range.start());
        all
    }

    fn unused_imports(&self, module: ModuleId, bodies: &[BodyId]) -> Vec<Diagnostic> {
        let imports = self.imports(module);
        let mut warnings = imports.if_unused.clone();
        let findings = bodies
            .iter()
            .map(|&body| &self.lowered(body).findings)
            .chain([&self.signatures(module).1]);
        for &used in findings
            .flat_map(|it| &it.used_imports)
            .chain(&imports.used)
        {
            warnings[used as usize] = None;
        }
        warnings.into_iter().flatten().collect()
    }

    fn unused_globals(&self, module: ModuleId, bodies: &[BodyId]) -> Vec<Diagnostic> {
        // A host may read any top-level variable.
        if self.kind(module) != ModuleKind::File || self.has_host {
            return Vec::new();
        }
        let mut unused: Vec<_> = self
            .declarations(module)
            .globals
            .iter()
            .map(|it| Some(&it.site))
            .collect();
        let used = bodies.iter().flat_map(|&body| &self.body(body).globals);
        used.filter(|id| id.module == module)
            .for_each(|id| unused[id.index as usize] = None);
        let unused = unused
            .into_iter()
            .flatten()
            .filter(|site| !site.public && !site.name.starts_with('_'));
        let root = self.syntax(module);
        let mut mentions = Mentions::default();
        unused
            .map(|site| {
                Error::unused_variable(
                    &root,
                    site.name.clone(),
                    site.name_range,
                    false,
                    &mut mentions,
                )
                .into_diagnostic(Span::new(module.file(), site.name_range))
            })
            .collect()
    }

    fn uncalled_main(&self, module: ModuleId, bodies: &[BodyId]) -> Option<Diagnostic> {
        let declarations = self.declarations(module);
        let binding = declarations.member(Namespace::Value, "main")?;
        let def @ Definition::Function(main) = binding.def()? else {
            return None;
        };
        let is_called = |&body| self.body(body).functions.contains(&main);
        let is_idle = self.kind(module) == ModuleKind::File && !declarations.has_effects;
        (is_idle && !binding.public && !bodies.iter().any(is_called))
            .then(|| Error::UncalledMain.into_diagnostic(self.span(def)))
    }

    /// Makes the top-level names and fixities of an input visible to later ones.
    fn publish_input(&mut self, module: ModuleId) {
        let declarations = self.declarations(module);
        let items = super::Env::new(self, module, &self.imports(module).scopes).items(FILE_SCOPE);
        let globals = declarations
            .globals_by_name
            .iter()
            .filter_map(|(name, ids)| {
                Some((
                    Namespace::Value,
                    name,
                    Binding::new(Definition::Global(*ids.last()?), false),
                ))
            });
        let names: Vec<_> = items
            .chain(globals)
            .map(|(namespace, name, binding)| {
                (
                    (namespace, name.clone()),
                    Binding {
                        import: None,
                        ..binding
                    },
                )
            })
            .collect();

        let fixities = declarations.fixities.iter().filter_map(|(name, fixities)| {
            let is_top_level = |range: text_size::TextRange| {
                declarations.scope_at(range.start() - text_size::TextSize::new(1)) == FILE_SCOPE
            };
            Some((
                name.clone(),
                fixities.iter().rfind(|(range, _)| is_top_level(*range))?.1,
            ))
        });
        let fixities: Vec<_> = fixities.collect();
        let it = declarations
            .it
            .filter(|_| !declarations.globals_by_name.contains_key("it"));

        for (key, binding) in names {
            self.input_names.insert(key, binding);
        }
        for (name, fixity) in fixities {
            self.input_fixities.insert(name, fixity);
        }
        self.before_it = self.input_names.mark();
        if let Some(it) = it {
            self.input_names.insert(
                (Namespace::Value, "it".into()),
                Binding::new(Definition::Global(it), false),
            );
        }
    }
}

//! Adding a text to a program, with the files that it imports.
//!
//! There are two phases. Loading parses the text and then every file that an import leads to, in
//! breadth-first order. Lowering then turns all the new bodies into HIR, in parallel if there are many.
//!
//! The scripts run in another order, a depth-first post-order of the imports, so that a module's
//! variables are set before its importer reads them:
//!
//! ```text
//! main.eld    use a  use b        loaded:  main, a, b, c
//! a.eld       use c               run:     c, a, b, main
//! ```

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use syntax::SyntaxNode;

use super::{Slot, parse};
use crate::imports::{self, FileRequest};
use crate::{Added, Loader, ModuleId, ModuleKind, NoModules, Program, Source};

/// What the loader said of each path that was looked for and has not been added.
pub(crate) type Probes = FxHashMap<String, Result<Option<Source>, String>>;

/// With fewer bodies than this, starting threads costs more than it saves.
const PARALLEL_BODIES: usize = 512;

impl Program {
    /// Adds an entry file and the modules that it imports, after any
    /// [declarations](Loader::declarations) that the loader has. It may be one of those.
    pub fn add_file(&mut self, source: Source, loader: &mut dyn Loader) -> Added {
        let declarations = loader.declarations();
        let hosts = self.load_hosts(declarations.iter().flatten().cloned().collect(), loader);
        let is_entry = |host: &ModuleId| self.file_name(host.file()) == source.name;
        if let Some(entry) = hosts.iter().copied().find(is_entry) {
            return self.added_hosts(entry, hosts);
        }
        let entry = self.parse(ModuleKind::File, source, loader);
        for reason in declarations.into_iter().filter_map(Result::err) {
            self.report_unreadable(entry, reason);
        }
        self.load_imports(entry, loader);
        let mut added = self.lower_added(entry);
        let of_hosts = hosts.iter().flat_map(|&host| self.diagnostics(host));
        added.diagnostics.splice(..0, of_hosts);
        added.run_order.splice(..0, hosts);
        added
    }

    /// Adds a tree that is parsed already and may import only the library.
    pub(crate) fn add_tree(&mut self, root: &SyntaxNode) -> ModuleId {
        let module = ModuleId(self.slots.len() as u32);
        let source = Source {
            name: String::new(),
            text: root.to_string().into(),
        };
        let mut slot = Slot::new(ModuleKind::File, "", Some(source));
        slot.declarations = self.declare(module, slot.kind, root).into();
        self.slots.push(slot);
        self.load_imports(module, &mut NoModules);
        module
    }

    pub(super) fn add(
        &mut self,
        kind: ModuleKind,
        source: Source,
        loader: &mut dyn Loader,
    ) -> Added {
        let module = self.parse(kind, source, loader);
        self.load_imports(module, loader);
        self.lower_added(module)
    }

    /// Lowers a loaded text and the new modules that it imports, and gathers their diagnostics.
    pub(super) fn lower_added(&self, module: ModuleId) -> Added {
        let (run_order, has_cycle) = self.run_order(module);

        let bodies: Vec<_> = run_order
            .iter()
            .flat_map(|&module| self.bodies(module))
            .collect();
        let is_large = bodies.len() >= PARALLEL_BODIES;
        if is_large && cancellation::may_use_threads() && !observation::is_observing() {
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

    pub(super) fn parse(
        &mut self,
        kind: ModuleKind,
        source: Source,
        loader: &mut dyn Loader,
    ) -> ModuleId {
        let module = ModuleId(self.slots.len() as u32);
        if kind == ModuleKind::File {
            self.files
                .insert(source.name.as_str().into(), (module, module));
        }
        let dialect = kind.dialect();
        let (root, syntax_errors) = match loader.parsed(&source) {
            Some(it) if it.dialect() == dialect => (it.root(), it.errors(module.file())),
            _ => parse::parse(dialect, &source.text, module.file()),
        };
        let mut slot = Slot::new(kind, "", Some(source));
        slot.syntax_errors = syntax_errors;
        slot.declarations = self.declare(module, kind, &root).into();
        self.slots.push(slot);
        module
    }

    /// Resolves the imports of `first` and of every module that this adds.
    ///
    /// Resolving is pure, so it cannot read a file. It lists the files that it lacks instead, and is
    /// tried again once those have been looked for, until it lacks none.
    pub(super) fn load_imports(&mut self, first: ModuleId, loader: &mut dyn Loader) {
        let mut probes = Probes::default();
        let mut module = first;
        while module.index() < self.slots.len() {
            let imports = imports::resolve(self, module, &probes);
            if imports.requests.is_empty() {
                self.slot(module).imports.get_or_init(|| imports.into());
                module.0 += 1;
                continue;
            }
            for request in imports.requests {
                match request {
                    FileRequest::Probe(path) if self.file_module(&path).is_none() => {
                        probes.entry(path).or_insert_with_key(|path| {
                            let path: Vec<_> = path.split("::").collect();
                            match !loader.has_files() && self.host_module(path[0]).is_some() {
                                true => Ok(None),
                                false => loader.load(&path),
                            }
                        });
                    }
                    FileRequest::Probe(_) => {}
                    FileRequest::Add(path) => {
                        if let Some(Ok(Some(source))) = probes.remove(&path) {
                            self.add_import(module, path, source, loader);
                        }
                    }
                }
            }
        }
    }

    fn add_import(
        &mut self,
        importer: ModuleId,
        path: String,
        source: Source,
        loader: &mut dyn Loader,
    ) {
        let known = self.files.get(&source.name).map(|(_, module)| module);
        let module = known.unwrap_or_else(|| self.parse(ModuleKind::File, source, loader));
        self.slots[module.index()].path.clone_from(&path);
        self.paths.insert(path.into(), (importer, module));
    }

    /// The new modules, each after those that it imports, and whether some import each other.
    fn run_order(&self, entry: ModuleId) -> (Vec<ModuleId>, bool) {
        let mut order = Vec::new();
        let mut has_cycle = false;
        // A module that has been entered but not finished is on the stack, so an import of it closes
        // a cycle.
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
}

//! The second step: what a module's `use` declarations bring into scope.
//!
//! One import may start from a name that another brings, in either order:
//!
//! ```text
//! use Shape::Circle                 deferred in the first iteration, bound in the second
//! use geometry::Shape               bound in the first
//! ```
//!
//! So this is a fixed-point iteration, as import resolution is in rustc and rust-analyzer. Each
//! iteration binds the imports that it can, and when one binds none, those that are left are errors.
//! There are no re-exports, so it never has to wait for the imports of another module.
//!
//! Resolution is pure. When it meets a path that nobody has looked for, or a file that has not been
//! added, it says so in [`Imports::requests`]; the caller does that and resolves again.

use cancellation::recurse;
use diagnostics::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use syntax::SyntaxToken;
use text_size::TextRange;

use crate::declarations::{Declarations, FILE_SCOPE, ScopeId, declare, is_capitalised};
use crate::error::{Error, ImportError, ItemError, NameError};
use crate::globs::{Glob, Globs};
use crate::names::{Binding, Meaning, Names, Namespace};
use crate::program::{Env, Probes};
use crate::{Definition, ModuleId, ModuleKind, Program, Reference, suggest};

#[derive(Default)]
pub(crate) struct Imports {
    /// One for each scope of the module.
    pub(crate) scopes: Vec<ScopeImports>,
    /// For each import, the warning to give if nothing uses it.
    pub(crate) if_unused: Vec<Option<Diagnostic>>,
    /// The imports that other imports start from.
    pub(crate) used: Vec<u32>,
    pub(crate) modules: Vec<ModuleId>,
    pub(crate) references: Vec<Reference>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) requests: Vec<FileRequest>,
}

#[derive(Default)]
pub(crate) struct ScopeImports {
    pub(crate) named: Names,
    pub(crate) globs: Globs,
    /// A glob that failed might have brought any name, so none is reported as unknown.
    pub(crate) has_broken_glob: bool,
}

/// What the caller must do with a module path, joined by `::`, before resolving can go on.
pub(crate) enum FileRequest {
    /// Ask the loader whether there is such a file.
    Probe(String),
    /// Make a module of the file that the loader found.
    Add(String),
}

/// One leaf of a `use` tree.
struct Import {
    index: u32,
    scope: ScopeId,
    path: Vec<SyntaxToken>,
    /// The name to bind. A glob has none.
    name: Option<SyntaxToken>,
    range: TextRange,
    /// What to delete to be rid of it, if it is alone in its declaration.
    removal: Option<TextRange>,
}

impl Import {
    fn name(&self) -> Option<&str> {
        self.name.as_ref().map(SyntaxToken::text)
    }

    /// The first segment, if the import looks inside it: the `a` of `use a::b` or of `use a::*`.
    fn prefix(&self) -> Option<&str> {
        (self.path.len() > 1 || self.name.is_none()).then(|| self.path[0].text())
    }
}

enum Failure {
    LacksFiles(Vec<FileRequest>),
    Error(Box<Diagnostic>),
    /// It starts from an import that failed.
    Silent,
}

pub(crate) fn resolve(program: &Program, module: ModuleId, probes: &Probes) -> Imports {
    let declarations = program.declarations(module);
    let mut pending = flatten(declarations);
    let out = Imports {
        scopes: declarations
            .scopes
            .iter()
            .map(|_| ScopeImports::default())
            .collect(),
        if_unused: vec![None; pending.len()],
        ..Imports::default()
    };
    let mut ctx = Context {
        program,
        module,
        declarations,
        probes,
        out,
        first_named: FxHashMap::default(),
        modules: Vec::new(),
        is_last_try: false,
    };

    loop {
        // `use a::a` brings the name that it starts from, and must not wait for itself.
        let awaited: FxHashSet<SmolStr> = (pending.iter())
            .filter_map(|it| it.name().filter(|&name| it.prefix() != Some(name)))
            .map(SmolStr::from)
            .collect();
        let before = pending.len();
        pending.retain(|import| {
            let is_deferred = import.prefix().is_some_and(|it| awaited.contains(it));
            is_deferred || ctx.try_import(import).is_err()
        });
        if pending.len() == before {
            break;
        }
    }
    if ctx.out.requests.is_empty() {
        ctx.is_last_try = true;
        // An import that fails silences those that start from it, so shorter paths go first.
        pending.sort_by_key(|import| import.path.len() + usize::from(import.name.is_none()));
        for import in &pending {
            if let Err(failure) = ctx.try_import(import) {
                ctx.give_up(import, failure);
            }
        }
    }

    ctx.modules.sort_unstable();
    let mut seen = FxHashSet::default();
    ctx.out.modules = ctx
        .modules
        .iter()
        .map(|&(_, module)| module)
        .filter(|&it| seen.insert(it))
        .collect();
    // The leaves of a group share the start of their paths.
    let mut seen = FxHashSet::default();
    ctx.out
        .references
        .retain(|it| seen.insert((it.range, it.def)));
    ctx.out.diagnostics.dedup();
    ctx.out
}

/// Turns each `use` tree into its leaves: `use a::{b, c::*}` gives `a::b` and `a::c::*`.
fn flatten(declarations: &Declarations) -> Vec<Import> {
    fn visit(tree: &ast::UseTree, prefix: &[SyntaxToken], scope: ScopeId, out: &mut Vec<Import>) {
        let segments = tree.path().into_iter().flat_map(|path| path.segments());
        let segments = segments.filter(|it| prefix.is_empty() || it.text() != "self");
        let path: Vec<_> = prefix.iter().cloned().chain(segments).collect();
        if tree.is_group() {
            return tree
                .trees()
                .for_each(|tree| recurse(|| visit(&tree, &path, scope, out)));
        }
        let Some(last) = path.last() else { return };
        let name = (!tree.is_glob()).then(|| tree.alias().unwrap_or(last.clone()));
        let removal = tree
            .syntax()
            .parent()
            .and_then(ast::UseDecl::cast)
            .map(|it| it.range());
        out.push(Import {
            index: out.len() as u32,
            scope,
            path,
            name,
            range: tree.range(),
            removal,
        });
    }

    let root = declarations.root();
    let mut imports = Vec::new();
    for (node, scope) in &declarations.uses {
        if let Some(tree) = ast::UseDecl::cast(node.to_node(&root)).and_then(|it| it.tree()) {
            visit(&tree, &[], *scope, &mut imports);
        }
    }
    imports
}

struct Context<'a> {
    program: &'a Program,
    module: ModuleId,
    declarations: &'a Declarations,
    probes: &'a Probes,
    out: Imports,
    /// By import, the range of the name that it binds, for the error about a duplicate.
    first_named: FxHashMap<u32, TextRange>,
    /// Each imported module, after the index of its import.
    modules: Vec<(u32, ModuleId)>,
    /// Whether the iteration has ended, so that no more names can come.
    is_last_try: bool,
}

impl Context<'_> {
    /// Binds what an import brings, or else notes any files that it lacks.
    fn try_import(&mut self, import: &Import) -> Result<(), Failure> {
        let mut result = (self.follow(import)).and_then(|defs| self.bind(import, &defs));
        if let Err(Failure::LacksFiles(requests)) = &mut result {
            self.out.requests.append(requests);
        }
        result
    }

    /// Reports an import, and marks its name as broken so that no use of it is reported too.
    fn give_up(&mut self, import: &Import, failure: Failure) {
        if let Failure::Error(diagnostic) = failure {
            self.out.diagnostics.push(*diagnostic);
        }
        let scope = &mut self.out.scopes[import.scope];
        let Some(name) = import.name() else {
            scope.has_broken_glob = true;
            return;
        };
        let broken = Binding {
            meaning: Meaning::Broken,
            public: false,
            import: None,
            gives_way: false,
        };
        for namespace in Namespace::ALL {
            if scope.named.get(namespace, name).is_none() {
                scope.named.insert(namespace, name.into(), broken);
            }
        }
    }

    /// What the import's path names, in any namespace.
    fn follow(&mut self, import: &Import) -> Result<Vec<Definition>, Failure> {
        let (start, rest) = self.start(import)?;
        let mut defs = vec![start];
        for segment in &import.path[rest..] {
            let holds_items = |def: &&Definition| Namespace::of(**def) != Namespace::Value;
            let parent = *defs.iter().find(holds_items).unwrap_or(&defs[0]);
            defs = self.members_named(parent, segment)?;
            let range = segment.text_range();
            self.out
                .references
                .extend(defs.iter().map(|&def| Reference { range, def }));
        }
        Ok(defs)
    }

    /// The module or type that a path starts with, and how many segments name it.
    fn start(&mut self, import: &Import) -> Result<(Definition, usize), Failure> {
        let first = &import.path[0];
        let mut names: Vec<_> = import.path.iter().map(SyntaxToken::text).collect();
        let is_lone = names.len() == 1 && import.name.is_some() && import.removal.is_some();
        let env = Env::new(self.program, self.module).with_imports(&self.out.scopes);
        let lookup = |namespace| {
            env.lookup(
                import.scope,
                namespace,
                first.text(),
                first.text_range().start(),
            )
        };
        // A module of the host needs no import, and gives way to any file of its name.
        let module = lookup(Namespace::Module).filter(|it| !it.gives_way);
        let known = module.or_else(|| lookup(Namespace::Type));
        // A plain `use a` always names a file, and nothing can shadow `std`.
        let known = known.filter(|_| !is_lone && first.text() != "std");
        // A type or a trait of the prelude with nothing to import does not hide a file of its name.
        let is_barren = |def| !self.program.has_exports(def) && self.program.is_in_prelude(def);
        let has_no_file = || matches!(self.file(import, &names, 1), Err(Failure::Error(_)));
        let known = known.filter(|it| !it.def().is_some_and(is_barren) || has_no_file());
        // Nor does a name that `std` has gained, which also waits for what other globs may bring.
        let known = known.filter(|it| !it.gives_way || self.is_last_try && has_no_file());

        // After `use a::b`, the path `b::c` may name the file `a/b/c.eld`, so it is written out in
        // full. This counts the segments that doing so adds.
        let mut expanded = 0;
        if let Some(binding) = known {
            let def = binding.def().ok_or(Failure::Silent)?;
            self.out.used.extend(binding.import);
            self.out.references.push(Reference {
                range: first.text_range(),
                def,
            });
            let module = match def {
                Definition::Module(module) if !self.program.is_host_module(module) => module,
                _ => return Ok((def, 1)),
            };
            let path: Vec<_> = self.program.module_path(module).split("::").collect();
            expanded = path.len() - 1;
            names.splice(..1, path);
        }

        let (module, length) = match names[0] {
            "std" => (self.std_module(&import.path, &names)?, 2),
            _ => self.file(import, &names, expanded + 1)?,
        };
        let length = length - expanded;
        let def = Definition::Module(module);
        self.out.references.push(Reference {
            range: import.path[length - 1].text_range(),
            def,
        });
        if !self.program.is_host_module(module) {
            self.modules.push((import.index, module));
        }
        Ok((def, length))
    }

    fn std_module(&self, path: &[SyntaxToken], names: &[&str]) -> Result<ModuleId, Failure> {
        let name = names.get(1).copied().unwrap_or_default();
        self.program
            .library_module(&format!("std::{name}"))
            .ok_or_else(|| {
                let range = path.get(1).unwrap_or(&path[0]).text_range();
                self.failure(range, ImportError::unknown_std_module(name))
            })
    }

    /// The file that the longest start of a path names, or failing that the host's module, and the
    /// length of that start.
    fn file(
        &self,
        import: &Import,
        names: &[&str],
        shortest: usize,
    ) -> Result<(ModuleId, usize), Failure> {
        let range = import.path[0]
            .text_range()
            .cover(import.path[import.path.len() - 1].text_range());
        let range = range
            .intersect(import.range)
            .filter(|it| it.start() == range.start())
            .unwrap_or(import.path[0].text_range());
        let fail = |error: ImportError| self.failure(range, error);
        let starts: Vec<_> = (shortest..=names.len().min(MAX_FOLDER_DEPTH))
            .map(|length| (length, names[..length].join("::")))
            .collect();
        let is_new = |path: &&String| {
            self.program.file_module(path).is_none() && !self.probes.contains_key(*path)
        };
        let unprobed = starts.iter().map(|(_, path)| path).filter(is_new);
        let unprobed: Vec<_> = unprobed.cloned().map(FileRequest::Probe).collect();
        if !unprobed.is_empty() {
            return Err(Failure::LacksFiles(unprobed));
        }

        let mut files = starts
            .iter()
            .rev()
            .filter(|(_, path)| !matches!(self.probes.get(path), Some(Ok(None))));
        let Some((length, path)) = files.next() else {
            if let Some(module) = self.program.host_module(names[0]) {
                return Ok((module, 1));
            }
            let in_std = suggest::std_modules().any(|it| it == names[0]);
            let mut files: Vec<_> = starts.iter().map(|(_, path)| file_name(path)).collect();
            // A capital most likely starts the name of an item, and not of a file.
            let lower_case = names.iter().take_while(|it| !is_capitalised(it));
            files.truncate(lower_case.count().max(1));
            return Err(fail(ImportError::UnknownModule {
                name: names[0].into(),
                files,
                in_std,
            }));
        };
        // `a::b` is ambiguous if there is a file `a/b.eld` and also an item `b` in `a.eld`.
        if let Some((length, outer)) =
            files.find(|(length, outer)| self.declares(outer, names[*length]))
        {
            let file = file_name(&names[..=*length].join("::"));
            return Err(fail(ImportError::FileOrItem {
                name: names[*length].into(),
                file,
                outer: file_name(outer),
            }));
        }
        match (self.program.file_module(path), self.probes.get(path)) {
            (Some(module), _) => Ok((module, *length)),
            (None, Some(Err(reason))) => Err(fail(ImportError::UnreadableModule {
                file: file_name(path),
                reason: reason.clone(),
            })),
            (None, _) => Err(Failure::LacksFiles(vec![FileRequest::Add(path.clone())])),
        }
    }

    /// Whether the file at this path has an item of this name. Looking does not import the file.
    fn declares(&self, path: &str, name: &str) -> bool {
        let has = |it: &Declarations| {
            Namespace::ALL
                .iter()
                .any(|&namespace| it.member(namespace, name).is_some())
        };
        match (self.program.file_module(path), self.probes.get(path)) {
            (Some(module), _) => has(self.program.declarations(module)),
            (None, Some(Ok(Some(source)))) => has(&declare(
                self.module,
                ModuleKind::File,
                &parser::parse(&source.text).syntax(),
                None,
            )),
            (None, _) => false,
        }
    }

    fn members_named(
        &self,
        parent: Definition,
        name: &SyntaxToken,
    ) -> Result<Vec<Definition>, Failure> {
        let find = |namespace| {
            self.program
                .member(self.module, parent, namespace, name.text())
        };
        let members: Vec<_> = Namespace::ALL.into_iter().filter_map(find).collect();
        let public = members.iter().filter(|it| it.public);
        let public: Vec<_> = public.filter_map(|it| it.def()).collect();
        if !public.is_empty() {
            return Ok(public);
        }
        let error = match members.iter().find_map(|it| it.def()) {
            Some(private) => NameError::private(self.program, private),
            None if matches!(parent, Definition::Alias(_)) => {
                NameError::wrong_kind(self.program, parent, "a module or an enum")
            }
            None => NameError::no_member(self.program, parent, name.text(), Some(self.module)),
        };
        Err(self.failure(name.text_range(), error))
    }

    fn bind(&mut self, import: &Import, defs: &[Definition]) -> Result<(), Failure> {
        let binding = |def| Binding {
            import: Some(import.index),
            ..Binding::new(def, false)
        };
        let mut is_useful_anyway = false;
        if let Some(name) = &import.name {
            for &def in defs {
                is_useful_anyway |= self.acts_unnamed(def);
                self.bind_named(import, name, Namespace::of(def), binding(def));
            }
        } else {
            let Some(&parent) = defs.iter().find(|&&def| self.program.has_exports(def)) else {
                let error = NameError::wrong_kind(self.program, defs[0], "a module or an enum");
                return Err(self.failure(import.range, error));
            };
            let glob = Glob {
                parent,
                viewer: self.module,
                import: import.index,
            };
            is_useful_anyway = self.acts_unnamed(defs[0]) || glob.brings_a_trait(self.program);
            self.out.scopes[import.scope].globs.add(self.program, glob);
        }

        let name = import.name().map(SmolStr::from);
        // A later input may use what this one imports.
        let is_top_of_input =
            self.program.kind(self.module) == ModuleKind::Input && import.scope == FILE_SCOPE;
        if !is_useful_anyway
            && !is_top_of_input
            && !name.as_ref().is_some_and(|it| it.starts_with('_'))
        {
            let warning = ImportError::UnusedImport {
                name,
                removal: (import.removal)
                    .filter(|_| !defs.iter().any(|&it| self.may_load_effects(it))),
            };
            self.out.if_unused[import.index as usize] =
                Some(warning.into_diagnostic(self.span(import.range)));
        }
        Ok(())
    }

    fn bind_named(
        &mut self,
        import: &Import,
        name: &SyntaxToken,
        namespace: Namespace,
        binding: Binding,
    ) {
        self.first_named.insert(import.index, name.text_range());
        let own = self.declarations.scopes[import.scope]
            .names
            .get(namespace, name.text());
        let own = own.and_then(|own| Some(self.declarations.site(own.def()?)?.name_range));
        let named = &mut self.out.scopes[import.scope].named;
        let imported = named.get(namespace, name.text());
        let imported = imported.and_then(|it| self.first_named.get(&it.import?).copied());
        let Some(other) = own.or(imported) else {
            return named.insert(namespace, name.text().into(), binding);
        };

        let mut ranges = [other, name.text_range()];
        ranges.sort_by_key(|range| range.start());
        self.out.used.push(import.index);
        self.report(
            ranges[1],
            ItemError::Duplicate {
                what: "name",
                name: name.text().into(),
                first: ranges[0],
            },
        );
    }

    /// Whether importing this can matter although its name is never written, as when it brings
    /// methods or runs a script. Such an import is never called unused.
    fn acts_unnamed(&self, def: Definition) -> bool {
        match def {
            Definition::Trait(_) => true,
            Definition::Module(module) if self.program.kind(module) == ModuleKind::File => {
                let declarations = self.program.declarations(module);
                declarations.has_effects || !declarations.impls.is_empty()
            }
            _ => false,
        }
    }

    /// Whether the file that declares this may run code or bring an `impl`, itself or by its imports.
    fn may_load_effects(&self, def: Definition) -> bool {
        let is_other_file =
            |&it: &ModuleId| it != self.module && self.program.kind(it) == ModuleKind::File;
        def.module().filter(is_other_file).is_some_and(|module| {
            let file = self.program.declarations(module);
            file.has_effects
                || !(file.impls.is_empty() && file.globals.is_empty() && file.uses.is_empty())
        })
    }

    fn span(&self, range: TextRange) -> Span {
        Span::new(self.module.file(), range)
    }

    fn failure(&self, range: TextRange, error: impl Error) -> Failure {
        Failure::Error(Box::new(error.into_diagnostic(self.span(range))))
    }

    fn report(&mut self, range: TextRange, error: impl Error) {
        self.out
            .diagnostics
            .push(error.into_diagnostic(self.span(range)));
    }
}

/// Keeps the search for a path's file linear in the path.
const MAX_FOLDER_DEPTH: usize = 64;

fn file_name(path: &str) -> String {
    format!("{}.eld", path.replace("::", "/"))
}

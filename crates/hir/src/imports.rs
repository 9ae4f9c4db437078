//! The second step: what a module's `use` declarations bring into scope.
//!
//! Resolution is pure. When it meets a path that nobody has looked for, or a file that has not been
//! added, it says so in [`Imports::wanted`]; the caller does that and resolves again.

use cancellation::recurse;
use diagnostics::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use syntax::SyntaxToken;
use text_size::TextRange;

use crate::declarations::{Declarations, ScopeId, declare};
use crate::error::Error;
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
    pub(crate) wanted: Vec<Wanted>,
}

#[derive(Default, PartialEq)]
pub(crate) struct ScopeImports {
    pub(crate) named: Names,
    pub(crate) globs: Globs,
    /// A glob that failed might have brought any name, so none is reported as unknown.
    pub(crate) has_broken_glob: bool,
}

/// A module path, joined by `::`, and what to do with it.
pub(crate) enum Wanted {
    Probe(String),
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

enum Failure {
    Wants(Vec<Wanted>),
    Error(TextRange, Box<Error>),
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
    };

    // An import may start from a name that another brings, in either order.
    loop {
        let is_alias_of_itself = |it: &&Import| {
            it.path.len() > 1 && it.name.as_ref().map(SyntaxToken::text) == Some(it.path[0].text())
        };
        let awaited = pending.iter().filter(|it| !is_alias_of_itself(it));
        let awaited: FxHashSet<SmolStr> = awaited
            .filter_map(|it| Some(it.name.as_ref()?.text().into()))
            .collect();
        let before = pending.len();
        pending.retain(|import| {
            let waits = import.path.len() > 1 || import.name.is_none();
            let waits = waits && awaited.contains(import.path[0].text());
            waits || !ctx.try_import(import, false)
        });
        if pending.len() == before {
            break;
        }
    }
    if ctx.out.wanted.is_empty() {
        // Shorter paths first: an import that fails silences those that start from it.
        pending.sort_by_key(|import| import.path.len() + usize::from(import.name.is_none()));
        for import in &pending {
            ctx.try_import(import, true);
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
    first_named: FxHashMap<u32, TextRange>,
    /// Each imported module, after the index of its import.
    modules: Vec<(u32, ModuleId)>,
}

impl Context<'_> {
    /// Binds what an import brings and says whether it could. Only the last try reports why not.
    fn try_import(&mut self, import: &Import, is_last_try: bool) -> bool {
        let failure = match self
            .follow(import)
            .and_then(|defs| self.bind(import, &defs))
        {
            Ok(()) => return true,
            Err(failure) => failure,
        };
        match failure {
            Failure::Wants(wanted) => self.out.wanted.extend(wanted),
            Failure::Error(range, error) if is_last_try => self.report(range, *error),
            Failure::Error(..) | Failure::Silent => {}
        }
        if is_last_try {
            let scope = &mut self.out.scopes[import.scope];
            scope.has_broken_glob |= import.name.is_none();
            for (name, namespace) in import
                .name
                .iter()
                .flat_map(|name| Namespace::ALL.map(|it| (name, it)))
            {
                if scope.named.get(namespace, name.text()).is_none() {
                    let broken = Binding {
                        meaning: Meaning::Broken,
                        public: false,
                        import: None,
                    };
                    scope.named.insert(namespace, name.text().into(), broken);
                }
            }
        }
        false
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
        let env = Env::new(self.program, self.module, &self.out.scopes);
        let lookup = |namespace| {
            env.lookup(
                import.scope,
                namespace,
                first.text(),
                first.text_range().start(),
            )
        };
        let known = lookup(Namespace::Module).or_else(|| lookup(Namespace::Type));
        let known = known.filter(|_| !is_lone && first.text() != "std");

        let mut expanded = 0;
        if let Some(binding) = known {
            let def = binding.def().ok_or(Failure::Silent)?;
            self.out.used.extend(binding.import);
            self.out.references.push(Reference {
                range: first.text_range(),
                def,
            });
            let Definition::Module(module) = def else {
                return Ok((def, 1));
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
        self.modules.push((import.index, module));
        Ok((def, length))
    }

    fn std_module(&self, path: &[SyntaxToken], names: &[&str]) -> Result<ModuleId, Failure> {
        let name = names.get(1).copied().unwrap_or_default();
        self.program
            .library_module(&format!("std::{name}"))
            .ok_or_else(|| {
                let range = path.get(1).unwrap_or(&path[0]).text_range();
                Failure::Error(range, Error::unknown_std_module(name).into())
            })
    }

    /// The file that the longest start of a path names, and the length of that start.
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
        let fail = |error: Error| Failure::Error(range, error.into());
        let starts: Vec<_> = (shortest..=names.len().min(MAX_FOLDER_DEPTH))
            .map(|length| (length, names[..length].join("::")))
            .collect();
        let is_new = |path: &&String| {
            self.program.file_module(path).is_none() && !self.probes.contains_key(*path)
        };
        let unprobed = starts.iter().map(|(_, path)| path).filter(is_new);
        let unprobed: Vec<_> = unprobed.cloned().map(Wanted::Probe).collect();
        if !unprobed.is_empty() {
            return Err(Failure::Wants(unprobed));
        }

        let mut files = starts
            .iter()
            .rev()
            .filter(|(_, path)| !matches!(self.probes.get(path), Some(Ok(None))));
        let Some((length, path)) = files.next() else {
            let in_std = suggest::std_modules().any(|it| it == names[0]);
            let mut files: Vec<_> = starts.iter().map(|(_, path)| file_name(path)).collect();
            // A capital most likely starts the name of an item, and not of a file.
            files.truncate(
                names
                    .iter()
                    .take_while(|it| !it.starts_with(char::is_uppercase))
                    .count()
                    .max(1),
            );
            return Err(fail(Error::UnknownModule {
                name: names[0].into(),
                files,
                in_std,
            }));
        };
        if let Some((length, outer)) =
            files.find(|(length, outer)| self.declares(outer, names[*length]))
        {
            let file = file_name(&names[..=*length].join("::"));
            return Err(fail(Error::FileOrItem {
                name: names[*length].into(),
                file,
                outer: file_name(outer),
            }));
        }
        match (self.program.file_module(path), self.probes.get(path)) {
            (Some(module), _) => Ok((module, *length)),
            (None, Some(Err(reason))) => Err(fail(Error::UnreadableModule {
                file: file_name(path),
                reason: reason.clone(),
            })),
            (None, _) => Err(Failure::Wants(vec![Wanted::Add(path.clone())])),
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
            Some(private) => Error::private(self.program, private),
            None => Error::no_member(self.program, self.module, parent, name.text(), true),
        };
        Err(Failure::Error(name.text_range(), error.into()))
    }

    fn bind(&mut self, import: &Import, defs: &[Definition]) -> Result<(), Failure> {
        let binding = |def| Binding {
            meaning: Meaning::Def(def),
            public: false,
            import: Some(import.index),
        };
        let mut is_useful_anyway = false;
        if let Some(name) = &import.name {
            for &def in defs {
                is_useful_anyway |= self.acts_unnamed(def);
                self.bind_named(import, name, Namespace::of(def), binding(def));
            }
        } else {
            let Some(&parent) = defs.iter().find(|&&def| self.program.has_exports(def)) else {
                let error = Error::wrong_kind(self.program, defs[0], "a module or an enum");
                return Err(Failure::Error(import.range, error.into()));
            };
            let glob = Glob {
                parent,
                viewer: self.module,
                import: import.index,
            };
            is_useful_anyway = self.acts_unnamed(defs[0]) || glob.brings_a_trait(self.program);
            self.out.scopes[import.scope].globs.add(self.program, glob);
        }

        let name = import.name.as_ref().map(|name| SmolStr::from(name.text()));
        let is_top_of_input =
            self.program.kind(self.module) == ModuleKind::Input && import.scope == 0;
        if !is_useful_anyway
            && !is_top_of_input
            && !name.as_ref().is_some_and(|it| it.starts_with('_'))
        {
            let warning = Error::UnusedImport {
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
            Error::Duplicate {
                what: "name",
                name: name.text().into(),
                first: ranges[0],
            },
        );
    }

    /// Whether importing this can matter although its name is never written.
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

    fn report(&mut self, range: TextRange, error: Error) {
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

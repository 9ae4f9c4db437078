//! What implements a trait, what calls a function, and what a function calls.
//!
//! A *call* is any mention of a function outside an import, since a function that is passed as a
//! value is called later. An operator on two types, an index, a `?` and a `for` count too, where they
//! run a method. The caller is the innermost function, `let fn` or test, or else the file.

use std::path::{Path, PathBuf};

use diagnostics::Span;
use hir::{Definition, ImplId, ModuleId, Owner};
use syntax::{SyntaxKind, SyntaxNode, TextRange, TextSize, trimmed_range};
use types::{Db, Ty};

use crate::{Analysis, Kind, Location, Workspace, symbol};

/// Something that calls or is called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Callable {
    pub name: String,
    pub kind: Kind,
    pub path: PathBuf,
    pub range: TextRange,
    /// Empty for a file.
    pub name_range: TextRange,
}

/// All the calls between two callables, one of which was asked about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Calls {
    pub other: Callable,
    /// In the caller's file.
    pub ranges: Vec<TextRange>,
}

impl Workspace {
    /// The `impl`s of the trait or the type at `offset`, or the methods that implement a trait's.
    pub fn implementations(&mut self, path: &Path, offset: TextSize) -> Vec<Location> {
        let mut all = Vec::new();
        for (analysis, def) in self.meanings(path, offset) {
            let db = analysis.db();
            for module in db.hir.own_modules() {
                let blocks =
                    (0..db.hir[module].items.impls.len()).map(|it| ImplId::new(module, it));
                let spans = blocks.filter_map(|block| implementation(db, block, def));
                all.extend(spans.map(|span| analysis.location(span)));
            }
        }
        all.sort_by(|a, b| (&a.path, a.range.start()).cmp(&(&b.path, b.range.start())));
        all.dedup();
        all
    }

    /// The function that the name at `offset` defines or calls.
    pub fn callable(&mut self, path: &Path, offset: TextSize) -> Option<Callable> {
        let (analysis, module) = self.analysis(path)?;
        let name = symbol::symbol_at(analysis.db(), module, offset)?;
        callee(
            analysis,
            target(analysis.db(), module, name.range, name.def),
        )
    }

    /// The callers, in all programs, of the function whose name is at `offset`. A call of a trait's
    /// method is one of each `impl` that it may run.
    pub fn incoming_calls(&mut self, path: &Path, offset: TextSize) -> Vec<Calls> {
        let Some(asked) = self.callable(path, offset) else {
            return Vec::new();
        };
        let mut all = Vec::new();
        for (analysis, declared) in self.meanings(path, offset) {
            let db = analysis.db();
            let is_asked = |def| callee(analysis, def).as_ref() == Some(&asked);
            for module in db.hir.own_modules() {
                for (range, def) in calls(db, module) {
                    if symbol::canonical(db, def) != declared {
                        continue;
                    }
                    let target = target(db, module, range, def);
                    if target == declared || is_asked(declared) || is_asked(target) {
                        add(&mut all, caller(analysis, module, range), range);
                    }
                }
            }
        }
        all
    }

    /// What is called by the [`Callable`] with this `name_range`.
    pub fn outgoing_calls(&mut self, path: &Path, name_range: TextRange) -> Vec<Calls> {
        let Some((analysis, module)) = self.analysis(path) else {
            return Vec::new();
        };
        let (db, mut all) = (analysis.db(), Vec::new());
        for (range, def) in calls(db, module) {
            if caller(analysis, module, range).name_range == name_range
                && let Some(other) = callee(analysis, target(db, module, range, def))
            {
                add(&mut all, other, range);
            }
        }
        all
    }
}

fn implementation(db: Db<'_>, block: ImplId, def: Definition) -> Option<Span> {
    let is_match = match symbol::unaliased(db, def)? {
        Definition::Function(method) if matches!(db.hir[method].owner, Owner::Trait(_)) => {
            let mut methods = (db.hir[block].methods.iter()).map(|&it| Definition::Function(it));
            let own = methods.find(|&it| symbol::canonical(db, it) == def)?;
            return Some(db.hir.span(own));
        }
        Definition::Trait(id) => db.hir[block].trait_id() == Some(id),
        Definition::Adt(id) => matches!(db.impl_self(block), Ty::Adt(adt, _) if *adt == id),
        _ => false,
    };
    is_match.then(|| db.hir.impl_span(block))
}

/// Each mention of a function or a variable that may be a call, in the order of the text.
fn calls(db: Db<'_>, module: ModuleId) -> Vec<(TextRange, Definition)> {
    let root = db.hir.syntax(module);
    let is_in_code = |range| {
        let mut around = root.covering_element(range).ancestors();
        !around.any(|it| matches!(it.kind(), SyntaxKind::UseDecl | SyntaxKind::FixityDecl))
    };
    let uses = symbol::occurrences(db, module).into_iter();
    let uses = uses.filter(|it| !it.is_definition && is_in_code(it.range));
    let mut all: Vec<_> = uses.map(|it| (it.range, it.def)).collect();
    let implicit = symbol::implicit_calls(db, module);
    all.extend(implicit.map(|(body, expr, def)| (db.hir.source_map(body).focus(expr), def)));
    all.sort_by_key(|(range, _)| range.start());
    all
}

/// For a trait's method, the `impl` that runs at `range` if that is known.
fn target(db: Db<'_>, module: ModuleId, range: TextRange, def: Definition) -> Definition {
    match def {
        Definition::Function(id) if matches!(db.hir[id].owner, Owner::Trait(_)) => {
            symbol::implementation(db, module, range, Some(id)).unwrap_or(def)
        }
        _ => def,
    }
}

fn callee(analysis: &Analysis, def: Definition) -> Option<Callable> {
    let (hir, module) = (analysis.db().hir, def.module()?);
    if Kind::of(analysis.db(), def) == Kind::Field || matches!(def, Definition::Module(_)) {
        return None;
    }
    let name = hir.span(def).range;
    let holder = syntax::token_at(&hir.syntax(module), name.start())?.parent()?;
    callable(analysis, module, &holder).filter(|it| it.name_range == name)
}

fn caller(analysis: &Analysis, module: ModuleId, call: TextRange) -> Callable {
    let (root, path) = (
        analysis.db().hir.syntax(module),
        analysis.path(module.file()),
    );
    let mut around = root.covering_element(call).ancestors();
    let inner = around.find_map(|it| callable(analysis, module, &it));
    inner.unwrap_or_else(|| Callable {
        name: path.file_name().unwrap_or_default().display().to_string(),
        kind: Kind::Module,
        path,
        range: root.text_range(),
        name_range: TextRange::default(),
    })
}

fn callable(analysis: &Analysis, module: ModuleId, node: &SyntaxNode) -> Option<Callable> {
    let (name_range, kind) = match ast::Stmt::cast(node.clone())? {
        ast::Stmt::FnDef(it) if it.self_param().is_some() => {
            (it.name()?.text_range(), Kind::Method)
        }
        ast::Stmt::FnDef(it) => (it.name()?.text_range(), Kind::Function),
        ast::Stmt::VariableDef(it) if it.is_fn() => (it.name()?.text_range(), Kind::Function),
        ast::Stmt::TestDef(it) => (it.name()?.range(), Kind::Test),
        _ => return None,
    };
    Some(Callable {
        name: analysis.db().hir.file_text(module.file())[name_range].to_owned(),
        kind,
        path: analysis.path(module.file()),
        range: trimmed_range(node),
        name_range,
    })
}

/// Programs share files, so one call may be met more than once.
fn add(all: &mut Vec<Calls>, other: Callable, range: TextRange) {
    match all.iter_mut().find(|it| it.other == other) {
        Some(calls) if calls.ranges.contains(&range) => {}
        Some(calls) => calls.ranges.push(range),
        None => all.push(Calls {
            other,
            ranges: vec![range],
        }),
    }
}

//! What implements a trait, what calls a function, and what a function calls.
//!
//! A *call* is any mention of a function outside an import, since a function that is passed as a
//! value is called later. An operator, an index, a `?` and a `for` count too, where they run a
//! method. The caller is the innermost function, `let fn` or test, or else the file.

use std::path::{Path, PathBuf};

use diagnostics::Span;
use hir::{BodyId, Definition, Expr, ExprIdx, ImplId, ModuleId, Owner, UnaryOp};
use rustc_hash::FxHashMap;
use syntax::{SyntaxKind, SyntaxNode, TextRange, TextSize, trimmed_range};
use types::{BuiltinTrait, Db, FnRef, Ty};

use crate::{Analysis, Kind, Location, Workspace, dispatch, locate, symbol};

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

/// A mention of a function or a variable, or an operator that runs a method.
struct Call {
    range: TextRange,
    def: Definition,
    /// The function with the types that it is called at, which choose an `impl`.
    instance: Option<FnRef>,
}

impl Workspace {
    /// The `impl`s of the trait or the type at `offset`, or the methods that implement a trait's. A
    /// default is one of those if an `impl` relies on it, unless the question is asked from there.
    pub fn implementations(&mut self, path: &Path, offset: TextSize) -> Vec<Location> {
        let mut all = Vec::new();
        for (analysis, def) in self.meanings(path, offset) {
            let db = analysis.db();
            let declaration = analysis.location(db.hir.span(def));
            let is_at_declaration =
                declaration.path == path && declaration.range.contains_inclusive(offset);
            let spans = dispatch::own_impls(db).filter_map(|it| implementation(db, it, def));
            let found = spans.map(|span| analysis.location(span));
            all.extend(found.filter(|it| !is_at_declaration || *it != declaration));
        }
        all.sort_by(|a, b| (&a.path, a.range.start()).cmp(&(&b.path, b.range.start())));
        all.dedup();
        all
    }

    /// The function that the name or the operator at `offset` defines or calls, or the test that the
    /// string there names.
    pub fn callable(&mut self, path: &Path, offset: TextSize) -> Option<Callable> {
        let (analysis, module) = self.analysis(path)?;
        let (db, root) = (analysis.db(), analysis.db().hir.syntax(module));
        let name = symbol::symbol_at(db, module, offset);
        let called_at = |range| {
            let call = calls(db, module).into_iter().find(|it| it.range == range)?;
            callee(analysis, call.target(db))
        };
        let defined = || {
            let mut around = syntax::token_at(&root, offset)?.parent_ancestors();
            let inner = around.find_map(|it| callable(analysis, module, &it));
            inner.filter(|it| it.name_range.contains(offset))
        };
        (name.and_then(|it| called_at(it.range).or_else(|| callee(analysis, it.def))))
            .or_else(|| called_at(locate::operator_at(&root, offset)?))
            .or_else(defined)
    }

    /// The callers, in all programs, of the function whose name is at `offset`. A call of a trait's
    /// method is one of each `impl` that it may run.
    pub fn incoming_calls(&mut self, path: &Path, offset: TextSize) -> Vec<Calls> {
        let Some(asked) = self.callable(path, offset) else {
            return Vec::new();
        };
        let mut all = Vec::new();
        for (analysis, _) in self.meanings(path, offset) {
            let Some(home) = analysis.module(&asked.path) else {
                continue;
            };
            let (db, name) = (analysis.db(), Span::new(home.file(), asked.name_range));
            // A `let fn` at the top level is one variable within itself and another outside.
            let is_asked = |def: Definition| def.module().is_some() && db.hir.span(def) == name;
            let method = (db.hir.functions(home)).find(|&it| is_asked(Definition::Function(it)));
            for module in db.hir.own_modules() {
                for call in calls(db, module) {
                    let dispatched = call.instance.as_ref().zip(method);
                    if is_asked(call.def)
                        || dispatched.is_some_and(|(it, method)| dispatch::may_run(db, it, method))
                    {
                        add(&mut all, caller(analysis, module, call.range), call.range);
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
        for call in calls(db, module) {
            if caller(analysis, module, call.range).name_range == name_range
                && let Some(other) = callee(analysis, call.target(db))
            {
                add(&mut all, other, call.range);
            }
        }
        all
    }
}

fn implementation(db: Db<'_>, block: ImplId, def: Definition) -> Option<Span> {
    let of_trait = db.hir[block].trait_id();
    let is_match = match symbol::unaliased(db, def)? {
        Definition::Function(id) if Some(db.hir[id].owner) == of_trait.map(Owner::Trait) => {
            let method = dispatch::method_in(db, block, id);
            let is_missing = method == id && !db.hir[id].kind.has_body();
            return (!is_missing).then(|| db.hir.span(Definition::Function(method)));
        }
        Definition::Trait(id) => of_trait == Some(id),
        Definition::Adt(id) => matches!(db.impl_self(block), Ty::Adt(adt, _) if *adt == id),
        Definition::Builtin(ty) => db.impl_self(block).as_builtin() == Some(ty),
        _ => false,
    };
    is_match.then(|| db.hir.impl_span(block))
}

/// All that may be a call in a module, in the order of the text.
fn calls(db: Db<'_>, module: ModuleId) -> Vec<Call> {
    let (mut implicit, mut instances) = (Vec::new(), FxHashMap::default());
    for body in db.hir.bodies(module) {
        let (types, source_map) = (db.body(body), db.hir.source_map(body));
        for (expr, _) in db.hir.body(body).db.exprs.iter() {
            let range = source_map.focus(expr);
            instances.extend(types.function(expr).map(|it| ((range, it.function), it)));
            let methods = types.implicit_calls(expr).cloned();
            implicit.extend(
                methods
                    .chain(operator_on_one_type(db, body, expr))
                    .map(|it| Call {
                        range,
                        def: Definition::Function(it.function),
                        instance: Some(it),
                    }),
            );
        }
    }
    let root = db.hir.syntax(module);
    let is_in_code = |range| {
        let mut around = root.covering_element(range).ancestors();
        !around.any(|it| matches!(it.kind(), SyntaxKind::UseDecl | SyntaxKind::FixityDecl))
    };
    let uses = symbol::occurrences(db, module).into_iter();
    let uses = uses.filter(|it| !it.is_definition && is_in_code(it.range));
    let named = uses.map(|it| Call {
        range: it.range,
        def: it.def,
        instance: match it.def {
            Definition::Function(id) => instances.get(&(it.range, id)).copied().cloned(),
            _ => None,
        },
    });
    let mut all = Vec::from_iter(named.chain(implicit));
    all.sort_by_key(|it| it.range.start());
    all
}

/// The method behind `a + b`, `a < b` or `-a`, if the program has written one for that type. The
/// checker records none, since it has nothing to choose.
fn operator_on_one_type(db: Db<'_>, body: BodyId, expr: ExprIdx) -> Option<FnRef> {
    let types = db.body(body);
    let (builtin, operand) = match db.hir.body(body).db[expr] {
        _ if types.resolution(expr).is_some() => return None,
        Expr::Binary { op, lhs, .. } => (BuiltinTrait::of_operator(op)?, lhs),
        Expr::Assign { place, op, .. } => (BuiltinTrait::of_operator(op?)?, place),
        Expr::Unary {
            op: UnaryOp::Neg,
            expr,
        } => (BuiltinTrait::Neg, expr),
        _ => return None,
    };
    let ty = types.expr(operand);
    let of_trait = db.lang().plain(builtin, ty);
    let call = FnRef {
        function: *db.hir[of_trait.id].methods.first()?,
        args: of_trait.with_self(ty),
    };
    let target = Definition::Function(dispatch::target(db, &call)?);
    (!symbol::is_from_library(db, target)).then_some(call)
}

impl Call {
    /// For a trait's method, that of the `impl` which runs, if that is known.
    fn target(&self, db: Db<'_>) -> Definition {
        let target = self
            .instance
            .as_ref()
            .and_then(|it| dispatch::target(db, it));
        target.map_or(self.def, Definition::Function)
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

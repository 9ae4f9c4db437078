//! The parameters of functions, which calls may name.
//!
//! A parameter is a local variable of its function, and the `width` of `pad("a", width: 3)` is one more
//! use of that variable. Unlike the others, it may be in any file, and the function may have no body.

use hir::{BodyId, Definition, FunctionId, LocalIdx, ModuleId, Pat, Variable};
use syntax::{SyntaxKind, SyntaxNode};
use types::{Db, Ty};

use crate::{locate, symbol};

/// The variable of a parameter, unless it is written as a pattern. A `self` is at position 0.
pub(crate) fn variable(db: Db<'_>, function: FunctionId, position: usize) -> Option<Definition> {
    let id = BodyId::Function(function);
    let body = db.hir.body(id);
    match body.db[*body.params.get(position)?] {
        Pat::Bind(variable) => Some(variable.definition(id)),
        _ => None,
    }
}

/// The function and the position of the parameter that `def` is, if it is one.
pub(crate) fn position(db: Db<'_>, def: Definition) -> Option<(FunctionId, usize)> {
    let Definition::Local(id @ BodyId::Function(function), local) = def else {
        return None;
    };
    let (body, binding) = (db.hir.body(id), Pat::Bind(Variable::Local(local)));
    let position = body.params.iter().position(|&it| body.db[it] == binding)?;
    Some((function, position))
}

/// For a parameter of a trait's method, its counterparts in the `impl`s that have kept its name.
pub(crate) fn in_impls(db: Db<'_>, def: Definition) -> Vec<Definition> {
    let Some((declared, position)) = position(db, def) else {
        return Vec::new();
    };
    let blocks = db.hir.own_modules().flat_map(|it| &db.hir[it].items.impls);
    let methods = blocks.flat_map(|it| &it.methods).filter(|&&it| {
        it != declared
            && symbol::canonical(db, Definition::Function(it)) == Definition::Function(declared)
    });
    let params = methods.filter_map(|&it| variable(db, it, position));
    params
        .filter(|&it| db.hir.name(it) == db.hir.name(def))
        .collect()
}

/// The parameters that no body holds: those of a trait's required methods, and of native functions.
pub(crate) fn without_bodies(db: Db<'_>, module: ModuleId) -> Vec<Definition> {
    let mut all = Vec::new();
    for id in db.hir.functions(module) {
        let function = &db.hir[id];
        if !function.kind.has_body() {
            let positions = usize::from(function.has_self)..function.params.len();
            all.extend(positions.filter_map(|it| variable(db, id, it)));
        }
    }
    all
}

/// The type of any local variable. That of a parameter is known without a body.
pub(crate) fn type_of_local(db: Db<'_>, body: BodyId, local: LocalIdx) -> &Ty {
    match position(db, Definition::Local(body, local)) {
        Some((function, position)) if !db.hir[function].kind.has_body() => {
            (db.signature(function).params().get(position)).unwrap_or(&Ty::Error)
        }
        _ => db.body(body).local(local),
    }
}

/// What is named just before a list of arguments, which need only start where it does in `module`.
pub(crate) fn callee(db: Db<'_>, module: ModuleId, args: &SyntaxNode) -> Option<Definition> {
    let name = locate::code_before(&db.hir.syntax(module), args.text_range().start())?;
    let symbol = symbol::symbol_at(db, module, name.text_range().start())?;
    (symbol.range == name.text_range()).then_some(symbol.def)
}

/// The positions of the parameters that a call gives no value, apart from its argument `current`.
pub(crate) fn not_given(
    db: Db<'_>,
    function: FunctionId,
    args: &SyntaxNode,
    current: Option<&SyntaxNode>,
) -> Vec<usize> {
    let is_method = args
        .parent()
        .is_some_and(|it| it.kind() == SyntaxKind::MethodCallExpr);
    let others = || args.children().filter(|it| Some(it) != current);
    let positional = others().filter_map(ast::Expr::cast).count() + usize::from(is_method);
    let names: Vec<_> = others()
        .filter_map(|it| ast::NamedArg::cast(it)?.name())
        .collect();
    let params = db.hir[function].params.iter().enumerate().skip(positional);
    let open = params.filter(|(_, param)| names.iter().all(|it| it.text() != param.name));
    open.map(|(position, _)| position).collect()
}

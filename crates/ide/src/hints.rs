//! The types that the author left to inference, shown where they could be written.

use hir::{Definition, ModuleId};
use syntax::{SyntaxKind, SyntaxNode, TextRange, TextSize};
use types::{Db, Generic, Ty};

use crate::{Occurrence, locate, parameters, symbol};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hint {
    pub offset: TextSize,
    /// `: Int` or ` -> Int`
    pub label: String,
}

pub fn inlay_hints(db: Db<'_>, module: ModuleId, range: TextRange) -> Vec<Hint> {
    let root = db.hir.syntax(module);
    let occurrences = symbol::occurrences(db, module).into_iter();
    let defined = occurrences.filter(|it| it.is_definition && range.intersect(it.range).is_some());
    let mut hints: Vec<_> = defined.filter_map(|it| hint(db, &root, it)).collect();
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn hint(db: Db<'_>, root: &SyntaxNode, name: Occurrence) -> Option<Hint> {
    let (ty, generics) = match name.def {
        Definition::Function(id) if db.hir[id].ret.is_none() => {
            let (signature, declaration) = (db.signature(id), db.hir.declaration(name.def)?);
            return result_hint(db, &declaration, &signature.ty, &signature.generics);
        }
        Definition::Global(id) => (db.global(id), &[][..]),
        Definition::Local(body, local) => (
            parameters::type_of_local(db, body, local).clone(),
            db.generics(body),
        ),
        _ => return None,
    };
    let binder = locate::binder(&syntax::token_at(root, name.range.start())?)?;
    if let Some(def) = ast::VariableDef::cast(binder.clone()).filter(ast::VariableDef::is_fn) {
        return result_hint(db, def.value()?.syntax(), &ty, generics);
    }
    let is_told = match binder.kind() {
        SyntaxKind::VariableDef => ast::VariableDef::cast(binder).is_some_and(|it| {
            it.ty().is_some()
                || it.name().is_some() && matches!(it.value(), Some(ast::Expr::StructExpr(_)))
        }),
        SyntaxKind::Param => ast::Param::cast(binder).is_some_and(|it| it.ty().is_some()),
        kind => kind != SyntaxKind::ForExpr,
    };
    (!is_told && ty != Ty::Error).then(|| Hint {
        offset: name.range.end(),
        label: format!(": {}", db.display(&ty, generics)),
    })
}

/// For a function or the closure of a `let fn`, whose type is `ty`.
fn result_hint(db: Db<'_>, function: &SyntaxNode, ty: &Ty, generics: &[Generic]) -> Option<Hint> {
    let child = |wanted| function.first_child_by_kind(&|kind| kind == wanted);
    let (params, (_, result)) = (child(SyntaxKind::ParamList)?, ty.as_fn()?);
    let is_told = child(SyntaxKind::ReturnType).is_some() || result.is_unit();
    (!is_told && *result != Ty::Error).then(|| Hint {
        offset: syntax::trimmed_range(&params).end(),
        label: format!(" -> {}", db.display(result, generics)),
    })
}

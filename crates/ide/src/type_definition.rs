//! From a value to the definition of its type.
//!
//! Of `List<Option<Point>>`, a reader wants `Point`. So the answer is each type of the program's that
//! the type mentions, and the library's outermost only if there is none.

use diagnostics::Span;
use hir::{BodyId, Definition, Expr, ItemId, ModuleId, Owner};
use syntax::TextSize;
use types::{Db, Generic, Ty};

use crate::{Occurrence, locate, parameters, symbol};

/// The types in that of the name or the expression at `offset`. A function stands for its result.
pub fn type_definitions(db: Db<'_>, module: ModuleId, offset: TextSize) -> Vec<Span> {
    let mut types = match symbol::symbol_at(db, module, offset) {
        Some(name) => of_use(db, module, name).unwrap_or_else(|| of_definition(db, name.def)),
        None => of_expr(db, module, offset).unwrap_or_default(),
    };
    if types.iter().all(|&it| symbol::is_from_library(db, it)) {
        types.truncate(1);
    } else {
        types.retain(|&it| !symbol::is_from_library(db, it));
    }
    let span = |def| match def {
        Definition::Builtin(ty) => symbol::home_of(db, ty).map(|home| db.hir.span(home)),
        _ => Some(db.hir.span(def)),
    };
    types.into_iter().filter_map(span).collect()
}

fn of_expr(db: Db<'_>, module: ModuleId, offset: TextSize) -> Option<Vec<Definition>> {
    let (_, body, expr) = locate::expr_at(db, module, offset)?;
    Some(in_body(db, body, db.body(body).expr(expr)))
}

/// Where a field or a function is used, its generic parts are known.
fn of_use(db: Db<'_>, module: ModuleId, name: Occurrence) -> Option<Vec<Definition>> {
    if !matches!(name.def, Definition::Field(_) | Definition::Function(_)) {
        return None;
    }
    let body = locate::body_at(db, module, name.range.start());
    let source_map = db.hir.source_map(body);
    let mut exprs = db.hir.body(body).db.exprs.iter();
    let (idx, expr) = exprs.find(|it| source_map.focus(it.0) == name.range)?;
    let ty = db.body(body).expr(idx);
    let ty = match (expr, ty.as_fn()) {
        (Expr::VariableRef { .. } | Expr::Associated { .. }, Some((_, result))) => result,
        _ => ty,
    };
    Some(in_body(db, body, ty))
}

fn of_definition(db: Db<'_>, def: Definition) -> Vec<Definition> {
    match def {
        Definition::Local(body, local) => {
            in_body(db, body, parameters::type_of_local(db, body, local))
        }
        Definition::Global(id) => mentioned(db, &db.global(id), &[], &[]),
        Definition::Function(id) => in_body(db, BodyId::Function(id), db.signature(id).result()),
        Definition::Field(id) => {
            let (adt, ty) = (id.variant.adt, &db.fields(id.variant)[id.index as usize]);
            mentioned(db, ty, &db.adt_generics(adt), &[ItemId::Adt(adt)])
        }
        Definition::Variant(id) => vec![Definition::Adt(id.adt)],
        Definition::Alias(_) => vec![symbol::unaliased(db, def).unwrap_or(def)],
        Definition::Adt(_)
        | Definition::Builtin(_)
        | Definition::Trait(_)
        | Definition::TypeParam(..) => vec![def],
        Definition::Module(_) | Definition::Label(..) => Vec::new(),
    }
}

fn in_body(db: Db<'_>, body: BodyId, ty: &Ty) -> Vec<Definition> {
    let mut owners = Vec::new();
    if let BodyId::Function(id) = body {
        owners.push(ItemId::Function(id));
        owners.extend(match db.hir[id].owner {
            Owner::Impl(block) => Some(ItemId::Impl(block)),
            Owner::Trait(of_trait) => Some(ItemId::Trait(of_trait)),
            Owner::Module | Owner::Block => None,
        });
    }
    mentioned(db, ty, db.generics(body), &owners)
}

/// The named types within a type, outermost first and each once. `owners` declare the `generics`.
fn mentioned(db: Db<'_>, ty: &Ty, generics: &[Generic], owners: &[ItemId]) -> Vec<Definition> {
    let (mut found, mut waiting) = (Vec::new(), vec![ty]);
    while let Some(ty) = waiting.pop() {
        waiting.extend(ty.args().iter().rev());
        let def = match *ty {
            Ty::Adt(id, _) => Some(Definition::Adt(id)),
            Ty::Dyn(id, _) => Some(Definition::Trait(id)),
            Ty::Param(index) => generics
                .get(index as usize)
                .and_then(|it| type_param(db, owners, &it.name)),
            _ => ty.as_builtin().map(Definition::Builtin),
        };
        found.extend(def.filter(|it| !found.contains(it)));
    }
    found
}

/// A parameter that inference has added is written nowhere, and a trait stands for its own `Self`.
fn type_param(db: Db<'_>, owners: &[ItemId], name: &str) -> Option<Definition> {
    owners.iter().find_map(|&owner| match owner {
        ItemId::Trait(id) if name == "Self" => Some(Definition::Trait(id)),
        _ => {
            let mut params = db.hir.type_params(owner).iter();
            let index = params.position(|it| it.name == name)?;
            Some(Definition::TypeParam(owner, index as u32))
        }
    })
}

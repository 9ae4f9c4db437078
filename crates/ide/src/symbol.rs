//! Names in the text, and the definitions behind them.
//!
//! Going to a definition, finding references, colouring and renaming all start from one list, the
//! [`occurrences`] of a module. It has three sources:
//!
//! ```text
//! fn area(r: Rect) -> Int { r.width * r.height }
//!
//! `area`, the first `r`           definitions, from the HIR's items and locals
//! `Rect`, `Int`, the later `r`s   uses that name resolution has recorded in the source maps
//! `width`, `height`               members, which like named arguments only inference can resolve
//! ```

use diagnostics::Span;
use hir::{
    AdtKind, BodyId, BuiltinType, Definition, Expr, ExprIdx, FieldId, FunctionId, ModuleId,
    ModuleKind, Owner, Reference, VariantId,
};
use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};
use types::{Db, Resolution, Ty};

use crate::{dispatch, locate, parameters};

/// One place where a name is written. A shorthand field is two: the field and the variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Occurrence {
    pub range: TextRange,
    pub def: Definition,
    pub is_definition: bool,
    /// Whether it is the place of an assignment.
    pub is_write: bool,
}

/// What sort of thing has a name, for icons and colours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Module,
    Struct,
    Enum,
    Alias,
    Trait,
    Impl,
    TypeParam,
    Variant,
    Field,
    Function,
    Method,
    Constant,
    Variable,
    Label,
    Test,
    Keyword,
}

impl Kind {
    pub(crate) fn of(db: Db<'_>, def: Definition) -> Self {
        match def {
            Definition::Module(_) => Self::Module,
            Definition::Adt(id) if db.hir[id].kind == AdtKind::Enum => Self::Enum,
            Definition::Adt(_) | Definition::Builtin(_) => Self::Struct,
            Definition::Alias(_) => Self::Alias,
            Definition::Label(..) => Self::Label,
            Definition::Trait(_) => Self::Trait,
            Definition::TypeParam(..) => Self::TypeParam,
            Definition::Variant(_) => Self::Variant,
            Definition::Field(_) => Self::Field,
            Definition::Function(id) if db.is_constant(id) => Self::Constant,
            Definition::Function(id) if field_of_accessor(db, id).is_some() => Self::Field,
            Definition::Function(id) if db.hir[id].has_self => Self::Method,
            Definition::Function(_) => Self::Function,
            Definition::Global(id) if is_from_host(db, def) && !db.hir[id].mutable => {
                Self::Constant
            }
            Definition::Global(_) | Definition::Local(..) => Self::Variable,
        }
    }
}

/// The name at or just before `offset`. Of a shorthand field, it is the variable.
pub fn symbol_at(db: Db<'_>, module: ModuleId, offset: TextSize) -> Option<Occurrence> {
    let touching = occurrences(db, module)
        .into_iter()
        .filter(|it| it.range.contains_inclusive(offset));
    let is_field = |it: &Occurrence| matches!(it.def, Definition::Field(_));
    touching.min_by_key(|it| (!it.range.contains(offset), is_field(it)))
}

/// Where the name at `offset` is defined. A trait's method leads to the `impl` that would run, and
/// so does an index, an operator on two types or a `?` that converts.
pub fn definition(db: Db<'_>, module: ModuleId, offset: TextSize) -> Option<Span> {
    let Some(symbol) = symbol_at(db, module, offset) else {
        let operator = locate::operator_at(&db.hir.syntax(module), offset)?;
        return Some(db.hir.span(implementation(db, module, operator)?));
    };
    let def = match symbol.def {
        Definition::Builtin(ty) => home_of(db, ty)?,
        def if symbol.is_definition => canonical(db, def),
        def => implementation(db, module, symbol.range).unwrap_or(def),
    };
    Some(db.hir.span(def))
}

/// The function that runs for the name or the operator at `name`.
fn implementation(db: Db<'_>, module: ModuleId, name: TextRange) -> Option<Definition> {
    let body = locate::body_at(db, module, name.start());
    let source_map = db.hir.source_map(body);
    let exprs = db.hir.body(body).db.exprs.iter().map(|(expr, _)| expr);
    let named = exprs.filter(|&expr| source_map.focus(expr) == name);
    let types = db.body(body);
    let mut called = named.flat_map(|it| {
        types
            .function(it)
            .into_iter()
            .chain(types.implicit_calls(it))
    });
    dispatch::target(db, called.next()?).map(Definition::Function)
}

/// Everywhere outside the library that `def` is named, its definition included.
pub fn references(db: Db<'_>, def: Definition) -> Vec<(Span, Occurrence)> {
    let modules = db.hir.own_modules();
    let may_see = |module: &ModuleId| !is_private(db, def) || def.module() == Some(*module);
    let in_module = |module: ModuleId| {
        let found = occurrences_of(db, module, def).into_iter();
        found.map(move |it| (Span::new(module.file(), it.range), it))
    };
    modules.filter(may_see).flat_map(in_module).collect()
}

/// Where one module names `def`. A trait's method and its implementations count as one thing.
pub fn occurrences_of(db: Db<'_>, module: ModuleId, def: Definition) -> Vec<Occurrence> {
    let def = canonical(db, def);
    let mut found = occurrences(db, module);
    found.retain(|it| canonical(db, it.def) == def);
    found
}

/// Whether only the file that defines it can name it.
pub(crate) fn is_private(db: Db<'_>, def: Definition) -> bool {
    match def {
        Definition::Local(..) => parameters::position(db, def).is_none(),
        _ => matches!(def, Definition::TypeParam(..) | Definition::Label(..)),
    }
}

/// The type that an alias stands for; anything else is itself.
pub(crate) fn unaliased(db: Db<'_>, def: Definition) -> Option<Definition> {
    match def {
        Definition::Alias(alias) => db.hir.aliased(alias),
        _ => Some(def),
    }
}

/// A built-in type counts as the library's.
pub(crate) fn is_from_library(db: Db<'_>, def: Definition) -> bool {
    def.module().is_none_or(|it| db.hir.is_library(it.file()))
}

pub(crate) fn is_from_host(db: Db<'_>, def: Definition) -> bool {
    def.module()
        .is_some_and(|it| db.hir.kind(it) == ModuleKind::Host)
}

/// The field that a getter or a setter of the host stands for: `x` for `_get_x` and `_set_x`.
pub(crate) fn field_of_accessor(db: Db<'_>, id: FunctionId) -> Option<&str> {
    let function = &db.hir[id];
    let field = ["_get_", "_set_"]
        .iter()
        .find_map(|it| function.name.strip_prefix(it));
    field.filter(|_| function.has_self && is_from_host(db, Definition::Function(id)))
}

/// The library's file for a built-in type, which stands in for its definition.
pub(crate) fn home_of(db: Db<'_>, ty: BuiltinType) -> Option<Definition> {
    let module = db.hir.library_module(&ty.name().to_lowercase());
    module.map(Definition::Module)
}

/// For a method in the `impl` of a trait, its declaration in the trait; anything else is itself.
pub(crate) fn canonical(db: Db<'_>, def: Definition) -> Definition {
    if let Definition::Function(id) = def
        && let Owner::Impl(owner) = db.hir[id].owner
        && let Some(of_trait) = db.hir[owner].trait_id()
        && let Some(&declared) = db.hir[of_trait]
            .methods
            .iter()
            .find(|&&it| db.hir[it].name == db.hir[id].name)
    {
        return Definition::Function(declared);
    }
    def
}

/// Every name in a module that has a meaning, in the order of the text.
pub(crate) fn occurrences(db: Db<'_>, module: ModuleId) -> Vec<Occurrence> {
    let mut uses: Vec<_> = db.hir.references(module).collect();
    let mut assigned = FxHashSet::default();
    for body in db.hir.bodies(module) {
        let (code, source_map) = (&db.hir.body(body).db, db.hir.source_map(body));
        let written = code.exprs.iter().filter(|it| code.sugar(it.0).is_none());
        for (idx, expr) in written {
            if let Expr::Assign { place, .. } = *expr {
                assigned.extend(
                    code.places(place)
                        .into_iter()
                        .map(|it| source_map.focus(it)),
                );
            }
            let range = source_map.focus(idx);
            uses.extend(member(db, body, idx).map(|def| Reference { range, def }));
        }
    }
    let definition = |(def, Span { range, .. })| Occurrence {
        range,
        def,
        is_definition: true,
        is_write: assigned.contains(&range),
    };
    let usage = |it: Reference| Occurrence {
        range: it.range,
        def: as_written(db, it.def),
        is_definition: false,
        is_write: assigned.contains(&it.range),
    };
    let definitions = [
        db.hir.definitions(module),
        parameters::without_bodies(db, module),
    ];
    let definitions = definitions.into_iter().flatten();
    let definitions = definitions.map(|def| (def, db.hir.span(def)));
    let modules = db.hir.written_modules(module);
    let modules = modules.map(|(it, span)| (Definition::Module(it), span));
    let definitions = definitions.chain(modules).map(definition);
    let mut all: Vec<_> = definitions.chain(uses.into_iter().map(usage)).collect();
    // Half-typed items have no name, and a positional field is named by a number that is not written.
    let text = db.hir.file_text(module.file());
    let is_word = |word: &str| {
        !word.is_empty()
            && !word.contains(|c: char| c.is_ascii() && c != '_' && !c.is_alphanumeric())
    };
    all.retain(|it| is_word(text[it.range].trim_start_matches('\'')));
    all.sort_by_key(|it| it.range.start());
    all.dedup_by_key(|it| (it.range, it.def));
    all
}

/// Each method that an expression of a module calls without naming it.
pub(crate) fn implicit_calls(
    db: Db<'_>,
    module: ModuleId,
) -> impl Iterator<Item = (BodyId, ExprIdx, Definition)> {
    db.hir.bodies(module).into_iter().flat_map(move |body| {
        let (code, types) = (&db.hir.body(body).db, db.body(body));
        code.exprs.iter().flat_map(move |(expr, _)| {
            let called = types.implicit_calls(expr);
            called.map(move |it| (body, expr, Definition::Function(it.function)))
        })
    })
}

/// The only variant of a struct is, to the reader, the struct.
fn as_written(db: Db<'_>, def: Definition) -> Definition {
    match def {
        Definition::Variant(id) if db.hir[id.adt].kind != AdtKind::Enum => Definition::Adt(id.adt),
        _ => def,
    }
}

/// The field, method, associated function or parameter that inference found for an expression.
fn member(db: Db<'_>, body: BodyId, idx: ExprIdx) -> Option<Definition> {
    let expr = &db.hir.body(body).db[idx];
    if !matches!(
        expr,
        Expr::Field { .. } | Expr::MethodCall { .. } | Expr::Associated { .. } | Expr::Named { .. }
    ) {
        return None;
    }
    let types = db.body(body);
    match (expr, types.resolution(idx)?) {
        (&Expr::Field { base, .. }, &Resolution::Field(index)) => {
            let &Ty::Adt(adt, _) = types.expr(base) else {
                return None;
            };
            Some(Definition::Field(FieldId {
                variant: VariantId { adt, index: 0 },
                index,
            }))
        }
        (_, &Resolution::Parameter(function, position)) => {
            parameters::variable(db, function, position as usize)
        }
        (_, Resolution::Function(it) | Resolution::Constant(it) | Resolution::Getter(it)) => {
            Some(Definition::Function(it.function))
        }
        _ => None,
    }
}

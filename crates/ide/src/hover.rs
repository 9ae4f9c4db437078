//! What a name or an expression is.

use hir::{AdtId, AdtKind, BodyId, Definition, ModuleId, Owner, Shape, VariantId};
use syntax::{TextRange, TextSize};
use types::{Db, MemberKind, Ty};

use crate::{locate, parameters, symbol};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hover {
    pub range: TextRange,
    /// A declaration or a type, as Eldiro code.
    pub code: String,
    pub docs: Option<String>,
}

pub fn hover(db: Db<'_>, module: ModuleId, offset: TextSize) -> Option<Hover> {
    if let Some(symbol) = symbol::symbol_at(db, module, offset) {
        let code = match symbol.def {
            Definition::Adt(adt) => with_members(db, adt),
            def => describe(db, def),
        };
        return Some(Hover {
            range: symbol.range,
            code,
            docs: docs(db, symbol.def),
        });
    }
    let (expr, body, idx) = locate::expr_at(db, module, offset)?;
    let ty = Some(db.body(body).expr(idx)).filter(|ty| **ty != Ty::Error)?;
    Some(Hover {
        range: expr.range(),
        code: db.display(ty, db.generics(body)),
        docs: None,
    })
}

/// The method of an `impl` has its trait's documentation, unless it has its own.
pub(crate) fn docs(db: Db<'_>, def: Definition) -> Option<String> {
    if let Definition::Builtin(ty) = def {
        return db.hir.docs(symbol::home_of(db, ty)?);
    }
    db.hir
        .docs(def)
        .or_else(|| db.hir.docs(symbol::canonical(db, def)))
}

/// A definition on one line, with every type filled in.
pub fn describe(db: Db<'_>, def: Definition) -> String {
    let name = &*db.hir.qualified_name(def);
    let variable =
        |is_mut: bool, ty: String| format!("let {}{name}: {ty}", if is_mut { "mut " } else { "" });
    match def {
        Definition::Module(_) if symbol::is_from_host(db, def) => format!("mod {name}"),
        Definition::Module(module) => format!("use {}", db.hir.module_path(module)),
        Definition::Builtin(ty) => format!("struct {name}{}", ["", "<T>", "<K, V>"][ty.arity()]),
        Definition::Adt(id) => {
            let keyword = match db.hir[id].kind {
                AdtKind::Enum => "enum",
                AdtKind::Struct | AdtKind::Opaque => "struct",
            };
            format!(
                "{keyword} {name}{}",
                db.display_generics(&db.adt_generics(id))
            )
        }
        Definition::Alias(_) => declaration(db, def),
        Definition::Label(..) => name.to_owned(),
        Definition::Trait(id) => db.display_trait(id),
        Definition::TypeParam(owner, index) => db.display_type_param(owner, index),
        Definition::Variant(id) => format!("{}::{}", db.hir[id.adt].name, variant(db, id)),
        Definition::Field(id) => fields(db, id.variant).swap_remove(id.index as usize),
        Definition::Function(id) if db.is_constant(id) => {
            let ty = db.display(db.signature(id).result(), &[]);
            format!("{}: {ty}", db.full_name(id))
        }
        Definition::Function(id) if let Some(field) = symbol::field_of_accessor(db, id) => {
            let signature = db.signature(id);
            let assigned = signature.params().get(1);
            let ty = db.display(assigned.unwrap_or(signature.result()), &signature.generics);
            match assigned.is_some() || db.setter(id).is_some() {
                true => format!("{field}: {ty}"),
                false => format!("{field}: {ty}  # read-only"),
            }
        }
        Definition::Function(id) => {
            let path = match db.hir[id].owner {
                Owner::Module | Owner::Block => name.to_owned(),
                Owner::Impl(_) | Owner::Trait(_) => db.full_name(id),
            };
            db.display_header(id).replacen(
                &format!("fn {}", db.hir[id].name),
                &format!("fn {path}"),
                1,
            )
        }
        Definition::Global(id) => variable(db.hir[id].mutable, db.display_global(id)),
        Definition::Local(body, local) => {
            let ty = db.display(
                parameters::type_of_local(db, body, local),
                db.generics(body),
            );
            let parameter = parameters::position(db, def).map(|(id, at)| &db.hir[id].params[at]);
            let ty = ty + &default(db, parameter.and_then(|it| it.default));
            // The variable of a counted `for` is mutable only to the compiler.
            let before =
                &db.hir.file_text(body.module().file())[..db.hir.span(def).range.start().into()];
            match name {
                "self" => format!("self: {ty}"),
                _ => variable(
                    db.hir.body(body).db[local].mutable && before.trim_end().ends_with("mut"),
                    ty,
                ),
            }
        }
    }
}

/// The text that declares an item, on one line.
fn declaration(db: Db<'_>, def: Definition) -> String {
    let node = db.hir.declaration(def);
    let line = node.map(|it| one_line(&it)).unwrap_or_default();
    line.trim_start_matches("pub ").to_owned()
}

/// The code of a node, with one space for each run of blanks and comments.
fn one_line(node: &syntax::SyntaxNode) -> String {
    let mut line = String::new();
    for token in syntax::tokens(node) {
        match token.kind().is_trivia() {
            true if line.ends_with(' ') => {}
            true => line.push(' '),
            false => line += token.text(),
        }
    }
    line.trim().to_owned()
}

/// ` = 8`, or nothing.
fn default(db: Db<'_>, default: Option<hir::FunctionId>) -> String {
    default.map_or_else(String::new, |it| format!(" = {}", db.display_default(it)))
}

fn with_members(db: Db<'_>, adt: AdtId) -> String {
    let variants = (0..db.hir[adt].variants.len() as u32).map(|index| VariantId { adt, index });
    let mut members: Vec<String> = match db.hir[adt].kind {
        AdtKind::Enum => variants.map(|id| variant(db, id)).collect(),
        AdtKind::Struct => variants.flat_map(|id| fields(db, id)).collect(),
        AdtKind::Opaque => getters(db, adt),
    };
    members.retain(|member| !(member.starts_with('_') && db.hir.is_privileged(adt.module)));
    let header = describe(db, Definition::Adt(adt));
    match members.is_empty() {
        true => header,
        false => format!("{header} {{\n    {}\n}}", members.join("\n    ")),
    }
}

/// What a script sees as the fields of a host's type.
fn getters(db: Db<'_>, adt: AdtId) -> Vec<String> {
    let ty = Ty::Adt(
        adt,
        db.hir[adt].generics.iter().map(|_| Ty::Error).collect(),
    );
    let members = db.members(&ty, BodyId::Script(adt.module)).into_iter();
    let fields = members.filter(|it| it.kind == MemberKind::Field);
    fields
        .filter_map(|it| Some(describe(db, it.def?)))
        .collect()
}

fn variant(db: Db<'_>, id: VariantId) -> String {
    let (name, fields) = (&db.hir[id].name, fields(db, id).join(", "));
    match db.hir[id].shape {
        Shape::Unit => name.to_string(),
        Shape::Tuple => format!("{name}({fields})"),
        Shape::Named => format!("{name} {{ {fields} }}"),
    }
}

/// Each field of a variant as it is declared.
pub(crate) fn fields(db: Db<'_>, id: VariantId) -> Vec<String> {
    let (variant, generics) = (&db.hir[id], db.adt_generics(id.adt));
    let field = |(field, ty): (&hir::Field, &Ty)| match variant.shape {
        Shape::Named => {
            let (ty, default) = (db.display(ty, &generics), default(db, field.default));
            format!("{}: {ty}{default}", field.name)
        }
        Shape::Unit | Shape::Tuple => db.display(ty, &generics),
    };
    let types = db.fields(id).iter();
    variant.fields.iter().zip(types).map(field).collect()
}

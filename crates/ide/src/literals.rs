//! What a struct literal or a struct pattern is of, and which fields it has not written.
//!
//! The answers come from names and not from the HIR, which drops a literal that lacks a field.

use hir::{BodyId, Definition, FieldId, ModuleId, Owner, VariantId};
use syntax::{SyntaxKind, SyntaxNode};
use types::{Db, Ty};

use crate::{locate, symbol};

/// The fields that no child of `literal` names, leaving aside the child `current`. The literal need
/// only start where it does in `module`.
pub(crate) fn absent_fields(
    db: Db<'_>,
    module: ModuleId,
    literal: &SyntaxNode,
    current: Option<&SyntaxNode>,
) -> Option<Vec<FieldId>> {
    let variant = variant_of(db, module, literal)?;
    let name_of = |field: SyntaxNode| match ast::FieldInit::cast(field.clone()) {
        Some(init) => init.name(),
        None => ast::FieldPattern::cast(field)?.name(),
    };
    let others = literal.children().filter(|it| Some(it) != current);
    let given: Vec<_> = others.filter_map(name_of).collect();
    let declared = db.hir[variant.adt].variants.get(variant.index as usize)?;
    let fields = declared.fields.iter().zip(0..);
    let absent = fields.filter(|(field, _)| given.iter().all(|it| it.text() != field.name));
    Some(
        absent
            .map(|(_, index)| FieldId { variant, index })
            .collect(),
    )
}

fn variant_of(db: Db<'_>, module: ModuleId, literal: &SyntaxNode) -> Option<VariantId> {
    let name = ast::Path::cast(literal.first_child()?)?.segments().last()?;
    let start = name.text_range().start();
    let adt = if name.kind() == SyntaxKind::SelfTypeKw {
        match self_type(db, locate::body_at(db, module, start))? {
            Ty::Adt(adt, _) => adt,
            _ => return None,
        }
    } else {
        match symbol::unaliased(db, symbol::symbol_at(db, module, start)?.def)? {
            Definition::Variant(variant) => return Some(variant),
            Definition::Adt(adt) => adt,
            _ => return None,
        }
    };
    Some(VariantId { adt, index: 0 })
}

/// What `Self` stands for in a body.
pub(crate) fn self_type(db: Db<'_>, body: BodyId) -> Option<Ty> {
    let BodyId::Function(function) = body else {
        return None;
    };
    match db.hir[function].owner {
        Owner::Impl(id) => Some(db.impl_self(id).clone()),
        Owner::Trait(_) => Some(Ty::Param(0)),
        Owner::Module | Owner::Block => None,
    }
}

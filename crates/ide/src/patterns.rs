//! What a part of a pattern stands for, worked out from the text and the type of the whole.
//!
//! This serves patterns that the checker has not seen, because they are half typed or not written
//! yet. For `Some((_, None))` on an `Option<(Int, Option<Bool>)>`, the steps down to `None` are the
//! first field of `Some` and then the second part of the tuple, which gives `Option<Bool>`.

use hir::{AdtKind, VariantId};
use syntax::SyntaxKind::*;
use syntax::SyntaxNode;
use types::{Db, Ty};

/// The type of what `part` is tried on, if the whole pattern around it is tried on a `subject`.
pub(crate) fn type_of(db: Db<'_>, subject: &Ty, part: &SyntaxNode) -> Option<Ty> {
    let steps: Vec<_> = enclosing(part).collect();
    let mut inwards = steps.windows(2).rev();
    inwards.try_fold(subject.clone(), |ty, pair| step(db, ty, &pair[1], &pair[0]))
}

/// A part of a pattern and the parts that it lies in, the whole pattern last.
pub(crate) fn enclosing(part: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    let is_part = |node: &SyntaxNode| {
        node.kind() == FieldPattern || ast::Pattern::cast(node.clone()).is_some()
    };
    part.ancestors().take_while(is_part)
}

/// The struct, or the variant of the enum `ty`, that a pattern names.
pub(crate) fn variant_of(db: Db<'_>, ty: &Ty, pattern: &SyntaxNode) -> Option<VariantId> {
    let &Ty::Adt(adt, _) = ty else {
        return None;
    };
    let name = match pattern.first_child() {
        Some(path) => ast::Path::cast(path)?.segments().last()?,
        None => ast::NamePattern::cast(pattern.clone())?.name()?,
    };
    let is_struct = db.hir[adt].kind == AdtKind::Struct;
    let mut variants = db.hir[adt].variants.iter();
    let index = variants.position(|it| is_struct || it.name == name.text())? as u32;
    Some(VariantId { adt, index })
}

/// From the type of `outer` to that of its child `inner`.
fn step(db: Db<'_>, ty: Ty, outer: &SyntaxNode, inner: &SyntaxNode) -> Option<Ty> {
    let mut parts = outer.children().filter(|it| it.kind() != Path);
    let position = parts.position(|it| it == *inner)?;
    let field = |variant, index: usize| Some(db.fields(variant).get(index)?.substitute(ty.args()));
    match (outer.kind(), &ty) {
        (ParenPattern | OrPattern | FieldPattern, _) => Some(ty),
        (ListPattern, Ty::List(_)) => ty.args().first().cloned(),
        (TuplePattern, Ty::Tuple(_)) => ty.args().get(position).cloned(),
        (VariantPattern, _) => field(variant_of(db, &ty, outer)?, position),
        (StructPattern, _) => {
            let variant = variant_of(db, &ty, outer)?;
            let name = ast::FieldPattern::cast(inner.clone())?.name()?;
            let mut fields = db.hir[variant].fields.iter();
            field(variant, fields.position(|it| it.name == name.text())?)
        }
        _ => None,
    }
}

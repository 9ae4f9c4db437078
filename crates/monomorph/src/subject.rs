//! The names of a type's variants and fields, which listings put in place of tags and slots.
//!
//! They are gathered once for each type, so a statement that needs them costs one shared pointer.
//! Only a builder that keeps [debug information](crate::debug_info) gathers any.

use std::sync::Arc;

use hir::AdtKind;
use mir::{RecordNames, Subject, VariantNames};
use types::Ty;

use crate::context::Context;
use crate::repr::{Form, Variant};

/// A tuple has none.
#[derive(Default)]
pub(crate) struct Subjects {
    /// For a test of an enum's tag.
    test: Option<Arc<Subject>>,
    /// For the first word of an enum that is held inline.
    tag: Option<Arc<Subject>>,
    /// For each variant of a type that is held in records.
    records: Vec<Arc<Subject>>,
}

impl Subjects {
    pub(crate) fn new(adt: &hir::Adt, form: &Form, variants: &[Variant]) -> Self {
        let mut subjects = Self::default();
        let is_enum = adt.kind == AdtKind::Enum;
        if is_enum {
            let names = VariantNames {
                ty: adt.name.clone(),
                variants: adt.variants.iter().map(|it| it.name.clone()).collect(),
            };
            if let Form::Inline { .. } = form {
                subjects.tag = Some(Arc::new(Subject::Tag(names.clone())));
            }
            subjects.test = Some(Arc::new(Subject::Test(names)));
        }
        if let Form::Boxed { .. } = form {
            for (declared, variant) in adt.variants.iter().zip(variants) {
                let names = declared.fields.iter().map(|field| field.name.clone());
                let slot_counts = variant.fields.iter().map(|field| field.places.len());
                subjects.records.push(Arc::new(Subject::Record(RecordNames {
                    ty: adt.name.clone(),
                    variant: is_enum.then(|| declared.name.clone()),
                    fields: names.zip(slot_counts).collect(),
                })));
            }
        }
        subjects
    }

    pub(crate) fn record(&self, variant: usize) -> Option<Arc<Subject>> {
        self.records.get(variant).cloned()
    }
}

impl Context<'_> {
    /// For a test of which variant a value is.
    pub(crate) fn test_subject(&mut self, ty: &Ty) -> Option<Arc<Subject>> {
        self.has_named_variants(ty)
            .then(|| self.compound(ty).subjects.test.clone())?
    }

    /// For the first word of a value, if that is a tag.
    pub(crate) fn tag_subject(&mut self, ty: &Ty) -> Option<Arc<Subject>> {
        (self.has_named_variants(ty) && !self.is_always_ref(ty))
            .then(|| self.compound(ty).subjects.tag.clone())?
    }

    fn has_named_variants(&self, ty: &Ty) -> bool {
        self.built.debug_info.is_on
            && matches!(*ty, Ty::Adt(adt, _) if self.db.hir[adt].kind == AdtKind::Enum)
    }
}

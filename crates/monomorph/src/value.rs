//! Making flattened values and taking them apart, by the layouts that `repr` chooses.
//!
//! For a value that is held inline this writes no code, and only rearranges words. `Some(7)` is the
//! words `1, 7`, its tag is the first of them and its field is the second. Only a record on the heap
//! needs an allocation, loads and stores.

use mir::{CompareOp, Constant, Item, Layout, Operand, Rvalue, Scalar, StmtKind};
use smallvec::smallvec;
use types::Ty;

use crate::Words;
use crate::code::{Emitter, Structured};
use crate::debug_info::Meaning;
use crate::repr::Form;

/// The variants of the prelude's enums.
pub(crate) mod variant {
    pub(crate) const NONE: usize = 0;
    pub(crate) const SOME: usize = 1;
    pub(crate) const OK: usize = 0;
    pub(crate) const ERR: usize = 1;
}

impl Emitter<'_, '_> {
    /// Makes a variant of an enum, or a tuple, range or struct as variant 0.
    pub(crate) fn construct(&mut self, ty: &Ty, variant: usize, fields: &[Words]) -> Words {
        let compound = self.ctx.compound(ty);
        let mut parts = fields.iter().flatten().copied();
        match &compound.form {
            Form::Inline { scalars, has_tag } => {
                let mut value: Words = scalars.iter().copied().map(Operand::zero).collect();
                if *has_tag {
                    value[0] = Operand::Int(variant as i64);
                }
                let layout = &compound.variants[variant].fields;
                for (&place, word) in layout.iter().flat_map(|it| &it.places).zip(parts) {
                    value[place as usize] = word;
                }
                value
            }
            Form::Nullable => smallvec![parts.next().unwrap_or(Operand::Null)],
            Form::Boxed { layouts, .. } => {
                let (layout, slots) = (layouts[variant], parts.collect::<Vec<_>>());
                let subject = compound.subjects.record(variant);
                if slots.is_empty() && !self.ctx.is_struct(ty) {
                    // Nothing can tell two such records apart, so one constant serves for all.
                    let name = subject.and_then(|it| it.record()).unwrap_or_default();
                    return smallvec![self.ctx.constant(Constant::Empty(layout, name.into()))];
                }
                let record = Rvalue::NewRecord(layout, slots);
                smallvec![self.about(subject, |this| this.assign(Scalar::Ref, record))]
            }
        }
    }

    /// The index of a value's variant.
    pub(crate) fn tag(&mut self, ty: &Ty, value: &[Operand]) -> Operand {
        let compound = self.ctx.compound(ty);
        let tag = match compound.form {
            _ if compound.variants.len() <= 1 => Operand::Int(0),
            Form::Inline { .. } => value[0],
            Form::Nullable => self.test(CompareOp::Ne, value[0], Operand::Null),
            Form::Boxed { .. } => self.assign(Scalar::Int, Rvalue::Tag(value[0])),
        };
        self.note(&[tag], || Meaning::Tag(ty.clone()));
        tag
    }

    /// Reads a field of a value that is known to be this variant.
    pub(crate) fn field(&mut self, ty: &Ty, value: &[Operand], variant: usize, at: usize) -> Words {
        let compound = self.ctx.compound(ty);
        let field = &compound.variants[variant].fields[at];
        let Form::Boxed { is_mutable, .. } = compound.form else {
            return field.places.iter().map(|&at| value[at as usize]).collect();
        };
        let slots = field
            .places
            .iter()
            .copied()
            .zip(self.ctx.scalars(&field.ty));
        let subject = compound.subjects.record(variant);
        let read = self.about(subject, |this| this.read_slots(value[0], slots, is_mutable));
        self.note_type(&read, &field.ty);
        read
    }

    pub(crate) fn set_field(&mut self, ty: &Ty, object: Operand, at: usize, value: &[Operand]) {
        self.ctx.note_identity(ty);
        let compound = self.ctx.compound(ty);
        let is_mutable = matches!(compound.form, Form::Boxed { is_mutable, .. } if is_mutable);
        assert!(is_mutable, "every assignment has been surveyed");
        let slots = compound.variants[0].fields[at].places.iter().copied();
        let subject = compound.subjects.record(0);
        self.about(subject, |this| this.set_slots(object, slots, value));
    }

    /// Puts words in a new record.
    pub(crate) fn new_record(&mut self, words: &[Operand]) -> Operand {
        let slots = self.code.scalars_of(words).to_vec();
        let layout = self.ctx.layout(Layout::Record { tag: 0, slots });
        self.assign(Scalar::Ref, Rvalue::NewRecord(layout, words.to_vec()))
    }

    /// Reads the words of a [new record](Self::new_record) that may have been assigned since.
    pub(crate) fn read_mutable_record(&mut self, object: Operand, of: &[Scalar]) -> Words {
        let is_mutable = true;
        self.read_slots(object, (0..).zip(of.iter().copied()), is_mutable)
    }

    fn read_slots(
        &mut self,
        object: Operand,
        slots: impl Iterator<Item = (u32, Scalar)>,
        is_mutable: bool,
    ) -> Words {
        let read = |slot| Rvalue::Field {
            object,
            slot,
            is_mutable,
        };
        let words = slots.map(|(slot, scalar)| self.assign(scalar, read(slot)));
        words.collect()
    }

    /// Makes one `Ref` of any words: the environment of a closure, or the value inside a `dyn`.
    pub(crate) fn pack(&mut self, words: &[Operand]) -> Operand {
        match *words {
            [] => Operand::Null,
            [word] if self.code.scalar_of(word) == Scalar::Ref => word,
            _ => self.new_record(words),
        }
    }

    pub(crate) fn unpack(&mut self, packed: Operand, scalars: &[Scalar]) -> Words {
        let is_mutable = false;
        match scalars {
            [Scalar::Ref] => smallvec![packed],
            _ => self.read_slots(packed, (0..).zip(scalars.iter().copied()), is_mutable),
        }
    }

    pub(crate) fn new_list(&mut self, ty: &Ty, capacity: usize) -> Operand {
        let layout = self.ctx.collection_layout(ty);
        let layout = self.ctx.layout(layout);
        self.assign(Scalar::Ref, Rvalue::NewList(layout, capacity as u32))
    }

    pub(crate) fn len(&mut self, list: Operand) -> Operand {
        self.assign(Scalar::Int, Rvalue::Len(list))
    }

    pub(crate) fn push(&mut self, ty: &Ty, list: Operand, value: &[Operand]) {
        let stride = self.ctx.stride(ty);
        self.emit(StmtKind::Push {
            list,
            stride,
            values: stored(value).to_vec(),
        });
    }

    /// The first word of an element of a list, or of an entry of a map, whose index is in range.
    pub(crate) fn item(&mut self, ty: &Ty, list: Operand, index: Operand) -> Item {
        Item {
            list,
            index,
            stride: self.ctx.stride(ty),
            slot: 0,
            is_checked: false,
        }
    }

    /// Reads a value that starts at `first`.
    pub(crate) fn read_item(&mut self, first: Item, ty: &Ty) -> Words {
        let scalars = self.ctx.scalars(ty);
        // A `()` has no words to read, but an index that is out of range must still fail.
        if scalars.is_empty() && first.is_checked {
            self.assign(Scalar::Int, Rvalue::Item(first));
        }
        let items = scalars.into_iter().zip(items_from(first));
        let read: Words = items
            .map(|(scalar, item)| self.assign(scalar, Rvalue::Item(item)))
            .collect();
        self.note_type(&read, ty);
        read
    }

    pub(crate) fn write_item(&mut self, first: Item, value: &[Operand]) {
        let value = if first.is_checked {
            stored(value)
        } else {
            value
        };
        for (&value, item) in value.iter().zip(items_from(first)) {
            self.emit(StmtKind::SetItem { item, value });
        }
    }
}

/// Checking the index once is enough for all the words of an element.
fn items_from(first: Item) -> impl Iterator<Item = Item> {
    std::iter::successors(Some(first), |item| {
        Some(Item {
            slot: item.slot + 1,
            is_checked: false,
            ..*item
        })
    })
}

/// Every element of a list takes at least one word.
fn stored(value: &[Operand]) -> &[Operand] {
    if value.is_empty() {
        &[Operand::Int(0)]
    } else {
        value
    }
}

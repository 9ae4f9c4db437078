//! Layouts in the form that the collector and the deep walks read fastest.
//!
//! A shape is a type descriptor with a pointer map. For the layout of a `List<(Int, String)>` it has
//! a `stride` of 16 and the `refs` `[1]`, so marking an element reads its second word and no other.

use mir::{Layout, LayoutId, Scalar};

use crate::object::{Header, MAX_LAYOUTS};

#[derive(Clone)]
pub(crate) struct Shape {
    pub(crate) kind: Kind,
    pub(crate) header: u64,
    /// The bytes in a record's slots, a list's element or a map's entry.
    pub(crate) stride: usize,
    /// What each word of those is. It is empty for a list of bytes.
    pub(crate) scalars: Box<[Scalar]>,
    /// The indexes of the references among them.
    pub(crate) refs: Box<[u32]>,
    /// The words in a map's key, which follow the first word of an entry.
    pub(crate) key_words: usize,
    /// Whether the key holds no reference, so that its words alone identify it.
    pub(crate) has_flat_key: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Record,
    String,
    List,
    Map,
    Opaque,
}

impl Shape {
    pub(crate) fn new(id: LayoutId, layout: &Layout) -> Self {
        assert!(
            id.0 < MAX_LAYOUTS,
            "no program that fits in memory has so many layouts"
        );
        let (kind, tag, scalars, key) = match layout {
            Layout::String => (Kind::String, 0, Vec::new(), &[][..]),
            Layout::Opaque => (Kind::Opaque, 0, Vec::new(), &[][..]),
            Layout::Record { tag, slots } => (Kind::Record, *tag, slots.clone(), &[][..]),
            Layout::List(slots) => (Kind::List, 0, slots.clone(), &[][..]),
            Layout::ByteList => (Kind::List, 0, Vec::new(), &[][..]),
            Layout::Map { key, value } => (
                Kind::Map,
                0,
                [&[Scalar::Int], &key[..], value].concat(),
                &key[..],
            ),
        };
        let refs = (0..)
            .zip(&scalars)
            .filter(|(_, scalar)| **scalar == Scalar::Ref);
        Self {
            kind,
            header: Header { layout: id.0, tag }.word(),
            stride: if *layout == Layout::ByteList {
                1
            } else {
                scalars.len() * 8
            },
            refs: refs.map(|(index, _)| index).collect(),
            scalars: scalars.into(),
            key_words: key.len(),
            has_flat_key: !key.contains(&Scalar::Ref),
        }
    }

    pub(crate) fn record_slots(&self) -> usize {
        if self.kind == Kind::Record {
            self.scalars.len()
        } else {
            0
        }
    }

    pub(crate) fn key_scalars(&self) -> &[Scalar] {
        &self.scalars[1..=self.key_words]
    }

    pub(crate) fn value_scalars(&self) -> &[Scalar] {
        &self.scalars[1 + self.key_words..]
    }
}

//! The structs of the library whose fields are hidden, and would tell a reader nothing.
//!
//! ```text
//! Deque { _slots: [Some(1), None, None, Some(2)], _head: 3, _len: 2 }      Deque[2, 1]
//! Date { _days: 19791 }                                                    2024-03-09
//! ```
//!
//! A collection is read here, since printing it would run the `to_string` of its elements. The others
//! hold nothing of the program's, so the caller may run the library's own `to_string` for them.

use std::collections::HashMap;
use std::ops::Range;

use monomorph::debug_info::Meaning;
use types::{BuiltinTrait, FnRef, Ty};

use super::object::{Entry, Key};
use super::reader::{Reader, Reference, Role};

/// The texts of objects, by their words.
#[derive(Default)]
pub(crate) struct Texts {
    pub(crate) known: HashMap<u64, String>,
    /// Those that a reader has had to do without, each with the function that gives it.
    pub(crate) missing: Vec<(u64, FnRef)>,
}

impl Reader<'_> {
    /// The name of an object's type, if the library declares that.
    pub(super) fn library_name(&self, reference: &Reference) -> Option<&str> {
        let Role::Value(Ty::Adt(adt, _)) = reference.role else {
            return None;
        };
        (self.db.hir.is_library(adt.module.file())).then(|| self.db.hir[adt].name.as_str())
    }

    /// The function that prints an object, if it is of such a type and no collection.
    pub(super) fn library_printer(&self, reference: &Reference) -> Option<FnRef> {
        let Role::Value(ty @ Ty::Adt(adt, args)) = &reference.role else {
            return None;
        };
        self.library_name(reference)?;
        let mut fields = self.db.hir[*adt].variants.iter().flat_map(|it| &it.fields);
        let is_hidden = args.is_empty() && fields.any(|it| it.name.starts_with('_'));
        let printer = self.db.own_method(ty, BuiltinTrait::Display)?;
        (is_hidden && self.db.hir.is_library(printer.function.module.file())).then_some(printer)
    }

    /// As [`entries_in`](Self::entries_in), if the object is a `Heap` or a `Deque`.
    pub(super) fn library_entries(
        &mut self,
        reference: &Reference,
        range: Range<usize>,
    ) -> Option<(Vec<Entry>, usize)> {
        let (Role::Value(ty), (_, slots)) = (&reference.role, self.record(reference)?) else {
            return None;
        };
        let element = ty.args().first()?.clone();
        let list = |element| {
            let (word, role) = (slots.first()?.object()?, Role::Value(Ty::list(element)));
            Some(Reference { word, role })
        };
        match (self.library_name(reference)?, &slots[..]) {
            ("Heap", [_]) => Some(self.entries_in(&list(element)?, range)),
            ("Deque", [_, head, len]) => {
                let option = Ty::Adt(self.db.lang().option, [element].into_iter().collect());
                let (ring, len) = (list(option)?, len.bits as usize);
                let (_, ring_len) = self.entries_in(&ring, 0..0);
                let entry = |index: usize| {
                    let slot = (head.bits as usize + index).checked_rem(ring_len)?;
                    self.unwrapped(&ring, slot, index)
                };
                let entries = Vec::from_iter((range.start..range.end.min(len)).map_while(entry));
                let omitted = len - entries.len();
                Some((entries, omitted))
            }
            _ => None,
        }
    }

    /// The value inside the `Some` at a slot of a list, as the element with this index.
    fn unwrapped(&mut self, list: &Reference, slot: usize, index: usize) -> Option<Entry> {
        let entry = self.entries_in(list, slot..slot + 1).0.pop()?;
        let (meaning, words) = entry.typed.as_ref()?;
        let (_, part) = self.fields_of(&self.load(meaning, words))?.pop()?;
        Some(Entry {
            key: Key::Index(index),
            value: self.value(&part.ty, &part.words, 0),
            typed: Some((Meaning::Value(part.ty), part.words)),
            ..entry
        })
    }
}

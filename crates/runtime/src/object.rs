//! What all objects share, and the two simplest kinds: records and opaque values.

use std::any::Any;
use std::marker::PhantomData;
use std::ptr::NonNull;

use mir::LayoutId;

use crate::{Heap, Outcome, abi};

/// The first word of every object.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Header {
    pub(crate) layout: u32,
    /// The variant of a record. Other kinds of object use it as they like.
    pub(crate) tag: u32,
}

#[repr(C)]
pub(crate) struct RawOpaque {
    header: Header,
    pub(crate) value: Box<dyn Any + Send>,
}

/// A reference to an object of any kind, valid until the next collection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Obj<'a>(NonNull<Header>, PhantomData<&'a ()>);

impl Header {
    pub(crate) fn word(self) -> u64 {
        // SAFETY: a header is eight bytes with no padding.
        unsafe { std::mem::transmute(self) }
    }
}

impl<'a> Obj<'a> {
    /// The word must be a reference to a live object.
    #[inline]
    pub fn from_word(word: u64) -> Self {
        let pointer = NonNull::new(std::ptr::with_exposed_provenance_mut(word as usize));
        Self(
            pointer.expect("the MIR passes no null where it promises an object"),
            PhantomData,
        )
    }

    #[inline]
    pub(crate) fn from_cell<T>(cell: NonNull<T>) -> Self {
        Self(cell.cast(), PhantomData)
    }

    #[inline]
    pub fn word(self) -> u64 {
        self.0.as_ptr().expose_provenance() as u64
    }

    #[inline]
    pub(crate) fn cast<T>(self) -> NonNull<T> {
        self.0.cast()
    }

    #[inline]
    fn header(self) -> Header {
        // SAFETY: the object is live, and every object starts with a header.
        unsafe { self.0.read() }
    }

    #[inline]
    pub fn layout(self) -> LayoutId {
        LayoutId(self.header().layout)
    }

    /// The variant of a record.
    #[inline]
    pub fn tag(self) -> u32 {
        self.header().tag
    }

    /// The slots of a record, and none for any other object.
    #[inline]
    pub fn slots(self, heap: &Heap) -> &'a [u64] {
        let count = heap.shape(self.layout()).record_slots();
        // SAFETY: the shape says how many slots follow the header. Only generated code writes to
        // them, and it does not run while the host or a native looks.
        unsafe { std::slice::from_raw_parts(self.0.add(1).cast().as_ptr(), count) }
    }

    /// The Rust value in an opaque object, if it is a `T`.
    #[inline]
    pub fn opaque<T: Any>(self, _: &Heap) -> Option<&T> {
        // SAFETY: the layout says that it is opaque, and borrowing the heap keeps `opaque_mut` and
        // the collector away.
        let raw = (self.layout() == LayoutId::OPAQUE)
            .then(|| unsafe { self.cast::<RawOpaque>().as_ref() });
        raw?.value.downcast_ref()
    }

    #[inline]
    pub fn opaque_mut<T: Any>(self, _: &mut Heap) -> Option<&mut T> {
        // SAFETY: the layout says that it is opaque, and the heap is borrowed uniquely.
        let raw = (self.layout() == LayoutId::OPAQUE)
            .then(|| unsafe { self.cast::<RawOpaque>().as_mut() });
        raw?.value.downcast_mut()
    }
}

impl Heap {
    /// A record whose first slots are these words, and whose others are zero.
    pub fn new_record<'a>(&mut self, layout: LayoutId, slots: &[u64]) -> Outcome<Obj<'a>> {
        let shape = self.shape(layout);
        let (header, count) = (shape.header, shape.record_slots());
        assert!(slots.len() <= count, "the record has a slot for each word");
        let cell = self.allocate(abi::SLOTS + count * 8)?.cast::<u64>();
        // SAFETY: the cell has room for the header and `count` slots.
        unsafe {
            cell.write(header);
            cell.add(1).write_bytes(0, count);
            cell.add(1)
                .as_ptr()
                .copy_from_nonoverlapping(slots.as_ptr(), slots.len());
        }
        Ok(Obj::from_cell(cell))
    }

    /// An object that drops the value when it is collected, or when the heap is.
    pub fn new_opaque<'a>(&mut self, value: Box<dyn Any + Send>) -> Outcome<Obj<'a>> {
        let weight = u32::try_from(size_of_val(&*value)).unwrap_or(u32::MAX);
        self.charge(weight as usize)?;
        let cell = self.allocate_finalizable(size_of::<RawOpaque>())?;
        let header = Header {
            layout: LayoutId::OPAQUE.0,
            tag: weight,
        };
        // SAFETY: the cell is new and of this size.
        unsafe { cell.cast().write(RawOpaque { header, value }) };
        Ok(Obj::from_cell(cell))
    }
}

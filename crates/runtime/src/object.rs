//! What all objects share, and the two simplest kinds: records and opaque values.
//!
//! An object starts with one word of header, which names its layout. The layout tells the collector
//! where the references are, so the other words need no tags. A `struct Node { value: Int, next:
//! Option<Node> }` is a record of three words:
//!
//! ```text
//! │ layout id, colour, variant │ value │ next, or null │
//! ```
//!
//! [`Obj`], `Str`, `List` and `Map` are *handles*: references that the collector does not know
//! about. They never leave this crate, and no code here holds one across a collection.

use std::any::Any;
use std::marker::PhantomData;
use std::ptr::NonNull;

use mir::LayoutId;

use crate::shape::Kind;
use crate::{Heap, Outcome, TraceFn, abi};

pub(crate) const MAX_LAYOUTS: u32 = 1 << 24;

/// The first word of every object.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Header {
    /// A [`LayoutId`] below [`MAX_LAYOUTS`]. The byte above that is the collector's [colour](abi::COLOR).
    pub(crate) layout: u32,
    /// The variant of a record. Other kinds of object use it as they like.
    pub(crate) tag: u32,
}

#[repr(C)]
pub(crate) struct RawOpaque {
    header: Header,
    pub(crate) value: Box<dyn Any + Send>,
    trace: Option<TraceFn>,
}

/// A reference to an object of any kind, valid until the next collection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Obj<'a>(NonNull<Header>, PhantomData<&'a ()>);

impl Header {
    pub(crate) fn word(self) -> u64 {
        // SAFETY: a header is eight bytes with no padding.
        unsafe { std::mem::transmute(self) }
    }
}

impl<'a> Obj<'a> {
    /// # Safety
    ///
    /// The word must refer to an object that stays live for `'a`. Null is a panic.
    #[inline]
    pub(crate) unsafe fn from_word(word: u64) -> Self {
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
    pub(crate) fn word(self) -> u64 {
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
    pub(crate) fn layout(self) -> LayoutId {
        LayoutId(self.header().layout % MAX_LAYOUTS)
    }

    /// The variant of a record.
    #[inline]
    pub(crate) fn tag(self) -> u32 {
        self.header().tag
    }

    /// The slots of a record, and none for any other object.
    #[inline]
    pub(crate) fn slots(self, heap: &Heap) -> &'a [u64] {
        let count = heap.shape(self.layout()).record_slots();
        // SAFETY: the shape says how many slots follow the header. Only generated code writes to
        // them, and it does not run while the host or a native looks.
        unsafe { std::slice::from_raw_parts(self.0.add(1).cast().as_ptr(), count) }
    }

    /// The Rust value in an opaque object. It panics on any other object.
    #[inline]
    pub(crate) fn opaque_value(self) -> &'a dyn Any {
        &*self.raw_opaque().value
    }

    /// What shows the roots inside an opaque object. It panics on any other object.
    pub(crate) fn trace_fn(self) -> Option<TraceFn> {
        self.raw_opaque().trace
    }

    #[inline]
    fn raw_opaque(self) -> &'a RawOpaque {
        assert!(self.layout() == LayoutId::OPAQUE, "the object is opaque");
        // SAFETY: the layout says what the object holds, and nothing borrows that mutably.
        unsafe { self.cast().as_ref() }
    }

    /// # Safety
    ///
    /// They must be two opaque objects, neither of whose values is borrowed.
    pub(crate) unsafe fn swap_opaque_values(self, other: Obj<'_>) {
        // SAFETY: passed on from the caller.
        let [a, b] = [self, other].map(|it| unsafe { it.cast::<RawOpaque>().as_mut() });
        std::mem::swap(a, b);
        // Each keeps its colour.
        std::mem::swap(&mut a.header.layout, &mut b.header.layout);
    }
}

impl Heap {
    /// A record whose first slots are these words, and whose others are zero.
    pub(crate) fn new_record<'a>(&mut self, layout: LayoutId, slots: &[u64]) -> Outcome<Obj<'a>> {
        let shape = self.shape(layout);
        let (header, count) = (shape.header, shape.record_slots());
        assert!(
            shape.kind == Kind::Record && slots.len() <= count,
            "the words fit a record"
        );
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
    pub(crate) fn new_opaque<'a>(&mut self, value: Box<dyn Any + Send>) -> Outcome<Obj<'a>> {
        self.new_traced_opaque(value, None)
    }

    pub(crate) fn new_traced_opaque<'a>(
        &mut self,
        value: Box<dyn Any + Send>,
        trace: Option<TraceFn>,
    ) -> Outcome<Obj<'a>> {
        let weight = u32::try_from(size_of_val(&*value)).unwrap_or(u32::MAX);
        self.new_weighed_opaque(value, trace, weight)
    }

    /// The weight is the number of bytes that the value counts as.
    pub(crate) fn new_weighed_opaque<'a>(
        &mut self,
        value: Box<dyn Any + Send>,
        trace: Option<TraceFn>,
        weight: u32,
    ) -> Outcome<Obj<'a>> {
        self.charge(weight as usize)?;
        let cell = self.allocate_finalizable(size_of::<RawOpaque>())?;
        let header = Header {
            layout: LayoutId::OPAQUE.0,
            tag: weight,
        };
        // SAFETY: the cell is new and of this size.
        unsafe {
            cell.cast().write(RawOpaque {
                header,
                value,
                trace,
            })
        };
        Ok(Obj::from_cell(cell))
    }
}

//! The check behind `--check-barrier`.
//!
//! When marking has ended, and before anything is freed, this traces the heap once more from the
//! roots. It uses no mark and no colour to do so, only a set of the objects that it has seen. Each of
//! those must be black and marked, and so must its buffer. One that is not was stored with no barrier.

use std::mem;

use rustc_hash::FxHashSet;

use super::collect::RootScan;
use super::color::Color;
use super::mark::{buffer_of, is_cell_marked, is_marked};
use super::worklist::Worklist;
use super::{Heap, Marker, PageTable};
use crate::shape::{Kind, Shape};
use crate::{FailureKind, Obj, Outcome, StopFlag, abi};

impl Heap {
    #[cold]
    pub(super) fn verify(
        &mut self,
        marker: &mut Marker,
        flag: Option<&StopFlag>,
        roots: RootScan<'_>,
    ) -> Outcome<()> {
        roots(marker);
        let mut pending = mem::take(&mut marker.worklist).pending;
        // A handle's object may be unmarked by right, if only dead opaque values hold the handle.
        let handles = self.roots.get_mut().iter().filter_map(|root| root.word());
        pending.extend(handles.filter(|&word| {
            // SAFETY: the object was live until this collection, which has freed nothing yet.
            word != 0 && unsafe { is_marked(&marker.pages, &self.shapes, word) }
        }));
        // SAFETY: roots are live.
        let Some(lost) = (unsafe { self.find_lost(&marker.pages, pending) }) else {
            return Ok(());
        };
        let (kind, number) = (self.collector.kind.name(), self.collections());
        let message = format!("a write barrier is missing: {kind} collection {number} lost {lost}");
        let fault = FailureKind::Internal { message };
        if flag.is_none() {
            self.collector.untold_fault = Some(fault.clone().into());
        }
        marker.give_up(fault.clone());
        Err(fault.into())
    }

    /// Describes the first thing that the marker has missed.
    ///
    /// # Safety
    ///
    /// The words must be live.
    unsafe fn find_lost(&self, pages: &PageTable, mut pending: Vec<u64>) -> Option<String> {
        let (mut seen, mut references) = (FxHashSet::default(), Worklist::default());
        while let Some(word) = pending.pop() {
            if !seen.insert(word) {
                continue;
            }
            // SAFETY: nothing has been freed that the marker of an earlier collection could reach.
            unsafe {
                let object = Obj::from_word(word);
                let shape = self.shape(object.layout());
                if let Some((buffer, bytes @ 1..)) = buffer_of(object, shape)
                    && !is_cell_marked(pages, buffer, bytes)
                {
                    return Some(format!("the buffer of {}", self.describe(object)));
                }
                push_references(&mut references, object, shape);
                for &held in &references.pending {
                    let is_black = Color::of(Obj::from_word(held)) == self.collector.epoch.black();
                    if !is_black || !is_marked(pages, &self.shapes, held) {
                        let [held, holder] =
                            [Obj::from_word(held), object].map(|it| self.describe(it));
                        return Some(format!("{held} that {holder} refers to"));
                    }
                }
            }
            pending.append(&mut references.pending);
        }
        None
    }

    fn describe(&self, object: Obj<'_>) -> String {
        let kind = match self.shape(object.layout()).kind {
            Kind::String => return "a string".to_owned(),
            Kind::Opaque => return "an opaque value".to_owned(),
            Kind::Record => "record",
            Kind::List => "list",
            Kind::Map => "map",
        };
        format!("a {kind} of layout {}", object.layout().0)
    }
}

/// # Safety
///
/// The object must be live and of this shape.
unsafe fn push_references(worklist: &mut Worklist, object: Obj<'static>, shape: &Shape) {
    // SAFETY: passed on from the caller.
    unsafe {
        if shape.kind == Kind::Record {
            worklist.push_rows(object.cast::<u8>().add(abi::SLOTS), 1, shape);
        } else if !shape.refs.is_empty() {
            worklist.push_slice(object, shape, usize::MAX, usize::MAX);
        }
    }
}

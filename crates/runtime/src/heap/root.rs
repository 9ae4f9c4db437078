//! The references that a host holds, and the cycles that run through its values.
//!
//! A closure that the host keeps is held by a [`Root`], which other runtimes call a persistent handle.
//! After `b.on_click(|| b.id)` that root is stored inside `b`, and would keep `b` alive for ever:
//!
//! ```text
//! opaque object b ──owns──▶ Root ──▶ closure ──captures──▶ b
//! ```
//!
//! So before marking, each opaque object shows the roots that it holds. A root that has no clone but
//! those is no root this time, only a reference from the objects that showed it. CPython finds the
//! references from outside its heap in the same way, by subtracting the inner ones from each count.
//!
//! That takes a call for every opaque object, so a minor collection skips it, and keeps every root.
//!
//! What an object shows is the host's word, and memory safety does not rest on it. A root whose object
//! stays unmarked is *revoked* before any destructor runs, and gives its word to nobody again.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{CollectionKind, Heap, Marker, PageTable, mark};
use crate::host::catch;
use crate::{Obj, Runtime};

/// No object lies at this address.
const REVOKED: u64 = u64::MAX;

/// Keeps an object alive until its last clone is dropped. It outlives the runtime harmlessly.
#[derive(Debug, Clone)]
pub struct Root(Arc<AtomicU64>);

/// Shows a tracer the roots inside the Rust value of an opaque object.
pub type TraceFn = fn(&dyn Any, &mut Tracer);

/// Gathers the roots that opaque objects hold.
#[derive(Default)]
pub struct Tracer {
    edges: Vec<Edge>,
    /// The object that is being traced.
    holder: u64,
    is_surveying: bool,
}

/// One clone of a root, inside one object.
struct Edge {
    holder: u64,
    /// The address that all the clones share. It is only compared, as the root may be any heap's.
    root: usize,
    /// The address of this clone, which may be shown twice, or by two objects that share it.
    clone: usize,
    /// The root's word, once all its clones are known to be inside objects. Until then it is null.
    target: u64,
}

/// The roots that count as references from the objects that hold them, in the order of those.
#[derive(Default)]
pub(super) struct InnerRoots(Vec<Edge>);

impl Runtime {
    /// Keeps a reference alive.
    ///
    /// # Safety
    ///
    /// The word must be null or live.
    pub unsafe fn root(&self, word: u64) -> Root {
        let root = Root(Arc::new(word.into()));
        let mut roots = self.heap.roots.borrow_mut();
        // Dropped roots are removed before the list grows, which is amortised constant time.
        if roots.len() == roots.capacity() {
            roots.retain(Root::is_held);
            let held = roots.len();
            roots.reserve(held);
        }
        roots.push(root.clone());
        root
    }
}

impl Root {
    /// The reference, which is null or live, unless the root has been revoked.
    #[inline]
    pub fn word(&self) -> Option<u64> {
        Some(self.0.load(Relaxed)).filter(|&word| word != REVOKED)
    }

    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The number of clones, without the one that the heap keeps.
    fn clone_count(&self) -> usize {
        Arc::strong_count(&self.0) - 1
    }

    fn is_held(&self) -> bool {
        self.clone_count() > 0
    }
}

impl Tracer {
    /// One that frees nothing by what it is shown.
    pub(crate) fn surveying() -> Self {
        Self {
            is_surveying: true,
            ..Self::default()
        }
    }

    /// Whether it also wants the roots that would outlive the object.
    pub fn is_surveying(&self) -> bool {
        self.is_surveying
    }

    /// Says that the object being traced holds this very clone.
    pub fn show(&mut self, root: &Root) {
        // A clone that goes unseen keeps its object alive, which is safe.
        if self.edges.try_reserve(1).is_ok() {
            self.edges.push(Edge {
                holder: self.holder,
                root: root.address(),
                clone: std::ptr::from_ref(root).addr(),
                target: 0,
            });
        }
    }

    /// Runs the host's code for an opaque object. After a panic, the object has shown nothing.
    pub(crate) fn trace(&mut self, object: Obj<'_>) {
        let Some(trace) = object.trace_fn() else {
            return;
        };
        self.holder = object.word();
        let shown_before = self.edges.len();
        if catch(|| trace(object.opaque_value(), self)).is_err() {
            self.edges.truncate(shown_before);
        }
    }

    /// The [addresses](Root::address) of the roots that have been shown.
    pub(crate) fn into_roots(self) -> impl Iterator<Item = usize> {
        self.edges.into_iter().map(|edge| edge.root)
    }
}

impl InnerRoots {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words of the roots that an opaque object holds.
    pub(super) fn held_by(&self, holder: u64) -> impl Iterator<Item = u64> {
        let edges = &self.0[self.0.partition_point(|edge| edge.holder < holder)..];
        let edges = edges.iter().take_while(move |edge| edge.holder == holder);
        edges.map(|edge| edge.target)
    }
}

impl Heap {
    /// Marks the roots that are held from outside the heap, and tells the marker of the others.
    pub(super) fn mark_roots(&mut self, marker: &mut Marker) {
        let roots = self.roots.get_mut();
        roots.retain(|root| root.is_held() && root.word().is_some());
        let mut tracer = Tracer::default();
        let is_minor = self.collector.kind == CollectionKind::Minor;
        if !is_minor && roots.iter().any(|root| root.word() != Some(0)) {
            self.finalizable
                .objects
                .iter()
                .for_each(|&it| tracer.trace(it));
        }
        let mut edges = tracer.edges;
        edges.sort_unstable_by_key(|edge| (edge.root, edge.clone));
        for root in roots {
            let word = root.word().unwrap_or(0);
            let start = edges.partition_point(|edge| edge.root < root.address());
            let end = edges.partition_point(|edge| edge.root <= root.address());
            let shown = &mut edges[start..end];
            if shown.chunk_by(|a, b| a.clone == b.clone).count() == root.clone_count() {
                shown.iter_mut().for_each(|edge| edge.target = word);
            } else {
                marker.mark(word);
            }
        }
        edges.retain(|edge| edge.target != 0);
        for edge in &edges {
            // An earlier increment may have marked the holder, which is then not visited again.
            // SAFETY: it is an opaque object that has not been dropped.
            if unsafe { mark::is_marked(&marker.pages, &self.shapes, edge.holder) } {
                marker.mark(edge.target);
            }
        }
        edges.sort_unstable_by_key(|edge| edge.holder);
        marker.inner_roots = InnerRoots(edges);
    }

    /// Call it after marking, and before any of the host's code runs.
    pub(super) fn revoke_unmarked_roots(&mut self, pages: &PageTable) {
        for root in self.roots.get_mut() {
            let Some(word @ 1..) = root.word() else {
                continue;
            };
            // SAFETY: the object was live until this collection, which has freed nothing yet.
            if !unsafe { mark::is_marked(pages, &self.shapes, word) } {
                root.0.store(REVOKED, Relaxed);
            }
        }
    }
}

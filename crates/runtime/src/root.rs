//! Objects that the host keeps alive.
//!
//! A closure that the host keeps between runs is held by a [`Root`], which other runtimes call a
//! persistent handle.

use std::cell::RefCell;
use std::sync::Arc;

use crate::{Marker, Runtime};

/// Keeps an object alive until its last clone is dropped. It outlives the runtime harmlessly.
#[derive(Debug, Clone)]
pub struct Root(Arc<u64>);

/// The roots of one runtime. They are in a cell so that one can be made while objects are borrowed.
#[derive(Default)]
pub(crate) struct Handles(RefCell<Vec<Root>>);

impl Runtime {
    /// Keeps a reference alive.
    ///
    /// # Safety
    ///
    /// The word must be null or live.
    pub unsafe fn root(&self, word: u64) -> Root {
        let root = Root(Arc::new(word));
        let mut roots = self.host.handles.0.borrow_mut();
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
    /// The reference, while it is live.
    #[inline]
    pub fn word(&self) -> Option<u64> {
        Some(*self.0)
    }

    fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl Handles {
    pub(crate) fn mark(&mut self, marker: &mut Marker) {
        let roots = self.0.get_mut();
        roots.retain(Root::is_held);
        roots.iter().for_each(|root| marker.mark(*root.0));
    }
}

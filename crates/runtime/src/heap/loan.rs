//! Strings that another thread may read without a copy, even after the run has ended.

use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

use super::large::LargeCells;
use super::{Heap, MAX_SMALL};
use crate::Str;

/// The text of a string, which is kept alive until every clone of this is dropped.
#[derive(Clone)]
pub(crate) enum Loan {
    /// A short string lies in a page, and copying it costs less than keeping the page would.
    Copied(Arc<str>),
    Lent(Arc<Lease>),
}

pub(crate) struct Lease {
    pub(super) string: u64,
    text: NonNull<str>,
    /// The cell that holds the text is among these if the heap was dropped first.
    orphans: OnceLock<Arc<LargeCells>>,
}

// SAFETY: a string's bytes never change, and the cells are only held so that they are freed last.
unsafe impl Send for Lease {}
// SAFETY: as for `Send`.
unsafe impl Sync for Lease {}

impl Loan {
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Copied(text) => text,
            // SAFETY: the heap marks the string while the lease is shared, and leaves its large
            // cells to the lease when it is dropped.
            Self::Lent(lease) => unsafe { lease.text.as_ref() },
        }
    }
}

impl Heap {
    pub(crate) fn lend(&mut self, string: Str<'_>) -> Loan {
        if string.len() <= MAX_SMALL {
            return Loan::Copied(string.as_str().into());
        }
        self.forget_returned_loans();
        let lease = Arc::new(Lease {
            string: string.word(),
            text: string.as_str().into(),
            orphans: OnceLock::new(),
        });
        self.leases.push(lease.clone());
        Loan::Lent(lease)
    }

    pub(super) fn forget_returned_loans(&mut self) {
        self.leases.retain_mut(|it| Arc::get_mut(it).is_none());
    }

    /// Leaves the large cells to the loans that are still out, for a heap that is being dropped.
    #[expect(
        clippy::arc_with_non_send_sync,
        reason = "a lease makes it safe to send"
    )]
    pub(super) fn bequeath_to_loans(&mut self) {
        self.forget_returned_loans();
        if self.leases.is_empty() {
            return;
        }
        let cells = Arc::new(std::mem::take(&mut self.large));
        for lease in &self.leases {
            lease.orphans.get_or_init(|| cells.clone());
        }
    }
}

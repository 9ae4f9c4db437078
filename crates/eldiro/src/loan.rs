//! Rust references that a script may use for a while.
//!
//! A script can keep whatever it is given, so a `&mut World` cannot be checked by its lifetime. The
//! script gets an object that holds a [`Loan`] instead, and each use asks whether that is still open:
//!
//! ```text
//! update.call(&mut script, &mut world)     the loan opens
//!     last_world = world                   the script keeps the object
//!     world.spawn()                        the loan is open, so this has the `&mut World`
//! the call returns, fails or unwinds       the loan closes
//! last_world.spawn()                       an error
//! ```
//!
//! A loan is open only while a [`Loans`] is on the stack, inside a function that has the reference. It
//! is never open while a run is parked, as the run or its future could then be forgotten.

#![allow(unsafe_code, reason = "a loan is a pointer")]

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr};

use crate::convert::{Converted, Writer};
use crate::ties::Ties;
use crate::{Opaque, opaque};

/// A reference that can be lent to a script: a `&T` or a `&mut T` of an [`Opaque`] type.
pub trait Lend: Borrowed {}

impl<R: Borrowed> Lend for R {}

/// Only references implement it, so the pointer is valid for as long as the type is.
pub trait Borrowed {
    type Target: Opaque;
    const IS_MUTABLE: bool;

    fn into_pointer(self) -> *mut ();
}

/// Only the holder of the script opens, closes or follows a loan. The atomics just let a parked run
/// keep it on another thread.
pub(crate) struct Loan {
    pointer: AtomicPtr<()>,
    is_open: AtomicBool,
    target: TypeId,
    pub(crate) is_mutable: bool,
}

/// The loans that are open for one stretch of a run. Dropping it closes them.
#[derive(Default)]
pub(crate) struct Loans(Vec<Arc<Loan>>);

/// The loans of a parked run, in the order of its parameters.
#[derive(Default)]
pub(crate) struct ClosedLoans(Vec<Arc<Loan>>);

/// A reference with which to open one of those again.
pub(crate) struct Renewal {
    loan: Arc<Loan>,
    pointer: *mut (),
}

impl<T: Opaque> Borrowed for &T {
    type Target = T;
    const IS_MUTABLE: bool = false;

    fn into_pointer(self) -> *mut () {
        std::ptr::from_ref(self).cast_mut().cast()
    }
}

impl<T: Opaque> Borrowed for &mut T {
    type Target = T;
    const IS_MUTABLE: bool = true;

    fn into_pointer(self) -> *mut () {
        std::ptr::from_mut(self).cast()
    }
}

impl Loan {
    /// The reference, while the loan is open.
    #[inline]
    pub(crate) fn pointer(&self) -> Option<*mut ()> {
        (self.is_open.load(Relaxed)).then(|| self.pointer.load(Relaxed))
    }
}

impl Loans {
    /// Writes an object that stands for the reference, or for a `Copy` type one that owns a copy. That
    /// has a loan too, which nothing follows, so that a parked run can be lent it again like any other.
    ///
    /// # Safety
    ///
    /// These loans must be dropped or closed while the reference is still valid.
    pub(crate) unsafe fn lend<R: Lend>(
        &mut self,
        reference: R,
        out: &mut Writer<'_>,
    ) -> Converted<()> {
        let pointer = reference.into_pointer();
        let loan = Arc::new(Loan {
            pointer: AtomicPtr::new(pointer),
            is_open: AtomicBool::new(true),
            target: TypeId::of::<R::Target>(),
            is_mutable: R::IS_MUTABLE,
        });
        self.0.push(loan.clone());
        let copy = match R::IS_MUTABLE {
            true => None,
            false => {
                let engine = &Ties::of(out.allocator.embedder()).program.0.engine;
                // SAFETY: the pointer has just been made from a `&R::Target`.
                (engine.declarations.copy_types).copy(unsafe { &*pointer.cast::<R::Target>() })
            }
        };
        // SAFETY: the loan is of that type.
        let contents = copy.unwrap_or_else(|| unsafe { opaque::lending::<R::Target>(loan) });
        let object = out.allocator.new_opaque(contents)?;
        out.word(object)
    }

    /// # Safety
    ///
    /// As for [`lend`](Self::lend). The caller must hold the script whose loans they are.
    #[inline]
    pub(crate) unsafe fn renew(renewals: Vec<Renewal>) -> Self {
        let open = |Renewal { loan, pointer }| {
            loan.pointer.store(pointer, Relaxed);
            loan.is_open.store(true, Relaxed);
            loan
        };
        match renewals.is_empty() {
            true => Self::default(),
            false => Self(renewals.into_iter().map(open).collect()),
        }
    }

    pub(crate) fn close(self) -> ClosedLoans {
        ClosedLoans(self.0.clone())
    }
}

impl Drop for Loans {
    #[inline]
    fn drop(&mut self) {
        for loan in &self.0 {
            loan.is_open.store(false, Relaxed);
        }
    }
}

impl ClosedLoans {
    /// Pairs a reference with the first loan that it can serve, and that none of `taken` does.
    pub(crate) fn renewal<R: Lend>(&self, reference: R, taken: &[Renewal]) -> Option<Renewal> {
        let loan = self.0.iter().find(|loan| {
            loan.target == TypeId::of::<R::Target>()
                && (R::IS_MUTABLE || !loan.is_mutable)
                && !taken.iter().any(|it| Arc::ptr_eq(&it.loan, loan))
        });
        Some(Renewal {
            loan: loan?.clone(),
            pointer: reference.into_pointer(),
        })
    }

    /// Each loan with the reference that it had last.
    pub(crate) fn unchanged(&self) -> Vec<Renewal> {
        let renewal = |loan: &Arc<Loan>| Renewal {
            loan: loan.clone(),
            pointer: loan.pointer.load(Relaxed),
        };
        self.0.iter().map(renewal).collect()
    }
}

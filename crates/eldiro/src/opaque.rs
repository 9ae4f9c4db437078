//! What is inside an opaque object, and how a host function gets at it.
//!
//! The object either owns its Rust value, or refers to one that is lent or shared. Either way a cell
//! counts the borrows, since a script can pass one object twice, or use it while a host function that
//! is changing it calls back.

#![allow(unsafe_code, reason = "a loan is a pointer")]

use std::any::{Any, TypeId};
use std::cell::{Ref, RefCell, RefMut};
use std::sync::Arc;

use runtime::Object;

use crate::convert::{Converted, Fault, Value};
use crate::loan::Loan;
use crate::{Opaque, Tracer};

pub(crate) type Contents = Box<dyn Any + Send>;

/// A value that is elsewhere.
struct Reference<T> {
    target: Target<T>,
    borrows: RefCell<()>,
}

enum Target<T> {
    /// Of a `T`.
    Lent(Arc<Loan>),
    Shared(Arc<T>),
}

// SAFETY: only `sharing` puts an `Arc<T>` in one, and it asks that `T` be `Sync`.
unsafe impl<T: Send> Send for Target<T> {}

pub(crate) fn owning<T: Opaque>(value: T) -> Contents {
    Box::new(RefCell::new(value))
}

pub(crate) fn sharing<T: Opaque + Sync>(value: Arc<T>) -> Contents {
    Reference::contents(Target::Shared(value))
}

/// # Safety
///
/// The loan must be of a `T`.
pub(crate) unsafe fn lending<T: Opaque>(loan: Arc<Loan>) -> Contents {
    Reference::<T>::contents(Target::Lent(loan))
}

/// The types that the contents of an object for a `T` can have.
pub(crate) fn type_ids<T: Opaque>() -> [TypeId; 2] {
    [TypeId::of::<RefCell<T>>(), TypeId::of::<Reference<T>>()]
}

/// Those of a value of an opaque type.
#[inline(always)]
pub(crate) fn contents(value: Value<'_>) -> &dyn Any {
    match value.object() {
        Object::Opaque(contents) => contents,
        _ => &(),
    }
}

#[inline(always)]
pub(crate) fn borrow<T: Opaque>(contents: &dyn Any) -> Converted<Ref<'_, T>> {
    match contents.downcast_ref::<RefCell<T>>() {
        Some(cell) => cell.try_borrow().map_err(|_| in_use::<T>()),
        None => Reference::within(contents)?.borrow(),
    }
}

#[inline(always)]
pub(crate) fn borrow_mut<T: Opaque>(contents: &dyn Any) -> Converted<RefMut<'_, T>> {
    match contents.downcast_ref::<RefCell<T>>() {
        Some(cell) => cell.try_borrow_mut().map_err(|_| in_use::<T>()),
        None => Reference::within(contents)?.borrow_mut(),
    }
}

/// The `Arc` that the host gave, if it gave one.
pub(crate) fn shared<T: Opaque>(contents: &dyn Any) -> Option<Arc<T>> {
    match &contents.downcast_ref::<Reference<T>>()?.target {
        Target::Shared(value) => Some(value.clone()),
        Target::Lent(_) => None,
    }
}

/// Shows the functions in the contents. A value that is being changed shows none. Nor does one that the
/// host holds too, unless the tracer only wants to know that they are there.
pub(crate) fn trace<T: Opaque>(contents: &dyn Any, tracer: &mut runtime::Tracer) {
    let is_only_holder = match contents.downcast_ref::<Reference<T>>().map(|it| &it.target) {
        Some(Target::Shared(value)) => Arc::strong_count(value) + Arc::weak_count(value) == 1,
        Some(Target::Lent(_)) => false,
        None => true,
    };
    if (is_only_holder || tracer.is_surveying())
        && let Ok(value) = borrow::<T>(contents)
    {
        value.trace_functions(&mut Tracer(tracer));
    }
}

impl<T: Opaque> Reference<T> {
    fn contents(target: Target<T>) -> Contents {
        let borrows = RefCell::new(());
        Box::new(Self { target, borrows })
    }

    fn within(contents: &dyn Any) -> Converted<&Self> {
        let other = || Fault::new(format_args!("`{}` is another Rust type here", T::NAME));
        contents.downcast_ref().ok_or_else(other)
    }

    fn borrow(&self) -> Converted<Ref<'_, T>> {
        let pointer = match &self.target {
            Target::Lent(loan) => loan.pointer().ok_or_else(expired::<T>)?.cast(),
            Target::Shared(value) => Arc::as_ptr(value).cast_mut(),
        };
        let guard = self.borrows.try_borrow().map_err(|_| in_use::<T>())?;
        // SAFETY: a borrow lasts for one native's call, and a loan cannot end inside one that found it
        // open. The guard rules out a `&mut T`.
        Ok(Ref::map(guard, |()| unsafe { &*pointer }))
    }

    fn borrow_mut(&self) -> Converted<RefMut<'_, T>> {
        let refusal = |how| {
            Fault::new(format!(
                "this `{}` is {how}, so it cannot be changed",
                T::NAME
            ))
        };
        let Target::Lent(loan) = &self.target else {
            return Err(refusal("shared through an `Arc`"));
        };
        let pointer = loan.pointer().ok_or_else(expired::<T>)?.cast::<T>();
        if !loan.is_mutable {
            return Err(refusal("lent only to be read"));
        }
        let guard = self.borrows.try_borrow_mut().map_err(|_| in_use::<T>())?;
        // SAFETY: as for `borrow`. This is the only object of a loan, which came from a `&mut T`.
        Ok(RefMut::map(guard, |()| unsafe { &mut *pointer }))
    }
}

#[cold]
fn in_use<T: Opaque>() -> Fault {
    Fault::new(format!(
        "this `{}` is changed and used at once: it is passed twice, or a host function that has it has called back",
        T::NAME
    ))
}

#[cold]
fn expired<T: Opaque>() -> Fault {
    Fault::new(format!(
        "this `{}` was lent for one call, and the host has taken it back (a run that has parked needs `Run::lend`)",
        T::NAME
    ))
}

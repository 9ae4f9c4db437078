//! The words that go into a call of a script, and those that come out.
//!
//! They are one row on the stack: a closure's environment, the arguments, and room for the result.

#![allow(unsafe_code, reason = "an argument may be a loan")]

use runtime::Runtime;
use smallvec::SmallVec;

use crate::convert::{Converted, Encode, FunctionShape, Writer, reader, writer};
use crate::function::Callee;
use crate::host_function::{Plain, Special};
use crate::loan::Loans;
use crate::rust_type::RustType;
use crate::{Error, FromScript, Lend};

#[derive(Default)]
pub(crate) struct Row {
    words: SmallVec<[u64; 12]>,
    first_result: usize,
}

/// Takes the arguments of one call, in order.
pub struct ArgumentWriter<'a> {
    out: Writer<'a>,
    shape: FunctionShape<'a>,
    row: &'a mut Row,
    loans: &'a mut Loans,
}

/// What a script can be called with: a value that is copied, or a reference that is lent.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a script",
    note = "an argument is `IntoScript`, or a reference to an `Opaque` type"
)]
pub trait Argument<Marker> {
    fn parameter_type() -> RustType;

    /// # Safety
    ///
    /// As for [`Loans::lend`].
    unsafe fn pass(self, to: &mut ArgumentWriter<'_>) -> Converted<()>;
}

impl<T: Encode> Argument<Plain> for T {
    fn parameter_type() -> RustType {
        T::rust_type()
    }

    #[inline(always)]
    unsafe fn pass(self, to: &mut ArgumentWriter<'_>) -> Converted<()> {
        let shape = to.shape.next_param(T::WIDTH);
        self.encode_alone(&mut to.out, shape, |words| to.row.extend(words))
    }
}

impl<R: Lend> Argument<Special> for R {
    fn parameter_type() -> RustType {
        RustType::lent::<R::Target>(R::IS_MUTABLE)
    }

    unsafe fn pass(self, to: &mut ArgumentWriter<'_>) -> Converted<()> {
        to.shape.next_param(Some(1));
        to.out.words.clear();
        // SAFETY: passed on from the caller.
        unsafe { to.loans.lend(self, &mut to.out)? };
        to.row.extend(to.out.words);
        Ok(())
    }
}

/// Passes all the arguments of one call. It holds the references among them, so a function that takes
/// one closes the loans before it returns.
pub(crate) trait Arguments: FnOnce(&mut ArgumentWriter<'_>) -> Converted<()> {}

impl<F: FnOnce(&mut ArgumentWriter<'_>) -> Converted<()>> Arguments for F {}

impl Row {
    /// Fills an empty row for a call.
    #[inline(always)]
    pub(crate) fn write_call<R: FromScript>(
        &mut self,
        runtime: &mut Runtime,
        (callee, environment): (&Callee, Option<u64>),
        arguments: impl Arguments,
        loans: &mut Loans,
    ) -> Result<(), Error> {
        self.extend(environment.as_slice());
        let written = runtime.making_arguments(|allocator, scratch| {
            arguments(&mut ArgumentWriter {
                out: writer(allocator, &callee.schema, scratch),
                shape: callee.shape(),
                row: self,
                loans,
            })
        });
        self.make_room_for_result::<R>(callee);
        written.map_err(Error::of_fault)
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, words: &[u64]) {
        words.iter().for_each(|&word| self.words.push(word));
    }

    #[inline(always)]
    pub(crate) fn make_room_for_result<R: FromScript>(&mut self, callee: &Callee) {
        self.first_result = self.words.len();
        let width = R::WIDTH.unwrap_or_else(|| callee.shape().result(None).width);
        (0..width).for_each(|_| self.words.push(0));
    }

    /// What goes in, and the room for what comes out.
    #[inline(always)]
    pub(crate) fn split(&mut self) -> (&[u64], &mut [u64]) {
        let (given, results) = self.words.split_at_mut(self.first_result);
        (given, results)
    }
}

/// Converts the results of a call that has succeeded.
#[inline(always)]
pub(crate) fn read_result<R: FromScript>(
    runtime: &Runtime,
    callee: &Callee,
    results: &[u64],
) -> Result<R, Error> {
    let shape = callee.shape().result(R::WIDTH);
    R::decode(reader(runtime, &callee.schema).value(shape, results)).map_err(Error::of_fault)
}

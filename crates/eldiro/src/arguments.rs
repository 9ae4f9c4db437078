//! The words that go into a call of a script, and those that come out.
//!
//! For most signatures the number of words is a constant, so they have fixed places on the stack.

#![allow(unsafe_code, reason = "an argument may be a loan")]

use std::mem::MaybeUninit;

use runtime::Runtime;

use crate::convert::{Converted, Encode, FunctionShape, Writer, reader, writer};
use crate::function::Callee;
use crate::host_function::{Plain, Special};
use crate::loan::Loans;
use crate::rust_type::RustType;
use crate::{Error, FromScript, Lend};

/// Room on the stack for a [`Row`] of at most `N` words.
pub(crate) struct Room<const N: usize>([MaybeUninit<u64>; N]);

/// Some words. It is apart from its room, so that it vanishes where their number is a constant.
pub(crate) enum Row<'a> {
    Few(&'a mut [u64]),
    Many(Vec<u64>),
}

/// The arguments of one call. It holds the references among them, so a function that takes one closes the
/// loans before it returns.
pub(crate) struct Arguments<F> {
    /// The sum of their `WIDTH`s.
    pub(crate) width: Option<usize>,
    pub(crate) pass: F,
}

pub(crate) trait Pass: FnOnce(&mut ArgumentWriter<'_>) -> Converted<()> {}

impl<F: FnOnce(&mut ArgumentWriter<'_>) -> Converted<()>> Pass for F {}

/// Takes the arguments of one call, in order.
pub struct ArgumentWriter<'a> {
    out: Writer<'a>,
    shape: FunctionShape<'a>,
    /// The words that are still to be filled.
    rest: &'a mut [u64],
    loans: &'a mut Loans,
}

/// What a script can be called with: a value that is copied, or a reference that is lent.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a script",
    note = "an argument is `IntoScript`, or a reference to an `Opaque` type"
)]
pub trait Argument<Marker> {
    const PARAMETER_WIDTH: Option<usize>;

    fn parameter_type() -> RustType;

    /// # Safety
    ///
    /// As for [`Loans::lend`].
    unsafe fn pass(self, to: &mut ArgumentWriter<'_>) -> Converted<()>;
}

impl<T: Encode> Argument<Plain> for T {
    const PARAMETER_WIDTH: Option<usize> = T::WIDTH;

    fn parameter_type() -> RustType {
        T::rust_type()
    }

    #[inline(always)]
    unsafe fn pass(self, to: &mut ArgumentWriter<'_>) -> Converted<()> {
        let shape = to.shape.next_param(T::WIDTH);
        self.encode_alone(&mut to.out, shape, |words| fill(&mut to.rest, words))
    }
}

impl<R: Lend> Argument<Special> for R {
    const PARAMETER_WIDTH: Option<usize> = Some(1);

    fn parameter_type() -> RustType {
        RustType::lent::<R::Target>(R::IS_MUTABLE)
    }

    unsafe fn pass(self, to: &mut ArgumentWriter<'_>) -> Converted<()> {
        to.shape.next_param(Some(1));
        to.out.allocator.discount_garbage();
        to.out.words.clear();
        // SAFETY: passed on from the caller.
        unsafe { to.loans.lend(self, &mut to.out)? };
        fill(&mut to.rest, to.out.words);
        Ok(())
    }
}

impl<F: Pass> Arguments<F> {
    /// Gives the words of a call. The first is for the environment, if there is one.
    #[inline(always)]
    pub(crate) fn write<'r>(
        self,
        runtime: &mut Runtime,
        (callee, environment): (&Callee, Option<u64>),
        room: &'r mut Room<9>,
        loans: &mut Loans,
    ) -> Result<Row<'r>, Error> {
        let mut row = room.row(1 + self.width.unwrap_or_else(|| callee.shape().params_width()));
        let words = row.words();
        words[0] = environment.unwrap_or(0);
        let written = runtime.making_arguments(|allocator, scratch| {
            (self.pass)(&mut ArgumentWriter {
                out: writer(allocator, &callee.schema, scratch),
                shape: callee.shape(),
                rest: &mut words[1..],
                loans,
            })
        });
        written.map_err(Error::of_fault)?;
        Ok(row)
    }
}

impl<const N: usize> Room<N> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self([MaybeUninit::uninit(); N])
    }

    #[inline(always)]
    fn row(&mut self, count: usize) -> Row<'_> {
        let Some(words) = self.0.get_mut(..count) else {
            return Row::Many(vec![0; count]);
        };
        words.fill(MaybeUninit::new(0));
        // SAFETY: they have just been written.
        Row::Few(unsafe { words.assume_init_mut() })
    }

    /// A row for the result of a function, whose Rust type has this `WIDTH`.
    #[inline(always)]
    pub(crate) fn for_result(&mut self, of: FunctionShape<'_>, width: Option<usize>) -> Row<'_> {
        self.row(width.unwrap_or_else(|| of.result(None).width))
    }
}

impl Row<'_> {
    #[inline(always)]
    pub(crate) fn words(&mut self) -> &mut [u64] {
        match self {
            Self::Few(words) => words,
            Self::Many(words) => words,
        }
    }

    /// Those of a row of [arguments](Arguments::write) that the function takes.
    #[inline(always)]
    pub(crate) fn arguments(&mut self, environment: Option<u64>) -> &[u64] {
        &self.words()[usize::from(environment.is_none())..]
    }
}

/// Copies words to the front of `rest`, and leaves it what follows them.
#[inline(always)]
fn fill(rest: &mut &mut [u64], words: &[u64]) {
    let front = rest.split_off_mut(..words.len());
    copy_words(
        front.expect("the row has the width of the parameters"),
        words,
    );
}

#[inline(always)]
pub(crate) fn copy_words(to: &mut [u64], words: &[u64]) {
    match *words {
        // Most values are one word, which is not worth a call of `memcpy`.
        [word] => to[0] = word,
        _ => to.copy_from_slice(words),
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

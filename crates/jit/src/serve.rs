//! The Rust functions that generated code calls.

use std::slice;

use mir::{FuncId, Stride};
use runtime::{Failure, FailureKind, Outcome, Runtime, abi};

use crate::State;
use crate::safepoint::{Fault, Frame, Request};
use crate::stack::SMALLEST_FRAME;

/// Serves the request of a safepoint, for the frame that is stopped at it.
///
/// # Safety
///
/// Only generated code may call it, during a run.
pub(crate) unsafe extern "C" fn request(state: *mut State, safepoint: usize, pointer: *mut usize) {
    // SAFETY: the caller's promise.
    unsafe {
        let served = on_thread_stack(state, || serve(&mut *state, safepoint, pointer));
        if let Err(failure) = served {
            abandon(state, safepoint, pointer, failure);
        }
    }
}

/// Like [`request`], but quicker, for the one request that is not rare.
///
/// # Safety
///
/// As for [`request`].
pub(crate) unsafe extern "C" fn native(state: *mut State, safepoint: usize, pointer: *mut usize) {
    // SAFETY: the caller's promise.
    unsafe {
        let frame = (*state).code.safepoints.frame(safepoint, pointer);
        let served = on_thread_stack(state, || call_native(&mut *(*state).runtime, frame));
        if let Err(failure) = served {
            abandon(state, safepoint, pointer, failure);
        }
    }
}

/// Leaves the stack of generated code for a while. A request may run the host's functions, writers
/// and destructors, or a recursive pass of the compiler, and all of those count on the thread's own
/// stack: on its size, and on `stacker` knowing where it ends.
///
/// # Safety
///
/// As for [`request`].
#[inline(always)]
unsafe fn on_thread_stack<T>(state: *mut State, action: impl FnOnce() -> T) -> T {
    struct SameThread<F>(F);

    // SAFETY: the action stays on this thread. The bound is there to keep it from using the
    // yielder, which only `abandon` does, after it has returned.
    unsafe impl<F> Send for SameThread<F> {}

    let action = SameThread(action);
    // SAFETY: the yielder is valid during a run.
    let yielder = unsafe { &*(*state).yielder };
    yielder.on_parent_stack(move || { action }.0())
}

#[inline(always)]
fn call_native(runtime: &mut Runtime, frame: Frame<'_>) -> Outcome<()> {
    let Request::Native {
        id,
        arg_count,
        result_count,
    } = frame.safepoint.request
    else {
        return Ok(());
    };
    let count = (arg_count + result_count) as usize;
    // SAFETY: the frame has scratch words for the arguments and the results, and no root is there.
    let words = unsafe { slice::from_raw_parts_mut(frame.scratch(), count) };
    let (args, results) = words.split_at_mut(arg_count as usize);
    runtime.call_native(id, args, results, &|marker| frame.mark(marker))
}

/// # Safety
///
/// As for [`request`].
unsafe fn serve(state: &mut State, safepoint: usize, pointer: *mut usize) -> Outcome<()> {
    // SAFETY: during a run the runtime is lent to us, and the frame waits for our answer.
    let (runtime, frame) = unsafe {
        (
            &mut *state.runtime,
            state.code.safepoints.frame(safepoint, pointer),
        )
    };
    let scratch = frame.scratch();
    // SAFETY: each request is made with the operands that it documents.
    let operands = |count| unsafe { slice::from_raw_parts(scratch, count) };
    let roots = &|marker: &mut _| frame.mark(marker);
    let result = match frame.safepoint.request {
        Request::None => return Ok(()),
        Request::Native { .. } => return call_native(runtime, frame),
        Request::Poll => return runtime.poll(),
        Request::Enter => {
            let limit = match frame.address() < state.stack_limit {
                true => next_stack_limit(state, runtime, frame)?,
                false => state.stack_limit,
            };
            return state.set_stack_limit(runtime, limit);
        }
        Request::Compile => {
            let function = FuncId(operands(1)[0] as u32);
            compile(state, runtime, function, pointer as usize)? as u64
        }
        Request::NewRecord(layout) => runtime.allocate_record(layout, roots)?,
        Request::NewList(layout, capacity) => {
            runtime.allocate_list(layout, capacity as usize, roots)?
        }
        Request::Push(stride) => {
            let words = operands(1 + word_count(stride));
            return extend(runtime, frame, words[0], stride, &words[1..]);
        }
        Request::Extend(stride, ref words) => {
            return extend(runtime, frame, operands(1)[0], stride, words);
        }
        Request::Fail(fault) => {
            let int = |index: usize| operands(index + 1)[index] as i64;
            return Err(match fault {
                Fault::Overflow(operation) => FailureKind::Overflow(operation).into(),
                Fault::DivisionByZero => FailureKind::DivisionByZero.into(),
                Fault::BadShift => FailureKind::BadShift { count: int(0) }.into(),
                Fault::BadIndex => FailureKind::BadIndex {
                    index: int(0),
                    len: int(1) as usize,
                }
                .into(),
                Fault::Message => Failure::from_string(int(0) as u64),
                Fault::Stopped => runtime
                    .poll()
                    .err()
                    .unwrap_or(FailureKind::Interrupt.into()),
            });
        }
    };
    // SAFETY: a request with a result has a scratch word for it.
    unsafe { scratch.write(result) };
    Ok(())
}

/// Counts the frames. If they are few enough, guesses the size of the rest from the last turn
/// of the recursion.
fn next_stack_limit(state: &State, runtime: &Runtime, frame: Frame<'_>) -> Outcome<usize> {
    let here = frame.address();
    let frames_left = runtime
        .limits()
        .depth
        .checked_sub(frame.and_callers().count());
    let frames_left = frames_left
        .filter(|_| here >= state.lowest_frame())
        .ok_or(FailureKind::Depth)?;
    let function = frame.safepoint.shape.function;
    let recursion = frame
        .and_callers()
        .enumerate()
        .skip(1)
        .find(|(_, it)| it.safepoint.shape.function == function);
    let frame_bytes = recursion.map_or(SMALLEST_FRAME, |(calls, outer)| {
        (outer.address() - here) / calls
    });
    Ok(here
        .saturating_sub(frames_left.saturating_mul(frame_bytes))
        .max(state.lowest_frame()))
}

fn compile(
    state: &mut State,
    runtime: &mut Runtime,
    function: FuncId,
    here: usize,
) -> Outcome<usize> {
    // SAFETY: it is valid during a run.
    let program = unsafe { &*state.program };
    let address = state.code.function(runtime, program, function)?;
    state.set_stack_limit(runtime, state.stack_limit)?;
    if here < state.lowest_frame() {
        return Err(FailureKind::Depth.into());
    }
    Ok(address)
}

fn word_count(stride: Stride) -> usize {
    match stride {
        Stride::Byte => 1,
        Stride::Words(count) => count as usize,
    }
}

fn extend(
    runtime: &mut Runtime,
    frame: Frame<'_>,
    list: u64,
    stride: Stride,
    words: &[u64],
) -> Outcome<()> {
    let field = |offset: usize| (list as usize + offset) as *mut usize;
    for element in words.chunks(word_count(stride)) {
        // SAFETY: the list is live, its elements have this stride, and it has room for one more
        // before that is written.
        unsafe {
            let len = *field(abi::LEN);
            if len == *field(abi::CAPACITY) {
                runtime.grow_list(list, &|marker| frame.mark(marker))?;
            }
            let items = *field(abi::ITEMS) as *mut u64;
            match stride {
                Stride::Byte => items.cast::<u8>().add(len).write(element[0] as u8),
                Stride::Words(_) => {
                    items
                        .add(len * element.len())
                        .copy_from(element.as_ptr(), element.len());
                }
            }
            *field(abi::LEN) = len + 1;
        }
    }
    Ok(())
}

/// Ends the run: goes back to [`Jit::call`](crate::Jit::call), which never resumes it.
///
/// # Safety
///
/// As for [`request`], and no Rust frame on this stack may own anything.
#[cold]
unsafe fn abandon(state: *mut State, safepoint: usize, pointer: *mut usize, mut failure: Failure) {
    // SAFETY: the caller's promise.
    unsafe {
        let innermost = (*state).code.safepoints.frame(safepoint, pointer);
        // A function that stops as it is entered has not begun, so its call is to blame.
        let is_refused_call = matches!(innermost.safepoint.request, Request::Enter)
            && innermost.and_callers().nth(1).is_some();
        for frame in innermost.and_callers().skip(usize::from(is_refused_call)) {
            failure.push_frame(frame.safepoint.shape.function, frame.safepoint.site);
        }
        (*state).failure = Some(failure);
        (*(*state).yielder).suspend(());
    }
}

/// The float operations that are no single instruction.
pub(crate) mod math {
    macro_rules! functions {
        ($($name:ident($($arg:ident),*) = $function:expr;)*) => {$(
            pub(crate) extern "C" fn $name($($arg: f64),*) -> f64 {
                $function($($arg),*)
            }
        )*};
    }

    functions! {
        sin(x) = f64::sin;
        cos(x) = f64::cos;
        tan(x) = f64::tan;
        exp(x) = f64::exp;
        ln(x) = f64::ln;
        log2(x) = f64::log2;
        log10(x) = f64::log10;
        rem(x, y) = std::ops::Rem::rem;
        pow(x, y) = f64::powf;
        atan2(y, x) = f64::atan2;
    }
}

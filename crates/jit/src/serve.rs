//! The Rust functions that generated code calls.

use std::sync::atomic::Ordering::{Relaxed, Release};
use std::{ptr, slice};

use mir::{FuncId, NativeId, Operand, Stride};
use runtime::abi::{self, Context};
use runtime::{CallingRun, Failure, FailureKind, Marker, Outcome, Runtime, StackSize};

use crate::parked::Stop;
use crate::run::Activation;
use crate::safepoint::{Fault, Frame, Request};
use crate::stack::{KEPT_BYTES, SMALLEST_FRAME};

/// The addresses that code calls for [`request`] and [`native`].
pub(crate) struct Entries {
    pub(crate) request: *const (),
    pub(crate) native: *const (),
}

impl Entries {
    /// Those of sampled code leave the exit frame for it. So its slow paths are as in other code, and so are
    /// the registers and the alignment of the loops around them.
    pub(crate) fn new(is_sampled: bool) -> Self {
        let [request, native] = match is_sampled {
            true => [sampled::<false> as *const (), sampled::<true> as *const ()],
            false => [request as *const (), native as *const ()],
        };
        Self { request, native }
    }
}

/// # Safety
///
/// As for [`request`].
unsafe extern "C" fn sampled<const IS_NATIVE: bool>(
    context: &Context,
    safepoint: usize,
    pointer: *mut usize,
) {
    let serve = if IS_NATIVE { native } else { request };
    context.exit_safepoint.store(safepoint, Relaxed);
    context.exit_frame.store(pointer as usize, Release);
    // SAFETY: passed on from the caller.
    unsafe { serve(context, safepoint, pointer) };
    context.exit_frame.store(0, Relaxed);
}

/// Serves the request of a safepoint, for the frame that is stopped at it.
///
/// # Safety
///
/// Only generated code may call it, during a run.
pub(crate) unsafe extern "C" fn request(context: &Context, safepoint: usize, pointer: *mut usize) {
    let activation = activation_of(context);
    // SAFETY: the caller's promise.
    unsafe {
        let served = on_thread_stack(activation, || serve(&mut *activation, safepoint, pointer));
        if let Err(failure) = served {
            abandon(activation, safepoint, pointer, failure);
        }
    }
}

/// Like [`request`], but quicker, for a native of the library.
///
/// # Safety
///
/// As for [`request`].
pub(crate) unsafe extern "C" fn native(context: &Context, safepoint: usize, pointer: *mut usize) {
    let activation = activation_of(context);
    // SAFETY: the caller's promise.
    unsafe {
        // Borrowed, so that few words are copied to the other stack.
        let frame = &(*activation).code.safepoints.frame(safepoint, pointer);
        let served = on_thread_stack(activation, move || {
            call_native(&mut *(*activation).runtime, frame)
        });
        if let Err(failure) = served {
            abandon(activation, safepoint, pointer, failure);
        }
    }
}

/// Calls a host function on the frame's scratch words. If that parks the run, this returns once it has
/// been resumed. Code passes all that the call needs, so that the safepoint is seldom looked up.
///
/// # Safety
///
/// As for [`request`].
pub(crate) unsafe extern "C" fn host(
    context: &Context,
    safepoint: usize,
    pointer: *mut usize,
    scratch: *mut u64,
    id: usize,
    counts: usize,
) {
    let (arg_count, result_count) = (counts >> 32, counts & u32::MAX as usize);
    let activation = activation_of(context);
    // SAFETY: as for `call_native`. No frame on this stack owns anything while the run is parked.
    unsafe {
        let run = &InHostCall {
            activation,
            safepoint,
            pointer,
            id: NativeId(id as u32),
            args: ptr::slice_from_raw_parts(scratch, arg_count),
            results: ptr::slice_from_raw_parts_mut(scratch.add(arg_count), result_count),
        };
        let call = move || {
            (*(*run.activation).runtime).call_host(run.id, &*run.args, &mut *run.results, run)
        };
        let Err(mut failure) = on_thread_stack(activation, call) else {
            return;
        };
        if failure.is_parked() {
            *(*activation).failure = Some(failure);
            (*activation)
                .stop
                .write(Stop::here(safepoint, pointer, run.results.cast()));
            let resumed = (*(*activation).yielder)
                .suspend(())
                .cast::<Activation<'_>>();
            match (*resumed).failure.take() {
                Some(instead_of_results) => failure = instead_of_results,
                None => return,
            }
        }
        abandon(activation_of(context), safepoint, pointer, failure);
    }
}

#[inline(always)]
fn activation_of<'a>(context: &Context) -> *mut Activation<'a> {
    context.activation.load(Relaxed) as *mut Activation<'a>
}

/// Leaves the stack of generated code for a while. A request may run the host's functions, writers
/// and destructors, or a recursive pass of the compiler, and all of those count on the thread's own
/// stack: on its size, and on `stacker` knowing where it ends.
///
/// # Safety
///
/// As for [`request`].
#[inline(always)]
unsafe fn on_thread_stack<T>(activation: *mut Activation<'_>, action: impl FnOnce() -> T) -> T {
    struct SameThread<F>(F);

    // SAFETY: the action stays on this thread. The bound is there to keep it from using the
    // yielder, which only `abandon` and `host` do, after it has returned.
    unsafe impl<F> Send for SameThread<F> {}

    let action = SameThread(action);
    // SAFETY: the yielder is valid during a run.
    let yielder = unsafe { &*(*activation).yielder };
    yielder.on_parent_stack(move || { action }.0())
}

/// A run whose innermost frame is calling a host function.
struct InHostCall<'a> {
    activation: *mut Activation<'a>,
    safepoint: usize,
    pointer: *mut usize,
    id: NativeId,
    args: *const [u64],
    results: *mut [u64],
}

impl CallingRun for InHostCall<'_> {
    fn mark(&self, marker: &mut Marker) {
        // SAFETY: the activation lasts as long as the call, and the frame waits for it.
        unsafe {
            (*self.activation)
                .code
                .safepoints
                .frame(self.safepoint, self.pointer)
        }
        .mark(marker);
    }

    fn stack_use(&self, _: StackSize) -> StackSize {
        StackSize {
            // Counting them would take a walk over them all.
            calls: 1,
            // SAFETY: as above.
            bytes: unsafe { (*self.activation).stack_top } - self.args.addr(),
        }
    }
}

#[inline(always)]
fn call_native(runtime: &mut Runtime, frame: &Frame<'_>) -> Outcome<()> {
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
    // SAFETY: the MIR gives a native the values that it declares, and the frame knows its roots.
    unsafe { runtime.call_native(id, args, results, &|marker| frame.mark(marker)) }
}

/// # Safety
///
/// As for [`request`].
unsafe fn serve(
    activation: &mut Activation<'_>,
    safepoint: usize,
    pointer: *mut usize,
) -> Outcome<()> {
    // SAFETY: during a run the runtime is lent to us, and the frame waits for our answer.
    let (runtime, frame) = unsafe {
        (
            &mut *activation.runtime,
            activation.code.safepoints.frame(safepoint, pointer),
        )
    };
    let scratch = frame.scratch();
    // SAFETY: each request is made with the operands that it documents.
    let operands = |count| unsafe { slice::from_raw_parts(scratch, count) };
    let roots = &|marker: &mut _| frame.mark(marker);
    let result = match frame.safepoint.request {
        // The first is never made, and the second is made of `native` or `host`.
        Request::None | Request::Native { .. } => return Ok(()),
        Request::Poll => return runtime.poll(),
        Request::Enter => {
            let limit = match frame.address() < activation.stack_limit {
                true => next_stack_limit(activation, runtime, frame)?,
                false => activation.stack_limit,
            };
            activation.set_stack_limit(limit);
            return runtime.poll();
        }
        Request::Bind => {
            let function = FuncId(operands(1)[0] as u32);
            bind(activation, runtime, function, pointer as usize)? as u64
        }
        // SAFETY: the stack maps name the words of each frame that hold references.
        Request::NewRecord(layout) => unsafe { runtime.allocate_record(layout, roots)? },
        Request::NewList(layout, capacity) => {
            // SAFETY: as for a record.
            unsafe { runtime.allocate_list(layout, capacity as usize, roots)? }
        }
        Request::Push(stride) => {
            let words = operands(1 + word_count(stride));
            return extend(runtime, frame, words[0], stride, &words[1..]);
        }
        Request::Extend(stride, ref constants) => {
            let words: Vec<_> = constants.iter().map(|&it| word_of(runtime, it)).collect();
            return extend(runtime, frame, operands(1)[0], stride, &words);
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
                // SAFETY: the operand of a `Fail` is a string.
                Fault::Message => unsafe { Failure::from_string(int(0) as u64) },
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

/// Calls are not counted as they are made. Down to where that many of the smallest frames would
/// reach, there cannot be too many. Below that this counts the frames, and if they are few enough,
/// guesses the size of the rest from the latest cycle of the recursion.
fn next_stack_limit(
    activation: &mut Activation<'_>,
    runtime: &Runtime,
    frame: Frame<'_>,
) -> Outcome<usize> {
    let here = frame.address();
    let max_calls = runtime.stack_room().calls;
    let uncounted = (activation.stack_top).saturating_sub(max_calls.saturating_mul(SMALLEST_FRAME));
    activation.is_deep |= activation.stack_top - here > KEPT_BYTES;
    if here >= uncounted.max(activation.lowest_frame()) {
        return Ok(uncounted);
    }
    let frames_left = max_calls.checked_sub(frame.and_callers().count());
    let frames_left = frames_left
        .filter(|_| here >= activation.lowest_frame())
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
        .max(activation.lowest_frame()))
}

/// The address of a function. Its frame may be the largest yet, so the stack is checked again.
fn bind(
    activation: &mut Activation<'_>,
    runtime: &mut Runtime,
    function: FuncId,
    here: usize,
) -> Outcome<usize> {
    // SAFETY: the table has a word for each function, and the code that reads it is stopped.
    let address = unsafe { &mut *activation.table.add(function.index()) };
    if *address == 0 {
        *address = (activation.code).function(runtime.stop_flag(), activation.program, function)?;
    }
    activation.set_stack_limit(activation.stack_limit);
    runtime.poll()?;
    if here < activation.lowest_frame() {
        return Err(FailureKind::Depth.into());
    }
    Ok(*address)
}

/// The word of an operand that is not a local.
fn word_of(runtime: &Runtime, operand: Operand) -> u64 {
    match operand {
        Operand::Int(int) => int as u64,
        Operand::Float(bits) => bits,
        Operand::Constant(id) => runtime.constant(id),
        Operand::Function(id) => id.0.into(),
        Operand::Null | Operand::Local(_) => 0,
    }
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
unsafe fn abandon(
    activation: *mut Activation<'_>,
    safepoint: usize,
    pointer: *mut usize,
    mut failure: Failure,
) {
    // SAFETY: the caller's promise.
    unsafe {
        let innermost = (*activation).code.safepoints.frame(safepoint, pointer);
        // A function that stops as it is entered has not begun, so its call is to blame.
        let is_refused_call = matches!(innermost.safepoint.request, Request::Enter)
            && innermost.and_callers().nth(1).is_some();
        for frame in innermost.and_callers().skip(usize::from(is_refused_call)) {
            failure.push_frame(frame.safepoint.shape.function, frame.safepoint.site);
        }
        *(*activation).failure = Some(failure);
        (*(*activation).yielder).suspend(());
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
        asin(x) = f64::asin;
        acos(x) = f64::acos;
        atan(x) = f64::atan;
        sinh(x) = f64::sinh;
        cosh(x) = f64::cosh;
        tanh(x) = f64::tanh;
        cbrt(x) = f64::cbrt;
        rem(x, y) = std::ops::Rem::rem;
        pow(x, y) = f64::powf;
        atan2(y, x) = f64::atan2;
        hypot(x, y) = f64::hypot;
    }
}

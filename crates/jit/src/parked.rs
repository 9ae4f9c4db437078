//! Parking a run, and resuming it.
//!
//! A stack for each parked run would take a mapping and several pages. So the frames are copied off
//! the stack, and back before they run again, as Python's greenlets are:
//!
//! ```text
//! top ▶ │ trampoline │ patrol │ wait_for │ serve::host │     run 1 parks: some hundred bytes are saved
//! top ▶ │ trampoline │ on_hit │                              run 2 uses the same addresses
//! top ▶ │ trampoline │ patrol │ wait_for │ serve::host │     run 1 is copied back, and goes on
//! ```
//!
//! Machine code may keep the address of its frame in any register, so the frames must return to the
//! very addresses that they had. That is why a [`Jit`](crate::Jit) keeps its stack while runs are
//! parked. No other address that code holds across a call can have changed meanwhile: objects and the
//! context never move, and it reads all else from the context anew.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;
use std::sync::Arc;

use runtime::{Frames, Marker, Outcome};

use crate::run::Activation;
use crate::safepoint::Safepoints;
use crate::stack::{Fiber, KEPT_BYTES, Stack, Yielder};

/// Room for the frame of [`Yielder::suspend`], which is below any address that we can learn. It is
/// inlined when optimised. Otherwise it takes 150 bytes, and more where a callee must save float registers.
const SWITCH_BYTES: usize = if cfg!(all(target_arch = "x86_64", unix)) {
    256
} else {
    1024
};

/// Where a run is stopped inside a host function.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    safepoint: usize,
    frame_pointer: *mut usize,
    /// Where the frame wants the function's results.
    results: *mut u64,
    /// No word of the run is below this address.
    bottom: usize,
}

/// A run that may park.
pub(crate) struct Parked {
    /// Its frames own nothing, so one that is never resumed is simply forgotten.
    fiber: ManuallyDrop<Fiber>,
    yielder: *const Yielder,
    stop: Option<Stop>,
    /// The stack from the bottom of the stop to its top.
    saved: Vec<MaybeUninit<u64>>,
    /// The trampoline holds their address from the start.
    results: Vec<u64>,
    safepoints: Arc<Safepoints>,
}

// SAFETY: the frames are those of generated code and of `serve`, none of which is tied to a thread.
unsafe impl Send for Parked {}

impl Stop {
    /// For the function that is about to call [`Yielder::suspend`].
    #[inline(always)]
    pub(crate) fn here(safepoint: usize, frame_pointer: *mut usize, results: *mut u64) -> Self {
        #[inline(never)]
        fn address_in_callee() -> usize {
            let local = 0_u64;
            ptr::from_ref(std::hint::black_box(&local)).expose_provenance()
        }

        Self {
            safepoint,
            frame_pointer,
            results,
            bottom: address_in_callee() - SWITCH_BYTES,
        }
    }
}

impl Frames for Parked {
    fn mark(&self, marker: &mut Marker) {
        let Some(stop) = self.stop else { return };
        let shift = self
            .saved
            .as_ptr()
            .expose_provenance()
            .wrapping_sub(stop.bottom);
        // SAFETY: the copy holds the frames, which are stopped at this safepoint.
        let frame = unsafe { self.safepoints.frame(stop.safepoint, stop.frame_pointer) };
        frame.in_copy(shift).mark(marker);
    }
}

impl Parked {
    /// # Safety
    ///
    /// The context must point at the activation, whose call must be ready to be made.
    #[cold]
    pub(crate) unsafe fn start(
        activation: *mut Activation<'_>,
        stack: &mut Stack,
        results: &mut [u64],
    ) -> Outcome<()> {
        let mut own_results = vec![0; results.len()];
        stack.clear();
        // SAFETY: the caller's promise.
        unsafe {
            (*activation).call.assume_init_mut().results = own_results.as_mut_ptr();
            let body = |yielder: &Yielder, activation: *mut ()| {
                Activation::make_call(activation.cast(), yielder);
            };
            let run = Box::new(Self {
                fiber: ManuallyDrop::new(Fiber::with_stack_unchecked(stack.view(), body)),
                yielder: ptr::null(),
                stop: None,
                saved: Vec::new(),
                results: own_results,
                safepoints: (*activation).code.safepoints.clone(),
            });
            run.proceed(activation, results)
        }
    }

    /// # Safety
    ///
    /// The context must point at the activation, which must be on the stack that the run has left.
    /// The reply must be a value of the host function's result type.
    #[inline(always)]
    pub(crate) unsafe fn resume(
        mut self: Box<Self>,
        activation: *mut Activation<'_>,
        reply: Outcome<&[u64]>,
        results: &mut [u64],
    ) -> Outcome<()> {
        let stop = self.stop.take().expect("the run is parked");
        let bottom = ptr::with_exposed_provenance_mut::<MaybeUninit<u64>>(stop.bottom);
        // SAFETY: nothing is on the stack, and the frame has scratch words for the native's results.
        unsafe {
            if cfg!(debug_assertions) {
                // If too little has been saved, that shows at once.
                bottom.cast::<u8>().sub(4096).write_bytes(0xdb, 4096);
            }
            bottom.copy_from_nonoverlapping(self.saved.as_ptr(), self.saved.len());
            match reply {
                Ok(&[word]) => stop.results.write(word),
                Ok(words) => stop
                    .results
                    .copy_from_nonoverlapping(words.as_ptr(), words.len()),
                Err(failure) => *(*activation).failure = Some(failure),
            }
            (*activation).yielder = self.yielder;
            (*activation).is_deep = size_of_val(&self.saved[..]) > KEPT_BYTES;
            self.proceed(activation, results)
        }
    }

    /// Runs until the run ends, or parks and goes to the runtime.
    ///
    /// # Safety
    ///
    /// The context must point at the activation, and the run's frames must be on the stack.
    #[inline(always)]
    unsafe fn proceed(
        mut self: Box<Self>,
        activation: *mut Activation<'_>,
        results: &mut [u64],
    ) -> Outcome<()> {
        self.fiber.resume(activation.cast());
        // SAFETY: the fiber has stopped, so nothing else uses the activation or the stack.
        unsafe {
            let activation = &mut *activation;
            match activation.failure.take() {
                Some(signal) if signal.is_parked() => {
                    self.save(activation, activation.stop.assume_init());
                    (*activation.runtime).park(self, signal);
                    Ok(())
                }
                failure => {
                    self.fiber.force_reset();
                    ManuallyDrop::drop(&mut self.fiber);
                    results.copy_from_slice(&self.results);
                    failure.map_or(Ok(()), Err)
                }
            }
        }
    }

    /// # Safety
    ///
    /// The run must be on the activation's stack, at this stop.
    #[inline]
    unsafe fn save(&mut self, activation: &Activation<'_>, stop: Stop) {
        let len = (activation.stack_top - stop.bottom) / 8;
        if !(len..=4 * len).contains(&self.saved.capacity()) {
            self.saved = Vec::with_capacity(len + len / 8);
        }
        self.saved.clear();
        let bottom = ptr::with_exposed_provenance(stop.bottom);
        // SAFETY: those words are part of the stack, and may be uninitialised.
        (self.saved).extend_from_slice(unsafe { std::slice::from_raw_parts(bottom, len) });
        (self.stop, self.yielder) = (Some(stop), activation.yielder);
    }
}

//! Takes the samples of a [profile](runtime::profile) by interrupting the thread that runs the code.
//!
//! A poll would find only calls and the ends of loops. A signal finds the very instruction, and Cranelift
//! says which [site](mir::Site) that came from. The frame pointers then lead to its callers:
//!
//! ```text
//! timer's thread    Sampler::sample ── signal ──▶ handler: copies addresses to the mailbox
//!                   Sampler::sample ◀──────────── mailbox: addresses become sites
//! ```
//!
//! Rust need not keep frame pointers. So sampled code leaves its own in the context while it calls Rust,
//! as V8's does with an *exit frame*, and the walk then starts there. That is all that sampled code adds.
//!
//! The handler may interrupt anything, so it neither allocates nor waits. It reads no word outside the
//! JIT's stack, and an address that turns out to be in no function is dropped.

mod lines;
mod provenance;
mod signal;

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use runtime::Limits;
use runtime::profile::{Location, Recorder, Stack, Tier, Time};

pub(crate) use self::lines::{LineTable, SourcePlace};
pub(crate) use self::provenance::compile_keeping_locations;
use self::signal::{Registers, Thread};
use crate::Code;
use crate::run::Activation;
use crate::safepoint::Request;

/// Samples the machine code that the thread which made it runs.
pub struct Sampler {
    code: Arc<Code>,
    recorder: Arc<Recorder>,
    thread: Thread,
    mailbox: Mutex<Mailbox>,
}

/// The one sample that the handler has taken and nobody has read yet.
struct Mailbox {
    /// There is no sample if this is none.
    time: Option<Time>,
    /// The number of the safepoint at which the innermost frame calls Rust, if it does.
    exit: Option<usize>,
    /// Where each frame is, innermost first. The handler fills only the room that is there already.
    addresses: Vec<usize>,
}

impl Sampler {
    /// Whether this system has a way to interrupt a thread and read its registers.
    pub const IS_SUPPORTED: bool = signal::IS_SUPPORTED;

    pub fn new(recorder: Arc<Recorder>, limits: Limits) -> Self {
        Self {
            code: Arc::new(Code::sampled()),
            recorder,
            thread: Thread::current(),
            mailbox: Mutex::new(Mailbox {
                time: None,
                exit: None,
                addresses: Vec::with_capacity(limits.depth.min(Limits::DEFAULT.depth) + 2),
            }),
        }
    }

    /// The code that it can sample. Only the recorder's runtime may run it, and not in a call back.
    pub fn code(&self) -> &Arc<Code> {
        &self.code
    }

    /// Answers each [`sample`](Self::sample) while `run` lasts.
    pub fn listen<T>(&self, run: impl FnOnce() -> T) -> T {
        signal::listen(&|registers| self.on_signal(registers), run)
    }

    /// Has the running code claim the recorder's time. It is for the timer's thread.
    ///
    /// # Safety
    ///
    /// The thread that made the sampler must be alive.
    pub unsafe fn sample(&self) {
        self.empty_mailbox();
        let is_running = self.recorder.context().activation.load(Relaxed) != 0;
        if is_running && self.recorder.has_unclaimed() {
            // SAFETY: passed on from the caller.
            unsafe { self.thread.interrupt() };
        }
    }

    /// Call it whenever a call of the code has ended, to record the last of its samples.
    pub fn end_call(&self) {
        // A failure does not return from its call of Rust.
        self.recorder.context().exit_frame.store(0, Relaxed);
        self.empty_mailbox();
    }

    fn on_signal(&self, registers: Registers) {
        let context = self.recorder.context();
        let activation = context.activation.load(Relaxed) as *const Activation<'_>;
        // Time that is not claimed now goes to the next sample.
        let Ok(mut mailbox) = self.mailbox.try_lock() else {
            return;
        };
        if activation.is_null() || mailbox.time.is_some() || !self.recorder.has_unclaimed() {
            return;
        }
        // SAFETY: it is alive while the context points at it, and these two fields never change.
        let stack = unsafe { (*activation).stack_floor..(*activation).stack_top };
        let Mailbox {
            exit, addresses, ..
        } = &mut *mailbox;
        addresses.clear();
        let mut frame = context.exit_frame.load(Relaxed);
        *exit = (frame != 0).then(|| context.exit_safepoint.load(Relaxed));
        if exit.is_none() {
            if !stack.contains(&registers.sp) {
                return;
            }
            // SAFETY: the thread has been interrupted with these registers.
            let (return_address, pointer) = unsafe { registers.innermost_frame() };
            addresses.push(registers.pc);
            addresses.extend(return_address.map(call_before));
            frame = pointer;
        }
        let room = self.recorder.max_frames().min(addresses.capacity()) - addresses.len();
        // SAFETY: that is the stack, and its code is stopped.
        addresses.extend(unsafe { callers(frame, stack) }.take(room));
        mailbox.time = Some(self.recorder.claim());
    }

    fn empty_mailbox(&self) {
        let mut mailbox = self.mailbox.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(time) = mailbox.time.take() else {
            return;
        };
        let lines = self.code.lines.as_ref().expect("the code is sampled");
        if let (None, [pc, ..]) = (mailbox.exit, &mut mailbox.addresses[..]) {
            *pc = lines.interrupted(*pc);
        }
        let mut stack = Stack {
            frames: (self.recorder).locate(&mailbox.addresses, |address| lines.locate(address)),
            native: None,
        };
        if let Some(exit) = mailbox.exit.and_then(|it| self.code.safepoints.all.get(it)) {
            stack.frames.push(Location {
                tier: Tier::Jit,
                function: exit.shape.function,
                site: exit.site,
            });
            if let Request::Native { id, .. } = exit.request {
                stack.native = Some(id);
            }
        }
        self.recorder.record_partial(stack, time);
    }
}

/// An address in each call that is waiting, by the chain of frame pointers.
///
/// # Safety
///
/// All of `stack` must be readable. The chain need not be sound: it is followed only upwards, and inside that.
unsafe fn callers(mut frame: usize, mut stack: Range<usize>) -> impl Iterator<Item = usize> {
    stack.end -= size_of::<[usize; 2]>();
    std::iter::from_fn(move || {
        (stack.contains(&frame) && frame.is_multiple_of(8)).then(|| {
            // SAFETY: both words are in the stack.
            let [caller, return_address] = unsafe { (frame as *const [usize; 2]).read_volatile() };
            (stack.start, frame) = (frame + 1, caller);
            call_before(return_address)
        })
    })
}

/// The instruction after a call may be another line's.
fn call_before(return_address: usize) -> usize {
    return_address.wrapping_sub(1)
}

//! Runs that are put aside in a host function, to go on later. Each is a one-shot *continuation*.
//!
//! A script calls `wait(2.0)`, and the host's `wait` [parks](HostCall::park):
//!
//! ```text
//! host function   returns the failure `Parked`, and leaves a request for the host
//! back end        knows that failure, and hands its frames to the runtime instead of dropping them
//! runtime         ends the run as if it had returned, and gives the host a `Continuation`
//!   …             other runs come and go, and their collections mark those frames too
//! back end        takes the frames back, writes the result of `wait` into the innermost, and goes on
//! ```
//!
//! The continuation owns the frames, so dropping it frees them. Only the outermost activation can
//! park, as a host function that has called back is on the thread's stack, where it must return.

use std::any::Any;
use std::cell::{Cell, UnsafeCell};
use std::marker::PhantomData;
use std::mem;
use std::sync::{Arc, Weak};

use mir::NativeId;
use rustc_hash::FxHashSet;

use crate::{Failure, FailureKind, HostCall, Marker, Outcome, Runtime};

/// The frames of a parked run, which only their back end can read.
pub trait Frames: Send {
    /// Marks what the run will read again, as [`Roots`](crate::Roots) do.
    fn mark(&self, marker: &mut Marker);
}

/// A parked run. It outlives the runtime harmlessly. Like its request, it need not be `Sync`.
pub struct Continuation(Arc<Place>, PhantomData<Cell<()>>);

/// Where a run is while it is parked. It serves each time that the run parks.
struct Place {
    /// This is for whoever has the run's runtime to themselves.
    saved: UnsafeCell<Saved>,
    /// This is for whoever has the one `Continuation`: the host function that the run waits in, and
    /// what that has left for the host.
    request: UnsafeCell<(NativeId, Box<dyn Any + Send>)>,
    _counted: Arc<()>,
}

#[derive(Default)]
struct Saved {
    frames: Option<Box<dyn Frames>>,
    /// The objects that the run is in the middle of printing.
    printing: FxHashSet<u64>,
}

// SAFETY: each cell has one user at a time.
unsafe impl Sync for Place {}

#[derive(Default)]
pub(crate) struct Parking {
    /// Whether the outermost run may park.
    is_allowed: bool,
    /// That run's continuation, from the first time that it parks.
    current: Option<Continuation>,
    /// Whether it has just parked, rather than ended.
    has_parked: bool,
    places: Vec<Weak<Place>>,
    /// Each place has a clone of it.
    count: Option<Arc<()>>,
    /// The failure of the last parking, which saves the next an allocation.
    signal: Option<Failure>,
}

impl Continuation {
    /// The host function that the run waits in.
    #[inline]
    pub fn function(&self) -> NativeId {
        // SAFETY: this is the one continuation of the place.
        unsafe { (*self.0.request.get()).0 }
    }

    /// What that function has left for the host.
    #[inline]
    pub fn request(&self) -> &dyn Any {
        // SAFETY: as above.
        unsafe { &*(*self.0.request.get()).1 }
    }

    #[inline]
    pub fn request_mut(&mut self) -> &mut dyn Any {
        // SAFETY: as above.
        unsafe { &mut *(*self.0.request.get()).1 }
    }
}

impl Drop for Continuation {
    /// A collection on another thread may be the last to hold the place, and must not run the host's
    /// destructor.
    fn drop(&mut self) {
        // SAFETY: this is the one continuation of the place.
        unsafe { (*self.0.request.get()).1 = Box::new(()) };
    }
}

impl Runtime {
    /// Makes a run that may park, and gives its continuation if it does. To resume one, pass that
    /// continuation, and have `run` [take its frames](Self::unpark).
    ///
    /// # Safety
    ///
    /// The continuation must be one of this runtime's.
    #[inline(always)]
    pub unsafe fn parkable(
        &mut self,
        resumed: Option<Continuation>,
        run: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<Option<Continuation>> {
        self.parking.current = resumed;
        self.parking.is_allowed = true;
        let outcome = run(self);
        self.parking.is_allowed = false;
        let (current, has_parked) = (
            self.parking.current.take(),
            mem::take(&mut self.parking.has_parked),
        );
        outcome.map(|()| current.filter(|_| has_parked))
    }

    /// Whether the run that is about to start may park.
    #[inline]
    pub fn may_park(&self) -> bool {
        self.parking.is_allowed && self.suspended.is_empty()
    }

    /// Whether any run is parked, or has been resumed and not ended.
    #[inline]
    pub fn has_continuations(&self) -> bool {
        (self.parking.count.as_ref()).is_some_and(|count| Arc::strong_count(count) > 1)
    }

    /// Keeps the frames of the present run, which `signal` has stopped. The back end then
    /// [finishes](Self::finish) the run as a success, with no results.
    ///
    /// # Safety
    ///
    /// The frames must keep the promises of [`Roots`](crate::Roots).
    #[inline]
    pub unsafe fn park(&mut self, frames: Box<dyn Frames>, signal: Failure) {
        (self.parking.signal, self.parking.has_parked) = (Some(signal), true);
        self.exchange_frames(Some(frames));
    }

    /// The frames of the run that is being resumed.
    ///
    /// # Safety
    ///
    /// They must be an `F`.
    #[inline]
    pub unsafe fn unpark<F: Frames>(&mut self) -> Box<F> {
        let frames = self.exchange_frames(None).expect("the run was parked");
        // SAFETY: the caller's promise.
        unsafe { Box::from_raw(Box::into_raw(frames).cast()) }
    }

    #[inline(always)]
    fn exchange_frames(&mut self, frames: Option<Box<dyn Frames>>) -> Option<Box<dyn Frames>> {
        let run = self.parking.current.as_ref().expect("the run has parked");
        // SAFETY: the run is this runtime's.
        let saved = unsafe { &mut *run.0.saved.get() };
        if !(saved.printing.is_empty() && self.printing.is_empty()) {
            mem::swap(&mut saved.printing, &mut self.printing);
        }
        mem::replace(&mut saved.frames, frames)
    }
}

impl Parking {
    #[inline(never)]
    fn new_continuation(&mut self, request: (NativeId, Box<dyn Any + Send>)) -> Continuation {
        let place = Arc::new(Place {
            saved: UnsafeCell::default(),
            request: UnsafeCell::new(request),
            _counted: self.count.get_or_insert_default().clone(),
        });
        // Dropped runs are removed before the list grows, which is amortised constant time.
        if self.places.len() == self.places.capacity() {
            self.places.retain(|it| it.strong_count() > 0);
            self.places.reserve(self.places.len());
        }
        self.places.push(Arc::downgrade(&place));
        Continuation(place, PhantomData)
    }

    pub(crate) fn mark(&mut self, marker: &mut Marker) {
        self.places.retain(|place| {
            let Some(place) = place.upgrade() else {
                return false;
            };
            // SAFETY: the place is this runtime's.
            let Saved { frames, printing } = unsafe { &*place.saved.get() };
            frames.iter().for_each(|frames| frames.mark(marker));
            printing.iter().for_each(|&object| marker.mark(object));
            true
        });
    }
}

impl HostCall<'_> {
    /// The failure for this function to return, so that its run is parked.
    #[inline]
    pub fn park(&mut self, request: Box<dyn Any + Send>) -> Failure {
        if !self.runtime.may_park() {
            return self.cannot_park();
        }
        // Like any other, this function was not cut short.
        if let Err(stop) = self.runtime.poll() {
            return stop;
        }
        let parking = &mut self.runtime.parking;
        match &parking.current {
            // SAFETY: the runtime has the continuation while the run goes on.
            Some(run) => unsafe { *run.0.request.get() = (self.id, request) },
            None => parking.current = Some(parking.new_continuation((self.id, request))),
        }
        (parking.signal.take()).unwrap_or_else(|| FailureKind::Parked.into())
    }

    #[cold]
    fn cannot_park(&self) -> Failure {
        let cause = match self.runtime.suspended.is_empty() {
            true => {
                "this call cannot: that takes `Function::start`, `call_async` or, for the top level, `start_async`"
            }
            false => "a host function that has called the script back cannot wait with it",
        };
        Failure::message(format!("`{}` has to wait, but {cause}", self.name()))
    }
}

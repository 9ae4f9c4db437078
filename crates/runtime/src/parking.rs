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
use std::cell::UnsafeCell;
use std::mem;
use std::sync::{Arc, Weak};

use mir::NativeId;
use rustc_hash::FxHashSet;

use crate::{Failure, FailureKind, HostCall, Marker, Outcome, Runtime};

/// The frames of a parked run, which only their back end can read.
pub trait Frames: Any + Send {
    /// Marks what the run will read again, as [`Roots`](crate::Roots) do.
    fn mark(&self, marker: &mut Marker);
}

/// A parked run. It outlives the runtime harmlessly.
pub struct Continuation {
    /// The host function that it waits for, and what that has left for the host.
    pub function: NativeId,
    pub request: Box<dyn Any + Send>,
    place: Arc<Place>,
}

/// Where a run's frames are while it is parked. It serves each time that the run parks.
struct Place {
    saved: UnsafeCell<Saved>,
    _counted: Arc<()>,
}

#[derive(Default)]
struct Saved {
    frames: Option<Box<dyn Frames>>,
    /// The objects that the run is in the middle of printing.
    printing: FxHashSet<u64>,
}

// SAFETY: the cell is opened only by whoever has the run's runtime to themselves.
unsafe impl Sync for Place {}

#[derive(Default)]
pub(crate) struct Parking {
    /// Whether the outermost run may park.
    is_allowed: bool,
    /// That run's place, once it has parked.
    current: Option<Arc<Place>>,
    request: Option<(NativeId, Box<dyn Any + Send>)>,
    places: Vec<Weak<Place>>,
    /// Each place has a clone of it.
    count: Option<Arc<()>>,
    /// The failure of the last parking, which saves the next an allocation.
    signal: Option<Failure>,
}

impl Runtime {
    /// Makes a run that may park, and gives its continuation if it does. To resume one, pass that
    /// continuation, and have `run` [take its frames](Self::unpark).
    ///
    /// # Safety
    ///
    /// The continuation must be one of this runtime's.
    #[inline]
    pub unsafe fn parkable(
        &mut self,
        resumed: Option<Continuation>,
        run: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<Option<Continuation>> {
        self.parking.current = resumed.map(|it| it.place);
        self.parking.is_allowed = true;
        let outcome = run(self);
        self.parking.is_allowed = false;
        let parked = (self.parking.current.take()).zip(self.parking.request.take());
        outcome?;
        Ok(parked.map(|(place, (function, request))| Continuation {
            function,
            request,
            place,
        }))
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
        let parking = &mut self.parking;
        parking.signal = Some(signal);
        let place = parking.current.take();
        let place = place.unwrap_or_else(|| parking.new_place());
        // SAFETY: the place is this runtime's.
        let saved = unsafe { &mut *place.saved.get() };
        saved.frames = Some(frames);
        mem::swap(&mut saved.printing, &mut self.printing);
        parking.current = Some(place);
    }

    /// The frames of the run that is being resumed. It panics unless they are an `F`.
    #[inline]
    pub fn unpark<F: Frames>(&mut self) -> Box<F> {
        let place = self.parking.current.as_ref();
        // SAFETY: the place is this runtime's.
        let saved = unsafe { &mut *place.expect("a run is being resumed").saved.get() };
        mem::swap(&mut saved.printing, &mut self.printing);
        let frames: Box<dyn Any> = saved.frames.take().expect("the run was parked");
        frames.downcast().expect("this back end has parked it")
    }
}

impl Parking {
    fn new_place(&mut self) -> Arc<Place> {
        let place = Arc::new(Place {
            saved: UnsafeCell::default(),
            _counted: self.count.get_or_insert_default().clone(),
        });
        // Dropped runs are removed before the list grows, which is amortised constant time.
        if self.places.len() == self.places.capacity() {
            self.places.retain(|it| it.strong_count() > 0);
            self.places.reserve(self.places.len());
        }
        self.places.push(Arc::downgrade(&place));
        place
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
        parking.request = Some((self.id, request));
        (parking.signal.take()).unwrap_or_else(|| FailureKind::Parked.into())
    }

    #[cold]
    fn cannot_park(&self) -> Failure {
        let cause = match self.runtime.suspended.is_empty() {
            true => "the host has made this call with neither `start` nor `call_async`",
            false => "a host function that has called the script back cannot wait with it",
        };
        Failure::message(format!("`{}` has to wait, but {cause}", self.name()))
    }
}

//! Stops that strike at a chosen place, so that a test can try every place without a clock.

use crate::Runtime;

/// Where a run is made to fail. Each counts from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ForcedStop {
    /// An interrupt at this poll. Machine code must have been compiled to count its polls.
    AtPoll(u64),
    /// No memory for this allocation or any later one. Turn on
    /// [collecting always](Runtime::set_collect_always) first, or few of them are counted.
    AtAllocation(u64),
    /// An interrupt at this check for cancellation, counted from the next unit that is compiled.
    AtCheck(u64),
}

impl Runtime {
    /// Makes the next run fail, if it gets that far.
    pub fn force_stop(&mut self, stop: ForcedStop) {
        self.forced_stop = Some(stop);
    }

    #[cold]
    pub(crate) fn arm_forced_stop(&mut self) {
        match self.forced_stop.take() {
            Some(ForcedStop::AtPoll(count)) => self.watch.flag.count_polls(count),
            Some(ForcedStop::AtAllocation(count)) => self.heap.ration_allocations(Some(count)),
            Some(ForcedStop::AtCheck(_)) | None => {}
        }
    }

    pub(super) fn arm_forced_cancellation(&mut self) {
        if let Some(ForcedStop::AtCheck(count)) = self.forced_stop {
            self.forced_stop = None;
            self.watch.flag.count_checks(count);
        }
    }
}

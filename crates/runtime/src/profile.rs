//! What a sampling profiler and the back ends share: a coarse clock, and the stacks that have had time.
//!
//! A timer on another thread [ticks](Recorder::tick) about once a millisecond. The time since the last
//! tick is then *unclaimed*, until the back end that is running [claims](Recorder::claim) it for its stack:
//!
//! ```text
//! timer      tick            tick     tick     tick            tick
//! back end   │ main:9 f:2    │ main:9 f:3 (sort) ──▶ claim     │ main:9 f:2
//!            claim 1 ms                              3 ms      claim 1 ms
//! ```
//!
//! So a tick that comes late, or several that go unseen, lose no time.
//!
//! To read 100,000 frames at each tick would slow the run. So a deep stack is read whole only now and then,
//! and other samples read its top and take the rest from that one.
//!
//! A run that is not profiled has no recorder, and only notes when it starts to collect or to compile.

use std::mem;
use std::ops::AddAssign;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use mir::{FuncId, NativeId, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::StopFlag;

/// How long the timer should wait between two ticks.
pub const PERIOD: Duration = Duration::from_millis(1);
/// So many frames can be read at every tick.
const FREE_FRAMES: usize = 1024;
/// Each frame beyond those puts off the next deep read by this much, some fifty times what it has cost.
const NANOS_PER_FRAME: u64 = 500;

/// What the thread of a run is busy with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Running,
    Collecting,
    Compiling,
}

/// Ends an [`Activity`] when it is dropped.
#[must_use]
pub struct ActivityGuard {
    flag: StopFlag,
    outer: u8,
}

/// Collects the samples of one run.
pub struct Recorder {
    flag: StopFlag,
    ticks: AtomicU64,
    /// The nanoseconds of each [`Activity`] that are unclaimed. Those of the compiler stay so.
    unclaimed: [AtomicU64; 3],
    /// The nanoseconds until a deep stack may be read whole again.
    deep_read_wait: AtomicU64,
    recording: Mutex<Recording>,
}

#[derive(Debug, Default)]
pub struct Recording {
    pub stacks: FxHashMap<Stack, Time>,
    pub compiling: Duration,
    pub sample_count: usize,
    /// The stacks of the JIT's present call, which still lack the frames below it.
    partial_stacks: FxHashMap<Stack, Time>,
    /// For each call, the last deep stack with it that was read whole.
    deep_stacks: FxHashMap<Location, Arc<[Location]>>,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Stack {
    /// Outermost first, as [`Recorder::locate`] gives them.
    pub frames: Vec<Location>,
    /// The native function that the last of them is calling.
    pub native: Option<NativeId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    /// Each tier may number its functions and their sites in its own way.
    pub tier: Tier,
    pub function: FuncId,
    pub site: Site,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tier {
    Vm,
    Jit,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Time {
    pub running: Duration,
    pub collecting: Duration,
}

impl StopFlag {
    /// Tells a profiler, if there is one, what the run is doing until the result is dropped.
    pub fn begin(&self, activity: Activity) -> ActivityGuard {
        let outer = self.context().activity.load(Relaxed);
        self.context().activity.store(activity as u8, Relaxed);
        let flag = self.clone();
        ActivityGuard { flag, outer }
    }
}

impl Drop for ActivityGuard {
    fn drop(&mut self) {
        self.flag.context().activity.store(self.outer, Relaxed);
    }
}

impl Recorder {
    /// For a run of the runtime that has this flag.
    pub fn new(flag: &StopFlag) -> Self {
        Self {
            flag: flag.clone(),
            ticks: AtomicU64::default(),
            unclaimed: Default::default(),
            deep_read_wait: AtomicU64::default(),
            recording: Mutex::default(),
        }
    }

    pub fn context(&self) -> &crate::abi::Context {
        self.flag.context()
    }

    /// Gives the time since the last tick to what the run is doing now.
    pub fn tick(&self, elapsed: Duration) {
        let (activity, nanos) = (
            self.context().activity.load(Relaxed),
            elapsed.as_nanos() as u64,
        );
        self.unclaimed[usize::from(activity)].fetch_add(nanos, Relaxed);
        (self.deep_read_wait).update(Relaxed, Relaxed, |wait| wait.saturating_sub(nanos));
        if activity != Activity::Compiling as u8 {
            self.ticks.fetch_add(1, Relaxed);
        }
    }

    /// It grows whenever there is more time to claim.
    #[inline]
    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    #[inline]
    pub fn has_unclaimed(&self) -> bool {
        let unclaimed = |activity| self.unclaimed[activity as usize].load(Relaxed);
        unclaimed(Activity::Running) | unclaimed(Activity::Collecting) != 0
    }

    /// It only touches atomics, so a signal handler may call it.
    pub fn claim(&self) -> Time {
        Time {
            running: self.take(Activity::Running),
            collecting: self.take(Activity::Collecting),
        }
    }

    fn take(&self, activity: Activity) -> Duration {
        Duration::from_nanos(self.unclaimed[activity as usize].swap(0, Relaxed))
    }

    /// How many frames a sample may read now. A signal handler may call it.
    pub fn max_frames(&self) -> usize {
        match self.deep_read_wait.load(Relaxed) {
            0 => usize::MAX,
            _ => FREE_FRAMES,
        }
    }

    /// The frames of a sample, from the addresses that it has read, innermost first.
    pub fn locate(
        &self,
        addresses: &[usize],
        locate: impl FnMut(usize) -> Option<Location>,
    ) -> Vec<Location> {
        let frames = Vec::from_iter(fold_recursion(addresses).into_iter().filter_map(locate));
        let Some((&innermost, callers)) = frames
            .split_last()
            .filter(|_| addresses.len() >= FREE_FRAMES)
        else {
            return frames;
        };
        let deep_stacks = &mut self.lock().deep_stacks;
        if addresses.len() > FREE_FRAMES {
            let wait = (addresses.len() - FREE_FRAMES) as u64 * NANOS_PER_FRAME;
            self.deep_read_wait.fetch_add(wait, Relaxed);
            let stack = Arc::<[_]>::from(callers);
            deep_stacks.extend(callers.iter().map(|&call| (call, stack.clone())));
            return frames;
        }
        // This is only the top of a stack. If its recursion has been read before, the rest is as it was.
        let below = |call| {
            let stack = deep_stacks.get(call)?;
            Some(&stack[..=stack.iter().position(|it| it == call)?])
        };
        let Some(known) = callers.first().and_then(below) else {
            self.deep_read_wait.store(0, Relaxed);
            return frames;
        };
        let new = callers.iter().filter(|it| !known.contains(it));
        known
            .iter()
            .chain(new)
            .copied()
            .chain([innermost])
            .collect()
    }

    pub fn record(&self, stack: Stack, time: Time) {
        *self.lock().stacks.entry(stack).or_default() += time;
    }

    /// As [`record`](Self::record), for the JIT, which cannot see the frames of a VM that has called it.
    pub fn record_partial(&self, stack: Stack, time: Time) {
        *self.lock().partial_stacks.entry(stack).or_default() += time;
    }

    /// Puts these frames below each partial stack. They are not asked for if there is none.
    pub fn complete(&self, callers: impl FnOnce() -> Vec<Location>) {
        let partial_stacks = mem::take(&mut self.lock().partial_stacks);
        if partial_stacks.is_empty() {
            return;
        }
        let callers = callers();
        for (mut stack, time) in partial_stacks {
            stack.frames.splice(..0, callers.iter().copied());
            self.record(stack, time);
        }
    }

    /// The time since the last tick, and any that is unclaimed, goes to a stack with no frames.
    pub fn finish(&self, since_last_tick: Duration) -> Recording {
        let sample_count = self.ticks() as usize;
        self.tick(since_last_tick);
        self.record(Stack::default(), self.claim());
        self.complete(Vec::new);
        Recording {
            compiling: self.take(Activity::Compiling),
            sample_count,
            ..mem::take(&mut self.lock())
        }
    }

    fn lock(&self) -> MutexGuard<'_, Recording> {
        (self.recording.lock()).unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes the address that each frame is at, innermost first, and gives them outermost first with each
/// call only once. `main a b a b a c` becomes `main a b c` if `a` and `b` each call from one place.
///
/// So a stack is never longer than the program, and still has every line that is waiting.
fn fold_recursion(addresses: &[usize]) -> Vec<usize> {
    let Some((&innermost, callers)) = addresses.split_first() else {
        return Vec::new();
    };
    let mut seen = FxHashSet::default();
    let callers = callers.iter().rev().copied().filter(|&it| seen.insert(it));
    callers.chain([innermost]).collect()
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        self.running += other.running;
        self.collecting += other.collecting;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn a_recursion_keeps_each_call_once_and_its_innermost_frame() {
        assert_eq!(fold_recursion(&[4, 2, 3, 2, 3, 2, 1]), [1, 2, 3, 4]);
        assert_eq!(fold_recursion(&[2, 3, 2, 1]), [1, 2, 3, 2]);
        assert_eq!(fold_recursion(&[]), [0; 0]);
    }

    #[test]
    fn a_deep_stack_is_read_whole_only_now_and_then() {
        let recorder = Recorder::new(&StopFlag::default());
        let location = |address: usize| Location {
            tier: Tier::Vm,
            function: FuncId(0),
            site: Site(address as u32),
        };
        let sample = |innermost: usize| {
            let stack = [&[innermost][..], &[3, 2].repeat(10_000), &[1]].concat();
            let read = &stack[..stack.len().min(recorder.max_frames())];
            let frames = recorder.locate(read, |address| Some(location(address)));
            (
                read.len(),
                Vec::from_iter(frames.iter().map(|it| it.site.0)),
            )
        };
        assert_eq!(sample(4), (20_002, vec![1, 2, 3, 4]));
        recorder.tick(MS);
        assert_eq!(sample(5), (FREE_FRAMES, vec![1, 2, 3, 5]));
        recorder.tick(10 * MS);
        assert_eq!(sample(6), (20_002, vec![1, 2, 3, 6]));

        // Another recursion is read whole at the next chance.
        assert_eq!(recorder.max_frames(), FREE_FRAMES);
        recorder.locate(&[7; FREE_FRAMES], |address| Some(location(address)));
        assert_eq!(recorder.max_frames(), usize::MAX);
    }

    #[test]
    fn a_tick_goes_to_the_innermost_activity() {
        let flag = StopFlag::default();
        let recorder = Recorder::new(&flag);
        let compiling = flag.begin(Activity::Compiling);
        recorder.tick(MS);
        assert!(!recorder.has_unclaimed());
        let collecting = flag.begin(Activity::Collecting);
        recorder.tick(2 * MS);
        drop(collecting);
        recorder.tick(4 * MS);
        drop(compiling);
        recorder.tick(8 * MS);

        let (running, collecting) = (8 * MS, 2 * MS);
        let expected = Time {
            running,
            collecting,
        };
        assert_eq!(recorder.claim(), expected);
        assert_eq!(recorder.claim(), Time::default());
        assert_eq!(recorder.finish(MS).compiling, 5 * MS);
    }
}

//! Whether the passes may spread their work over threads.
//!
//! Rayon starts its global pool the first time that it is given work outside any other, and the pool
//! never ends. That suits a command, but a library has no right to it. So a pass asks here first.

use std::cell::Cell;

thread_local! {
    static MAY_USE_THREADS: Cell<bool> = const { Cell::new(true) };
}

/// It may, except inside [`on_this_thread`].
pub fn may_use_threads() -> bool {
    MAY_USE_THREADS.get()
}

/// Runs some work whose passes keep to this thread.
pub fn on_this_thread<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            MAY_USE_THREADS.set(self.0);
        }
    }

    let _outer = Restore(MAY_USE_THREADS.replace(false));
    work()
}

//! One request to the compiler, and what may stop it.

use std::sync::Arc;

use runtime::{Budget, StopFlag};

use crate::Engine;
use crate::interrupt::{Watched, Watchlist};
use crate::loaded::Loaded;

/// All its steps share one budget, and an interrupt between two of them stops the next.
pub(crate) struct Job {
    pub(super) flag: StopFlag,
    pub(super) budget: Budget,
    _watched: (Watched, Option<Watched>),
}

impl Job {
    /// The handle of the engine stops it, and so does that of the script, if it is for one.
    pub(crate) fn new(engine: &Engine, script: Option<&Arc<Watchlist>>) -> Self {
        let flag = StopFlag::for_compiling(engine.options.limits);
        Self {
            _watched: (
                engine.watchlist.watch(&flag),
                script.map(|list| list.watch(&flag)),
            ),
            budget: Budget::new(&flag),
            flag,
        }
    }

    /// Ends a job that has made the program of this load, which is watched already. An interrupt that
    /// came too late to stop the compiler stops the top-level statements.
    pub(crate) fn hand_over(self, loaded: &Loaded) {
        if self.flag.poll().is_err() {
            loaded.instance.runtime.interrupt_handle().interrupt();
        }
    }
}

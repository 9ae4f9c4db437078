//! Stopping scripts from another thread.
//!
//! Whatever compiles or runs has a stop flag. For as long as it lasts, that flag is on the watchlist
//! of its engine and on that of its script, and a handle raises all the flags on one list.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use runtime::StopFlag;

use crate::{Engine, Script, ScriptBuilder};

/// Stops one [`Script`], or all those of an [`Engine`], from any thread. It may outlive them.
#[derive(Debug, Clone)]
pub struct InterruptHandle(Arc<Watchlist>);

/// The flags that one handle raises. That of a script is also what tells it from other scripts.
#[derive(Debug, Default)]
pub(crate) struct Watchlist(Mutex<Slots>);

#[derive(Debug, Default)]
struct Slots {
    flags: Vec<Option<runtime::InterruptHandle>>,
    free: Vec<usize>,
}

/// A flag's place on a watchlist, which it leaves when this is dropped.
pub(crate) struct Watched {
    list: Arc<Watchlist>,
    slot: usize,
}

impl InterruptHandle {
    /// Makes each of its scripts that is being compiled, started or run now fail with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind). Later calls are not affected.
    pub fn interrupt(&self) {
        let slots = self.0.slots();
        slots.flags.iter().flatten().for_each(|it| it.interrupt());
    }
}

impl Engine {
    /// A handle that stops this engine's scripts, whenever they were loaded.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(self.watchlist.clone())
    }
}

impl Script {
    /// A handle that stops this script and no other. It goes on working after a reload, and can stop
    /// the reload too.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(self.loaded.script.clone())
    }
}

impl ScriptBuilder {
    /// The script's [handle](Script::interrupt_handle), in time to stop its top-level statements. If
    /// it is used before they have begun, they never do.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.script.interrupt_handle()
    }
}

impl Watchlist {
    pub(crate) fn watch(self: &Arc<Self>, flag: &StopFlag) -> Watched {
        let mut slots = self.slots();
        let slot = slots.free.pop().unwrap_or_else(|| {
            slots.flags.push(None);
            slots.flags.len() - 1
        });
        slots.flags[slot] = Some(flag.interrupt_handle());
        let list = self.clone();
        Watched { list, slot }
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        let mut slots = self.list.slots();
        slots.flags[self.slot] = None;
        slots.free.push(self.slot);
    }
}

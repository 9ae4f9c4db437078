//! Stopping scripts from another thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// Stops the scripts of an [`Engine`](crate::Engine) from any thread. It may outlive the engine.
#[derive(Debug, Clone)]
pub struct InterruptHandle {
    scripts: Arc<Mutex<Vec<Weak<runtime::InterruptHandle>>>>,
}

impl InterruptHandle {
    /// Makes every script of the engine that is being compiled or run now fail with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind). Later calls are not affected.
    pub fn interrupt(&self) {
        self.scripts()
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|script| script.interrupt());
    }

    pub(crate) fn new() -> Self {
        Self {
            scripts: Arc::default(),
        }
    }

    /// Includes a script for as long as the result is kept.
    pub(crate) fn watch(&self, script: runtime::InterruptHandle) -> Arc<runtime::InterruptHandle> {
        let (script, mut scripts) = (Arc::new(script), self.scripts());
        if scripts.len() == scripts.capacity() {
            scripts.retain(|it| it.strong_count() > 0);
        }
        scripts.push(Arc::downgrade(&script));
        script
    }

    fn scripts(&self) -> MutexGuard<'_, Vec<Weak<runtime::InterruptHandle>>> {
        self.scripts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

//! Replacing a script's code while the host goes on using it.
//!
//! A reload builds a whole new [`Loaded`] beside the old one, and swaps them only once it has run.
//! So a failed reload has nothing to undo.

use crate::loaded::Loaded;
use crate::{Error, Script};

impl Script {
    /// Replaces the script by a new text, with fresh variables.
    ///
    /// The new text must compile, have every function that the host still holds from
    /// [`function`](Self::function), and run its top-level statements. Otherwise the old script goes
    /// on as it was.
    pub fn reload(&mut self, text: &str) -> Result<(), Error> {
        let old = &self.loaded.program.0;
        let program = old.engine.compile(&old.name, text)?;
        let mut next = Loaded::new(program, self.loaded.script.clone());
        let rebinding = self.rebind(&mut next)?;
        next.check_given()?;
        next.run_top_level()?;
        self.replace(next, rebinding);
        Ok(())
    }
}

//! Replacing a script's code while the host goes on using it.
//!
//! A reload builds a whole new [`Loaded`] beside the old one, and swaps them only once it has run. If it
//! keeps state, it compares the [outlines](outline) of the two programs, and then copies the
//! [variables] that fit. So after a failure the old script is as it was.

mod outline;
mod recipes;
mod report;
mod variables;

pub(crate) use self::outline::Outline;
pub use self::report::{LossReason, ReloadReport};
use self::variables::Carry;
use crate::loaded::Loaded;
use crate::{Error, Program, Script};

impl Script {
    /// Replaces the script by a new text, with fresh variables.
    ///
    /// The new text must compile, have every function that the host still holds from
    /// [`function`](Self::function), and run its top-level statements. Otherwise the old script goes
    /// on as it was.
    ///
    /// The variables that the host gave the script carry over, and so does the fuel that it has left.
    /// Its closures and its parked runs cannot be used afterwards.
    pub fn reload(&mut self, text: &str) -> Result<(), Error> {
        self.switch_to(self.compile_next(text)?, Carry::Given)
            .map(drop)
    }

    /// As [`reload`](Self::reload), but each top-level variable whose name and type are unchanged keeps
    /// its value. The report names those that could not.
    ///
    /// The new top-level statements run first, on fresh variables. A constant, which is a `let` without
    /// `mut` of a value that cannot change, takes its new value if its definition has been edited.
    ///
    /// ```
    /// let text = "let STEP = 1; let mut total = 0; fn add() -> Int { total += STEP; total }";
    /// let mut script = eldiro::Engine::new().load("total.eld", text)?;
    /// let add = script.function::<fn() -> i64>("add")?;
    /// assert_eq!(add.call(&mut script)?, 1);
    ///
    /// let report = script.reload_with_state(&text.replace("STEP = 1", "STEP = 10"))?;
    /// assert_eq!(report.kept(), ["total"]);
    /// assert_eq!(add.call(&mut script)?, 11);
    /// # Ok::<(), eldiro::Error>(())
    /// ```
    pub fn reload_with_state(&mut self, text: &str) -> Result<ReloadReport, Error> {
        self.switch_to(self.compile_next(text)?, Carry::All)
    }

    /// As [`reload_with_state`](Self::reload_with_state), from a program that has been compiled once for
    /// many scripts. From then on the script has the name, the host functions and the limits of that.
    pub fn reload_with_state_from(&mut self, program: &Program) -> Result<ReloadReport, Error> {
        let next = Loaded::new(program.clone(), self.loaded.script.clone());
        self.switch_to(next, Carry::All)
    }

    fn switch_to(&mut self, mut next: Loaded, carry: Carry) -> Result<ReloadReport, Error> {
        let rebinding = self.rebind(&mut next)?;
        let report = variables::start_after(&mut self.loaded, &mut next, carry)?;
        // The top level has had a full tank, as it does in a load.
        if let Some(fuel) = self.loaded.instance.runtime.fuel() {
            next.instance.runtime.set_fuel(fuel);
        }
        self.replace(next, rebinding);
        Ok(report)
    }
}

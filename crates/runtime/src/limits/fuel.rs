//! The tank of a program that is [metered](mir::fuel).
//!
//! The fuel is a global, which generated code counts down by itself. A native function cannot always
//! reach the globals, so for the length of its call the fuel moves to the stop flag, which it has at
//! hand wherever it polls.

use mir::GlobalId;

use crate::{Cx, FailureKind, Outcome, Runtime};

/// The most that the global holds. No run lasts long enough to use it up.
const MAX_IN_GLOBAL: u64 = i64::MAX as u64;

#[derive(Clone, Copy)]
pub(super) struct Tank {
    global: GlobalId,
    /// What did not fit in the global.
    excess: u64,
}

impl Runtime {
    /// The fuel that is left, unless the program is not metered.
    pub fn fuel(&self) -> Option<u64> {
        let tank = self.watch.tank?;
        Some(self.global(tank.global) + tank.excess)
    }

    /// It does nothing to a program that is not metered.
    pub fn set_fuel(&mut self, units: u64) {
        if let Some(tank) = &mut self.watch.tank {
            tank.excess = units.saturating_sub(MAX_IN_GLOBAL);
            self.globals[tank.global.index()] = units - tank.excess;
        }
    }

    /// Takes the global that has just been linked as the tank, and fills it.
    pub(crate) fn install_tank(&mut self, global: GlobalId) {
        self.watch.tank = Some(Tank { global, excess: 0 });
        self.set_fuel(self.watch.limits.fuel.unwrap_or(u64::MAX));
    }
}

impl Cx<'_> {
    /// Runs the part of a native's call in which [`Self::use_fuel`] counts.
    pub(crate) fn metering(&mut self, work: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let tank = self.runtime.watch.tank;
        let global = tank.expect("a metered program has a tank").global;
        let before = self.runtime.global(global);
        self.flag.set_fuel(Some(before));
        let outcome = work(self);
        let left = self.flag.fuel().unwrap_or(before);
        self.flag.set_fuel(None);
        let used = match &outcome {
            // The call may be made again after a collection, which must not show in the fuel.
            Err(failure) if failure.is_memory() => 0,
            Err(failure) if *failure.kind() == FailureKind::OutOfFuel => before,
            _ => before - left,
        };
        let fuel = &mut self.runtime.globals[global.index()];
        *fuel = fuel.saturating_sub(used);
        outcome
    }

    /// Pays for work that is about to be done. It is free in a program that is not metered.
    #[inline]
    pub(crate) fn use_fuel(&self, units: usize) -> Outcome<()> {
        self.flag.use_fuel(units)
    }
}

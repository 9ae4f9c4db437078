//! The limits on what a script may use, as it is compiled and as it runs.

use std::time::Duration;

use crate::{Engine, Error, Script, ScriptBuilder};

impl Engine {
    /// Limits the live objects of each script, and each value that the host takes from one, to so
    /// many bytes. Memory that an [`Opaque`](crate::Opaque) value owns indirectly is not counted.
    pub fn set_memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.options.limits.memory = Some(bytes);
        self
    }

    /// Limits the running time of each load, evaluation and call. Compiling has
    /// [its own limit](Self::set_compile_time_limit), and a host function is not cut short.
    ///
    /// All the time limits of a process share one thread, which starts with the first.
    pub fn set_time_limit(&mut self, limit: Duration) -> &mut Self {
        self.options.limits.time = Some(limit);
        self
    }

    /// Limits how deep calls may nest. An inlined call does not count, and the JIT counts by the
    /// stack that is used, so a script may get somewhat deeper.
    pub fn set_depth_limit(&mut self, calls: usize) -> &mut Self {
        self.options.limits.depth = calls;
        self
    }

    /// Gives each script a tank of so many units of fuel, which it uses up as it runs. Once that is
    /// empty, it fails with [`ErrorKind::FuelLimit`](crate::ErrorKind) until
    /// [`Script::set_fuel`] gives it more.
    ///
    /// The top-level statements and all later calls share the tank. The same script with the same
    /// input uses the same fuel in every run and on both back ends. A unit is about one step of the
    /// VM: a loop that adds up numbers takes some ten for each.
    pub fn set_fuel_limit(&mut self, units: u64) -> &mut Self {
        self.options.limits.fuel = Some(units);
        self
    }

    /// Limits the time that each load, evaluation, reload or request for a function spends compiling,
    /// and that of making the code of any one function at its first call. Going past it is an
    /// [`ErrorKind::TimeLimit`](crate::ErrorKind).
    pub fn set_compile_time_limit(&mut self, limit: Duration) -> &mut Self {
        self.options.limits.compiling.time = Some(limit);
        self
    }

    /// Limits the memory that each load, evaluation, reload or request for a function takes to
    /// compile, to about so many bytes. Going past it is an
    /// [`ErrorKind::MemoryLimit`](crate::ErrorKind).
    ///
    /// The compiler counts what it makes, so the limit strikes at the same size on every run.
    pub fn set_compile_memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.options.limits.compiling.memory = Some(bytes);
        self
    }
}

impl Script {
    /// The fuel that is left, or `None` if the engine had no [limit](Engine::set_fuel_limit) on it.
    /// What a call has used is the difference between this before and after.
    pub fn fuel(&self) -> Option<u64> {
        self.loaded.instance.runtime.fuel()
    }

    /// Replaces the fuel that is left by so many units, which may be more than the script began with.
    ///
    /// It is an error if the engine had no [limit](Engine::set_fuel_limit), because the script's code
    /// then counts nothing.
    pub fn set_fuel(&mut self, units: u64) -> Result<(), Error> {
        if self.fuel().is_none() {
            return Err(Error::mismatch(
                "the script counts no fuel: call `set_fuel_limit` on the engine before it is compiled",
            ));
        }
        self.loaded.instance.runtime.set_fuel(units);
        Ok(())
    }
}

impl ScriptBuilder {
    /// Starts the script with so much fuel in place of the engine's limit, as [`Script::set_fuel`] would.
    pub fn set_fuel(mut self, units: u64) -> Self {
        self.outcome = self.outcome.and_then(|()| self.script.set_fuel(units));
        self
    }
}

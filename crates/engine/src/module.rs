//! Compiled code, apart from any state that it runs on.

use std::sync::{Arc, OnceLock};

use mir::{Program, SiteData};
use runtime::{Failure, Tables};

use crate::jit;

/// A program's MIR with its bytecode and its machine code, which any number of
/// [instances](crate::Instance) can run at once, on any threads.
///
/// A module that is shared is immutable. It compiles a function for a back end when some instance
/// first calls it, but that cannot be observed, except as time. Whoever has a module to themselves
/// may have a [`Compiler`](crate::Compiler) append to it, which is how a REPL's program grows.
///
/// One that is shared grows by a clone, which shares its bytecode and machine code. Only the latest
/// clone may be appended to, and an instance may move on to that between any two runs.
#[derive(Default, Clone)]
pub struct Module {
    mir: Program,
    pub(crate) bytecode: vm::Code,
    pub(crate) machine_code: Arc<jit::Code>,
    /// Made by the first instance that links this version.
    pub(crate) tables: OnceLock<Tables>,
    /// How often it has been appended to, which tells an instance that it must link again.
    pub(crate) version: u64,
}

impl Module {
    /// An empty module whose machine code can be made to stop at a
    /// [chosen poll](runtime::ForcedStop::AtPoll).
    pub fn counting_polls() -> Self {
        Self {
            machine_code: Arc::new(jit::Code::counting_polls()),
            ..Self::default()
        }
    }

    pub fn mir(&self) -> &Program {
        &self.mir
    }

    /// The call trace of a failure in its code, innermost first.
    pub fn trace(&self, failure: &Failure) -> impl Iterator<Item = &SiteData> {
        (failure.trace().iter()).flat_map(|&(function, site)| self.mir[function].trace(site))
    }

    /// It is greater in a module that has been appended to since.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    /// `append` must leave alone whatever a back end may have seen.
    pub(crate) fn append<T>(&mut self, append: impl FnOnce(&mut Program) -> T) -> T {
        let result = append(&mut self.mir);
        self.bytecode.grow(&self.mir);
        self.tables.take();
        self.version += 1;
        result
    }
}

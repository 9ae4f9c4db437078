//! Compiled code, apart from any state that it runs on.

use mir::Program;

use crate::jit;

/// A program's MIR with its bytecode and its machine code, which any number of
/// [instances](crate::Instance) can run at once, on any threads.
///
/// A module that is shared is immutable. It compiles a function for a back end when some instance
/// first calls it, but that cannot be observed, except as time. Whoever has a module to themselves
/// may have a [`Compiler`](crate::Compiler) append to it, which is how a REPL's program grows.
#[derive(Default)]
pub struct Module {
    mir: Program,
    pub(crate) bytecode: vm::Code,
    pub(crate) machine_code: jit::Code,
    /// How often it has been appended to, which tells an instance that it must link again.
    pub(crate) version: u64,
}

impl Module {
    /// An empty module whose machine code can be made to stop at a
    /// [chosen poll](runtime::ForcedStop::AtPoll).
    pub fn counting_polls() -> Self {
        Self {
            machine_code: jit::Code::counting_polls(),
            ..Self::default()
        }
    }

    pub fn mir(&self) -> &Program {
        &self.mir
    }

    /// `append` must leave alone whatever a back end may have seen.
    pub(crate) fn append<T>(&mut self, append: impl FnOnce(&mut Program) -> T) -> T {
        let result = append(&mut self.mir);
        self.bytecode.grow(&self.mir);
        self.version += 1;
        result
    }
}

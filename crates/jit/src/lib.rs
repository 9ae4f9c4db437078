//! Compiles MIR to machine code with Cranelift, and runs it: a method-at-a-time JIT.
//!
//! The machine code of a program is a [`Code`], which any number of runtimes share. Each runs it
//! through a [`Jit`] of its own. The first call of `fn double(x: Int) -> Int { x * 2 }` goes so:
//!
//! 1. `plan` decides which locals live in registers and which in the frame.
//! 2. `translate` writes Cranelift's IR: a multiplication, and a branch for its overflow.
//! 3. `compile` has Cranelift make machine code, and `memory` makes that executable.
//! 4. `run` switches to a stack of the JIT's, and calls the code through a trampoline from `glue`.
//!
//! What holds of all generated code:
//!
//! - It holds no address of a runtime. One register, which Cranelift calls *pinned*, points at the
//!   [`Context`](runtime::abi::Context) of the runtime that is running it.
//! - It checks its depth, and never traps: every operation that can fail is guarded by a branch.
//! - Whatever it cannot do itself is a `Request` to Rust, made at a numbered safepoint that knows
//!   its place in the source and where the live references are.
//! - No status is returned through calls. A failure reads its trace from the frame pointers and
//!   abandons the stack, on which nothing needs dropping. A run that parks is copied off it.
//!
//! The JIT knows nothing of source types, and trusts the MIR as the runtime trusts its words. It
//! is internal to Eldiro, and is empty on the targets that it does not support.

#![cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little", not(windows))
))]

mod carried;
mod compile;
mod glue;
mod listing;
mod machine;
mod memory;
mod parked;
mod plan;
mod profile;
mod run;
mod safepoint;
mod serve;
mod stack;
mod translate;

pub use compile::Code;
pub use listing::{cranelift_ir, disassemble};
pub use machine::is_supported;
pub use profile::Sampler;
pub use run::Jit;

/// Whether the machine [is supported](is_supported), and this process may make code to run. A
/// sandbox may forbid that, and may do so at any time, so the answer is not kept.
pub fn is_available() -> bool {
    is_supported() && memory::can_be_executable()
}

//! Compiles MIR to register bytecode, and runs it.
//!
//! - A register is a bare word. Which registers hold references is known for each instruction, and
//!   nowhere stored with the values.
//! - A function is compiled when it is first called, from its own MIR alone, in linear time.
//! - Calls use a stack that the VM owns, so no program can overflow the host's.
//!
//! The VM knows no source types, and trusts the MIR to be well formed and the arguments of a call
//! to fit its signature. That is why the crate is internal to Eldiro.

mod bytecode;
mod compile;
mod instr;
mod listing;
mod machine;
#[cfg(test)]
mod tests;
mod trace;

pub use listing::{Line, disassemble, lines};
pub use machine::Vm;
pub use trace::{Change, Resume, Step};

//! Compiles MIR to bytecode, and runs it on a register machine.
//!
//! A register machine names its operands where a stack machine would push and pop them, so it runs
//! fewer instructions (Ierusalimschy, de Figueiredo and Celes, "The Implementation of Lua 5.0",
//! 2005). The body of `fn add(a: Int, b: Int) -> Int { a + b }` is one addition of two registers and
//! a return. `eldiro show bytecode` lists it.
//!
//! The bytecode of a program is a [`Code`], which any number of runtimes share. Each runs it through
//! a [`Vm`] of its own.
//!
//! - A register is a bare word. Which registers hold references is known for each instruction, and
//!   nowhere stored with the values.
//! - A function is compiled when it is first called, from its own MIR alone, in linear time.
//! - It can count its work, and hand a call that is hot to an [`UpperTier`].
//! - It can run a call in stretches, as a [`Debuggee`].
//! - Calls use a stack that the VM owns, so no program can overflow the host's.
//!
//! The VM knows no source types, and trusts the MIR to be well formed and the arguments of a call
//! to fit its signature. That is why the crate is internal to Eldiro.

mod bytecode;
mod compile;
mod flow_graph;
mod instr;
mod listing;
mod machine;
#[cfg(test)]
mod tests;
mod trace;

pub use flow_graph::{BasicBlock, Edge, FlowGraph, flow_graph};
pub use listing::disassemble;
pub use machine::{Code, Debuggee, Frame, HotCall, Place, UpperTier, Vm, Watch, Waypoint};
pub use trace::{Change, Changes, Resume, Step};

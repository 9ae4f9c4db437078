//! Compiles a numeric function to a Vulkan 1.1 compute shader, in the SPIR-V format.
//!
//! The *kernel* `fn double(x: Float) -> Float { x * 2.0 }` becomes a module of two functions. One is
//! `double` itself. The other is the entry point, which each invocation runs with its own index `i`:
//!
//! ```text
//! if i >= input.len() || i >= output.len() { return }
//! output[i] = double(input[i])
//! ```
//!
//! 1. `needs` says how the MIR must be built and optimised, for a machine with no heap.
//! 2. `semantics` rewrites whatever can fail on the CPU into what a shader does instead. The
//!    optimiser comes later, so it cannot assume a failure that will not happen.
//! 3. `check` rejects what a shader cannot do, as it was written.
//! 4. The optimiser turns structs into locals and iterators into loops, and `check` rejects those that
//!    are left.
//! 5. `emit` builds each function on its own, and `link` joins them in a fixed order.
//!
//! The format is defined by the Khronos Group's *SPIR-V Specification*. The crate sees only the MIR,
//! never talks to a device, and is internal to Eldiro.

#![forbid(unsafe_code)]

mod check;
mod emit;
mod error;
mod link;
mod needs;
mod piece;
mod remainder;
mod semantics;

use diagnostics::{Diagnostic, FileId};
use mir::{FuncId, Function, Program, Site};
use rayon::prelude::*;
use rspirv::binary::{Assemble, Disassemble};
use rustc_hash::FxHashSet;

pub use crate::error::SignatureError;
pub use crate::needs::REPRESENTATION;

/// The number of indexes that one workgroup handles.
pub const WORKGROUP_SIZE: u32 = 64;

/// The function to apply to each index of the buffers.
#[derive(Debug, Clone)]
pub struct Kernel {
    pub function: FuncId,
    pub params: Vec<Element>,
    pub result: Element,
}

/// What a buffer holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Int,
    Float,
    Bool,
}

/// The size of a `Float`, in buffers and in arithmetic.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Double,
    Single,
}

/// What the MIR does not say about a program.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub precision: Precision,
    pub is_library: &'a dyn Fn(FileId) -> bool,
}

impl Environment<'_> {
    fn is_in_library(self, function: &Function) -> bool {
        let span = function.sites[Site::ENTRY.index()].span;
        span.is_some_and(|span| (self.is_library)(span.file))
    }
}

/// A SPIR-V module whose entry point is `main`.
#[derive(Debug)]
pub struct Shader(rspirv::dr::Module);

impl Shader {
    /// The contents of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let words = self.0.assemble();
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    pub fn disassemble(&self) -> String {
        self.0.disassemble() + "\n"
    }
}

/// The program must not have been optimised, and must hold the scripts that set its constants.
pub fn compile(
    env: Environment<'_>,
    mut program: Program,
    kernel: &Kernel,
) -> Result<Shader, Box<Diagnostic>> {
    semantics::rewrite(env, &mut program);
    let reached = check::as_written(env, &program, kernel.function)?;
    keep_only(&mut program, &reached);
    needs::optimizer().run(&mut program, 0);
    let functions = check::as_optimized(env, &program, kernel.function)?;

    let can_stop = emit::functions_that_can_stop(&program, &functions);
    let emit = cancellation::carry(|&id| emit::function(&program, &can_stop, id));
    let pieces = functions.par_iter().map(emit);
    let main = emit::main(&program, kernel);
    Ok(Shader(link::module(main, pieces.collect(), env.precision)))
}

/// Empties the other functions, so that the optimiser spends no time on the rest of the script.
fn keep_only(program: &mut Program, kept: &[FuncId]) {
    let kept = FxHashSet::from_iter(kept.iter().map(|id| id.index()));
    for (index, function) in program.functions.iter_mut().enumerate() {
        if !kept.contains(&index) {
            function.body = semantics::stop(Site::ENTRY);
        }
    }
}

//! Rewrites the MIR so that it does the same with less work. This crate is internal to Eldiro.

#![forbid(unsafe_code)]

/// What is known about the functions of one program.
#[derive(Debug, Default)]
pub struct Optimizer {}

impl Optimizer {
    /// Rewrites `program.functions[first_new..]` in place, keeping every id and signature.
    pub fn run(&mut self, _program: &mut mir::Program, _first_new: usize) {}
}

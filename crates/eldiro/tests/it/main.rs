//! The binary as its users meet it: through arguments, pipes, files and a terminal.

#![cfg(test)]

mod bad_input;
mod check;
mod command_line;
#[cfg(feature = "dap")]
mod dap;
mod debug;
mod examples;
mod files;
mod fixes;
mod fmt;
mod hosts;
mod large_functions;
mod library;
mod limits;
mod lox;
#[cfg(feature = "lsp")]
mod lsp;
mod memory;
mod options;
mod profile;
mod repl;
mod run;
mod show;
mod skip_pass;
#[cfg(feature = "spirv")]
mod spirv;
mod steps;
#[cfg(unix)]
mod streams;
mod support;
#[cfg(target_os = "linux")]
mod system;
#[cfg(unix)]
mod terminal;
mod test_command;
mod tiers;
mod trace;

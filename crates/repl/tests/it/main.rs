//! The REPL with no terminal and no file system.

mod conversation;
mod forms;
mod inputs;
mod looking;
mod memory;
mod save;

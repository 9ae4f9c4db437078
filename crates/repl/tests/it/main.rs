//! The REPL with no terminal and no file system.

mod conversation;
mod inputs;
mod memory;
mod save;

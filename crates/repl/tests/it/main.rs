//! The REPL with no terminal and no file system.

mod conversation;
mod memory;
mod save;

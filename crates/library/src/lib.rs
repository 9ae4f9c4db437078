//! The standard library, as Eldiro source text, and the effects of its functions.
//!
//! ```text
//! eld/string.eld    fn trim(self) -> String              declares a native function
//! functions.rs      StringTrim = "String::trim": [];     says that it has no effects
//! ```
//!
//! This crate is data only: it knows nothing of the compiler, which parses a file when a program
//! first needs it. It is internal to Eldiro. Library files may do what programs may not:
//!
//! - A `fn` with no body is an [`Intrinsic`], which becomes MIR directly, or a [`Native`] function
//!   of the runtime. `functions.rs` lists both, with their effects.
//! - A name that starts with `_` is hidden from programs.
//! - `impl` may name a built-in type, and a function in it with an upper-case name is a constant.
//! - A `struct` with no braces is a Rust value.
//!
//! Intrinsics such as `List::_get` check nothing, so memory safety rests on these files. A callback,
//! a `cmp` or a `to_string` may change any collection that the program can reach: an index is
//! checked again after one has run, unless the list is the library's own.

#![forbid(unsafe_code)]

mod functions;

pub use functions::{Effect, Intrinsic, Native, WRITTEN_IN_ELDIRO, effects};

/// One source file of the library.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct File {
    /// Its module path: `prelude`, `list`, `std::io`.
    pub name: &'static str,
    pub source: &'static str,
}

impl File {
    /// Its name after `std::`, if it is a module that programs may use.
    pub fn std_name(&self) -> Option<&'static str> {
        self.name
            .strip_prefix("std::")
            .filter(|name| !name.starts_with('_'))
    }
}

macro_rules! files {
    ($($own:literal),*; std: $($std:literal),*) => {
        &[
            $(File { name: $own, source: include_str!(concat!("../eld/", $own, ".eld")) },)*
            $(File {
                name: concat!("std::", $std),
                source: include_str!(concat!("../eld/std/", $std, ".eld")),
            },)*
        ]
    };
}

/// The prelude, then the methods of each built-in type, then the modules of `std`.
pub const FILES: &[File] = files!(
    "prelude", "int", "float", "char", "string", "list", "bytes", "range", "map", "set", "option", "result",
    "ordering", "iter";
    std: "io", "fs", "path", "env", "process", "time", "random", "collections", "json", "csv",
    "regex", "_data", "_sort"
);

/// The index of the prelude in [`FILES`].
pub const PRELUDE: usize = 0;

/// The index in [`FILES`] of the file with this name.
pub fn find(name: &str) -> Option<usize> {
    FILES.iter().position(|file| file.name == name)
}

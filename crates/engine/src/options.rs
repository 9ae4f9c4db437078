//! How code is compiled and run, and what it may touch.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;

use optimizer::passes::PassSet;
use runtime::{Capabilities, Limits, stdio};

use crate::jit;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub engine: Engine,
    /// The most threads to compile on. `None` uses the caller's rayon pool, and 1 its thread.
    pub jobs: Option<NonZeroUsize>,
    pub optimize: bool,
    /// The passes that the optimiser leaves out.
    pub skipped_passes: PassSet,
    /// Collects garbage at every allocation, to expose a missing root.
    pub collect_always: bool,
    /// Collects very often and in tiny increments, and checks each result, to expose a missing
    /// write barrier. It overrides `collect_always`.
    pub check_barrier: bool,
    pub limits: Limits,
}

/// What runs the code. All give the same results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Engine {
    Vm,
    /// Where it is not [available](Self::is_available), the VM runs instead.
    Jit,
    /// A [whole program](crate::Session::run_program) runs in [tiers](crate::Tiers), and other code as for `Jit`.
    #[default]
    Auto,
}

/// A program's ties to the world. By default it has none, and its output is thrown away.
pub struct Host {
    pub capabilities: Capabilities,
    pub out: Box<dyn Write + Send>,
    pub err: Box<dyn Write + Send>,
    /// Whether `out` may be held back until a run ends, reads input or writes to `err`.
    pub is_buffered: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            jobs: None,
            optimize: true,
            skipped_passes: PassSet::default(),
            collect_always: false,
            check_barrier: false,
            limits: Limits::default(),
        }
    }
}

impl Engine {
    /// Whether this build can make code for it on this machine.
    pub fn is_supported(self) -> bool {
        self == Self::Vm || jit::is_supported()
    }

    /// Whether this process may also run that code.
    pub fn is_available(self) -> bool {
        self == Self::Vm || jit::is_available()
    }
}

impl Host {
    /// All that this process may do, with its standard streams.
    pub fn process(args: Vec<String>) -> Self {
        Self {
            capabilities: Capabilities {
                files: true,
                environment: true,
                exit: true,
                processes: true,
                stdin: true,
                args,
                ..Capabilities::default()
            },
            out: Box::new(stdio::Stdout::default()),
            err: Box::new(stdio::Stderr::default()),
            is_buffered: !io::stdout().is_terminal(),
        }
    }
}

impl Default for Host {
    fn default() -> Self {
        Self {
            capabilities: Capabilities::default(),
            out: Box::new(io::sink()),
            err: Box::new(io::sink()),
            is_buffered: true,
        }
    }
}

//! How a run has stopped, which decides where it goes on and what may be run meanwhile.

use runtime::Failure;

pub(super) struct Halt {
    pub(super) kind: HaltKind,
    pub(super) safety: Safety,
}

pub(super) enum HaltKind {
    /// Before a statement or an instruction.
    Stepped,
    /// The same, but nobody chose the place, which stays hidden if it is in the library.
    Paused,
    /// Straight after a call. The next instruction may belong to the next statement, which is yet to be reached.
    Returned,
    Failed(Failure),
}

/// What an expression may do at a stop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Safety {
    /// Nothing, as a value of several words may be half written.
    Torn,
    /// It may read, but the code that has stopped may rely on a check that it has just made.
    ReadOnly,
    /// Whatever a statement of the program could do there.
    Free,
}

impl Safety {
    /// Between two statements.
    pub(super) fn at(is_library: bool) -> Self {
        match is_library {
            true => Self::ReadOnly,
            false => Self::Free,
        }
    }
}

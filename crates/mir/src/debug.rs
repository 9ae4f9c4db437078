//! The statements that only a debugger needs.
//!
//! Code without them gives no place to stop: `let n = 5` takes no instruction at all. And a variable
//! that is not read again gives up its register, although a person may still ask for it.
//!
//! ```text
//! let a = x + 1          point 0
//! let b = 5              a%1 = x%0 + 1
//! print(b)               pin a%1
//!                        point 1
//!                        point 2
//!                        call print(5)
//! ```
//!
//! They are built with the rest of the debug information, and [stripped](strip) from all code but the
//! debugger's own copy. So neither the optimiser nor the JIT meets one.

use crate::walk::retain;
use crate::{Function, Local, Operand, StmtKind, walk};

#[derive(Debug, Clone, PartialEq)]
pub enum DebugOp {
    /// A *sequence point*: a statement of the source starts here. No other in the program has its number.
    Point(u32),
    /// These words are variables, so their locals must keep their values until the function returns,
    /// and over a `yield`.
    Pin(Vec<Operand>),
}

/// In order, and each once.
pub fn pinned_locals(function: &Function) -> Vec<Local> {
    let mut locals = Vec::new();
    walk(&function.body, |stmt| {
        if let StmtKind::Debug(DebugOp::Pin(words)) = &stmt.kind {
            locals.extend(words.iter().filter_map(|word| word.as_local()));
        }
    });
    locals.sort_unstable();
    locals.dedup();
    locals
}

pub fn strip(function: &mut Function) {
    retain(&mut function.body, |kind| {
        !matches!(kind, StmtKind::Debug(_))
    });
}

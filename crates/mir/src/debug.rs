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

use crate::{Function, Operand, StmtKind, walk::retain};

#[derive(Debug, Clone, PartialEq)]
pub enum DebugOp {
    /// A *sequence point*: a statement of the source starts here. No other in the program has its number.
    Point(u32),
    /// These words are variables, so their locals must keep their values until the function returns. It
    /// counts as a read, which is how a generator comes to keep them over a `yield`.
    Pin(Vec<Operand>),
}

pub fn strip(function: &mut Function) {
    retain(&mut function.body, |kind| {
        !matches!(kind, StmtKind::Debug(_))
    });
}

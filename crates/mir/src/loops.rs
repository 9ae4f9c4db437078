//! Analyses of counted loops, by which machine code runs them faster than they are written.
//!
//! ```text
//! loop '0 {                        a *counted* loop: `i` moves in equal steps towards `n`
//!     if i >= n { break '0 }
//!     x = from[i]                  its checks cannot fail while `i` stays inside both lists
//!     to[i] = x *. 2.0             and no iteration needs the result of another
//!     i = i +% 1
//! }
//! ```
//!
//! Such a loop runs in *strips* of up to [`STRIP`] iterations, and polls only between them. A strip may
//! be handed to a second version of the loop, behind a [`Guard`] that tests once what each iteration
//! would test. That version is a copy [without those checks](Version), or a [`Kernel`] of vector
//! instructions. Three rules keep it from being noticed:
//!
//! - It starts only after the loop as written has finished an iteration. So whatever every iteration
//!   computes alike has been computed, and whatever every iteration indexes is a list.
//! - It runs whole iterations, and leaves every live local as they would have.
//! - What it is not sure of, it leaves to the loop as written, which so reports the failure.
//!
//! The statements never change, so an interpreter pays nothing. The optimiser only notes a
//! [`Strategy`] on the loop's site. A back end repeats the analysis on the code that it is given, and
//! so trusts no pass that has run in between.

mod counted;
mod graph;
mod guard;
mod iteration;
mod kernel;
mod refusal;
mod version;

use std::cell::OnceCell;

pub use self::counted::{CountedLoop, Induction};
pub use self::graph::{Graph, Node, NodeId, Place};
pub use self::guard::{Guard, Stream, Window};
pub use self::kernel::{Hazard, Kernel, Reciprocal, Sum};
pub use self::refusal::Refusal;
pub use self::version::Version;
use crate::liveness::{BitSet, Liveness, Precision, Tracked};
use crate::{Function, Label, Local, Usage};

/// The most iterations between two polls. They take well under a millisecond.
pub const STRIP: i64 = 1 << 14;
/// Fewer iterations than this do not repay a guard.
pub const MIN_GUARDED_ITERATIONS: i64 = 16;
/// Liveness follows at most this many locals. The others count as live.
const MAX_TRACKED: usize = 1024;

/// How machine code should run a loop. It is advice, and never changes what the loop does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    AsWritten,
    StripMined,
    Versioned,
    Vectorized,
}

impl Strategy {
    /// What a listing says after the loop's label.
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::AsWritten => "",
            Self::StripMined => " in strips",
            Self::Versioned => " versioned",
            Self::Vectorized => " vectorized",
        }
    }
}

/// Which locals the loops of a function carry into an iteration. It is found when first asked for.
pub struct Carried<'a> {
    function: &'a Function,
    found: OnceCell<(Usage, Tracked, Vec<BitSet>)>,
}

impl<'a> Carried<'a> {
    pub fn new(function: &'a Function) -> Self {
        let found = OnceCell::new();
        Self { function, found }
    }

    /// Whether a local that the loop assigns may be read before it is assigned again.
    fn contains(&self, label: Label, local: Local) -> bool {
        let (usage, tracked, at_tops) = self.found.get_or_init(|| {
            let (function, usage) = (self.function, Usage::new(self.function));
            let reassigned = function.local_ids().filter(|&it| usage.is_reassigned(it));
            let tracked = Tracked::new(function, reassigned, MAX_TRACKED);
            let mut liveness = Liveness::new(function, &tracked, Precision::Conservative);
            liveness.visit(function, |_, _| {});
            let labels = (0..function.label_count).map(Label);
            let at_tops = labels.map(|it| liveness.at_top(it).clone()).collect();
            (usage, tracked, at_tops)
        });
        usage.is_reassigned(local) && !tracked.is_dead(local, &at_tops[label.index()])
    }
}

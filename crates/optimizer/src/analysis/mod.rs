//! Questions about code, which change nothing.

pub(crate) mod bounds;
pub(crate) mod effects;
pub(crate) mod fold;
pub(crate) mod iterators;
pub(crate) mod trail;

/// Liveness follows at most this many locals at a time, so that a set is a few words in a function
/// of any size. The others count as live everywhere.
pub(crate) const MAX_TRACKED: usize = 1024;

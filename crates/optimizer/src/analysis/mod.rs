//! Questions about code, which change nothing.

pub(crate) mod bounds;
pub(crate) mod effects;
pub(crate) mod fold;
pub(crate) mod interval;
pub(crate) mod liveness;
pub(crate) mod trail;
pub(crate) mod usage;

//! What the fuzz targets share.

mod files;
mod mutation;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fastrand::Rng;

pub use files::project_files;
pub use mutation::{cross, graft, mutate};

/// The input decides a target's choices, so that a finding can be run again.
pub fn rng_for(text: &str) -> Rng {
    Rng::with_seed(BuildHasherDefault::<DefaultHasher>::new().hash_one(text))
}

/// Whether a program is sure to do the same on each run.
pub fn is_repeatable(text: &str) -> bool {
    !text.contains("time") && !text.contains("from_entropy")
}

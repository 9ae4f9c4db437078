//! What a shader needs from the stages before this one, which know nothing of shaders.
//!
//! A shader has no heap and no globals. A record or a global that is left after optimising is an
//! error and not merely slow, so removing them is worth far more time and code than on a CPU.

use monomorph::Representation;
use optimizer::{Limit, Optimizer, Settings, passes};

/// How the program that is given to [`compile`](crate::compile) must have been built.
pub const REPRESENTATION: Representation = Representation {
    // With no heap to fall back on, the limit only stops types that double at every level.
    max_inline_words: 100,
    flattens_structs: true,
    // The checks read statements, and should blame a string or a closure where it is made.
    assigns_constants: true,
};

/// Whatever touches a record has to be inlined, so only this limit stops an explosion.
const MAX_INLINED: usize = 20_000;
/// Other functions are inlined only if they are short, since the driver has an inliner too.
const MAX_INLINED_BY_CHOICE: usize = 24;

pub(crate) fn optimizer() -> Optimizer {
    Optimizer::new(Settings {
        // These serve maps, lists, recursion and polls, none of which a shader has.
        skipped_passes: vec![
            passes::LOOKUPS,
            passes::PEEL,
            passes::INLINE_RECURSION,
            passes::INLINE_LISTS,
            passes::DEFOREST,
            passes::SLICES,
            passes::UNROLL,
            passes::VECTORIZE,
            passes::VERSION,
            passes::STRIP_MINE,
        ],
        max_iterations: 64,
        evaluation_fuel: 1 << 18,
        max_copied_slots: usize::MAX,
        inline_limit: |call| match call.callee_has_references {
            true => Limit::new(MAX_INLINED, "a callee that holds references"),
            false => Limit::new(MAX_INLINED_BY_CHOICE, "an ordinary call"),
        },
        max_inlined_size: MAX_INLINED,
        inline_budget: MAX_INLINED,
        inline_budget_per_statement: 0,
        inline_budget_for_generators: 0,
    })
}

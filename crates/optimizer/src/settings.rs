//! What the user of the optimiser can choose: which passes run, and how much each may spend.

use crate::inline::{self, CallSite, Limit};
use crate::passes::Pass;

/// The defaults suit code that is compiled just before it runs, where a call and an allocation are
/// cheap enough to keep when removing them would take much time or much code.
#[derive(Debug, Clone)]
pub struct Settings {
    pub skipped_passes: Vec<Pass>,
    /// How many times the restructuring passes may repeat over one function.
    pub max_iterations: usize,
    /// How many statements one call may run at compile time.
    pub evaluation_fuel: usize,
    /// A record that is copied between locals is replaced only if it has at most this many slots.
    pub max_copied_slots: usize,
    /// The largest callee that is worth inlining at a call.
    pub inline_limit: fn(&CallSite) -> Limit,
    /// The most that `inline_limit` ever gives. No copy is kept of a larger function.
    pub max_inlined_size: usize,
    /// How many statements any function may gain by inlining.
    pub inline_budget: usize,
    /// How many more it may gain for each statement of its own.
    pub inline_budget_per_statement: usize,
    /// How many more it may gain if it starts a generator. A chain of them is short to write, and
    /// only pays once all of it has been inlined.
    pub inline_budget_for_generators: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            skipped_passes: Vec::new(),
            max_iterations: 8,
            evaluation_fuel: 256,
            // Copying a larger record slot by slot would cost more than allocating it.
            max_copied_slots: 16,
            inline_limit: inline::default_limit,
            max_inlined_size: inline::LARGE,
            inline_budget: 2 * inline::LARGE,
            inline_budget_per_statement: 3,
            inline_budget_for_generators: 16 * inline::LARGE,
        }
    }
}

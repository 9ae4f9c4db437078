//! The table of passes, and the phases that put them in order.
//!
//! `driver.rs` walks the phases. `docs/extending.md` shows how to add a pass.

use std::ops::BitOr;
use std::str::FromStr;

use mir::Function;

use crate::{
    Context, barriers, coalesce, compact, dead_code, divisibility, evaluate, fast_forward, fuse,
    hoist, inline, lists, lookups, peel, propagate, records, resume, strategy, thread, three_way,
    tidy,
};

/// One transformation of a function. It takes any valid MIR and leaves valid MIR, so no pass needs
/// another to have run, and any of them can be [skipped](crate::Settings::skipped_passes).
#[derive(Debug, Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    /// What it does, in one line.
    pub purpose: &'static str,
    pub(crate) run: fn(&mut Context<'_>, &mut Function),
}

/// Defines a constant for each row, and the list of them all.
macro_rules! passes {
    ($($constant:ident: $name:literal, $run:path, $purpose:literal;)*) => {
        $(#[doc = $purpose]
        pub const $constant: Pass = Pass { name: $name, purpose: $purpose, run: $run };)*

        /// Every pass, once.
        pub const ALL: &[Pass] = &[$($constant),*];
    };
}

passes! {
    MERGE_STEPS: "merge-steps", crate::merge_steps::run, "Has each `continue` of a loop share its one step.";
    PROPAGATE: "propagate", propagate::run, "Reuses known values, and drops tests whose outcome is known.";
    EVALUATE: "evaluate", evaluate::run, "Runs a call with constant arguments at compile time.";
    DEAD_CODE: "dead-code", dead_code::run, "Removes assignments that nothing reads.";
    TIDY: "tidy", tidy::run, "Removes needless jumps, blocks and unreachable code.";
    COMPACT: "compact", compact::run, "Drops unused locals and labels, and renumbers the rest.";
    FUSE: "fuse", fuse::run, "Puts the body of a loop in place of each `yield` of its generator.";
    RECORDS: "records", records::run, "Keeps a record in locals when it does not escape.";
    THREAD: "thread", thread::run, "Sends a branch straight to the outcome of the next test.";
    INLINE: "inline", inline::run, "Replaces a call by the body of its callee.";
    INLINE_RESUME: "inline-resume", resume::run, "Keeps a generator in locals, and runs it where it is resumed.";
    FAST_FORWARD: "fast-forward", fast_forward::run, "Jumps over the iterations of a loop that only count.";
    INLINE_RECURSION: "inline-recursion", inline::run_on_recursion, "Inlines a small function into itself, once.";
    DEVIRTUALIZE: "devirtualize", crate::devirtualize::run, "Turns an indirect call with few targets into a choice of direct calls.";
    INLINE_LISTS: "inline-lists", lists::expose::run, "Inlines the functions that build and read a temporary list.";
    DEFOREST: "deforest", lists::deforest::run, "Makes one loop of the one that fills a list and the one that reads it.";
    SLICES: "slices", lists::slices::run, "Reads the elements of a slice in the list that it is of.";
    LOOKUPS: "lookups", lookups::run, "Searches a map once for a key that is used twice.";
    UNROLL: "unroll", crate::unroll::run, "Writes out a short inner loop whose number of iterations is known.";
    PEEL: "peel", peel::run, "Writes out the first iteration of a loop that repeats a read or sets a flag.";
    CHECKS: "checks", propagate::remove_checks, "Removes overflow and bounds checks that cannot fail.";
    DIVISIBILITY: "divisibility", divisibility::run, "Tests divisibility by a power of two with a mask.";
    THREE_WAY: "three-way", three_way::run, "Computes the result of `cmp` without a branch on which is less.";
    HOIST: "hoist", hoist::run, "Moves invariant work out of a loop.";
    SINK: "sink", crate::sink::run, "Puts off reading the words of a wide element until they are needed.";
    APPEND: "append", crate::strings::append::run, "Adds each piece to a string with no string of its own.";
    COALESCE: "coalesce", coalesce::run, "Gives both sides of a copy one local, and drops the copy.";
    IN_PLACE: "in-place", crate::strings::in_place::run, "Lengthens a string in place where nothing else refers to it.";
    VECTORIZE: "vectorize", strategy::vectorize, "Has machine code run several iterations of a loop in one instruction.";
    VERSION: "version", strategy::version, "Has machine code test a loop's checks ahead, and run a copy without them.";
    STRIP_MINE: "strip-mine", strategy::strip_mine, "Has machine code poll a counted loop once in many iterations.";
    BARRIERS: "barriers", barriers::run, "Removes the write barriers that could find nothing to do.";
}

/// An optimisation that is no pass over a function, as it chooses how types are laid out before any
/// MIR is built. It is here to be skipped by name like one.
pub const VALUE_STRUCTS: &str = "value-structs";

fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|pass| pass.name).chain([VALUE_STRUCTS])
}

/// Some of the passes, as a user names them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PassSet {
    /// One for each of the [`names`].
    bits: u64,
}

impl PassSet {
    pub fn contains(self, name: &str) -> bool {
        (names().position(|it| it == name)).is_some_and(|at| self.bits >> at & 1 == 1)
    }

    pub fn iter(self) -> impl Iterator<Item = Pass> {
        let passes = ALL.iter().enumerate();
        passes.filter_map(move |(at, &pass)| (self.bits >> at & 1 == 1).then_some(pass))
    }
}

impl BitOr for PassSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let bits = self.bits | other.bits;
        Self { bits }
    }
}

/// Reads one name, or several with commas between them. The error is a message for the user.
impl FromStr for PassSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut bits = 0;
        for name in text.split(',').map(str::trim) {
            let Some(at) = names().position(|it| it == name) else {
                let known = mir::print::commas(names());
                return Err(format!("there is no pass `{name}`; the passes are {known}"));
            };
            bits |= 1 << at;
        }
        Ok(Self { bits })
    }
}

/// Runs before all else on the functions that set top-level constants, to find their values.
pub(crate) const FIND_CONSTANTS: &[Pass] = &[MERGE_STEPS, PROPAGATE, EVALUATE];

/// Runs once, on the code as it was built.
pub(crate) const PREPARE: &[Pass] = &[MERGE_STEPS];

/// Runs next, and again whenever a later phase has made progress.
pub(crate) const SIMPLIFY: &[Pass] = &[PROPAGATE, EVALUATE, DEAD_CODE, TIDY, COMPACT];

/// Repeats while it makes progress, because each of these passes makes work for the others: inlining
/// `map` shows which closure it calls, inlining that closure keeps its environment from escaping,
/// and replacing the environment does the same for the variables that it captured.
pub(crate) const RESTRUCTURE: &[Pass] = &[FUSE, RECORDS, THREAD, INLINE];

/// Runs when restructuring finds no more work in a function with generators, and may make some more.
pub(crate) const LAST_RESORT: &[Pass] = &[FAST_FORWARD, INLINE_RESUME];

/// Runs when restructuring has inlined the closures of a chain of list methods.
pub(crate) const EXPOSE_LISTS: &[Pass] = &[INLINE_LISTS];

/// Runs when that finds no more work. The records that were in those lists may then not escape.
pub(crate) const REMOVE_LISTS: &[Pass] = &[DEFOREST, SLICES];

/// Runs once, when restructuring has shown how small the function really is.
pub(crate) const RECURSION: &[Pass] = &[INLINE_RECURSION];

/// Runs once the function has been copied for its callers, and so settles what they might know better.
pub(crate) const SETTLE_CALLS: &[Pass] = &[DEVIRTUALIZE];

/// Runs once, at the end. These passes make code quicker but harder to analyse, so callers inline
/// the function as it was before them. An overflow check, for one, tells that a counter cannot wrap.
pub(crate) const FINISH: &[Pass] = &[
    LOOKUPS,
    UNROLL,
    PEEL,
    CHECKS,
    EVALUATE,
    DIVISIBILITY,
    DEAD_CODE,
    TIDY,
    THREE_WAY,
    HOIST,
    SINK,
    APPEND,
    COALESCE,
    TIDY,
    IN_PLACE,
    COMPACT,
    VECTORIZE,
    VERSION,
    STRIP_MINE,
];

/// Runs on the state machine of a generator, once that has been [lowered](mir::generator::lower).
pub(crate) const AFTER_LOWERING: &[Pass] = &[PROPAGATE, DEAD_CODE, TIDY, COALESCE, COMPACT];

/// Runs last of all, on a function that has been given [write barriers](mir::barrier).
pub(crate) const AFTER_BARRIERS: &[Pass] = &[BARRIERS];

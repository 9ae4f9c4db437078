//! Takes top-level variables from one runtime to another, for a reload that keeps its state.
//!
//! Objects are [copied](copy), so the old runtime is only read. An opaque value cannot be. It gets an
//! empty object in the new heap, and moves into that once nothing else can fail. What the host gave
//! the script must move sooner, as the new top-level statements use it, and so it can move back:
//!
//! ```text
//! keep …, lend      the variables that the host gave
//!                   the new top level runs
//! keep …, finish    the script's own variables
//! ```
//!
//! A copy is made only for a variable that is [sure to be kept](survey), so each is reachable from one.
//! The new heap is collected only at the end of each of the two stages. A stage is like a run in that an
//! interrupt stops it, and that it has the time limit to itself.

mod copy;
mod rows;
mod survey;

use std::iter::zip;

use mir::GlobalId;
use mir::schema::Schema;

use crate::{Obj, Object, Outcome, Root, Runtime};
use copy::{Copier, Copies};
use survey::Survey;

/// A reload that is under way. Dropping it before it is finished leaves the old runtime as it was.
///
/// # Safety
///
/// Every method must be given the new runtime that this was made with, which must outlive it. Neither
/// runtime may be running, and after a failure the new one must not run again.
pub struct Transplant<'a> {
    old: &'a mut Runtime,
    copies: Copies,
    survey: Survey,
    /// Whether the clock of the present stage has been started.
    is_timed: bool,
    /// One for each of the first copies, whose opaque values have been lent.
    lent: Vec<Root>,
}

/// One top-level variable, as the two programs have it.
pub struct Variable<'a> {
    /// That of its type in the new program, with only opaque types sealed.
    pub schema: &'a Schema,
    pub old_words: &'a [GlobalId],
    pub new_words: &'a [GlobalId],
    /// Those of its new words whose values the optimiser has put into the code.
    pub folded_words: &'a [GlobalId],
    /// Whether the host gave it. It then has no fresh value to fall back on, so an opaque value
    /// goes along even if that holds closures.
    pub is_given: bool,
}

/// Why a variable must stay as the new program has made it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// The old value leads to code.
    Function,
    /// The new code was compiled for another value.
    Folded,
}

impl<'a> Transplant<'a> {
    /// Nothing must have been stored or run in the new runtime yet.
    pub fn new(old: &'a mut Runtime, new: &mut Runtime) -> Self {
        new.heap.succeed(&old.heap);
        Self {
            survey: Survey::new(old),
            old,
            copies: Copies::default(),
            is_timed: false,
            lent: Vec::new(),
        }
    }

    /// Gives a variable its old value, or else leaves it alone and says why. The new runtime must
    /// not run until the next [`lend`](Self::lend) or [`finish`](Self::finish).
    ///
    /// # Safety
    ///
    /// See [`Transplant`]. The variable must be set in the old runtime, and not have been kept before.
    /// But for the ids of layouts, the schema must describe that value too. The new runtime must have
    /// linked those layouts, and set the folded words.
    pub unsafe fn keep(
        &mut self,
        new: &mut Runtime,
        variable: &Variable<'_>,
    ) -> Outcome<Result<(), Obstacle>> {
        self.begin_stage(new)?;
        let mut words = Vec::from_iter(variable.old_words.iter().map(|&it| self.old.global(it)));
        // SAFETY: passed on from the caller.
        if unsafe { (self.survey).leads_to_code(self.old, new.stop_flag(), variable, &words)? } {
            return Ok(Err(Obstacle::Function));
        }
        let is_folded = |global: &GlobalId| variable.folded_words.contains(global);
        for (&global, word) in zip(variable.new_words, &mut words).filter(|it| is_folded(it.0)) {
            // SAFETY: both words are set, and have one type.
            if !unsafe { self.is_as_good(*word, new, global) } {
                return Ok(Err(Obstacle::Folded));
            }
            // The variable keeps its constant, so nothing would hold a copy of this object.
            if holds_reference(new, global) {
                *word = 0;
            }
        }
        let mut copier = Copier {
            old: self.old,
            new,
            schema: variable.schema,
            copies: &mut self.copies,
        };
        // SAFETY: passed on from the caller, and the survey has found no code.
        unsafe {
            let words = copier.copy(&words)?;
            for (&global, word) in zip(variable.new_words, words).filter(|it| !is_folded(it.0)) {
                new.set_global(global, word);
            }
        }
        Ok(Ok(()))
    }

    /// Whether a variable plainly has one value in both runtimes. Of objects, only strings and variants
    /// without fields are compared, and any others count as different.
    ///
    /// # Safety
    ///
    /// See [`Transplant`]. It must be set in both, and have one type.
    pub unsafe fn is_unchanged(
        &self,
        new: &Runtime,
        old_words: &[GlobalId],
        new_words: &[GlobalId],
    ) -> bool {
        // SAFETY: passed on from the caller.
        zip(old_words, new_words)
            .all(|(&old, &global)| unsafe { self.is_as_good(self.old.global(old), new, global) })
    }

    /// Lets the new runtime run with what has been kept so far. Call it once at most.
    ///
    /// # Safety
    ///
    /// See [`Transplant`].
    pub unsafe fn lend(&mut self, new: &mut Runtime) -> Outcome<()> {
        self.end_stage(new)?;
        // SAFETY: each copy is reachable from a variable, as nothing has run since it was kept.
        unsafe {
            self.lent = self.copies.words().map(|word| new.root(word)).collect();
            self.swap_opaque_values(0..self.lent.len());
        }
        Ok(())
    }

    /// Moves the remaining opaque values. If that succeeds, the old runtime must not run again.
    ///
    /// # Safety
    ///
    /// See [`Transplant`].
    pub unsafe fn finish(mut self, new: &mut Runtime) -> Outcome<()> {
        self.end_stage(new)?;
        // SAFETY: each of these copies is reachable from a variable, as in `lend`.
        unsafe { self.swap_opaque_values(self.lent.len()..self.copies.len()) };
        self.lent.clear();
        Ok(())
    }

    fn begin_stage(&mut self, new: &mut Runtime) -> Outcome<()> {
        // Until the stage ends, the fresh values are there beside the kept ones.
        new.heap.set_limit(None);
        match std::mem::replace(&mut self.is_timed, true) {
            true => Ok(()),
            false => new.watch.start_chore(),
        }
    }

    /// Drops the fresh values that the kept ones have replaced, and checks that the rest fits.
    fn end_stage(&mut self, new: &mut Runtime) -> Outcome<()> {
        self.begin_stage(new)?;
        new.heap.set_limit(new.limits().memory);
        let flag = new.stop_flag().clone();
        // SAFETY: these roots mark nothing.
        unsafe { new.try_collect(Some(&flag), &|_| {})? };
        self.is_timed = false;
        new.watch.finish_chore()?;
        new.heap.check_room(0)
    }

    /// Whether a word of the old runtime could stand for what a global of the new one holds.
    ///
    /// # Safety
    ///
    /// The two must have one type, and be null or live if that is a reference.
    unsafe fn is_as_good(&self, old_word: u64, new: &Runtime, global: GlobalId) -> bool {
        let new_word = new.global(global);
        if old_word == 0 || new_word == 0 || !holds_reference(new, global) {
            return old_word == new_word;
        }
        // SAFETY: passed on from the caller.
        match unsafe { (self.old.object(old_word), new.object(new_word)) } {
            (Object::String(a), Object::String(b)) => a == b,
            (Object::Record { tag, slots: [] }, Object::Record { tag: other, .. }) => tag == other,
            _ => false,
        }
    }

    /// # Safety
    ///
    /// The copies in the range must be live.
    unsafe fn swap_opaque_values(&mut self, range: std::ops::Range<usize>) {
        for (old, new) in self.copies.opaque_pairs(range) {
            // SAFETY: the old runtime has not collected, and nothing borrows a value between runs.
            unsafe { Obj::from_word(old).swap_opaque_values(Obj::from_word(new)) };
        }
    }
}

impl Drop for Transplant<'_> {
    fn drop(&mut self) {
        // SAFETY: these are rooted in the new runtime, which outlives this.
        unsafe { self.swap_opaque_values(0..self.lent.len()) };
    }
}

fn holds_reference(runtime: &Runtime, global: GlobalId) -> bool {
    runtime.tables.ref_globals.binary_search(&global).is_ok()
}

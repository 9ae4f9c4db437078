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

mod copy;

use mir::GlobalId;
use mir::schema::Schema;
use rustc_hash::FxHashSet;

use crate::{Obj, Outcome, Root, Runtime};
use copy::{Copier, Copies};

/// A reload that is under way. Dropping it before it is finished leaves the old runtime as it was.
///
/// # Safety
///
/// Every method must be given the new runtime that this was made with, which must outlive it. Neither
/// runtime may be running, and after a failure the new one must not run again.
pub struct Transplant<'a> {
    old: &'a mut Runtime,
    copies: Copies,
    /// The addresses of the roots of the old runtime's closures.
    closures: FxHashSet<usize>,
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
        let closures = old.heap.roots.borrow().iter().map(Root::address).collect();
        Self {
            old,
            copies: Copies::default(),
            closures,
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
        // Until its variable is assigned, a value is there twice. So the limit is checked at the end.
        new.heap.set_limit(None);
        let mut copier = Copier {
            old: self.old,
            new,
            schema: variable.schema,
            copies: &mut self.copies,
            closures: (!variable.is_given).then_some(&self.closures),
        };
        // SAFETY: passed on from the caller.
        let kept = unsafe { copier.keep(variable)? };
        // Every copy that is still listed is rooted, or is reachable from a variable that was kept.
        new.collect_if_due();
        Ok(kept)
    }

    /// Lets the new runtime run with what has been kept so far. Call it once at most.
    ///
    /// # Safety
    ///
    /// See [`Transplant`].
    pub unsafe fn lend(&mut self, new: &mut Runtime) -> Outcome<()> {
        restore_limit(new)?;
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
        restore_limit(new)?;
        // SAFETY: each of these copies is reachable from a variable, as in `lend`.
        unsafe { self.swap_opaque_values(self.lent.len()..self.copies.len()) };
        self.lent.clear();
        Ok(())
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

/// It collects first, which also drops the fresh values that the kept ones have replaced.
fn restore_limit(runtime: &mut Runtime) -> Outcome<()> {
    runtime.heap.set_limit(runtime.limits().memory);
    runtime.collect();
    runtime.heap.check_room(0)
}

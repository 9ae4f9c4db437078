//! Builds the MIR from a checked program, one copy of a function for each choice of its types.
//!
//! A [`Builder`] starts at an [`Entry`] and builds only what that reaches. On the way it flattens
//! every value into words (`repr`), turns a `match` into a decision tree (`matching`), and writes
//! the code that no one wrote: `==`, `cmp` and printing for each type (`generated`).
//!
//! The program must have no errors. The output is plain rather than fast, as making it fast is the
//! optimizer's job, and this crate does not know which back end will run it. It is internal to
//! Eldiro.

#![forbid(unsafe_code)]

mod body;
mod call;
mod code;
mod context;
mod entry;
mod error;
mod generated;
mod globals;
mod instance;
mod intrinsic;
mod matching;
mod operator;
mod repr;
pub mod schema;
mod value;

#[cfg(test)]
mod tests;

use diagnostics::Diagnostic;
use mir::{FuncId, Operand, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use types::{BuiltinTrait, Checked, Db, FnRef, Ty};

use crate::context::{Context, Interned};
use crate::globals::Globals;
use crate::instance::Instance;
use crate::repr::Reprs;

/// What has been built so far. Every call must be given the same programs.
#[derive(Default)]
pub struct Builder {
    instances: FxHashMap<Instance, FuncId>,
    reprs: Reprs,
    globals: Globals,
    interned: Interned,
    keeps_variables: bool,
    /// The structs whose sharing shows, because some code assigns a field or asks `same`.
    has_identity: FxHashSet<hir::AdtId>,
    avoids_heap: bool,
}

/// The function to build.
#[derive(Debug, Clone, Copy)]
pub enum Entry<'a> {
    /// Runs the top-level statements of what was just added: a file or a REPL input, after the
    /// modules that it imports. An input leaves its last value in its variable `it`.
    Script(&'a hir::Added, &'a Checked),
    /// Runs a `test` block. The script of its file must have run.
    Test(hir::TestId),
    /// A function at concrete types, taking and returning flattened values.
    Function(&'a FnRef),
    /// Returns the text of a top-level variable. `quoted` asks for the form of `{x:?}`.
    Text { global: hir::GlobalId, quoted: bool },
}

/// A state that a builder and its MIR can return to.
#[derive(Debug, Clone, Copy)]
pub struct Checkpoint {
    functions: usize,
    globals: usize,
}

/// A flattened value. Its locals are not assigned again while the value is in use.
type Words = SmallVec<[Operand; 2]>;

impl Builder {
    /// Appends the entry and all that it newly reaches to `program`. An error appends no function.
    pub fn build(
        &mut self,
        db: Db<'_>,
        program: &mut Program,
        entry: Entry<'_>,
    ) -> Result<FuncId, Box<Diagnostic>> {
        if let Entry::Script(added, _) = entry
            && overrides_generated_code(db, added)
        {
            self.instances.clear();
        }
        let checkpoint = self.checkpoint(program);
        let built = Context::new(db, program, self).build(entry);
        if built.is_err() {
            self.rollback(program, checkpoint);
        }
        built
    }

    /// Keeps every top-level variable of later scripts where a host can reach it, even one that no
    /// function uses.
    pub fn keep_variables(&mut self) {
        self.keeps_variables = true;
    }

    /// A new builder, for the same entries and a target with no heap. It flattens larger values,
    /// and also each struct that the code built so far cannot tell from a copy.
    pub fn avoiding_heap(self) -> Self {
        Self {
            has_identity: self.has_identity,
            avoids_heap: true,
            ..Self::default()
        }
    }

    /// The words of a top-level variable whose `let` has been built.
    pub fn variable_words(&self, global: hir::GlobalId) -> Option<Vec<mir::GlobalId>> {
        self.globals.words(global)
    }

    /// Describes a concrete type, unless it has too many parts.
    pub fn schema(&mut self, db: Db<'_>, program: &mut Program, ty: &Ty) -> Option<schema::Schema> {
        Context::new(db, program, self).schema(ty)
    }

    pub fn checkpoint(&self, program: &Program) -> Checkpoint {
        Checkpoint {
            functions: program.functions.len(),
            globals: self.globals.len(),
        }
    }

    /// Forgets the functions and variables since the checkpoint, whose ids will be used again. No
    /// optimizer or back end that lives on may have seen them.
    pub fn rollback(&mut self, program: &mut Program, checkpoint: Checkpoint) {
        if program.functions.len() > checkpoint.functions {
            let functions = program.functions.split_off(checkpoint.functions);
            let instances: Vec<_> = (self.instances)
                .extract_if(|_, function| function.index() >= checkpoint.functions)
                .collect();
            self.globals.truncate(checkpoint.globals);
            // The HIR is rolled back too, and then an id may name another type.
            let reprs = std::mem::take(&mut self.reprs);
            cancellation::drop_in_background((functions, instances, reprs));
        }
    }

    /// Notes that a script built since the checkpoint stopped early, so that later code does not
    /// take for granted that its variables have values.
    pub fn script_failed(&mut self, checkpoint: Checkpoint) {
        if self.globals.doubt_since(checkpoint.globals) {
            self.instances
                .retain(|_, function| function.index() < checkpoint.functions);
        }
    }
}

/// Whether a REPL input gives an older type its own `cmp` or `to_string`, which outdates the code
/// that was generated for it.
fn overrides_generated_code(db: Db<'_>, added: &hir::Added) -> bool {
    added.run_order.iter().any(|&module| {
        db.hir[module]
            .items
            .impls
            .iter()
            .enumerate()
            .any(|(index, block)| {
                let builtin = block.of_trait.and_then(|id| db.lang().builtin(id));
                let ty = db.impl_self(hir::ImplId::new(module, index));
                builtin.is_some_and(BuiltinTrait::is_structural)
                    && !matches!(ty, Ty::Adt(adt, _) if adt.module == module)
            })
    })
}

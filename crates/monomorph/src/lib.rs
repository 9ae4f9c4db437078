//! Builds the MIR from a checked program, one copy of a function for each choice of its types.
//!
//! This is *monomorphisation*, as in C++, Rust and MLton. No code is left that works on an unknown type,
//! so no value needs a tag or a box to say what it is:
//!
//! ```text
//! fn double(x) { x + x }        fn double<Int>(x%0: Int) -> Int {
//! double(1)                         %1 = x%0 + x%0
//! double(0.5)                       return %1
//!                               }
//!                               fn double<Float>(x%0: Float) -> Float {
//!                                   %1 = x%0 +. x%0
//!                                   return %1
//!                               }
//! ```
//!
//! A [`Builder`] starts at an [`Entry`] and builds only what that reaches (`instance`). It translates
//! each body (`body`), flattens every value into words (`repr`), writes the decision tree of each
//! `match` as branches (`matching`), and adds the code that no one wrote: `==`, `cmp` and printing for
//! each type (`generated`). Given a whole program, it also flattens the structs that nothing can tell
//! from their copies (`value_structs`).
//!
//! The program must have no errors. The output is plain rather than fast, as making it fast is the
//! optimizer's job, and this crate does not know which back end will run it. It is internal to
//! Eldiro.

#![forbid(unsafe_code)]

mod body;
mod call;
mod call_group;
mod code;
mod context;
mod data;
pub mod debug_info;
mod entry;
mod error;
mod generated;
mod globals;
mod instance;
mod intrinsic;
mod matching;
mod operator;
mod repr;
mod schema;
mod subject;
mod value;
mod value_structs;

#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use diagnostics::Diagnostic;
use mir::schema::Schema;
use mir::{FuncId, Operand, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use types::{Db, FnRef, Ty};

use crate::call_group::CallGroups;
use crate::context::{Context, Interned};
use crate::globals::Globals;
use crate::instance::Instance;
use crate::repr::Reprs;
use crate::value_structs::ValueStructs;

pub use crate::repr::Representation;

/// What has been built so far. Every call must be given the same programs.
#[derive(Default)]
pub struct Builder {
    instances: FxHashMap<Instance, FuncId>,
    reprs: Reprs,
    globals: Globals,
    interned: Interned,
    /// The number that schemas give to each.
    function_types: FxHashMap<Ty, u32>,
    latest_script: Mark,
    keeps_variables: bool,
    /// The structs whose sharing shows, because some code assigns a field or asks `same`.
    has_identity: FxHashSet<hir::AdtId>,
    value_structs: ValueStructs,
    /// There are none except while a whole program is being built.
    call_groups: Option<CallGroups>,
    representation: Representation,
    debug_info: debug_info::DebugInfo,
}

/// The function to build.
#[derive(Debug, Clone, Copy)]
pub enum Entry<'a> {
    /// Runs the top-level statements of what was just added: a file or a REPL input, after the
    /// modules that it imports. An input leaves its last value in its variable `it`.
    Script(&'a hir::Added),
    /// The same for the first addition, when nothing that is built after it will ever run. So all that
    /// is done to each struct is known, and so is all that each indirect call may reach.
    WholeProgram(&'a hir::Added, Structs),
    /// Runs a `test` block. The script of its file must have run.
    Test(hir::TestId),
    /// Runs an [expression of a debugger's](types::CheckedProgram::add_expression) into its `it`.
    Expression(hir::ModuleId),
    /// A function at concrete types, taking and returning flattened values.
    Function(&'a FnRef),
    /// The same as the code of a function value, which also takes an environment.
    FunctionValue(&'a FnRef),
    /// Returns the text of a top-level variable. `quoted` asks for the form of `{x:?}`.
    Text { global: hir::GlobalId, quoted: bool },
}

/// What the structs of a whole program become.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Structs {
    Objects,
    /// The small ones are flattened where nobody could tell.
    Values,
}

/// How many functions and variables there were when a build began.
#[derive(Debug, Clone, Copy, Default)]
struct Mark {
    functions: usize,
    globals: usize,
}

/// A flattened value. Its locals are not assigned again while the value is in use.
type Words = SmallVec<[Operand; 2]>;

impl Builder {
    /// Appends the entry and all that it newly reaches to `program`. After an error, a panic or a
    /// cancellation, no function of it is left.
    pub fn build(
        &mut self,
        db: Db<'_>,
        program: &mut Program,
        entry: Entry<'_>,
    ) -> Result<FuncId, Box<Diagnostic>> {
        self.build_and(db, program, entry, |_| {})
    }

    /// Like [`build`](Self::build), with a last step such as optimising. If that step is cancelled,
    /// the functions that it has left half rewritten are taken back too.
    pub fn build_and(
        &mut self,
        db: Db<'_>,
        program: &mut Program,
        entry: Entry<'_>,
        finish: impl FnOnce(&mut Program),
    ) -> Result<FuncId, Box<Diagnostic>> {
        let start = Mark {
            functions: program.functions.len(),
            globals: self.globals.len(),
        };
        if let Entry::Script(added) | Entry::WholeProgram(added, _) = entry {
            self.latest_script = start;
            if outdates_instances(db, added) {
                self.instances.clear();
            }
        }
        let built = catch_unwind(AssertUnwindSafe(|| {
            let function = match entry {
                Entry::WholeProgram(added, structs) => {
                    self.build_whole(db, program, added, structs)?
                }
                _ => Context::new(db, program, self).build(entry)?,
            };
            self.debug_info.copy_functions(program, start.functions);
            finish(program);
            Ok(function)
        }));
        if !matches!(built, Ok(Ok(_))) {
            self.undo(program, start);
        }
        built.unwrap_or_else(|payload| resume_unwind(payload))
    }

    /// Builds a script with its candidates for values, and again whenever that refutes one.
    fn build_whole(
        &mut self,
        db: Db<'_>,
        program: &mut Program,
        added: &hir::Added,
        structs: Structs,
    ) -> Result<FuncId, Box<Diagnostic>> {
        assert!(program.functions.is_empty(), "nothing else is built");
        let empty = program.clone();
        if structs == Structs::Values {
            self.value_structs = ValueStructs::new(db, &added.run_order);
        }
        loop {
            self.call_groups = Some(CallGroups::default());
            let function = Context::new(db, program, self).build(Entry::Script(added))?;
            if !self.value_structs.uphold_objections() {
                program.call_groups = self.call_groups.take().unwrap_or_default().finish();
                return Ok(function);
            }
            (self.instances, self.reprs, self.globals, self.interned) = Default::default();
            *program = empty.clone();
        }
    }

    fn undo(&mut self, program: &mut Program, start: Mark) {
        let functions = program.functions.split_off(start.functions);
        let instances = self.take_instances_since(start);
        self.globals.truncate(start.globals);
        self.call_groups = None;
        // The caller may take the text back as well, and then an id may come to name another type.
        let reprs = std::mem::take(&mut self.reprs);
        cancellation::drop_in_background((functions, instances, reprs));
    }

    /// Notes that the latest script has not run to its end. Its functions stay, as values may refer
    /// to them. But they take for granted that its variables are set and that its `impl`s exist, so
    /// later code gets new ones.
    pub fn abandon_script(&mut self) {
        self.globals.doubt_since(self.latest_script.globals);
        self.take_instances_since(self.latest_script);
    }

    fn take_instances_since(&mut self, mark: Mark) -> Vec<(Instance, FuncId)> {
        let is_newer = |_: &Instance, function: &mut FuncId| function.index() >= mark.functions;
        self.instances.extract_if(is_newer).collect()
    }

    /// Keeps every top-level variable of later scripts where a host can reach it, even one that no
    /// function uses.
    pub fn keep_variables(&mut self) {
        self.keeps_variables = true;
    }

    /// A new builder, for building the same entries again in another representation. Only a whole
    /// build shows which structs can be told from their copies, so that much is remembered.
    pub fn restart_with(self, representation: Representation) -> Self {
        Self {
            has_identity: self.has_identity,
            representation,
            ..Self::default()
        }
    }

    /// The words of a top-level variable whose `let` has been built.
    pub fn variable_words(&self, global: hir::GlobalId) -> Option<Vec<mir::GlobalId>> {
        self.globals.words(global)
    }

    /// The words of one of the host's variables, in which the host must store a value before it runs
    /// any code that is built after this.
    pub fn host_variable(
        &mut self,
        db: Db<'_>,
        program: &mut Program,
        global: hir::GlobalId,
    ) -> Vec<mir::GlobalId> {
        Context::new(db, program, self).assume_set(global)
    }

    /// Describes a concrete type, unless it has too many parts.
    pub fn schema(&mut self, db: Db<'_>, program: &mut Program, ty: &Ty) -> Option<Schema> {
        Some(Context::new(db, program, self).describe(ty)?.schema)
    }

    /// As [`schema`](Self::schema), for a reload, which copies values whole: only opaque types are
    /// sealed, and a `dyn` or an `Iter` counts as a function. It also gives the type of each shape.
    pub fn full_schema(
        &mut self,
        db: Db<'_>,
        program: &mut Program,
        ty: &Ty,
    ) -> Option<(Schema, Vec<Ty>)> {
        let described = Context::new(db, program, self).describe_in_full(ty)?;
        Some((described.schema, described.types))
    }
}

/// Whether an addition has an `impl` of an older trait for an older type. What was built before may
/// have used an `impl` that this one replaces, or the generated `cmp` or `to_string`.
fn outdates_instances(db: Db<'_>, added: &hir::Added) -> bool {
    added.run_order.iter().any(|&module| {
        let mut impls = db.hir[module].items.impls.iter().enumerate();
        impls.any(|(index, block)| {
            let ty = db.impl_self(hir::ImplId::new(module, index));
            block.trait_id().is_some_and(|id| id.module != module)
                && !matches!(ty, Ty::Adt(adt, _) if adt.module == module)
        })
    })
}

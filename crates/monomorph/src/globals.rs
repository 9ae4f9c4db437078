//! Top-level variables that functions share.
//!
//! Reading one before its `let` has run is an error, so each has a flag. Most reads need not test
//! it: a script is built one statement at a time, each with all that it reaches, and a function
//! cannot run before the first statement that reaches it. So every `let` built earlier has run.
//!
//! ```text
//! let a = 1
//! print(f())            `f` is built here, when `a` has run and `b` has not
//! let b = 2
//! fn f() { a + b }      so it reads `a` at once, and tests the flag of `b`
//! ```

use hir::GlobalId;
use mir::{Operand, Rvalue, Scalar, StmtKind};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use crate::Words;
use crate::code::{Emitter, Structured, is_equal};
use crate::context::Context;
use crate::debug_info::VariableSlots;

#[derive(Default)]
pub(crate) struct Globals {
    slots: FxHashMap<GlobalId, Slots>,
    oldest_first: Vec<GlobalId>,
}

/// The variable's words come straight after its flag.
#[derive(Clone, Copy)]
struct Slots {
    flag: mir::GlobalId,
    words: u32,
    has_run: bool,
}

impl Globals {
    pub(crate) fn len(&self) -> usize {
        self.oldest_first.len()
    }

    pub(crate) fn words(&self, global: GlobalId) -> Option<Vec<mir::GlobalId>> {
        let slots = self.slots.get(&global).filter(|slots| slots.has_run)?;
        Some(slots.words().collect())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = VariableSlots> {
        self.oldest_first.iter().filter_map(|&it| self.get(it))
    }

    pub(crate) fn get(&self, variable: GlobalId) -> Option<VariableSlots> {
        self.slots.get(&variable).map(|slots| VariableSlots {
            variable,
            flag: slots.flag,
            words: slots.words().collect(),
        })
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        for global in self.oldest_first.drain(len..) {
            self.slots.remove(&global);
        }
    }

    /// Makes later reads of the newest variables test their flags.
    pub(crate) fn doubt_since(&mut self, len: usize) {
        for global in &self.oldest_first[len..] {
            self.slots
                .entry(*global)
                .and_modify(|slots| slots.has_run = false);
        }
    }
}

impl Slots {
    fn words(self) -> impl Iterator<Item = mir::GlobalId> {
        (1..=self.words).map(move |offset| mir::GlobalId(self.flag.0 + offset))
    }
}

impl Context<'_> {
    /// Gives words to a variable that has no `let`, and lets later code read them with no test.
    pub(crate) fn assume_set(&mut self, global: GlobalId) -> Vec<mir::GlobalId> {
        let slots = Slots {
            has_run: true,
            ..self.slots(global)
        };
        self.built.globals.slots.insert(global, slots);
        slots.words().collect()
    }

    fn slots(&mut self, global: GlobalId) -> Slots {
        if let Some(&slots) = self.built.globals.slots.get(&global) {
            return slots;
        }
        let hir::Global { name, mutable, .. } = &self.db.hir[global];
        let scalars = self.scalars(&self.db.global(global));
        let table = &mut self.program.globals;
        let flag = mir::GlobalId(table.len() as u32);
        let flag_name = format_smolstr!("{name}.is_set");
        table.push(mir::Global {
            name: flag_name,
            scalar: Scalar::Int,
            is_set_once: false,
        });
        table.extend(scalars.iter().enumerate().map(|(at, &scalar)| {
            let name = if scalars.len() == 1 {
                name.clone()
            } else {
                format_smolstr!("{name}.{at}")
            };
            mir::Global {
                name,
                scalar,
                is_set_once: !mutable,
            }
        }));

        let slots = Slots {
            flag,
            words: scalars.len() as u32,
            has_run: false,
        };
        self.built.globals.slots.insert(global, slots);
        self.built.globals.oldest_first.push(global);
        slots
    }
}

impl Emitter<'_, '_> {
    /// Runs the `let` of a variable. Only a script's outermost statements may do so.
    pub(crate) fn define_global(&mut self, global: GlobalId, value: &[Operand]) {
        // What the initialiser reaches may run before the variable is set.
        self.ctx.build_pending();
        let mut slots = self.ctx.slots(global);
        self.store_global(slots, value);
        self.emit(StmtKind::SetGlobal(slots.flag, Operand::Int(1)));
        slots.has_run = true;
        self.ctx.built.globals.slots.insert(global, slots);
    }

    pub(crate) fn read_global(&mut self, global: GlobalId) -> Words {
        let words = self.checked_slots(global).words();
        words
            .map(|word| self.assign(self.ctx.program[word].scalar, Rvalue::Global(word)))
            .collect()
    }

    pub(crate) fn write_global(&mut self, global: GlobalId, value: &[Operand]) {
        let slots = self.checked_slots(global);
        self.store_global(slots, value);
    }

    fn store_global(&mut self, slots: Slots, value: &[Operand]) {
        for (slot, &word) in slots.words().zip(value) {
            self.emit(StmtKind::SetGlobal(slot, word));
        }
    }

    fn checked_slots(&mut self, global: GlobalId) -> Slots {
        let slots = self.ctx.slots(global);
        if !slots.has_run {
            let flag = self.assign(Scalar::Int, Rvalue::Global(slots.flag));
            let name = &self.ctx.db.hir[global].name;
            self.when(is_equal(flag, 0), |out| {
                out.fail(&format!("`{name}` is used before its `let` has run"));
            });
        }
        slots
    }
}

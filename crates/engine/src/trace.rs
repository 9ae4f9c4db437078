//! Runs a unit one instruction at a time, and says what each wrote in the terms of the source.
//!
//! What runs is every function as it was built. The optimiser would leave little of the new code to
//! watch, and which older functions it has seen depends on the inputs before.

use std::collections::HashMap;

use mir::{FuncId, Local, Operand, Program};
use monomorph::debug_info::{DebugInfo, Meaning, Representations, TypedWords, VariableSlots};
use runtime::Runtime;
use types::Db;
use vm::{Change, Changes, Resume, Step, Vm};

use crate::inspect::{Reader, Word};
use crate::{Module, Place, Session, Stop, Unit};

/// An instruction that has just run, with where it came from.
pub struct TracedStep<'a> {
    pub step: Step,
    /// The name of the compiled function that holds it.
    pub function: &'a str,
    /// Empty in code that was generated for a type.
    pub source: &'a str,
    pub place: Option<Place>,
    /// The registers and the top-level variable that it wrote. A constant that is loaded only to be
    /// an operand is left out: it has no type, and the instruction shows it.
    pub effects: Vec<Effect>,
    /// The function that it has called, and the arguments.
    pub call: Option<(&'a str, Vec<Effect>)>,
}

/// A value, or one word of a value, that has been written.
pub struct Effect {
    /// Empty for a top-level variable.
    pub registers: Vec<u32>,
    pub variable: Option<String>,
    pub value: String,
}

impl Session {
    /// As [`run`](Self::run), but on the VM, showing the watcher each instruction.
    ///
    /// Unless the session is [inspectable](Self::inspectable), older functions run as they are.
    pub fn trace(
        &mut self,
        unit: &Unit,
        mut watcher: impl FnMut(TracedStep<'_>) -> Resume,
    ) -> Result<(), Stop> {
        self.compiler.middle_end.builder.keep_debug_info();
        let script = self.compile(unit)?;
        let builder = &mut self.compiler.middle_end.builder;
        let mut unoptimized = Module::default();
        let as_built = (self.module).append(|mir| builder.debug_info_mut().unoptimized(mir));
        unoptimized.append(|mir| *mir = as_built);

        let mut tracer = Tracer {
            db: self.program.db(),
            mir: unoptimized.mir(),
            debug_info: builder.debug_info(),
            variables: builder.variables(),
            representations: Representations::default(),
            written: HashMap::new(),
        };
        let mut show = |step: Step, runtime: &Runtime| watcher(tracer.describe(runtime, step));
        let outcome = self.instance.link(&self.module).and_then(|()| {
            // Unbuffered, the output comes between the right steps.
            let runtime = &mut self.instance.runtime;
            let was_buffered = runtime.set_buffered(false);
            // SAFETY: as in `run`. The tables are those that have just been linked, and the
            // optimiser changes no function's id or signature.
            let outcome =
                unsafe { Vm::trace(runtime, unoptimized.mir(), script.function, &mut show) };
            runtime.set_buffered(was_buffered);
            outcome
        });
        self.settle(unit, script, &outcome);
        self.explain_in(&unoptimized, unit.module(), outcome)
    }
}

struct Tracer<'a> {
    db: Db<'a>,
    mir: &'a Program,
    debug_info: &'a DebugInfo,
    /// In the order of their slots.
    variables: Vec<VariableSlots>,
    representations: Representations,
    /// The locals that have been written since the last call or return. A value is written a word
    /// at a time, and its tag says what the later words are.
    written: HashMap<Local, u64>,
}

impl<'a> Tracer<'a> {
    fn describe(&mut self, runtime: &Runtime, step: Step) -> TracedStep<'a> {
        let (hir, mir) = (self.db.hir, self.mir);
        let mut effects = Vec::new();
        if let Some(changes) = &step.changes {
            effects = self.effects(runtime, changes);
        }
        effects.extend(step.global.and_then(|global| self.store(runtime, global)));
        let call = step.call.as_ref().map(|arguments| {
            let callee = mir[arguments.function].name.as_str();
            (callee, self.effects(runtime, arguments))
        });
        if call.is_some() || step.is_return {
            self.written.clear();
        }
        let function = &mir[step.function];
        let span = function.sites[step.site.index()].span;
        TracedStep {
            step,
            function: &function.name,
            source: span.map_or("", |span| &hir.file_text(span.file)[span.range]),
            place: span.map(|span| Place::of(hir, span)),
            effects,
            call,
        }
    }

    fn effects(&mut self, runtime: &Runtime, changes: &Changes) -> Vec<Effect> {
        let mut effects = Vec::new();
        let mut rest = &changes.registers[..];
        while let [first, ..] = rest {
            let Some(declared) = self.mir[changes.function].locals.get(first.local.index()) else {
                rest = &rest[1..];
                continue;
            };
            let (count, value) = self.first_value(runtime, changes.function, rest);
            let (used, later) = rest.split_at(count);
            self.written
                .extend(used.iter().map(|it| (it.local, it.word)));
            effects.push(Effect {
                registers: used.iter().map(|it| it.register).collect(),
                variable: declared.name.as_ref().map(ToString::to_string),
                value,
            });
            rest = later;
        }
        effects
    }

    /// The text of the value that the changes start with, or else of its one word that they do, and
    /// how many of them that takes.
    fn first_value(
        &mut self,
        runtime: &Runtime,
        function: FuncId,
        changes: &[Change],
    ) -> (usize, String) {
        let info = self.debug_info.function(function);
        let value = info.and_then(|info| info.value_of(changes[0].local));
        let operands = changes.iter().map(|it| Operand::Local(it.local));
        // SAFETY: the instruction has just written these words, and nothing has run since.
        let word = |change: &Change| unsafe { Word::new(change.word, change.scalar) };

        let Some(TypedWords { words, meaning }) = value else {
            let is_environment =
                changes[0].local == Local(0) && self.mir[function].is_address_taken;
            let (mut reader, word) = (self.reader(runtime), word(&changes[0]));
            return match is_environment {
                true => (1, reader.sketch_environment(function, word)),
                false => (1, reader.sketch_word(None, 0, word, &[])),
            };
        };
        if operands.take(words.len()).eq(words.iter().copied()) {
            let words = Vec::from_iter(changes[..words.len()].iter().map(word));
            return (words.len(), self.reader(runtime).sketch(meaning, &words));
        }
        let known = Vec::from_iter(words.iter().map(|&word| match word {
            Operand::Local(local) => self.written.get(&local).copied(),
            Operand::Int(number) => Some(number as u64),
            Operand::Function(function) => Some(function.0.into()),
            _ => None,
        }));
        let at = words.iter().position(|&it| it == changes[0].local.into());
        let ty = match meaning {
            Meaning::Value(ty) => Some(ty),
            Meaning::Tag(_) | Meaning::Cell(_) => None,
        };
        let mut reader = self.reader(runtime);
        let text = reader.sketch_word(ty, at.unwrap_or(0), word(&changes[0]), &known);
        (1, text)
    }

    /// A top-level variable's value, once its last word has been stored.
    fn store(&mut self, runtime: &Runtime, global: mir::GlobalId) -> Option<Effect> {
        let after = self.variables.partition_point(|it| it.flag <= global);
        let slots = &self.variables[after.checked_sub(1)?];
        let (variable, words) = (slots.variable, slots.words.clone());
        let ty = (words.last() == Some(&global)).then(|| self.db.global(variable))?;
        let name = self.db.hir[variable].name.to_string();
        let mut reader = self.reader(runtime);
        let words = Vec::from_iter(words.into_iter().map(|it| reader.global(it)));
        Some(Effect {
            registers: Vec::new(),
            variable: Some(name),
            value: reader.sketch(&Meaning::Value(ty), &words),
        })
    }

    fn reader<'r>(&'r mut self, runtime: &'r Runtime) -> Reader<'r> {
        let representations = &mut self.representations;
        Reader::new(self.db, self.mir, self.debug_info, runtime, representations)
    }
}

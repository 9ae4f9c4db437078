//! The call stack of a stopped program, and the variables and registers of each frame.

use std::collections::HashSet;

use diagnostics::Span;
use hir::{GlobalId, ModuleId};
use mir::{FuncId, Operand, SiteData};
use monomorph::debug_info::{FunctionInfo, ScopedVariable};
use vm::{Change, Debuggee, Frame};

use super::halt::HaltKind;
use super::{Debugger, Position, Variable};
use crate::inspect::{Value, Word};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StackFrame {
    /// `Circle::area`, `largest<Int>`, `main::closure` or `test "adds"`. It is empty at the top level.
    pub function: String,
    /// `None` in code that was generated for a type, which only a step of one instruction enters.
    pub position: Option<Position>,
    pub is_library: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Instruction {
    pub number: usize,
    pub text: String,
}

#[derive(Clone, Copy)]
pub(super) struct ListedFrame {
    pub(super) frame: Frame,
    /// The outermost is 1, and hidden frames count too.
    pub(super) depth: usize,
}

/// Frames are numbered from the innermost, which is 0. One that does not exist has nothing in it.
impl Debugger<'_> {
    pub fn frame_count(&self) -> usize {
        self.stack.len()
    }

    pub fn frame(&self, number: usize) -> Option<StackFrame> {
        let frame = self.listed(number)?;
        let span = self.site(frame).span;
        Some(StackFrame {
            function: self.function_name(frame.function),
            position: span.and_then(|span| self.points.position(self.hir(), span)),
            is_library: self.is_in_library(frame),
        })
    }

    /// The parameters, captures and variables in scope, oldest first. At the top level, those of the
    /// file are among them.
    pub fn locals(&mut self, number: usize) -> Vec<Variable> {
        let Some(frame) = self.listed(number) else {
            return Vec::new();
        };
        let (own, _) = self.top_level_variables(frame);
        let mut locals = self.show_globals(own);
        for (name, value) in self.local_values(frame) {
            locals.push(self.show(name, value));
        }
        locals
    }

    /// The top-level variables that a frame can name and that have been set, but for its [locals](Self::locals).
    pub fn globals(&mut self, number: usize) -> Vec<Variable> {
        let globals = self.listed(number).map(|it| self.top_level_variables(it).1);
        self.show_globals(globals.unwrap_or_default())
    }

    /// The registers that hold a variable in scope, or a value that is yet to be read.
    pub fn registers(&mut self, number: usize) -> Vec<Variable> {
        let Some(frame) = self.listed(number) else {
            return Vec::new();
        };
        // SAFETY: a listed frame is a present one.
        let mut registers = unsafe { self.debuggee().temporaries(frame) };
        let words = self.scope(frame).into_iter().flat_map(|it| &it.words);
        // The parameters are there before they come into scope.
        let function = &self.program[frame.function];
        let mut params = mir::debug::pinned_locals(function);
        params.retain(|it| it.index() < function.param_count);
        registers.extend(
            words
                .filter_map(|word| word.as_local())
                .chain(params)
                .map(|local| {
                    // SAFETY: as above, and the variable has its value.
                    let (register, word) = unsafe { self.debuggee().variable(frame, local) };
                    Change {
                        register,
                        local,
                        scalar: function.scalar_of(local.into()),
                        word,
                    }
                }),
        );
        registers.sort_by_key(|it| it.register);
        registers.dedup_by_key(|it| it.register);
        let show = |register: &Change| self.show_register(frame.function, register);
        registers.iter().map(show).collect()
    }

    /// The instruction that a frame runs next, or the call that it is in.
    pub fn instruction(&self, number: usize) -> Option<Instruction> {
        let frame = self.listed(number)?;
        let is_innermost = self.stack[number].depth == self.debuggee().depth();
        Some(self.instruction_of(if is_innermost {
            self.innermost()
        } else {
            frame
        }))
    }

    pub(super) fn instruction_of(&self, frame: Frame) -> Instruction {
        let (number, text) = self.debuggee().instruction(&self.program, frame);
        Instruction { number, text }
    }

    pub(super) fn list_frames(&mut self) {
        let (Some(halt), Some((_, debuggee))) = (&self.halt, &self.running) else {
            return self.stack.clear();
        };
        let mut frames = debuggee.frames().zip((1..=debuggee.depth()).rev());
        let chosen = match halt.kind {
            HaltKind::Stepped => frames.next(),
            HaltKind::Returned => frames.next().map(|(_, depth)| (debuggee.caller(), depth)),
            HaltKind::Paused | HaltKind::Failed(_) => None,
        };
        let listed = chosen
            .into_iter()
            .chain(frames.filter(|it| self.is_listed(it.0)));
        self.stack = listed
            .map(|(frame, depth)| ListedFrame { frame, depth })
            .collect();
    }

    pub(super) fn listed(&self, number: usize) -> Option<Frame> {
        Some(self.stack.get(number)?.frame)
    }

    pub(super) fn is_listed(&self, frame: Frame) -> bool {
        self.site(frame).span.is_some() && (self.shows_library || !self.is_in_library(frame))
    }

    /// Code that was generated for a type counts as the library's.
    pub(super) fn is_in_library(&self, frame: Frame) -> bool {
        (self.site(frame).span).is_none_or(|span| self.hir().is_library(span.file))
    }

    pub(super) fn debuggee(&self) -> &Debuggee {
        &self.running.as_ref().expect("a task is running").1
    }

    pub(super) fn innermost(&self) -> Frame {
        self.debuggee().frames().next().expect("it has not ended")
    }

    pub(super) fn site(&self, frame: Frame) -> &SiteData {
        &self.program[frame.function].sites[frame.site.index()]
    }

    pub(super) fn function_info(&self, function: FuncId) -> Option<&FunctionInfo> {
        self.debug_info().function(function)
    }

    /// The name that its author knows it by, with its type arguments.
    fn function_name(&self, id: FuncId) -> String {
        let function = &self.program[id];
        let SiteData {
            function: author,
            span,
            ..
        } = &function.sites[0];
        let own_name = self.function_info(id).and_then(|it| it.own_name.as_ref());
        match (own_name, function.name.strip_prefix(author.as_str())) {
            _ if span.is_none() && !function.is_seldom_called => function.name.to_string(),
            (Some(name), _) => name.to_string(),
            (None, Some(rest)) if !author.is_empty() => {
                format!("{author}{}", rest.trim_start_matches("::body"))
            }
            (None, _) => author.to_string(),
        }
    }

    fn scope(&self, frame: Frame) -> Vec<&ScopedVariable> {
        self.scope_at(frame.function, frame.site)
    }

    /// The variables that can be named at a site, oldest first.
    pub(super) fn scope_at(&self, function: FuncId, site: mir::Site) -> Vec<&ScopedVariable> {
        let scope = self.program[function].sites[site.index()].scope;
        let all = self.function_info(function).into_iter();
        let mut names = HashSet::new();
        let all = all.flat_map(|it| it.variables(scope));
        let mut variables = Vec::from_iter(all.filter(|it| names.insert(&it.name)));
        variables.sort_by_key(|it| it.offset);
        variables
    }

    /// The words of a variable that is in scope at the frame's site.
    pub(super) fn words(&self, frame: Frame, operands: &[Operand]) -> Vec<Word> {
        let word = |&operand: &Operand| {
            let bits = match operand {
                // SAFETY: the frame is a present one, and the variable is in scope.
                Operand::Local(local) => unsafe { self.debuggee().variable(frame, local) }.1,
                Operand::Int(number) => number as u64,
                Operand::Float(bits) => bits,
                Operand::Null => 0,
                Operand::Constant(id) => self.session.instance.runtime.constant(id),
                Operand::Function(id) => id.0.into(),
            };
            // SAFETY: a variable's register is a root, and a constant is never collected.
            unsafe { Word::new(bits, self.program[frame.function].scalar_of(operand)) }
        };
        operands.iter().map(word).collect()
    }

    /// The variables of the frame's own scope, oldest first.
    pub(super) fn local_values(&mut self, frame: Frame) -> Vec<(String, Value)> {
        let variables = self.scope(frame).into_iter();
        let read = Vec::from_iter(variables.map(|it| {
            (
                it.name.to_string(),
                it.meaning.clone(),
                self.words(frame, &it.words),
            )
        }));
        let reader = self.reader();
        let load = |(name, meaning, words): (_, _, Vec<_>)| (name, reader.load(&meaning, &words));
        read.into_iter().map(load).collect()
    }

    /// Whether the frame's next instruction may write one word of a value and leave others for later.
    pub(super) fn may_tear(&self, frame: Frame) -> bool {
        let (mut written, is_store) = self.debuggee().effects(frame);
        let scope = self.scope(frame);
        is_store
            || written.any(|it| {
                scope
                    .iter()
                    .any(|variable| variable.words.contains(&it.into()))
            })
    }

    /// Those that the frame can name: first the ones that it defines itself, and then the others.
    fn top_level_variables(&self, frame: Frame) -> (Globals, Globals) {
        let SiteData { span, function, .. } = self.site(frame);
        let place = span.unwrap_or(Span::default());
        let shadowed: HashSet<_> = self.scope(frame).iter().map(|it| &it.name).collect();
        let visible = self.hir().variables_at(place).into_iter();
        let visible = visible.filter(|(name, _)| !shadowed.contains(name));
        let named = visible.map(|(name, id)| (name.to_string(), id));
        named.partition(|(_, id)| function.is_empty() && id.module == ModuleId::of_file(place.file))
    }

    fn show_globals(&mut self, globals: Globals) -> Vec<Variable> {
        let show = |(name, id)| {
            let value = self.global_value(id)?;
            Some(self.show(name, value))
        };
        globals.into_iter().filter_map(show).collect()
    }
}

type Globals = Vec<(String, GlobalId)>;

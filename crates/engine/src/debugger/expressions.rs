//! Evaluating an expression in a frame, with the whole compiler and no interpreter of its own.
//!
//! The expression is [checked](types::CheckedProgram::add_expression) as a small input, in which a
//! top-level variable stands for each of the frame's. To run
//! `total / count`:
//!
//! ```text
//! copy      the registers of `total` and `count` to those variables
//! call      the input's script, on top of the stopped run
//! read      its `it`
//! ```
//!
//! So it cannot assign to a variable of the frame, though it can change an object or a top-level variable.

use std::collections::{HashMap, hash_map};
use std::sync::Arc;
use std::time::Duration;

use diagnostics::{Code, Diagnostic, Span, TextRange, TextSize};
use hir::{BodyId, GlobalId, ModuleId, Source};
use mir::{FuncId, Operand, Site};
use monomorph::Entry;
use monomorph::debug_info::Meaning;
use runtime::{FailureKind, Marker, Outcome};
use smol_str::SmolStr;
use types::{FnRef, Ty};
use vm::Frame;

use super::effects::{has_call_or_assignment, has_closure, runs_only_library};
use super::halt::Safety;
use super::{Debugger, Refusal, Variable};
use crate::inspect::Value;
use crate::{Engine, Executor, Module, Session};

const TIME_LIMIT: Duration = Duration::from_secs(5);

/// The error for an assignment to a variable that is not `mut`.
const NOT_MUTABLE: Code = Code::Error(209);

/// Those for an unknown name, and for `self` outside a method.
const UNKNOWN_NAME: [Code; 2] = [Code::Error(201), Code::Error(222)];

/// A site of a function, or with `None` the end of the unit's text.
type Place = Option<(FuncId, Site)>;

pub(super) struct Expressions {
    executor: Executor,
    compiled: HashMap<(Place, String), Arc<Expression>>,
    printers: HashMap<FnRef, FuncId>,
}

pub(super) struct Expression {
    function: FuncId,
    inputs: Vec<Input>,
    /// `None` if the text ends with a statement.
    result: Option<GlobalId>,
    pub(super) ty: Ty,
    /// What the stop must allow.
    needs: Safety,
}

/// A variable of the frame that an expression reads.
struct Input {
    meaning: Meaning,
    words: Vec<Operand>,
    copy: Vec<mir::GlobalId>,
}

impl Expressions {
    pub(super) fn new(module: &Module) -> Self {
        Self {
            executor: Executor::new(module, Engine::Vm),
            compiled: HashMap::new(),
            printers: HashMap::new(),
        }
    }
}

impl Debugger<'_> {
    /// Checks and runs an expression in a frame, or with `None` at the end of the unit's text. Whatever
    /// goes wrong, the program can go on. An interrupt or a few seconds end only the expression.
    pub fn evaluate(&mut self, frame: Option<usize>, text: &str) -> Result<Variable, Refusal> {
        let value = self.value_of(frame, text, Safety::Free)?;
        Ok(self.show(String::new(), value))
    }

    /// As [`evaluate`](Self::evaluate), but it refuses an expression that could change anything.
    pub fn peek(&mut self, frame: Option<usize>, text: &str) -> Result<Variable, Refusal> {
        let value = self.value_of(frame, text, Safety::ReadOnly)?;
        Ok(self.show(String::new(), value))
    }

    /// As [`evaluate`](Self::evaluate), for a message: a string is given whole, and without quotes.
    pub fn text_of(&mut self, frame: Option<usize>, text: &str) -> Result<String, Refusal> {
        let value = self.value_of(frame, text, Safety::Free)?;
        let whole = self.reader().string(&value).map(str::to_owned);
        Ok(whole.unwrap_or_else(|| self.show(String::new(), value).text))
    }

    fn value_of(
        &mut self,
        number: Option<usize>,
        text: &str,
        allowed: Safety,
    ) -> Result<Value, Refusal> {
        let Some(halt) = &self.halt else {
            return Err(reason("the program is not stopped"));
        };
        let mut safety = halt.safety;
        let listed = |it| {
            self.listed(it)
                .ok_or_else(|| reason(format!("there is no frame {it}")))
        };
        let frame = number.map(listed).transpose()?;
        if let Some(frame) = frame {
            safety = safety.min(Safety::at(self.is_in_library(frame)));
            // A variable can be shown even where no code may run.
            let mut locals = self.local_values(frame).into_iter();
            if let Some((_, value)) = locals.find(|(name, _)| name == text.trim()) {
                return Ok(value);
            }
        }
        self.session.instance.runtime.forget_interrupt();
        let expression = self.compile(frame.map(|it| (it.function, it.site)), text)?;
        if expression.needs > allowed {
            return Err(reason(
                "that could change the program, so it is run only on request",
            ));
        }
        expression.require(safety)?;
        let value = self.run(&expression, frame);
        self.session.instance.runtime.rest();
        value
    }

    pub(super) fn compile(&mut self, place: Place, text: &str) -> Result<Arc<Expression>, Refusal> {
        let key = (place, text.to_owned());
        if let Some(expression) = self.expressions.compiled.get(&key) {
            return Ok(expression.clone());
        }
        if text.trim().is_empty() {
            return Err(reason("there is no expression"));
        }
        let scope = place.map(|(function, site)| self.scope_at(function, site));
        let scope = Vec::from_iter(scope.into_iter().flatten().cloned());
        let typed = Vec::from_iter(
            scope
                .iter()
                .map(|it| (it.name.clone(), it.meaning.ty().clone())),
        );
        let (module, stand_ins) = self.check(place, &typed, text)?;

        let Session {
            program,
            compiler,
            module: code,
            ..
        } = self.session;
        let body = program.hir().body(BodyId::Script(module));
        let used = scope.into_iter().zip(stand_ins);
        let used = used.filter(|(_, id)| body.globals.contains(id));
        let inputs = Vec::from_iter(used.map(|(variable, id)| Input {
            meaning: variable.meaning,
            words: variable.words,
            copy: compiler.host_variable(program, code, id),
        }));
        let result = program.hir()[module].items.it;
        let function = compiler.build(program, code, module, Entry::Expression(module))?;
        let is_read_only = !has_call_or_assignment(body)
            && runs_only_library(program.hir(), code.mir(), function, module);
        let expression = Arc::new(Expression {
            function,
            inputs,
            result,
            ty: result.map_or(Ty::UNIT, |it| program.db().global(it)),
            needs: if is_read_only {
                Safety::ReadOnly
            } else {
                Safety::Free
            },
        });
        // A closure that it stores goes on reading the stand-ins, so the next run needs others.
        if !has_closure(body) {
            self.expressions.compiled.insert(key, expression.clone());
        }
        Ok(expression)
    }

    /// Adds the text to the program unless it has errors. It also gives the stand-in of each variable.
    fn check(
        &mut self,
        place: Place,
        variables: &[(SmolStr, Ty)],
        text: &str,
    ) -> Result<(ModuleId, Vec<GlobalId>), Refusal> {
        let info = place.and_then(|(function, _)| self.function_info(function));
        let (is_closure, place) = (
            info.is_some_and(|it| it.environment.is_some()),
            self.span_of(place),
        );
        let Session {
            program, compiler, ..
        } = self.session;
        let source = Source {
            name: "<expression>".to_owned(),
            text: text.into(),
        };
        let mut stand_ins = Vec::new();
        let unit = compiler.check(program, source, |program, source| {
            let addition;
            (addition, stand_ins) = program.add_expression(source, place, variables);
            addition
        })?;
        let (module, frame) = (unit.module(), ModuleId(unit.before.module_count() as u32));
        let errors = unit.report.diagnostics().iter().filter(|it| it.is_error());
        let mut errors = Vec::from_iter(errors.map(|it| without_stand_ins(it.clone(), frame)));
        for error in errors
            .iter_mut()
            .filter(|it| is_closure && UNKNOWN_NAME.contains(&it.code))
        {
            error
                .notes
                .push("a closure has only those variables around it that it uses".to_owned());
        }
        let refusal = if !errors.is_empty() {
            Refusal::Report(program.report(errors))
        } else if !program.hir()[module].items.impls.is_empty() {
            reason("an `impl` would change the program that is running")
        } else {
            return Ok((module, stand_ins));
        };
        program.rollback(unit.before);
        Err(refusal)
    }

    fn span_of(&self, place: Place) -> Span {
        let span =
            place.and_then(|(function, site)| self.program[function].sites[site.index()].span);
        span.unwrap_or_else(|| {
            let file = self.unit.module().file();
            Span::new(
                file,
                TextRange::empty(TextSize::of(self.hir().file_text(file))),
            )
        })
    }

    /// The expression must have been compiled for the frame's place, and the stop must allow it.
    pub(super) fn run(
        &mut self,
        expression: &Expression,
        frame: Option<Frame>,
    ) -> Result<Value, Refusal> {
        let outcome = self.link().and_then(|()| {
            if let Some(frame) = frame {
                expression.inputs.iter().for_each(|it| self.copy(it, frame));
            }
            self.call(expression.function, &[], &mut [])
        });
        let result = expression.result.and_then(|it| self.global_value(it));
        self.clear_result(expression);
        match outcome {
            Ok(()) => Ok(result.unwrap_or(Value {
                ty: Ty::UNIT,
                words: Vec::new(),
            })),
            Err(failure) if matches!(failure.kind(), FailureKind::Time { .. }) => {
                Err(reason(format!(
                    "the expression was stopped after {} seconds",
                    TIME_LIMIT.as_secs()
                )))
            }
            Err(failure) => Err(self.explain(self.session.module.mir(), &failure).into()),
        }
    }

    /// Calls the library's `to_string` on a live object of its type, if code may run at this stop.
    pub(super) fn library_text(&mut self, printer: &FnRef, object: u64) -> Option<String> {
        if (self.halt.as_ref()).is_some_and(|it| it.safety == Safety::Torn) {
            return None;
        }
        let Session {
            program,
            compiler,
            module,
            ..
        } = self.session;
        let function = match self.expressions.printers.entry(printer.clone()) {
            hash_map::Entry::Occupied(known) => *known.get(),
            hash_map::Entry::Vacant(new) => {
                *new.insert(compiler.build_function(program, module, printer).ok()?)
            }
        };
        let mut text = [0];
        self.link().ok()?;
        self.call(function, &[object], &mut text).ok()?;
        // SAFETY: the result of a run is live until the next.
        let text = unsafe { self.session.instance.runtime.object(text[0]) }.text();
        text.map(str::to_owned)
    }

    /// The stopped program gets the new code too, as an expression may store a closure that it then calls.
    fn link(&mut self) -> Outcome<()> {
        self.program.catch_up_with(self.session.module.mir());
        self.session.instance.link(&self.session.module)
    }

    fn copy(&mut self, input: &Input, frame: Frame) {
        let words = self.words(frame, &input.words);
        let value = self.reader().load(&input.meaning, &words);
        let runtime = &mut self.session.instance.runtime;
        for (&global, word) in input.copy.iter().zip(value.words) {
            // SAFETY: it is a live word of the type that the variable was given.
            unsafe { runtime.set_global(global, word.bits()) };
        }
    }

    fn call(&mut self, function: FuncId, args: &[u64], results: &mut [u64]) -> Outcome<()> {
        let Session {
            instance, module, ..
        } = self.session;
        let roots = |marker: &mut Marker| {
            self.running
                .iter()
                .for_each(|(_, debuggee)| debuggee.mark(marker));
            self.values.mark(marker);
        };
        // SAFETY: those are all the roots. The module is linked, and the code tests whether each of the
        // program's variables is set, since the script was abandoned before it was built.
        unsafe {
            instance.runtime.aside(&roots, TIME_LIMIT, |runtime| {
                (self.expressions.executor).call(runtime, module, function, args, results)
            })
        }
    }

    /// Keeps `it` from being taken for the result of a later run. The copies stay, as a closure that the
    /// expression has stored may read them.
    fn clear_result(&mut self, expression: &Expression) {
        let builder = &self.session.compiler.middle_end.builder;
        let runtime = &mut self.session.instance.runtime;
        let slots = expression.result.and_then(|it| builder.variable(it));
        for global in slots
            .into_iter()
            .flat_map(|it| it.words.into_iter().chain([it.flag]))
        {
            if runtime.has_global(global) {
                // SAFETY: every variable starts as zeros.
                unsafe { runtime.set_global(global, 0) };
            }
        }
    }
}

impl Expression {
    pub(super) fn require(&self, safety: Safety) -> Result<(), Refusal> {
        match safety {
            _ if safety >= self.needs => Ok(()),
            Safety::Torn => Err(reason(
                "the program is in the middle of an assignment, so only a variable can be shown: step to the next statement first",
            )),
            _ => Err(reason(
                "an expression cannot call or assign inside the library, or between two instructions of a statement",
            )),
        }
    }
}

/// Nobody wrote the module of the stand-ins, so an error must not point into it.
fn without_stand_ins(mut error: Diagnostic, frame: ModuleId) -> Diagnostic {
    let label_count = error.secondary.len();
    error.secondary.retain(|it| it.span.file != frame.file());
    if error.code == NOT_MUTABLE && error.secondary.len() < label_count {
        error.message = "an expression cannot assign to a variable of the stopped frame".to_owned();
        error.help =
            vec!["it can assign to a field, an element or a top-level variable".to_owned()];
    }
    (error.fix).take_if(|fix| fix.edits.iter().any(|it| it.span.file == frame.file()));
    error
}

pub(super) fn reason(text: impl Into<String>) -> Refusal {
    Refusal::Reason(text.into())
}

//! The commands that look at code without running it: the stages, `:steps` and `:why`.
//!
//! Each takes code, the name of a function, or nothing, which stands for the latest input.

use std::rc::Rc;

use diagnostics::{Report, TextRange};
use engine::{Source, Unit};
use hir::{BodyId, Definition, FunctionId, ModuleId};
use views::{Format, Output, Pass, Request, Stage, View};

use crate::flags::{Flags, first_word};
use crate::{Error, Repl, Result, require_valid};

/// The lines of a trace that are printed, unless the command ends in `!`.
const MAX_STEPS: usize = 400;

/// A text to look at.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) source: Source,
    /// Its imports are looked for beside this file.
    pub(crate) path: Option<String>,
}

/// The latest input, and the stages that were printed for it. Checking it again could give others,
/// now that its own names are defined.
pub(crate) struct Latest {
    pub(crate) subject: Subject,
    pub(crate) views: Vec<(Stage, View)>,
}

impl Subject {
    pub(crate) fn code(text: &str) -> Self {
        let source = Source {
            name: "<code>".to_owned(),
            text: text.into(),
        };
        Self { source, path: None }
    }
}

impl Repl {
    pub(crate) fn print_stage(
        &mut self,
        stage: Stage,
        argument: &str,
        is_unoptimized: bool,
    ) -> Result {
        let accepted = "--function --lines --depth --no-trivia --format --skip-pass --all";
        let (mut flags, code) = Flags::split(argument, accepted)?;
        let format = flags.request.format;
        flags.request.detail.is_unoptimized = is_unoptimized;
        stage.require_available(format).map_err(Error::Usage)?;
        let subject = self.subject(code, &mut flags, stage.name())?;

        let is_as_printed = !stage.needs_valid_code() || argument.is_empty() && !is_unoptimized;
        if let Some(latest) = self
            .latest
            .as_ref()
            .filter(|it| it.subject.source == subject.source)
            && let Some((_, view)) = latest
                .views
                .iter()
                .find(|it| it.0 == stage && is_as_printed)
        {
            let root = parser::parse(&subject.source.text).syntax();
            let selection = flags.filter.select(&root, None).map_err(Error::Usage)?;
            return self.print(view.lines(selection, format));
        }

        self.inspect_subject(subject, |repl, unit| {
            let function = repl.named_function(unit);
            // The later stages list a named function with what it calls, and need no focus for that.
            let within = function.filter(|_| !stage.needs_valid_code());
            let module = function.map_or(unit.module(), |it| it.module);
            let request = repl.request(&flags, module, within.map(|it| repl.range_of(it)))?;
            let faults = faults(unit, stage, within.is_some());
            if !(stage.needs_valid_code() && faults.has_errors()) {
                let view = stage.view(&repl.session, (unit, module), request)?;
                repl.print(view.lines(request.selection, format))?;
            }
            require_valid(&faults)
        })?
    }

    pub(crate) fn print_steps(&mut self, argument: &str, is_whole: bool) -> Result {
        let (name, argument) = first_word(argument);
        let pass = Pass::named(name).ok_or_else(|| {
            let names = Pass::ALL.map(Pass::name).join(", ");
            Error::Usage(format!(
                "there are no steps of `{name}`; write one of {names} first"
            ))
        })?;
        let accepted = "--function --lines --depth --format --skip-pass --all";
        let (mut flags, code) = Flags::split(argument, accepted)?;
        let format = flags.text_or_json()?;
        let mut subject = self.subject(code, &mut flags, &format!("steps {name}"))?;

        // The front end has done its work on a named function, so its text must go through again.
        let mut within = None;
        if pass != Pass::Optimize
            && let Some(function) = self.inspect_subject(subject.clone(), Self::named_function)?
        {
            (subject, within) = (self.text_of(function)?, Some(self.range_of(function)));
        }

        let console = Rc::clone(&self.console);
        let note = format!(
            "… cut after {MAX_STEPS} lines; `:steps!` shows all, and `--lines` or `--depth` a part"
        );
        let output = Output {
            print: Box::new(move |lines| console.print_lines(&mut lines.into_iter())),
            limit: (!is_whole && format == Format::Text).then_some((MAX_STEPS, note)),
        };
        let traced = self.trace_pass(pass, subject, within, &flags, output);
        self.session.discard();
        traced
    }

    fn trace_pass(
        &mut self,
        pass: Pass,
        subject: Subject,
        within: Option<TextRange>,
        flags: &Flags,
        output: Output,
    ) -> Result {
        let Subject { source, path } = subject;
        let (unit, copied) = self.add_with_copies(source.clone(), path.as_deref())?;
        let faults = faults(&unit, pass.stage(), within.is_some());
        let function = self
            .named_function(&unit)
            .filter(|_| pass == Pass::Optimize);
        let module = function.map_or(unit.module(), |it| it.module);
        let request = self.request(flags, module, within)?;
        if !(pass.stage().needs_valid_code() && faults.has_errors()) {
            let mut loader = self.files.loader(path.as_deref());
            pass.trace(
                &mut self.session,
                (&unit, module),
                request,
                output,
                |session| session.add_input_after(&copied, source, &mut *loader),
            )?;
        }
        require_valid(&faults)
    }

    pub(crate) fn print_why(&mut self, argument: &str) -> Result {
        let (mut flags, name) = Flags::split(argument, "--function --lines --depth --format")?;
        flags.text_or_json()?;
        let function = match flags.filter.function.take() {
            Some(name) => Some(
                self.function_named(&name)?
                    .ok_or_else(|| Error::Usage(format!("there is no function `{name}`")))?,
            ),
            None => None,
        };
        let named_function = self.function_named(name)?.map(Definition::Function);

        let db = self.session.db();
        let mut visible = db.hir.input_names().into_iter().filter(|it| it.0 == name);
        let variable = visible.find_map(|it| matches!(it.1, Definition::Global(_)).then_some(it.1));
        let locals_of = |module, within| {
            let focus = self.request(&flags, module, within)?.selection.focus;
            Ok::<_, Error>(views::definitions_named(db, module, name, focus))
        };
        let defs = match (function, variable.or(named_function)) {
            (Some(function), _) => locals_of(function.module, Some(self.range_of(function)))?,
            (None, Some(def)) if flags.filter.lines.is_none() => vec![def],
            // A local variable is taken from the latest input that has one of that name.
            (None, _) => {
                let inputs = self
                    .succeeded
                    .iter()
                    .rev()
                    .map(|unit| locals_of(unit.module(), None));
                inputs
                    .flatten()
                    .find(|it| !it.is_empty())
                    .unwrap_or_default()
            }
        };
        let Some(module) = defs.first().and_then(|def| def.module()) else {
            let message =
                format!("no variable or function is called `{name}`; `:why` takes a name");
            return Err(Error::Usage(message));
        };
        flags.request.selection.depth = flags.filter.depth;
        self.print(views::why(db, module, &defs, flags.request))
    }

    /// What a command's code stands for. With no code, `--function f` means the same as `f`, unless
    /// the latest input has that function.
    fn subject(&self, code: &str, flags: &mut Flags, command: &str) -> Result<Subject> {
        let latest = self.latest.as_ref().map(|it| &it.subject);
        let is_in_latest = |flags: &Flags| {
            let root = latest.map(|it| parser::parse(&it.source.text).syntax());
            root.is_some_and(|root| flags.filter.select(&root, None).is_ok())
        };
        if !code.is_empty() {
            return Ok(Subject::code(code));
        }
        if flags.filter.function.is_some() && !is_in_latest(flags) {
            return Ok(Subject::code(
                &flags.filter.function.take().unwrap_or_default(),
            ));
        }
        let nothing = || Error::Usage(format!("there is no input yet; try `:{command} 1 + 2`"));
        latest.cloned().ok_or_else(nothing)
    }

    fn request(
        &self,
        flags: &Flags,
        module: ModuleId,
        within: Option<TextRange>,
    ) -> Result<Request> {
        let root = self.session.db().hir.syntax(module);
        let selection = flags.filter.select(&root, within).map_err(Error::Usage)?;
        Ok(Request {
            selection,
            ..flags.request
        })
    }

    fn function_named(&mut self, name: &str) -> Result<Option<FunctionId>> {
        self.inspect(name, Self::named_function)
    }

    /// The function, defined before it, whose name is all that a unit holds.
    fn named_function(&self, unit: &Unit) -> Option<FunctionId> {
        let db = self.session.db();
        let named = Definition::Function(unit.named_function(db)?.function);
        let is_older = |function: FunctionId| function.module < unit.module();
        match db.hir.original(named) {
            Definition::Function(function) if is_older(function) => Some(function),
            _ => None,
        }
    }

    fn range_of(&self, function: FunctionId) -> TextRange {
        let hir = self.session.db().hir;
        let declaration = hir.declaration(Definition::Function(function));
        declaration.map_or(hir.body_range(BodyId::Function(function)), |it| {
            syntax::trimmed_range(&it)
        })
    }

    /// The whole input or file in which a function was written.
    fn text_of(&self, function: FunctionId) -> Result<Subject> {
        let (db, file) = (self.session.db(), function.module.file());
        if db.hir.is_library(file) {
            let name = db.full_name(function);
            return Err(Error::Usage(format!(
                "`{name}` is in the library, whose steps are not shown"
            )));
        }
        let source = Source {
            name: db.hir.file_name(file).to_owned(),
            text: db.hir.file_text(file).into(),
        };
        let path = (!source.name.starts_with('<')).then(|| source.name.clone());
        Ok(Subject { source, path })
    }
}

/// The errors that spoil a stage. A function that is only named was accepted when it was defined.
fn faults(unit: &Unit, stage: Stage, is_named: bool) -> Report {
    let mut faults = unit.report().clone();
    faults.retain(|_, it| !is_named && stage.is_spoilt_by(it, unit.module().file()));
    faults
}

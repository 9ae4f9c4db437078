//! The commands that look at code without running it: the stages, `:steps` and `:why`.

use std::rc::Rc;

use diagnostics::{FileId, Report, TextRange};
use engine::{NoModules, Unit};
use hir::{Definition, ModuleId};
use views::{Format, Output, Pass, Request, Stage};

use crate::flags::{Flags, first_word};
use crate::subject::{Subject, Text};
use crate::{Error, Repl, Result, require_valid};

/// The lines of a trace that are printed, unless the command ends in `!`.
const MAX_STEPS: usize = 400;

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
        // `:tokens min` is about a word, and not about the library.
        let is_expanded = |repl: &Self, function| stage.needs_valid_code() || repl.is_own(function);
        let subject = self.subject(code, &mut flags.filter, stage.name(), is_expanded)?;

        if let Subject::Function(function, _) = subject
            && let Some(view) = stage.view_of_module(self.session.db(), function.module)
        {
            let request = self.request(&flags, function.module, Some(self.range_of(function)))?;
            return self.print(view.lines(request.selection, format));
        }
        let is_reported = matches!(subject, Subject::Failed(_));
        self.with_unit(subject, |repl, unit, within| {
            let faults = faults(unit, stage);
            let mut module = unit.module();
            if stage.needs_valid_code() {
                require_valid(&faults)?;
                module = unit.listed_module(repl.session.db());
            }
            let request = repl.request(&flags, module, within)?;
            let view = stage.view(&repl.session, unit, request)?;
            repl.print(view.lines(request.selection, format))?;
            if is_reported {
                Ok(())
            } else {
                require_valid(&faults)
            }
        })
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
        let is_cut = flags.text_or_json()? == Format::Text && !is_whole;
        pass.require_available(&self.config.options)
            .map_err(Error::Usage)?;
        let is_expanded = |repl: &Self, function| pass == Pass::Optimize || repl.is_own(function);
        let subject = self.subject(
            code,
            &mut flags.filter,
            &format!("steps {name}"),
            is_expanded,
        )?;

        let traced = match subject {
            _ if pass == Pass::Optimize => self.with_unit(subject, |repl, unit, within| {
                require_valid(unit.report())?;
                let request =
                    repl.request(&flags, unit.listed_module(repl.session.db()), within)?;
                Ok(views::trace_optimizer(
                    &repl.session,
                    unit,
                    request,
                    repl.output(is_cut),
                )?)
            }),
            Subject::Code(text) | Subject::Failed(text) => {
                self.trace_text(pass, text, &flags, is_cut)
            }
            Subject::Latest => match self.succeeded.last().map(Unit::module) {
                Some(module) => self.replay(pass, module, None, &flags, is_cut),
                None => Ok(()),
            },
            Subject::Function(function, _) if self.is_own(function) => self.replay(
                pass,
                function.module,
                Some(self.range_of(function)),
                &flags,
                is_cut,
            ),
            Subject::Function(_, name) => Err(Error::Usage(format!(
                "`{name}` is in the library, whose steps are not shown"
            ))),
        };
        self.session.discard();
        traced
    }

    /// A first check shows which files the text brings, and the second is watched.
    fn trace_text(&mut self, pass: Pass, text: Text, flags: &Flags, is_cut: bool) -> Result {
        let Text { source, path } = text;
        let (unit, copied) = self.add_with_copies(source.clone(), path.as_deref())?;
        let (request, output) = (
            self.request(flags, unit.module(), None)?,
            self.output(is_cut),
        );
        let files = unit.copies().next().unwrap_or(unit.module()).file()..=unit.module().file();
        let mut loader = self.files.loader(path.as_deref());
        pass.trace(&source.text, files, request, output, || {
            (self
                .session
                .add_input_after(&copied, source.clone(), &mut *loader))
            .map(drop)
        })?;
        require_valid(&faults(&unit, pass.stage()))
    }

    /// Watches the check of a copy of a module, in which each name means what it meant then.
    fn replay(
        &mut self,
        pass: Pass,
        module: ModuleId,
        within: Option<TextRange>,
        flags: &Flags,
        is_cut: bool,
    ) -> Result {
        let (request, output) = (self.request(flags, module, within)?, self.output(is_cut));
        let (hir, statements) = (self.session.db().hir, self.statements_to_replay(module));
        let (first, text) = (hir.module_count(), hir.file_text(module.file()).to_owned());
        let last = first + statements.chunk_by(|a, b| a.file == b.file).count() - 1;
        Ok(pass.trace(
            &text,
            FileId(first as u32)..=FileId(last as u32),
            request,
            output,
            || {
                let nothing = Text::code("").source;
                (self
                    .session
                    .add_input_after(&statements, nothing, &mut NoModules))
                .map(drop)
            },
        )?)
    }

    fn output(&self, is_cut: bool) -> Output {
        let console = Rc::clone(&self.console);
        let note = format!(
            "… cut after {MAX_STEPS} lines; `:steps!` shows all, and `--lines` or `--depth` a part"
        );
        Output {
            print: Box::new(move |lines| console.print_lines(&mut lines.into_iter())),
            limit: is_cut.then_some((MAX_STEPS, note)),
        }
    }

    pub(crate) fn print_why(&mut self, argument: &str) -> Result {
        let (mut flags, name) = Flags::split(argument, "--function --lines --depth --format")?;
        flags.text_or_json()?;
        let within = flags
            .filter
            .function
            .take()
            .map(|it| self.function_named(&it))
            .transpose()?;
        let function = self.function_named(name).ok().map(Definition::Function);

        let db = self.session.db();
        let mut visible = db.hir.input_names().into_iter().filter(|it| it.0 == name);
        let variable = visible.find_map(|it| matches!(it.1, Definition::Global(_)).then_some(it.1));
        let named_in = |module, within| {
            let focus = self.request(&flags, module, within)?.selection.focus;
            Ok::<_, Error>(views::definitions_named(db, module, name, focus))
        };
        let defs = match (within, variable.or(function)) {
            (Some(function), _) => named_in(function.module, Some(self.range_of(function)))?,
            (None, Some(def)) if flags.filter.lines.is_none() => vec![def],
            // A local variable is taken from the latest input that has one of that name.
            (None, _) => {
                let inputs = self
                    .succeeded
                    .iter()
                    .rev()
                    .map(|unit| named_in(unit.module(), None));
                inputs
                    .flatten()
                    .find(|it| !it.is_empty())
                    .unwrap_or_default()
            }
        };
        let Some(module) = defs.first().and_then(|def| def.module()) else {
            return Err(Error::Usage(match name {
                "" => "write it as `:why NAME`".to_owned(),
                _ => format!("no variable or function is called `{name}`; `:why` takes a name"),
            }));
        };
        flags.request.selection.depth = flags.filter.depth;
        self.print(views::why(db, module, &defs, flags.request))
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
}

/// The errors that spoil a stage.
fn faults(unit: &Unit, stage: Stage) -> Report {
    let mut faults = unit.report().clone();
    faults.retain(|_, it| stage.is_spoilt_by(it, unit.module().file()));
    faults
}

//! What each `:command` does.

use std::fs::OpenOptions;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use engine::{Detail, FolderLoader, Session, Source, Unit, cause};

use super::command::{self, Action};
use super::script::script;
use super::{Repl, new_session};
use crate::commands::{explanation, report, stopped};
use crate::failure::{Failure, Result, tell};
use crate::files;
use crate::view::{Line, Paint, Stage};

impl Repl {
    pub(super) fn command(&mut self, text: &str) -> Result {
        let call = command::parse(text)?;
        let argument = call.argument;
        match call.command.action {
            Action::Help => Ok(self.terminal.print(command::help())?),
            Action::Show => self.set_shown(argument, true),
            Action::Hide => self.set_shown(argument, false),
            Action::Stage(stage) => self.print_stage(stage, argument, call.is_forced),
            #[cfg(feature = "spirv")]
            Action::Spirv => self.print_shader(argument),
            Action::Trace => self.trace(argument, call.is_forced),
            Action::Type => self.print_type(argument),
            Action::Doc => self.print_docs(argument),
            Action::Env => self.print_bindings(),
            Action::Explain => Ok(self.terminal.print(explanation(argument)?)?),
            Action::Time => self.time(argument),
            Action::Load => self.load(argument),
            Action::Save => self.save(argument, call.is_forced),
            Action::Reset => {
                self.session = new_session(&self.settings);
                self.succeeded.clear();
                self.latest = None;
                self.count = 0;
                self.remark("everything is forgotten".to_owned())
            }
            Action::Quit => {
                self.has_quit = true;
                Ok(())
            }
        }
    }

    /// Confirms what a command did.
    fn remark(&self, text: String) -> Result {
        let line = (!self.is_quiet).then(|| Line::new(Paint::Faint, text));
        Ok(self.terminal.print(line)?)
    }

    fn set_shown(&mut self, stages: &str, is_shown: bool) -> Result {
        let stages = command::parse_stages(stages)?;
        match (is_shown, stages.is_empty()) {
            (true, _) => self.shown.extend(stages),
            (false, true) => self.shown.clear(),
            (false, false) => self.shown.retain(|stage| !stages.contains(stage)),
        }
        match self.shown.is_empty() {
            true => self.remark("showing values only".to_owned()),
            false => self.remark(format!("showing {}", command::stage_names(&self.shown))),
        }
    }

    fn print_stage(&mut self, stage: Stage, code: &str, is_unoptimized: bool) -> Result {
        stage.require_available()?;
        let mut code = code.to_owned();
        if code.is_empty() {
            let nothing = || {
                Failure::Usage(format!(
                    "there is no input yet; try `:{} 1 + 2`",
                    stage.name()
                ))
            };
            let (source, views) = self.latest.as_ref().ok_or_else(nothing)?;
            if let Some((_, view)) = views
                .iter()
                .find(|(shown, _)| *shown == stage && !is_unoptimized)
            {
                return Ok(self.terminal.print(view.lines())?);
            }
            code = source.text.to_string();
        } else if !stage.needs_valid_code() {
            // The later stages take a function's name as it is, and list the function.
            let definition =
                self.inspect(&code, |repl, unit| function_text(&repl.session, unit))?;
            code = definition.unwrap_or(code);
        }

        self.inspect(&code, |repl, unit| {
            let terminal = repl.terminal;
            let mut faults = unit.report().clone();
            faults.retain(|_, diagnostic| stage.is_spoilt_by(diagnostic, unit.module().file()));
            if !(stage.needs_valid_code() && faults.has_errors()) {
                let view = stage.view(
                    &repl.session,
                    unit,
                    Detail {
                        is_unoptimized,
                        ..Detail::default()
                    },
                );
                terminal.print(view.map_err(|stop| stopped(terminal, stop))?.lines())?;
            }
            terminal.report(&faults);
            (!faults.has_errors()).then_some(()).ok_or(Failure::Program)
        })?
    }

    pub(super) fn print_type(&mut self, code: &str) -> Result {
        self.inspect(code, |repl, unit| {
            // A generic function's name alone may be an error, as nothing picks its types.
            if unit.report().has_errors() && repl.session.named_function(unit).is_none() {
                report(repl.terminal, unit)?;
            }
            let ty = repl.type_of(unit);
            Ok(repl.terminal.print([Line::new(Paint::Type, ty)])?)
        })?
    }

    fn print_bindings(&mut self) -> Result {
        let width = self.terminal.width().unwrap_or(200);
        let hir = self.session.db().hir;
        let mut defs: Vec<_> = hir.input_names().into_iter().map(|(_, def)| def).collect();
        defs.sort_by_key(|&def| (def.module(), hir.span(def).range.start()));
        for def in defs {
            let line = self
                .summary(def)
                .map_err(|stop| stopped(self.terminal, stop))?;
            self.terminal.print([line.abridged(width)])?;
        }
        Ok(())
    }

    fn time(&mut self, code: &str) -> Result {
        let start = Instant::now();
        let unit = self.add(code)?;
        let mut times = (Duration::ZERO, Duration::ZERO);
        self.commit(unit, |session, unit| {
            let entry = session.compile(unit)?;
            let compiled = start.elapsed();
            session.run_compiled(unit, entry)?;
            times = (compiled, start.elapsed() - compiled);
            Ok(())
        })?;
        let [compiled, ran] = [times.0, times.1].map(|time| time.as_secs_f64() * 1000.0);
        let text = format!("ran in {ran:.3} ms, after {compiled:.3} ms of checking and optimising");
        Ok(self.terminal.print([Line::new(Paint::Faint, text)])?)
    }

    fn load(&mut self, file: &str) -> Result {
        let (source, loader) = files::read(&path_of(file))?;
        let unit = self.add_source(source, loader)?;
        self.commit(unit, Session::run)
    }

    fn save(&mut self, file: &str, may_replace: bool) -> Result {
        let path = path_of(file);
        let script = script(self.session.db(), &self.succeeded);
        let mut options = OpenOptions::new();
        options
            .write(true)
            .create(true)
            .truncate(true)
            .create_new(!may_replace);
        let written = options
            .open(&path)
            .and_then(|mut it| it.write_all(script.as_bytes()));
        written.map_err(|error| {
            Failure::Usage(match error.kind() {
                ErrorKind::AlreadyExists => format!("`{file}` exists; `:save! {file}` replaces it"),
                _ => format!("cannot write `{file}`: {}", cause(&error)),
            })
        })?;

        // A file is stricter than a REPL: two of its imports, for one, cannot bring the same name.
        let source = Source {
            name: file.to_owned(),
            text: script.into(),
        };
        let unit = self
            .settings
            .session(Vec::new())
            .add_file(source, &mut FolderLoader::beside(&path));
        if unit.is_ok_and(|unit| unit.report().has_errors()) {
            tell(&format!(
                "warning: `{file}` needs editing to run as a script; `eldiro check {file}` says why\n"
            ));
        }
        match self.succeeded.len() {
            1 => self.remark(format!("saved 1 input to `{file}`")),
            count => self.remark(format!("saved {count} inputs to `{file}`")),
        }
    }
}

/// The definition of the user's function that an input names.
fn function_text(session: &Session, unit: &Unit) -> Option<String> {
    let hir = session.db().hir;
    let function = session.named_function(unit)?.function;
    let name = hir.span(hir::Definition::Function(function)).range;
    let definition = hir
        .syntax(function.module)
        .covering_element(name)
        .parent()?;
    let text = &hir.file_text(function.module.file())[syntax::trimmed_range(&definition)];
    (hir[function].owner == hir::Owner::Module && !hir.is_library(function.module.file()))
        .then(|| text.to_owned())
}

/// A path as people type it: perhaps in quotes, perhaps from `~`.
fn path_of(text: &str) -> PathBuf {
    let unquoted = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let text = unquoted.unwrap_or(text);
    match (text.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

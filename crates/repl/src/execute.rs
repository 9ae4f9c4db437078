//! What each `:command` does.

use std::time::{Duration, Instant};

use engine::Session;
use views::{Line, Paint, explanation};

use crate::command::{self, Action};
use crate::debugger::Prompt;
use crate::{Error, Existing, Repl, Result, require_valid};

impl Repl {
    pub(crate) fn command(&mut self, text: &str, prompt: &mut dyn Prompt) -> Result {
        let call = command::parse(text)?;
        let argument = call.argument;
        match call.command.action {
            Action::Help => self.print(command::help()),
            Action::Show => self.set_shown(argument, true),
            Action::Hide => self.set_shown(argument, false),
            Action::Stage(stage) => self.print_stage(stage, argument, call.is_forced),
            Action::Steps => self.print_steps(argument, call.is_forced),
            Action::Why => self.print_why(argument),
            #[cfg(feature = "spirv")]
            Action::Spirv => self.print_shader(argument),
            Action::Trace => self.trace(argument, call.is_forced),
            Action::Debug => self.debug(argument, prompt),
            Action::Heap => self.print_heap(argument),
            Action::Gc => self.collect(argument),
            Action::Type => self.print_type(argument),
            Action::Doc => self.print_docs(argument),
            Action::Env => self.print_bindings(),
            Action::Explain => self.print(explanation(argument).map_err(Error::Usage)?),
            Action::Time => self.time(argument),
            Action::Load => self.load(argument),
            Action::Save if call.is_forced => self.save(argument, Existing::Replace),
            Action::Save => self.save(argument, Existing::Keep),
            Action::Reset => {
                self.session = Session::inspectable(self.config.options, self.console.host());
                self.waiting = Default::default();
                self.succeeded.clear();
                self.failed_with_effects.clear();
                self.latest_failure = None;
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
    pub(crate) fn remark(&self, text: String) -> Result {
        let line = (!self.config.is_quiet).then(|| Line::new(Paint::Faint, text));
        self.print(line)
    }

    fn set_shown(&mut self, stages: &str, is_shown: bool) -> Result {
        let stages = command::parse_stages(stages)?;
        match (is_shown, stages.is_empty()) {
            (true, _) => self.config.shown.extend(stages),
            (false, true) => self.config.shown.clear(),
            (false, false) => self.config.shown.retain(|stage| !stages.contains(stage)),
        }
        match self.config.shown.is_empty() {
            true => self.remark("showing values only".to_owned()),
            false => self.remark(format!(
                "showing {}",
                command::stage_names(&self.config.shown)
            )),
        }
    }

    pub(crate) fn print_type(&mut self, code: &str) -> Result {
        self.inspect(code, |repl, unit| {
            // A generic function's name alone may be an error, as nothing picks its types.
            if unit.named_function(repl.session.db()).is_none() {
                require_valid(unit.report())?;
            }
            let ty = repl.type_of(unit);
            repl.print([Line::new(Paint::Type, ty)])
        })?
    }

    fn print_bindings(&mut self) -> Result {
        let width = self.console.width().unwrap_or(200);
        let hir = self.session.db().hir;
        let mut defs: Vec<_> = hir.input_names().into_iter().map(|(_, def)| def).collect();
        defs.sort_by_key(|&def| (hir.original(def).module(), hir.span(def).range.start()));
        for def in defs {
            let line = self.summary(def)?;
            self.print([line.abridged(width)])?;
        }
        Ok(())
    }

    fn time(&mut self, code: &str) -> Result {
        let start = Instant::now();
        let unit = self.add(code)?;
        let mut times = (Duration::ZERO, Duration::ZERO);
        self.commit(unit, |session, _, unit| {
            session.compile(unit)?;
            let compiled = start.elapsed();
            session.run(unit)?;
            times = (compiled, start.elapsed() - compiled);
            Ok(())
        })?;
        let [compiled, ran] = [times.0, times.1].map(|time| time.as_secs_f64() * 1000.0);
        let text = format!("ran in {ran:.3} ms, after {compiled:.3} ms of checking and optimising");
        self.print([Line::new(Paint::Faint, text)])
    }

    fn load(&mut self, file: &str) -> Result {
        let source = self.files.read(file).map_err(Error::Usage)?;
        let unit = self.add_latest(source, Some(file))?;
        self.commit(unit, |session, _, unit| session.run(unit))
    }
}

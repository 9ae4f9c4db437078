//! `eldiro debug`

use std::path::PathBuf;

use engine::{Host, Session, Unit};
use hir::{BodyId, TestId};

use super::stopped;
use crate::failure::{Failure, Result};
use crate::invocation::Invocation;
use crate::settings::Settings;
use crate::terminal::Terminal;
use crate::{files, interactive};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// After the script, run the test of this name, or else those whose names contain it
    #[arg(long, value_name = "NAME")]
    test: Option<String>,
    /// Give the script this file as its standard input, rather than the lines between the commands
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    #[command(flatten)]
    invocation: Invocation,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    let path = args.invocation.file();
    let (source, mut modules) = files::read(path)?;
    let mut host = Host::process(args.invocation.script_args()?);
    if args.test.is_some() {
        host.capabilities.is_testing = true;
        modules = files::loader_in_place(settings, path, &source);
    }

    let mut session = Session::for_debugging(settings.options(), host);
    let unit = files::load(&mut session, (source, modules), settings, terminal)?;
    let tests = chosen_tests(&session, &unit, args.test.as_deref())?;
    let mut prompt = interactive::debugger_prompt(&session, terminal, args.stdin.as_deref())?;
    let ending = repl::debugger::debug(&terminal, &mut *prompt, &mut session, &unit, &tests);
    ending.map(drop).map_err(|stop| stopped(terminal, stop))
}

fn chosen_tests(session: &Session, unit: &Unit, name: Option<&str>) -> Result<Vec<TestId>> {
    let (hir, all) = (session.db().hir, unit.tests(session.db()));
    let those = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter(all.iter().filter(|(_, name)| fits(name)).map(|&(id, _)| id))
    };
    let Some(name) = name else {
        // A file with no statement has only its tests to stop in.
        let has_no_script = hir.body(BodyId::Script(unit.module())).is_empty();
        return Ok(those(&|_| has_no_script));
    };
    let choices = [those(&|it| it == name), those(&|it| it.contains(name))];
    choices
        .into_iter()
        .find(|it| !it.is_empty())
        .ok_or_else(|| {
            let file = hir.file_name(unit.module().file());
            Failure::Usage(match all.is_empty() {
                true => format!("`{file}` has no tests"),
                false => format!("no test of `{file}` has `{name}` in its name"),
            })
        })
}

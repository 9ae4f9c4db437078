//! `launch`: sets the process up for the program, and compiles that.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use diagnostics::Report;
use engine::debugger::Motion;
use engine::{FolderLoader, InterruptHandle, Session, Stop, Unit, cause};
use hir::TestId;
use serde::Deserialize;
use serde_json::Value;

use crate::outbox::{Category, Outbox};
use crate::program::Job;
use crate::request::Error;
use crate::sources::{absolute, parse_path};
use crate::{Host, streams};

/// A client shows the error of a launch in a dialogue box. The console has them all.
const MAX_LISTED_ERRORS: usize = 5;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arguments {
    program: String,
    #[serde(default)]
    args: Value,
    #[serde(default)]
    env: Value,
    cwd: Option<String>,
    stdin: Option<String>,
    test: Option<String>,
    stop_on_entry: Option<bool>,
    step_into_library: Option<bool>,
    no_debug: Option<bool>,
}

pub(crate) fn launch(
    host: &Host<'_>,
    outbox: &Outbox,
    arguments: Arguments,
) -> Result<(Job, InterruptHandle), Error> {
    prepare_process(&arguments)?;
    let (mut session, unit) = compile(host, outbox, &arguments)?;
    let test = given(&arguments.test).map(|name| find_test(&session, &unit, name));
    let (test, interrupt) = (test.transpose()?, session.interrupt_handle());
    if arguments.no_debug == Some(true) {
        let run = move || match test {
            Some(test) => session.run(&unit).and_then(|()| session.run_test(test)),
            None => session.run_program(&unit),
        };
        return Ok((Job::WithoutDebugger(Box::new(run)), interrupt));
    }
    // A process has one program, so its session may as well last as long.
    let (session, unit) = Box::leak(Box::new((session, unit)));
    let debugger = session.debug(unit, test.as_slice());
    let mut debugger = Box::new(debugger.map_err(|stop| stopped(outbox, stop))?);
    debugger.set_shows_library(arguments.step_into_library == Some(true));
    let motion = match arguments.stop_on_entry {
        Some(true) => Motion::StepIn,
        _ => Motion::Continue,
    };
    Ok((Job::Resume(debugger, motion), interrupt))
}

fn compile(
    host: &Host<'_>,
    outbox: &Outbox,
    arguments: &Arguments,
) -> Result<(Session, Unit), Error> {
    if arguments.program.is_empty() {
        return Err("`program` must be the path of a script".into());
    }
    let path = absolute(&parse_path(&arguments.program));
    let source = engine::read_file(&path).map_err(|error| error.to_string())?;
    let is_testing = given(&arguments.test).is_some();
    let mut loader = match is_testing {
        true => (host.loader_for_tests)(&path, &source),
        false => FolderLoader::beside(&path),
    };

    let mut world = engine::Host {
        out: outbox.writer(Category::Stdout),
        err: outbox.writer(Category::Stderr),
        is_buffered: false,
        ..engine::Host::process(words(&arguments.args)?)
    };
    world.capabilities.is_testing = is_testing;
    let mut session = match arguments.no_debug {
        Some(true) => Session::new(host.options, world),
        _ => Session::for_debugging(host.options, world),
    };
    let unit = session.add_file(source, &mut loader);
    let unit = unit.map_err(|stop| stopped(outbox, stop))?;
    if unit.report().has_errors() {
        return Err(does_not_compile(outbox, unit.report()));
    }
    if !unit.report().diagnostics().is_empty() {
        outbox.print_line(Category::Console, &unit.report().to_string());
    }
    Ok((session, unit))
}

fn find_test(session: &Session, unit: &Unit, name: &str) -> Result<TestId, String> {
    let mut tests = unit.tests(session.db()).into_iter();
    let (test, _) = (tests.find(|(_, it)| it == name))
        .ok_or_else(|| format!("the program has no test named `{name}`"))?;
    Ok(test)
}

fn stopped(outbox: &Outbox, stop: Stop) -> Error {
    does_not_compile(outbox, &stop.into_report().unwrap_or_default())
}

fn does_not_compile(outbox: &Outbox, report: &Report) -> Error {
    outbox.print_line(Category::Stderr, &report.to_string());
    let mut text = "the program does not compile:".to_owned();
    let errors = report.diagnostics().iter().filter(|it| it.is_error());
    for error in errors.take(MAX_LISTED_ERRORS) {
        let span = error.primary.span;
        let location = report.file(span.file).location(span.range.start());
        text += &format!("\n{location}: error[{}]: {}", error.code, error.message);
    }
    text.into()
}

fn prepare_process(arguments: &Arguments) -> Result<(), String> {
    if let Some(folder) = given(&arguments.cwd) {
        env::set_current_dir(parse_path(folder))
            .map_err(|error| format!("cannot enter `{folder}`: {}", cause(&error)))?;
    }
    if let Some(file) = given(&arguments.stdin) {
        read_input_from(&parse_path(file))
            .map_err(|error| format!("cannot read `{file}`: {}", cause(&error)))?;
    }
    for (name, value) in variables(&arguments.env)? {
        // SAFETY: no program is running. The other threads wait for a request or for work, and so
        // call no C function that reads the environment.
        unsafe {
            match value {
                Some(value) => env::set_var(name, value),
                None => env::remove_var(name),
            }
        }
    }
    Ok(())
}

fn read_input_from(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    streams::replace_input(&File::open(path)?).map_err(io::Error::other)?;
    Ok(())
}

fn words(args: &Value) -> Result<Vec<String>, &'static str> {
    let words = match args {
        _ if is_nothing(args) => Some(Vec::new()),
        Value::Array(words) => words.iter().map(word).collect(),
        _ => None,
    };
    words.ok_or("`args` must be a list of strings")
}

/// A variable without a value is to be unset.
fn variables(env: &Value) -> Result<BTreeMap<&str, Option<String>>, String> {
    let mut variables = BTreeMap::new();
    if is_nothing(env) {
        return Ok(variables);
    }
    let entries = env.as_object().ok_or("`env` must map names to strings")?;
    for (name, value) in entries {
        let text = word(value).filter(|text| !text.contains('\0'));
        if name.is_empty() || name.contains(['=', '\0']) || text.is_none() && !value.is_null() {
            return Err(format!("cannot set the variable `{name}` to {value}"));
        }
        variables.insert(name, text);
    }
    Ok(variables)
}

/// Configurations are written by hand, and often have `8080` for `"8080"`.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Clients in Lua and Lisp cannot tell an empty list from an empty map.
fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Array(list) => list.is_empty(),
        Value::Object(map) => map.is_empty(),
        _ => value.is_null() || value == "",
    }
}

/// A prompt that was left empty gives an empty string.
fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

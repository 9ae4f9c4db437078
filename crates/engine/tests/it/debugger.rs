//! The debugger's core. Its commands and its protocol are tested through the binary.

mod expressions;
mod stepping;

use std::fmt::Write;

use engine::debugger::{Debugger, Event, Location, Motion, Variable};
use engine::{Host, NoModules, Options, Session};

use crate::source;

/// Debugs a file, with a collection at every allocation.
fn debug<T>(text: &str, drive: impl FnOnce(&mut Debugger<'_>) -> T) -> T {
    let options = Options {
        collect_always: true,
        ..Options::default()
    };
    let mut session = Session::for_debugging(options, Host::default());
    let unit = session.add_file(source(text), &mut NoModules).unwrap();
    assert!(!unit.report().has_errors(), "{}", unit.report());
    drive(&mut session.debug(&unit, &[]).unwrap())
}

/// Runs to the line that ends with `# stop`.
fn run_to_mark(debugger: &mut Debugger<'_>) {
    let file = debugger.files()[0];
    let mut lines = debugger.hir().file_text(file).lines();
    let line = lines.position(|it| it.ends_with("# stop")).unwrap() + 1;
    let breakpoint = debugger.add_breakpoint(Location::Line(file, line), None);
    assert!(matches!(
        debugger.resume(Motion::Continue),
        Event::Breakpoint(_)
    ));
    debugger.remove_breakpoint(breakpoint.unwrap().id);
}

fn list(variables: &[Variable]) -> String {
    Vec::from_iter(
        variables
            .iter()
            .map(|it| format!("{} = {}", it.name, it.text)),
    )
    .join(", ")
}

/// One line for each stop, until the end: the function, the line and the locals.
fn stops(debugger: &mut Debugger<'_>, motion: Motion) -> String {
    let mut text = String::new();
    while !matches!(debugger.resume(motion), Event::Ended(_)) {
        let frame = debugger.frame(0).unwrap();
        let (line, locals) = (frame.position.unwrap().line, list(&debugger.locals(0)));
        let row = format!("{}:{line} {locals}", frame.function);
        writeln!(text, "{}", row.trim_end()).unwrap();
    }
    text
}

//! The engine as its callers use it. The language itself is tested through the binary.

#![cfg(test)]

mod cancelling;
mod debugger;
mod forced_stops;
mod instances;
mod listings;
mod loops;
mod optimizer_steps;
mod parts;
mod whole_programs;

use std::num::NonZeroUsize;
use std::thread;

use engine::{
    Detail, Engine, Form, Host, Loader, NoModules, Options, Quotes, Session, Source, Stop,
};

fn source(text: &str) -> Source {
    Source {
        name: "a.eld".to_owned(),
        text: text.into(),
    }
}

fn sessions() -> [Session; 2] {
    [Engine::Vm, Engine::Jit].map(|engine| {
        let options = Options {
            engine,
            ..Options::default()
        };
        Session::new(options, Host::default())
    })
}

/// Adds an input after copies of the `let`s whose types are still open, much as the REPL does.
fn add(session: &mut Session, text: &str) -> Result<engine::Unit, Stop> {
    let db = session.db();
    let mut statements = Vec::new();
    for (name, def) in db.hir.input_names() {
        let is_open = matches!(def, hir::Definition::Global(id) if db.open_type(id).is_some());
        if is_open && name != "it" {
            let range = db.hir.declaration(def).unwrap().text_range();
            statements.push(diagnostics::Span::new(db.hir.span(def).file, range));
        }
    }
    statements.sort_by_key(|span| (span.file, span.range.start()));
    session.add_input_after(&statements, source(text), &mut NoModules)
}

/// The text of an input's value, or else the code of its first error.
fn answer(session: &mut Session, text: &str) -> String {
    let unit = add(session, text).unwrap();
    match session.run(&unit) {
        Ok(()) => match unit.value(session.db()) {
            Some(it) => session.text_of(it, Quotes::Literal).unwrap().to_owned(),
            None => String::new(),
        },
        Err(Stop::Error(report)) => report.diagnostics()[0].code.to_string(),
        Err(other) => panic!("{other:?}"),
    }
}

#[test]
fn code_with_errors_never_runs() {
    for mut session in sessions() {
        let unit = session
            .add_file(source("print(1 + true)"), &mut NoModules)
            .unwrap();
        assert!(matches!(session.run(&unit), Err(Stop::Error(report)) if report == *unit.report()));
        assert!(
            session
                .compiler()
                .listing(session.program(), &unit, Form::Mir, Detail::default())
                .is_err()
        );
    }
}

#[test]
fn by_default_a_program_can_touch_nothing() {
    for mut session in sessions() {
        assert_eq!(
            answer(&mut session, "use std::process; process::exit(1)"),
            "E0611"
        );
        assert_eq!(
            answer(&mut session, "use std::io; io::read_line()"),
            "E0611"
        );
    }
}

#[test]
fn an_input_that_fails_late_in_compiling_changes_nothing() {
    for mut session in sessions() {
        answer(&mut session, "let xs = []");
        answer(&mut session, "fn nest<T>(x: T) -> Int { 1 + nest([x]) }");
        assert_eq!(
            answer(
                &mut session,
                "struct A { n: Int } xs.push(A { n: 1 }); nest(1)"
            ),
            "E0501"
        );
        assert_eq!(
            answer(
                &mut session,
                "struct B { s: String } xs.push(B { s: \"b\" }); xs"
            ),
            "[B { s: \"b\" }]"
        );
    }
}

#[test]
fn code_from_a_failed_input_still_runs_where_it_was_stored() {
    for mut session in sessions() {
        answer(&mut session, "let fs: List<fn() -> String> = []");
        let failing = "let a = \"set\"; fs.push(|| a); fs.push(late); panic(\"\"); let b = \"never\"; fn late() { b }";
        assert_eq!(answer(&mut session, failing), "E0601");
        assert_eq!(answer(&mut session, "fs[0]()"), "\"set\"");
        assert_eq!(answer(&mut session, "fs[1]()"), "E0601");
    }
}

#[test]
fn a_listing_does_not_depend_on_the_threads() {
    let functions = (0..400).map(|n| format!("pub fn f{n}(x: Int) -> Int {{ x * {n} + 1 }}\n"));
    let text: String = functions.collect();
    let [one, many] = [1, 3].map(|jobs| {
        let options = Options {
            jobs: NonZeroUsize::new(jobs),
            ..Options::default()
        };
        let mut session = Session::new(options, Host::default());
        let unit = session.add_file(source(&text), &mut NoModules).unwrap();
        session
            .compiler()
            .listing(session.program(), &unit, Form::Bytecode, Detail::default())
            .unwrap()
    });
    assert!(one.iter().any(|row| row.text.contains("fn f399(")) && one == many);
}

#[test]
fn a_session_moves_between_threads() {
    for mut session in sessions() {
        answer(&mut session, "let a = [6]");
        let value = thread::spawn(move || answer(&mut session, "a[0] * 7"));
        assert_eq!(value.join().unwrap(), "42");
    }
}

#[test]
fn a_panic_in_the_compiler_is_an_error_that_changes_nothing() {
    struct Faulty;

    impl Loader for Faulty {
        fn load(&mut self, _: &[&str]) -> Result<Option<Source>, String> {
            panic!("a bug");
        }
    }

    for mut session in sessions() {
        answer(&mut session, "let a = 6");
        let added = session.add_input(source("use m; let a = true"), &mut Faulty);
        let Err(Stop::Error(report)) = added else {
            panic!("the input was added");
        };
        let diagnostic = &report.diagnostics()[0];
        assert_eq!(diagnostic.code.to_string(), "E0614");
        assert_eq!(diagnostic.message, "internal error: a bug");
        assert_eq!(answer(&mut session, "a * 7"), "42");
    }
}

#[test]
fn an_interrupt_after_checking_is_not_lost() {
    for mut session in sessions() {
        answer(&mut session, "let xs = []");
        let unit = add(&mut session, "struct A { n: Int } xs.push(A { n: 1 })").unwrap();
        session.interrupt_handle().interrupt();
        assert!(matches!(session.run(&unit), Err(Stop::Interrupted(_))));
        assert_eq!(answer(&mut session, "xs.push(true); xs"), "[true]");
    }
}

#[test]
fn a_unit_that_never_ran_leaves_no_variable_to_be_read() {
    for mut session in sessions() {
        let checked = session.add_input(source("let a = [1]"), &mut NoModules);
        assert!(checked.is_ok());
        let compiled = session.add_input(source("let b = [2]"), &mut NoModules);
        session.compile(&compiled.unwrap()).unwrap();
        assert_eq!(answer(&mut session, "a"), answer(&mut session, "unknown"));
        assert_eq!(answer(&mut session, "b"), answer(&mut session, "unknown"));
    }
}

#[test]
#[should_panic = "the unit is the session's latest"]
fn a_unit_of_another_session_is_refused() {
    let [mut first, mut second] = sessions();
    let unit = first.add_input(source("1"), &mut NoModules).unwrap();
    second.add_input(source("2"), &mut NoModules).unwrap();
    let _ = second.run(&unit);
}

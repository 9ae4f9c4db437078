//! Any text goes through every stage up to its rendered diagnostics, as a file and as a REPL input.

#![no_main]

use differential::Files;
use engine::{Host, Options, Session};

eldiro_fuzz::mutate_trees!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tree = parser::parse(text).syntax();
    assert_eq!(tree.to_string(), text);
    std::hint::black_box(ast::outline(&ast::Root::cast(tree).unwrap()));

    for add in [Session::add_file, Session::add_input] {
        let mut session = Session::new(Options::default(), Host::default());
        let mut files = Files::new(text);
        let unit = add(&mut session, files.main(), &mut files).unwrap();
        std::hint::black_box(unit.report().to_string());
        if !unit.report().has_errors() {
            let checked = session.compiler().check_instantiations(session.program(), &unit);
            // A session turns a panic into an error.
            assert!(!format!("{checked:?}").contains("E0614"));
        }
    }
});

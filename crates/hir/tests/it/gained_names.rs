//! A name that the library has gained changes the meaning of no program that was valid before.

use expect_test::{Expect, expect};
use hir::{Definition, ModuleId, Program};

use crate::{Files, check, check_clean, load, show, source};

/// The file that defines each use of `name` in a module.
fn homes(program: &Program, module: ModuleId, name: &str) -> String {
    let text = program.file_text(module.file());
    let uses = program
        .references(module)
        .filter(|it| &text[it.range] == name);
    let mut uses = Vec::from_iter(uses);
    uses.sort_by_key(|it| it.range.start());
    let files = uses
        .iter()
        .map(|it| program.file_name(program.span(it.def).file));
    Vec::from_iter(files).join(" ")
}

#[track_caller]
fn check_homes(fixture: &str, name: &str, expect: Expect) {
    let (program, mut added) = load(fixture);
    added.diagnostics.retain(|it| it.is_error());
    assert_eq!(show(&program, &added.diagnostics), "", "{fixture}");
    expect.assert_eq(&homes(&program, added.module, name));
}

#[test]
fn a_glob_brings_a_gained_name() {
    check_homes("use std::fs::*\ncopy", "copy", expect!["std::fs"]);
    check_clean("use std::time::*\nfn f(_date: Date) {}");
}

/// Whatever a module of `std` has gained, by now or later, is covered without a line here.
#[test]
fn only_the_names_of_the_first_release_can_be_ambiguous() {
    let ((empty, viewer), mut ambiguous) = (load(""), Vec::new());
    for file in library::FILES
        .iter()
        .filter(|it| it.name.starts_with("std::"))
    {
        let module = Definition::Module(empty.library_module(file.name).unwrap());
        for (name, def) in empty.members_seen_from(viewer.module, module).unwrap() {
            let (usage, item) = match def {
                Definition::Function(_) => (format!("{name}()"), format!("fn {name}() {{}}")),
                _ => (format!("type T = {name}"), format!("struct {name} {{}}")),
            };
            let theirs = format!("use {}::*", file.name);
            for globs in [[&theirs, "use mine::*"], ["use mine::*", &theirs]] {
                let globs = globs.join("\n");
                let (program, added) =
                    load(&format!("{globs}\n{usage}\n# file: mine.eld\npub {item}"));
                if added.diagnostics.iter().any(|it| it.is_error()) {
                    ambiguous.push(name.to_string());
                } else {
                    assert_eq!(homes(&program, added.module, &name), "mine.eld");
                }
            }
        }
    }
    ambiguous.dedup();
    expect!["read_all read_line write append exists list read write args var exit clock now sleep Rng Deque Heap Json parse pretty stringify Regex"].assert_eq(&ambiguous.join(" "));
}

#[test]
fn it_gives_way_to_an_older_name_of_std() {
    check_homes(
        "use std::process::*\nuse std::fs::*\nread",
        "read",
        expect!["std::fs"],
    );
    check_homes(
        "use std::fs::*\nfn f() {\nuse std::process::*\nread }",
        "read",
        expect!["std::fs"],
    );
}

#[test]
fn it_gives_way_among_many_globs() {
    let globs = "use std::{env::*, io::*, json::*, time::*, random::*, regex::*, collections::*}
use std::{process::*, fs::*}
use mine::*
read_bytes
read
# file: mine.eld
pub fn read_bytes() {}";
    check_homes(globs, "read_bytes", expect!["mine.eld"]);
    check_homes(globs, "read", expect!["std::fs"]);
}

#[test]
fn in_a_block_it_hides_nothing_around_the_block() {
    for outside in ["fn lines() {}", "let lines = 1"] {
        let fixture = format!("{outside}\nfn f() {{\nuse std::fs::*\nlines }}");
        check_homes(&fixture, "lines", expect!["main.eld"]);
    }
    check_homes(
        "fn f(lines) {\n{ use std::fs::*\nlines } }",
        "lines",
        expect!["main.eld"],
    );
    check_homes(
        "struct File {}\nfn f() {\nuse std::fs::*\nFile {} }",
        "File",
        expect!["main.eld"],
    );
}

#[test]
fn a_gained_struct_hides_no_variant() {
    let fixture =
        "use std::process::*\nuse Step::*\nenum Step { Output { n: Int } }\nOutput { n: 1 }";
    check_homes(fixture, "Output", expect!["main.eld"]);
}

#[test]
fn a_gained_type_hides_no_file() {
    for name in ["File", "Data"] {
        let fixture = format!(
            "use std::fs::*\nuse {name}::f\n(f, read)\n# file: {name}.eld\npub fn f() {{}}"
        );
        check_clean(&fixture);
    }
}

#[test]
fn an_import_waits_for_the_programs_own_enum() {
    let fixture =
        "use std::fs::*\nuse File::*\nuse mine::*\nA\n# file: mine.eld\npub enum File { A }";
    check_homes(fixture, "File", expect!["mine.eld"]);
}

#[test]
fn a_new_module_hides_no_file_or_variable() {
    let fixture = "use path\nuse csv\npath::join\ncsv::join
# file: path.eld\npub fn join() {}\n# file: csv.eld\npub fn join() {}";
    check_homes(fixture, "join", expect!["path.eld csv.eld"]);
    check_clean("use std::path\nlet path = \"a\"\npath::join(path, path)");
}

#[test]
fn the_preludes_data_hides_nothing() {
    check_homes("struct Data {}\nData {}", "Data", expect!["main.eld"]);
    check_homes(
        "use E::*\nenum E { Data { n: Int } }\nData { n: 1 }",
        "Data",
        expect!["main.eld"],
    );
    check_homes(
        "use mine::*\ntype T = Data\n# file: mine.eld\npub enum Data { A }",
        "Data",
        expect!["mine.eld"],
    );
}

#[test]
fn it_hides_no_name_of_the_host_or_of_an_earlier_input() {
    let (mut program, mut files) = (Program::new(), Files::new(""));
    program.add_host(source("host", "pub fn copy()"));
    let mut add = |name, text| {
        let module = program.add_input(source(name, text), &mut files).module;
        program.export(module);
        ["copy", "walk", "rename"].map(|name| homes(&program, module, name))
    };
    add("first", "fn walk() {}");
    let expected = ["host", "first", "std::fs"];
    assert_eq!(
        add("second", "use std::fs::*\n(copy, walk, rename)"),
        expected
    );
    assert_eq!(add("third", "(copy, walk, rename)"), expected);
}

#[test]
fn two_gained_names_are_ambiguous() {
    check(
        "use std::{fs::*, io::*}\nlines",
        expect![[r#"
        E0206 «lines» two glob imports bring a `lines`
          help: import the one you mean by name, or write its path
    "#]],
    );
}

#[test]
fn a_gained_name_with_no_use_gets_the_usual_advice() {
    check(
        "path::join\ncsv::decode\njson::decode\nDate::today\ntemp_dir",
        expect![[r#"
            E0201 «path» unknown module or type `path`
              fixed: use std::path⏎path::join
            E0201 «csv» unknown module or type `csv`
              fixed: use std::csv⏎path::join
            E0201 «json» unknown module or type `json`
              fixed: use std::json⏎path::join
            E0201 «Date» unknown module or type `Date`
              fixed: use std::time::Date⏎path::join
            E0201 «temp_dir» unknown name `temp_dir`
              help: the library has `std::fs::temp_dir`
        "#]],
    );
}

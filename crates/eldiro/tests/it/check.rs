use expect_test::expect;
use serde_json::Value;

use crate::support::Folder;

#[test]
fn it_runs_nothing_and_warnings_do_not_fail_it() {
    Folder::with_script("print(1)").check(&["check", "a.eld"], "", expect![""]);
    let outcome = Folder::with_script("pub fn f() { let a = 1 }").run(&["check", "a.eld"]);
    assert!(outcome.code == 0 && outcome.stderr.starts_with("warning[W"));
}

#[test]
fn json_carries_ranges_and_fixes() {
    let text = "print(\"é\"); print(1 + 2.5)\n";
    let outcome = Folder::with_script(text).run(&["check", "--format", "json", "a.eld"]);
    assert_eq!((outcome.code, outcome.stderr.as_str()), (1, ""));
    let json: Value = serde_json::from_str(&outcome.stdout).unwrap();
    expect![[r#"
        [
          {
            "severity": "error",
            "code": "E0301",
            "message": "cannot add `Int` and `Float`",
            "file": "a.eld",
            "range": {
              "start": {
                "offset": 19,
                "line": 1,
                "column": 19
              },
              "end": {
                "offset": 20,
                "line": 1,
                "column": 20
              }
            },
            "label": "this is an `Int`",
            "related": [
              {
                "file": "a.eld",
                "range": {
                  "start": {
                    "offset": 23,
                    "line": 1,
                    "column": 23
                  },
                  "end": {
                    "offset": 26,
                    "line": 1,
                    "column": 26
                  }
                },
                "message": "this is a `Float`"
              }
            ],
            "notes": [],
            "help": [],
            "fix": {
              "title": "write `1.0`",
              "edits": [
                {
                  "file": "a.eld",
                  "range": {
                    "start": {
                      "offset": 19,
                      "line": 1,
                      "column": 19
                    },
                    "end": {
                      "offset": 20,
                      "line": 1,
                      "column": 20
                    }
                  },
                  "text": "1.0"
                }
              ]
            }
          }
        ]"#]]
    .assert_eq(&format!("{json:#}"));

    let edit = &json[0]["fix"]["edits"][0];
    let offset = |end| edit["range"][end]["offset"].as_u64().unwrap() as usize;
    let mut fixed = text.to_owned();
    fixed.replace_range(
        offset("start")..offset("end"),
        edit["text"].as_str().unwrap(),
    );
    assert_eq!(
        Folder::with_script(fixed).run(&["a.eld"]).stdout,
        "é\n3.5\n"
    );
}

#[test]
fn a_clean_file_gives_an_empty_array() {
    let outcome = Folder::with_script("").run(&["check", "--format", "json", "a.eld"]);
    assert_eq!((outcome.stdout.as_str(), outcome.code), ("[]\n", 0));
}

#[test]
fn a_shared_module_is_reported_once() {
    let folder = Folder::with_script("use m\nm::f()").with("m.eld", "pub fn f() { oops }");
    let outcome = folder.run(&["check", "a.eld", "m.eld"]);
    assert_eq!(
        (outcome.stderr.matches("error[").count(), outcome.code),
        (1, 1)
    );
}

#[test]
fn endless_instantiation_is_found_without_running() {
    let folder = Folder::with_script("fn nest<T>(x: T) -> Int { 1 + nest([x]) }\nprint(nest(1))");
    let outcome = folder.run(&["check", "a.eld"]);
    assert!(outcome.code == 1 && outcome.stderr.contains("E0501"));
}

#[test]
fn a_flood_of_errors_is_capped_in_text_but_not_in_json() {
    let folder = Folder::with_script("1 + true\n".repeat(500));
    let text = folder.run(&["check", "a.eld"]).stderr;
    assert_eq!(text.matches("error[").count(), 50);
    assert!(text.contains("450 more errors are not shown"));
    let json = folder
        .run(&["check", "a.eld", "--format", "json", "--jobs", "2"])
        .stdout;
    assert_eq!(json.matches("\"severity\":\"error\"").count(), 500);
}

fn program_with_subfolder() -> Folder {
    Folder::new()
        .with("main.eld", "use sub::a\nprint(a::f())")
        .with("b.eld", "pub fn g() { 1 }")
        .with("sub/a.eld", "use b\npub fn f() { b::g() + 1 }")
}

#[test]
fn a_module_finds_its_imports_from_its_program() {
    // The module beside it is not the one that the program gives it.
    let folder = program_with_subfolder().with("sub/b.eld", "pub fn other() {}");
    folder.check(&["check", "sub/a.eld"], "", expect![""]);
    for command in ["check", "test"] {
        let mut from_inside = folder.command(&[command, "a.eld"]);
        let output = from_inside
            .current_dir(folder.path("sub"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn a_module_and_its_importer_may_import_each_other() {
    let folder = program_with_subfolder()
        .with(
            "sub/a.eld",
            "use b\npub struct A {}\npub fn f() -> A { b::g() }",
        )
        .with("b.eld", "use sub::a::A\npub fn g() -> A { A {} }");
    folder.check(&["check", "./sub/../sub/a.eld"], "", expect![""]);
}

#[test]
fn a_script_under_a_program_finds_its_imports_beside_itself() {
    let folder = program_with_subfolder()
        .with("tools/b.eld", "pub fn other() {}")
        .with("tools/c.eld", "pub fn h() {}")
        .with("tools/hides.eld", "use b\nb::other()")
        .with("tools/wrong.eld", "use c\nc::h(1)");
    folder.check(&["check", "tools/hides.eld"], "", expect![""]);
    let stderr = folder.run(&["check", "tools/wrong.eld"]).stderr;
    expect!["error[E0307]: `h` takes no arguments, not 1"]
        .assert_eq(stderr.lines().next().unwrap());
}

#[test]
fn a_folder_is_searched_and_each_fault_is_told_once() {
    let folder = program_with_subfolder().with(".hidden/c.eld", "oops");
    folder.check(&["check", "."], "", expect![""]);
    let folder = folder
        .with("b.eld", "pub fn g() -> Int { oops }")
        .with("sub/unused.eld", "use b\nb::g() + true");
    let stderr = folder.run(&["check", ".", "sub/../b.eld"]).stderr;
    let places = Vec::from_iter(stderr.lines().filter_map(|line| line.strip_prefix(" --> ")));
    expect![[r#"
        b.eld:1:21
        sub/unused.eld:2:10"#]]
    .assert_eq(&places.join("\n"));
}

#[test]
fn in_a_folder_a_module_is_checked_as_part_of_its_importer() {
    let folder = Folder::new()
        .with("app/tool.eld", "use deep::a\nprint(a::f())")
        .with("app/b.eld", "pub fn g() { 1 }")
        .with("app/deep/a.eld", "use b\npub fn f() { b::g() }");
    folder.check(&["check", "app"], "", expect![""]);
}

//! `use`, privacy and the order in which files run.

use diagnostics::FileId;
use expect_test::expect;
use hir::{ModuleId, NoModules, Program};

use crate::{check, check_clean, load, show, source};

#[test]
fn imports_may_come_in_any_order() {
    check_clean(
        "use Shape::*
use shapes::{Shape, area as size}
use geometry::shapes
print((size(Dot), shapes::ONE))
# file: geometry/shapes.eld
pub enum Shape { Dot }
pub fn area(_s) {}
pub let ONE = 1",
    );
}

#[test]
fn an_enum_may_come_from_a_glob() {
    check_clean(
        "use E::A
use m::*
print(A)
# file: m.eld
pub enum E { A }",
    );
}

#[test]
fn namespaces_are_separate() {
    check_clean(
        "use m
use m::x
struct m {}
fn m(_a: x) { (x(), m::x, m {}) }
# file: m.eld
pub struct x {}
pub fn x() {}",
    );
}

#[test]
fn a_module_may_hold_an_item_of_its_own_name() {
    check_clean(
        "use m::m
m()
# file: m.eld
pub fn m() {}",
    );
}

#[test]
fn a_group_may_name_its_module() {
    check_clean(
        "use std::io::{self, write}
write(io::read_all())",
    );
}

#[test]
fn a_file_on_the_way_is_not_imported() {
    check_clean(
        "use a::b
b::f()
# file: a.eld
broken(
# file: a/b.eld
pub fn f() {}",
    );
}

#[test]
fn missing_modules() {
    check(
        "use geometry::shapes::Circle
use json
use std::jsn
use std
use locked
print((Circle {}, json::parse, locked::x))",
        expect![[r#"
            E0205 «geometry::shapes::Circle» cannot find module `geometry`: there is no file `geometry.eld` or `geometry/shapes.eld`
              help: paths start from the folder of the entry file
            E0205 «json» cannot find module `json`: there is no file `json.eld`
              fixed: use std::json
            E0205 «jsn» `std` has no module `jsn`
              help: its modules are `io`, `fs`, `path`, `env`, `process`, `time`, `random`, `collections`, `json`, `csv` and `regex`
              fixed: use std::json
            E0205 «std» `std` is not a module itself
              help: its modules are `io`, `fs`, `path`, `env`, `process`, `time`, `random`, `collections`, `json`, `csv` and `regex`
            E0205 «locked» cannot load `locked.eld`: permission denied
        "#]],
    );
}

#[test]
fn a_failed_glob_silences_unknown_names() {
    check(
        "use nowhere::*
anything()",
        expect![[r#"
            E0205 «nowhere» cannot find module `nowhere`: there is no file `nowhere.eld`
              help: paths start from the folder of the entry file
        "#]],
    );
}

#[test]
fn missing_and_private_items() {
    check(
        "use m
use m::{hidden, aera}
use m::area::*
m::secret + m::io
area()
# file: m.eld
use std::io
fn hidden() { io::write }
let secret = 1
pub fn area() { secret }",
        expect![[r#"
            E0203 «hidden» function `hidden` is private to its module
              fixed: pub fn hidden() { io::write }
            E0202 «aera» module `m` has no item `aera`
              fixed: use m::{hidden, area}
            E0207 «m::area::*» expected a module or an enum, found function `area`
            E0203 «secret» variable `secret` is private to its module
              fixed: pub let secret = 1
            E0202 «io» module `m` has no item `io`
        "#]],
    );
}

#[test]
fn the_library_hides_its_workings() {
    check(
        "use std::io::_write
use std::collections::Deque
Deque {}
Iter {}",
        expect![[r#"
            E0202 «_write» module `io` has no item `_write`
              fixed: use std::io::write
            E0203 «Deque» the fields of `Deque` are private to the library
              help: use its functions, such as `Deque::new`
            E0203 «Iter» the fields of `Iter` are private to the library
              help: make one with `yield`, `.iter()` or `Iter::from_fn`
        "#]],
    );
}

#[test]
fn a_file_and_an_item_may_not_collide() {
    check(
        "use a::b
# file: a.eld
pub fn b() {}
# file: a/b.eld
",
        expect![[r#"
            E0206 «a::b» `b` is both the file `a/b.eld` and an item of `a.eld`
              help: rename one of them
        "#]],
    );
}

#[test]
fn globs_collide_only_where_a_name_is_used() {
    check(
        "use a::*
use b::*
fn g() {}
(f, g)
# file: a.eld
pub fn f() {}
pub fn g() {}
pub fn h() {}
# file: b.eld
pub fn f() {}
pub fn g() {}
pub fn h() {}",
        expect![[r#"
            E0206 «f» two glob imports bring a `f`
              help: import the one you mean by name, or write its path
        "#]],
    );
}

#[test]
fn a_long_row_of_globs_collides_as_a_short_one_does() {
    let glob = |i| format!("enum E{i} {{ Own{i}, Pair{} }}\nuse E{i}::*\n", i % 10);
    let globs: String = (0..12).map(glob).collect();
    check(
        &format!("{globs}use E2::*\n(Own0, Own2, Own11, Pair9, Pair1)"),
        expect![[r#"
            E0206 «Pair1» two glob imports bring a `Pair1`
              help: import the one you mean by name, or write its path
        "#]],
    );
}

#[test]
fn a_named_import_may_not_collide() {
    check(
        "use std::io::write
use std::fs::write
use std::fs::read
fn read() {}",
        expect![[r#"
            E0204 «write» the name `write` is defined twice: defined again here
            E0204 «read» the name `read` is defined twice: defined again here
        "#]],
    );
}

#[test]
fn unused_imports() {
    check(
        "use std::io
use std::fs::{read, write}
use std::time::*
use noisy
use noisy::T
read
# file: noisy.eld
pub trait T {}
print(1)",
        expect![[r#"
            W0202 «std::io» unused import `io`
              fixed: 
            W0202 «write» unused import `write`
            W0202 «std::time::*» unused import
              fixed: 
        "#]],
    );
}

#[test]
fn an_export_in_a_cycle_needs_its_type() {
    check(
        "use a
pub let outside = a::x
# file: a.eld
use b
pub let x = b::y
# file: b.eld
use a
pub let (y, z): (Int, Int) = (1, a::x)",
        expect![[r#"
            E0219 «x» `pub let x` needs its type written: this module is in a cycle of imports
              help: write `pub let x: Type = …`
        "#]],
    );
}

#[test]
fn a_module_runs_once_and_before_its_importer() {
    let (program, added) = load(
        "use b\nuse a\n# file: a.eld\nuse c\nuse main\n# file: b.eld\nuse c\n# file: c.eld\nuse a\n",
    );
    let order: Vec<_> = added
        .run_order
        .iter()
        .map(|it| program.file_name(it.file()))
        .collect();
    assert_eq!(order, ["a.eld", "c.eld", "b.eld", "main.eld"]);
}

#[test]
fn a_host_declares_names_above_the_prelude() {
    let mut program = Program::new();
    let host = program.add_host(source(
        "host",
        "pub struct Order\npub fn print(order: Order)\npub fn _secret()",
    ));
    assert_eq!(host.diagnostics, []);
    let added = program.add_file(
        source("main.eld", "fn f(o: Order) { print(o) }\n_secret()"),
        &mut NoModules,
    );
    assert_eq!(
        show(&program, &added.diagnostics),
        "E0201 «_secret» unknown name `_secret`\n"
    );
    let print = program.find_value(host.module, "print").unwrap();
    assert_eq!(program.uses(print).len(), 1);
}

#[test]
fn the_library_is_free_of_errors_and_warnings() {
    let program = Program::new();
    for file in (0..program.module_count() as u32).map(FileId) {
        let diagnostics = program.diagnostics(ModuleId::of_file(file));
        assert_eq!(
            show(&program, &diagnostics),
            "",
            "{}",
            program.file_name(file)
        );
    }
}

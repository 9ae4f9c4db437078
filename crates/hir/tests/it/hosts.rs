//! The modules, variables and constants of a host's declarations.

use expect_test::{Expect, expect};
use hir::{Dialect, NoModules, Program, dialect_of};

use crate::{check, load, show, source};

const HOST: &str = "
# file: host.d.eld
pub struct Vec2
pub let GRAVITY: Float
pub let mut score: Int
impl Vec2 {
    pub let ZERO: Vec2
}
pub mod math {
    pub let PI: Float
    pub fn lerp(a: Vec2, b: Vec2, seed: noise::Seed) -> Vec2
    fn private()
    pub mod noise {
        pub struct Seed
        impl Seed {
            let FIRST: Seed
        }
        pub fn at(x: Float) -> Float
    }
}
";

/// Shows the errors, and then what each name in `main.eld` means outside that file.
#[track_caller]
fn check_names(fixture: &str, expect: Expect) {
    let (program, added) = load(&format!("{fixture}{HOST}"));
    let mut shown = show(&program, &added.diagnostics);
    let mut references: Vec<_> = program.references(added.module).collect();
    references.sort_by_key(|it| it.range.start());
    for def in references.into_iter().map(|it| it.def) {
        if def.module().is_some_and(|it| it != added.module) {
            let file = program.file_name(program.span(def).file);
            shown += &format!("{} in {file}\n", program.qualified_name(def));
        }
    }
    expect.assert_eq(&shown);
}

#[test]
fn a_module_needs_no_import() {
    check_names(
        "math::noise::at(math::PI + GRAVITY)",
        expect![[r#"
        math in host.d.eld
        math::noise in host.d.eld
        math::noise::at in host.d.eld
        math in host.d.eld
        math::PI in host.d.eld
        GRAVITY in host.d.eld
    "#]],
    );
}

#[test]
fn a_module_is_imported_like_a_file() {
    check_names(
        "use math as m\nuse math::lerp\nuse math::noise\nuse noise::*\n(m::PI, lerp, at)",
        expect![[r#"
            math in host.d.eld
            math in host.d.eld
            math::lerp in host.d.eld
            math in host.d.eld
            math::noise in host.d.eld
            math::noise in host.d.eld
            math in host.d.eld
            math::PI in host.d.eld
            math::lerp in host.d.eld
            math::noise::at in host.d.eld
        "#]],
    );
}

#[test]
fn a_file_wins_in_an_import() {
    check_names(
        "use math::lerp\nlerp()\n# file: math.eld\npub fn lerp() { math::PI }",
        expect![[r#"
            math in math.eld
            lerp in math.eld
            lerp in math.eld
        "#]],
    );
    check_names(
        "use math\nmath::lerp()\n# file: math.eld\npub fn lerp() {}",
        expect![[r#"
            math in math.eld
            math in math.eld
            lerp in math.eld
        "#]],
    );
}

#[test]
fn a_file_that_cannot_be_read_wins_too() {
    check(
        "use locked::f\n# file: a.d.eld\npub mod locked { pub fn f() }",
        expect![[r#"
            E0205 «locked::f» cannot load `locked.eld`: permission denied
        "#]],
    );
}

#[test]
fn a_type_has_constants() {
    check_names(
        "type V = Vec2\n(Vec2::ZERO, V::ZERO, math::noise::Seed::FIRST)",
        expect![[r#"
            Vec2 in host.d.eld
            Vec2 in host.d.eld
            Vec2::ZERO in host.d.eld
            Vec2::ZERO in host.d.eld
            math in host.d.eld
            math::noise in host.d.eld
            math::noise::Seed in host.d.eld
            math::noise::Seed::FIRST in host.d.eld
        "#]],
    );
}

#[test]
fn scripts_misuse_the_host() {
    check(
        &format!(
            "score += 1\nGRAVITY = 1.0\nVec2::ZERO = 1\nmath::lrep()\nmath::private()\nlerp(){HOST}"
        ),
        expect![[r#"
            E0209 «GRAVITY» cannot assign to `GRAVITY`, which only the host can set
              help: copy it to a variable of the script, with `let mut`
            E0209 «Vec2::ZERO» cannot assign to `Vec2::ZERO`, which only the host can set
              help: copy it to a variable of the script, with `let mut`
            E0202 «lrep» module `math` has no item `lrep`
              fixed: math::lerp()
            E0203 «private» function `private` is private to its module
            E0201 «lerp» unknown name `lerp`
              fixed: math::lerp()
        "#]],
    );
}

#[test]
fn a_script_cannot_use_the_forms_of_a_host() {
    check(
        "let a: Int\nmod m {}\nstruct S {}\nimpl S { let B: Int }",
        expect![[r#"
            E0101 «» expected `=` and a value
            E0115 «mod» there is no `mod` statement
              help: each file is a module; load it with `use`
            E0101 «let» expected `fn`, found `let`
        "#]],
    );
}

#[test]
fn texts_see_each_other_and_share_modules() {
    check(
        "m::f(m::g())
# file: a.d.eld
pub mod m { pub fn f(b: B) -> C }
# file: b.d.eld
pub struct B
pub mod m { pub struct C; pub fn g() -> B }",
        expect![""],
    );
}

#[test]
fn declarations_hold_mistakes() {
    check(
        "
# file: a.d.eld
pub fn f()
pub let A: Int = 1
pub let B: _
pub let C: Missing
print(1)
test \"t\" {}
pub mod std {}
pub mod m { pub fn g() }
pub struct S
impl S { let D: Int; let D: Int }
impl Int { let E: Int }
# file: b.d.eld
pub fn f()
pub mod m { pub fn g() }",
        expect![[r#"
            E0222 «1» a variable of the host gets its value from the host
              help: write only its name and its type, as in `pub let LIMIT: Int`
            E0219 «_» `_` is not allowed in the types of an item
              help: write the type; a free function may also leave the whole annotation out
            E0201 «Missing» unknown type `Missing`
            E0222 «print(1)» a host's declarations cannot hold code to run
              help: move it to a script, whose name does not end in `.d.eld`
            E0222 «test "t" {}» a host's declarations cannot hold code to run
              help: move it to a script, whose name does not end in `.d.eld`
            E0204 «std» the module `std` is the library
              help: give the host's module another name
            E0204 «D» the host declares `S::D` twice: declared again here
            E0222 «E» a constant cannot belong to this `impl`
              help: put it in an `impl` of a struct or an enum that names no trait
            E0204 «f» the host declares `f` twice: declared again here
            E0204 «g» the host declares `m::g` twice: declared again here
        "#]],
    );
}

#[test]
fn a_rollback_takes_the_host_back() {
    let mut program = Program::new();
    let start = program.checkpoint();
    program.add_host(source("host", "pub mod m { pub fn f() }"));
    program.rollback(start);
    let added = program.add_file(source("main.eld", "use m::f\nlet a = 1"), &mut NoModules);
    assert!(!program.has_host());
    expect![[r#"
        E0205 «m::f» cannot find module `m`: there is no file `m.eld` or `m/f.eld`
          help: paths start from the folder of the entry file
    "#]]
    .assert_eq(&show(&program, &added.diagnostics));
}

#[test]
fn a_script_stays_one_whatever_its_name() {
    for script in [
        "print(1)",
        "pub fn f() {}",
        "let a: Int = 1",
        "trait T { fn f() }",
        "1 +",
    ] {
        assert_eq!(dialect_of("x.d.eld", script), Dialect::Script, "{script}");
    }
    for text in [
        "",
        "pub enum E {}",
        "fn f()\nf()",
        "pub fn f(",
        "let a: Int",
        "mod m {}",
    ] {
        assert_eq!(dialect_of("x.d.eld", text), Dialect::Declarations, "{text}");
        assert_eq!(dialect_of("xd.eld", text), Dialect::Script, "{text}");
    }
}

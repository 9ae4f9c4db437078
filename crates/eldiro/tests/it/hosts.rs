//! The commands on scripts whose host is stood in for by `*.d.eld` files.

use expect_test::expect;

use crate::support::Folder;

const HOST: &str = "pub struct Enemy
impl Enemy {
    pub let BOSS: Enemy
    fn _get_health(self) -> Int
}
pub let mut score: Int
pub fn spawn(name: String) -> Enemy
pub mod math {
    pub fn lerp(a: Float, b: Float, t: Float) -> Float
}
";

const SCRIPT: &str = r#"use math::lerp
let orc: Enemy = spawn("orc")
score += orc.health + Enemy::BOSS.health
let half = lerp(0.0, 1.0, 0.5)
test "spawns" { assert(orc.health > 0) }
"#;

fn game() -> Folder {
    Folder::with_script(SCRIPT).with("host.d.eld", HOST)
}

#[test]
fn check_takes_the_declarations_for_the_host() {
    for args in [
        ["check", "a.eld"],
        ["check", "."],
        ["check", "host.d.eld"],
        ["check", ".//host.d.eld"],
    ] {
        game().check(&args, "", expect![""]);
    }
    game().check(
        &["check", "-"],
        "spawn(1)",
        expect![[r#"
        error[E0301]: expected `String`, found `Int`
         --> <stdin>:1:7
          |
        1 | spawn(1)
          |       ^ this is an `Int`
          |
          = note: the signature is `fn spawn(name: String) -> Enemy`
          = help: write `1.to_string()`
        [exit 1]
    "#]],
    );
}

#[test]
fn only_the_root_folder_has_declarations() {
    let folder = game()
        .with("main.eld", "use parts::orc")
        .with("parts/orc.eld", "spawn(\"orc\")")
        .with("tool/main.eld", "spawn(\"orc\")")
        .with("other/b.eld", "greet()")
        .with("other/b.d.eld", "pub fn greet()");
    folder.check(&["check", "parts/orc.eld", "other"], "", expect![""]);
    folder.check(
        &["check", "."],
        "",
        expect![[r#"
        error[E0201]: unknown name `spawn`
         --> tool/main.eld:1:1
          |
        1 | spawn("orc")
          | ^^^^^ not found in this scope
        [exit 1]
    "#]],
    );
}

#[test]
fn several_files_with_any_line_ends_make_one_host() {
    let folder = Folder::with_script("math::size(spawn(\"é\"))")
        .with(
            "api.d.eld",
            "\u{feff}pub mod math {\r\n\tpub fn size(of: Enemy) -> Int\r\n}",
        )
        .with("host.d.eld", HOST.replace('\n', "\r\n"))
        .with(".#host.d.eld", HOST)
        .with("folder.d.eld/b.eld", "");
    folder.check(&["check", "."], "", expect![""]);
}

#[test]
fn a_mistake_in_the_declarations_is_shown_once() {
    let folder = game()
        .with("b.eld", "spawn(\"b\")")
        .with("more.d.eld", "pub fn spawn() -> Enemey\n");
    folder.check(
        &["check", "."],
        "",
        expect![[r#"
            error[E0204]: the host declares `spawn` twice
             --> more.d.eld:1:8
              |
            1 | pub fn spawn() -> Enemey
              |        ^^^^^ declared again here
              |
             ::: host.d.eld:7:8
              |
            7 | pub fn spawn(name: String) -> Enemy
              |        ----- first declared here

            error[E0201]: unknown type `Enemey`
             --> more.d.eld:1:19
              |
            1 | pub fn spawn() -> Enemey
              |                   ^^^^^^ not found in this scope
              |
              = help: did you mean `Enemy`?
            [exit 1]
        "#]],
    );
}

#[test]
fn declarations_that_cannot_be_read_cause_no_further_errors() {
    let folder = Folder::with_script("spawn(\"orc\")").with("host.d.eld", b"pub fn \xff()");
    folder.check(&["check", "a.eld"], "", expect![[r#"
        error[E0205]: cannot load the host's declarations
         --> a.eld:1:1
          |
        1 | spawn("orc")
          | ^
          |
          = note: cannot read `host.d.eld`: line 1 is not UTF-8 text; if the file is UTF-16 or Latin-1, save it as UTF-8
        [exit 1]
    "#]]);
}

#[test]
fn a_command_that_runs_says_that_the_host_is_missing() {
    for command in ["run", "trace", "heap"] {
        game().check(
            &[command, "a.eld"],
            "",
            expect![[r#"
            error[E0201]: `math` comes from a host, and there is none here
             --> a.eld:1:5
              |
            1 | use math::lerp
              |     ^^^^
              |
             ::: host.d.eld:8:9
              |
            8 | pub mod math {
              |         ---- the host declares it here
              |
              = help: run this script from the program that embeds it; `eldiro check` needs no host
            [exit 1]
        "#]],
        );
    }
    let folder = game().with("a.eld", "test \"t\" { spawn(nmae) }");
    folder.check(
        &["test", "."],
        "",
        expect![[r#"
        error[E0201]: `spawn` comes from a host, and there is none here
         --> a.eld:1:12
          |
        1 | test "t" { spawn(nmae) }
          |            ^^^^^
          |
         ::: host.d.eld:7:8
          |
        7 | pub fn spawn(name: String) -> Enemy
          |        ----- the host declares it here
          |
          = help: run this script from the program that embeds it; `eldiro check` needs no host

        error[E0201]: unknown name `nmae`
         --> a.eld:1:18
          |
        1 | test "t" { spawn(nmae) }
          |                  ^^^^ not found in this scope
        1 file did not compile
        0 passed, 0 failed
        [exit 1]
    "#]],
    );
    folder.check(
        &["run", "host.d.eld"],
        "",
        expect![[r#"
        error: `host.d.eld` declares what a host gives to its scripts, and has nothing to run
        [exit 1]
    "#]],
    );
}

#[test]
fn code_in_declarations_is_never_run() {
    let host = "pub fn native()\npub fn print(text: String) { _print(\"host\") }";
    let folder = Folder::with_script("print(\"script\")").with("host.d.eld", host);
    folder.check(&["run", "a.eld"], "", expect!["script\n"]);
    folder.check(
        &["run", "-"],
        "print(nmae)",
        expect![[r#"
        error[E0201]: unknown name `nmae`
         --> <stdin>:1:7
          |
        1 | print(nmae)
          |       ^^^^ not found in this scope
        [exit 1]
    "#]],
    );
}

#[test]
fn a_script_may_be_named_like_declarations() {
    let script = "pub fn max(n: Int) -> Int { n }\nprint(max(1))\ntest \"t\" {}\n";
    let folder = Folder::with_script("print(max(1, 2))\n").with("plot.d.eld", script);
    folder.check(&["check", "."], "", expect![""]);
    folder.check(&["fmt", "--check", "."], "", expect![""]);
    folder.check(&["run", "plot.d.eld"], "", expect!["1\n"]);
    folder.check(
        &["test"],
        "",
        expect![[r#"
        ok     plot.d.eld: t
        1 passed, 0 failed
    "#]],
    );
}

#[test]
fn fmt_lays_out_declarations() {
    let text = "pub  mod a{ ## Docs.\npub let mut X:Int;mod b{}\nmod c{pub fn f()}}\nimpl S{let Y :S\nfn g(self)}";
    let folder = game().with("b.d.eld", text);
    folder.check(&["fmt", "b.d.eld"], "", expect![""]);
    expect![[r#"
        pub mod a { ## Docs.
            pub let mut X: Int
            mod b {}
            mod c { pub fn f() }
        }
        impl S {
            let Y: S
            fn g(self)
        }
    "#]]
    .assert_eq(&folder.read("b.d.eld"));
    folder.check(
        &["fmt", "--check", "b.d.eld", "host.d.eld"],
        "",
        expect![""],
    );
}

#[test]
fn a_script_is_shown_without_its_host() {
    let folder = game();
    folder.check(
        &["show", "types", "a.eld"],
        "",
        expect![[r#"
        orc: Enemy
        half: Float
        test "spawns"
    "#]],
    );
    for stage in views::Stage::ALL
        .into_iter()
        .filter(|it| it.require_available(views::Format::Text).is_ok())
    {
        for file in ["a.eld", "host.d.eld"] {
            let outcome = folder.run(&["show", stage.name(), file]);
            assert_eq!(
                (outcome.code, &*outcome.stderr),
                (0, ""),
                "{} {file}",
                stage.name()
            );
        }
    }
    for args in [&["steps", "infer", "a.eld"][..], &["why", "a.eld", "half"]] {
        assert_eq!(folder.run(args).code, 0, "{args:?}");
    }
}

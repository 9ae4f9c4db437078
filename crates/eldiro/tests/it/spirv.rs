//! `eldiro spirv` and `:spirv`. What is in the modules is tested in the crate that makes them.

use std::fs;

use expect_test::expect;

use crate::support::Folder;

const SCRIPT: &str = "\
let SCALE = 3
print(\"never run\")
fn triple(n: Int) -> Int { n * SCALE }
fn wave(t: Float) -> Float { t.sin() }
";

fn spirv<'a>(kernel: &'a str, rest: &[&'a str]) -> Vec<&'a str> {
    [&["spirv", "a.eld", "--kernel", kernel], rest].concat()
}

#[test]
fn writes_a_module_and_runs_nothing() {
    let folder = Folder::with_script(SCRIPT).with("old.spv", "old");
    folder.check(&spirv("triple", &["-o", "new.spv"]), "", expect![""]);
    folder.check(
        &spirv("triple", &["-o", "old.spv", "--jobs", "3"]),
        "",
        expect![""],
    );
    let [new, old] = ["new.spv", "old.spv"].map(|name| fs::read(folder.path(name)).unwrap());
    assert!(new.starts_with(&0x0723_0203_u32.to_le_bytes()));
    assert_eq!(new, old);
}

#[test]
fn the_repl_prints_the_same_text() {
    let folder = Folder::with_script(SCRIPT);
    let text = folder.run(&spirv("triple", &["--emit", "text"])).stdout;
    assert!(text.contains("OpEntryPoint GLCompute"), "{text}");
    let inputs =
        "let SCALE = 3\nfn triple(n: Int) -> Int { n * SCALE }\nlet SCALE = 4\n:spirv triple\n";
    assert_eq!(folder.pipe(&["-q"], inputs).stdout, text);

    let text = folder
        .run(&spirv("wave", &["--emit", "text", "--float32"]))
        .stdout;
    let answers = folder
        .pipe(&["-q"], ":load a.eld\n:spirv wave --float32\n")
        .stdout;
    assert_eq!(answers, format!("never run\n{text}"));
}

#[test]
fn an_error_leaves_the_files_as_they_were() {
    let folder = Folder::with_script(SCRIPT).with("old.spv", "old");
    folder.check(
        &spirv("wave", &["-o", "new.spv"]),
        "",
        expect![[r#"
        error[E0706]: Vulkan has no `sin` for 64-bit floats
         --> a.eld:4:30
          |
        4 | fn wave(t: Float) -> Float { t.sin() }
          |                              ^^^^^^^
          |
          = note: call path: `wave`
          = help: `--float32` makes every `Float` 32 bits wide, and allows it
        [exit 1]
    "#]],
    );
    assert_eq!(folder.run(&spirv("wave", &["-o", "old.spv"])).code, 1);
    assert!(!folder.path("new.spv").exists());
    assert_eq!(folder.read("old.spv"), "old");
}

#[test]
fn wrong_calls() {
    let folder = Folder::with_script(SCRIPT);
    folder.check(
        &spirv("tripel", &["-o", "a.spv"]),
        "",
        expect![[r#"
        error: `a.eld` defines no function `tripel`; did you mean `triple`?
        [exit 2]
    "#]],
    );
    folder.check(
        &spirv("triple", &[]),
        "",
        expect![[r#"
        error: name a file for the module with `-o OUT.spv`, or print it with `--emit text`
        [exit 2]
    "#]],
    );
    folder.check(
        &spirv("triple", &["-o", "a.eld"]),
        "",
        expect![[r#"
        error: the shader would replace the source `a.eld`
        [exit 2]
    "#]],
    );
    folder.check(
        &spirv("triple", &["-o", "no/a.spv"]),
        "",
        expect![[r#"
        error: cannot write `no/a.spv`: no such file or directory
        [exit 2]
    "#]],
    );
}

#[test]
fn the_repl_goes_on_after_a_refusal() {
    let inputs =
        "fn f(n: Int) -> Int { f(n) }\n:spirv f\n:spirv g\n:spirv 1 + 2\n:spirv print\n1\n";
    Folder::new().check(
        &["-q"],
        inputs,
        expect![[r#"
            error[E0703]: a shader cannot use recursion
             --> <input 1>:1:23
              |
            1 | fn f(n: Int) -> Int { f(n) }
              |                       ^^^^ `f` is called while it is still running
              |
              = note: call path: `f`
              = help: write it as a loop
            error[E0201]: unknown name `g`
             --> <code>:1:1
              |
            1 | g
              | ^ not found in this scope
            error: `:spirv` takes the name of a function that `fn` defined
            error[E0701]: `print` cannot be a kernel
              --> prelude:67:8
               |
            67 | pub fn print<T>(value: T) { _print(f"{value}") }
               |        ^^^^^ this is generic
               |
               = help: write the types of its parameters, or call it from a function that has them
            1: Int
            [exit 1]
        "#]],
    );
}

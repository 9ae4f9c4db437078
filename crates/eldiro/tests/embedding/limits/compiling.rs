use std::time::Duration;

use eldiro::{Engine, ErrorKind};
use expect_test::expect;

use super::MIB;
use crate::{check_error, engines};

/// `grow` is small, and has a million instances once it is given a type.
fn exponential() -> String {
    let next = |n| format!("fn f{}<T>(x: T) {{ f{n}([x]); f{n}(Some(x)) }}\n", n + 1);
    let functions: String = (0..20).map(next).collect();
    format!(
        "fn grow<T>(x: T) {{ f20(x) }}\nfn f0<T>(x: T) {{}}\n{functions}fn one() -> Int {{ 1 }}"
    )
}

#[test]
fn memory() {
    let mut engine = Engine::new();
    engine.set_compile_memory_limit(MIB);
    check_error(
        engine.compile("a.eld", &"print(1)\n".repeat(10_000)),
        ErrorKind::MemoryLimit,
        expect![[r#"
            error[E0608]: out of memory: the limit of 1 MiB for compiling was reached
             --> a.eld:1:1
              |
            1 | print(1)
              | ^
              |
              = note: this happened while the code was being compiled, so none of it has run"#]],
    );
    assert_eq!(engine.eval::<i64>("[1, 2, 3].sum()").unwrap(), 6);
}

#[test]
fn time() {
    let mut engine = Engine::new();
    // There is no end to these modules.
    engine.set_module_loader(|path| Some(format!("use m{}", path[1..].parse::<u64>().ok()? + 1)));
    check_error(
        (engine.set_compile_time_limit(Duration::from_millis(20))).load("a.eld", "use m0"),
        ErrorKind::TimeLimit,
        expect![[r#"
            error[E0609]: timed out: the limit of 20ms for compiling was reached
             --> a.eld:1:1
              |
            1 | use m0
              | ^
              |
              = note: this happened while the code was being compiled, so none of it has run"#]],
    );
}

#[test]
fn each_request_has_a_budget_of_its_own_and_leaves_the_script_usable() {
    for mut engine in engines() {
        let text = exponential();
        let program = engine
            .set_compile_memory_limit(MIB)
            .compile("a.eld", &text)
            .unwrap();
        let mut script = program.instantiate().unwrap();
        let errors = [
            program.function::<fn(i64)>("grow").unwrap_err(),
            script.function::<fn(bool)>("grow").unwrap_err(),
            script.reload(&format!("{text}\ngrow(1)")).unwrap_err(),
            engine.eval::<()>(&format!("{text}\ngrow(1)")).unwrap_err(),
        ];
        assert_eq!(errors.map(|it| it.kind()), [ErrorKind::MemoryLimit; 4]);
        let one = script.function::<fn() -> i64>("one").unwrap();
        assert_eq!(one.call(&mut script).unwrap(), 1);
    }
}

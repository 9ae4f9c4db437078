//! Long and deep functions, on a test thread's small stack. A quadratic pass would not finish.

use optimizer::Optimizer;

use crate::build;

/// The number of statements in the optimised `f`.
fn size(source: &str) -> usize {
    let (mut program, f) = build(source);
    Optimizer::default().run(&mut program, 0);
    let mut size = 0;
    mir::walk(&program[f].body, |_| size += 1);
    // The derived drop is the one thing here that recurses without care.
    std::mem::forget(program);
    size
}

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn many_variables_and_branches() {
    let lines = repeat(5000, |i| {
        format!(
            "let mut v{} = v{i} ^ n\nif v{i} > {i} {{ v{} += 1 }}\n",
            i + 1,
            i + 1
        )
    });
    let source = format!("fn f(n: Int) -> Int {{ let v0 = n * n\n{lines} v5000 }}");
    assert!(size(&source) <= 5000 * 6);
}

#[test]
fn deep_loops() {
    let heads = repeat(400, |i| format!("for i{i} in 0..n {{ total ^= i{i}\n"));
    let source = format!(
        "fn f(n: Int) -> Int {{ let mut total = 0\n{heads}{}\ntotal }}",
        "}".repeat(400)
    );
    assert!(size(&source) <= 400 * 8);
}

#[test]
fn a_deep_branch_that_never_runs() {
    let arms = repeat(1500, |i| format!("if n == {i} {{ n * {i} }} else "));
    let source = format!("fn f(n: Int) -> Int {{ if true {{ n }} else {arms}{{ 0 }} }}");
    assert_eq!(size(&source), 1);
}

#[test]
fn calls_that_double_at_every_level_do_not_explode() {
    let levels = repeat(60, |i| {
        format!("fn g{}(n: Int) -> Int {{ g{i}(g{i}(n)) }}\n", i + 1)
    });
    let source =
        format!("fn g0(n: Int) -> Int {{ n * n }}\n{levels}fn f(n: Int) -> Int {{ g60(n) }}");
    assert!(size(&source) < 100);
}

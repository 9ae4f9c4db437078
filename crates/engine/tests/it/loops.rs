//! Loops that machine code runs in strips, without checks or in vectors, where that could show.

use std::time::Duration;

use engine::{Engine, Host, Options, Session};

use crate::{answer, sessions};

/// `xs` and `ys` are longer than two strips, and start as 0, 1, 2 and so on. Gives the outcome of the
/// loop, and then the value of `afterwards`.
fn check(looping: &str, afterwards: &str, expected: [&str; 2]) {
    for mut session in sessions() {
        answer(
            &mut session,
            "let xs = (0..40001).to_list(); let ys = xs.copy()",
        );
        let function = format!("fn run(a: List<Int>, b: List<Int>) {{ {looping} }}");
        answer(&mut session, &function);
        let answers = ["run(xs, ys)", afterwards].map(|it| answer(&mut session, it));
        assert_eq!(answers, expected, "{looping}");
    }
}

#[test]
fn no_iteration_is_lost_or_repeated_between_strips() {
    let all_doubled = "(0..40001).all(|i| xs[i] == 2 * i)";
    for looping in [
        "for i in 0..a.len() { a[i] += b[i] }",
        "for i in 0..=40000 { a[i] += b[i] }",
        "for i in (0..a.len()).rev() { a[i] += b[i] }",
        "for i in 0..a.len() { a[i] += b[40000 - (40000 - i) * 3 / 3] }",
        "for s in 0..2 { for i in (s..a.len()).step_by(2) { a[i] += b[i] } }",
    ] {
        check(looping, all_doubled, ["", "true"]);
    }
}

#[test]
fn a_failure_in_the_middle_leaves_exactly_the_earlier_effects() {
    let changed = "(0..40001).iter().filter(|i| xs[i] != i).count()";
    check(
        "b[20003] = Int::MAX; for i in 1..a.len() { a[i] += b[i] }",
        changed,
        ["E0602", "20002"],
    );
    check(
        "for i in 0..a.len() { a[i] = b[i + 19998] }",
        changed,
        ["E0605", "20003"],
    );
    check(
        "for i in 0..a.len() { a[i] = -1; a[i] -= b[2 * i] }",
        changed,
        ["E0605", "20002"],
    );
}

#[test]
fn a_sum_overflows_where_it_would_in_order() {
    // The total is small, and so is that of every other element.
    let looping = "b[100] = Int::MAX; b[102] = -Int::MAX; let mut sum = 0
        for x in b { sum += x }
        a[0] = sum";
    check(looping, "xs[0]", ["E0602", "0"]);
}

#[test]
fn a_time_limit_stops_a_counted_loop_whatever_its_step() {
    let mut options = Options {
        engine: Engine::Jit,
        ..Options::default()
    };
    options.limits.time = Some(Duration::from_millis(100));
    let mut session = Session::new(options, Host::default());
    let function = "fn spin(a: List<Int>, step: Int, end: Int) {
        let mut i = 0
        while i < end { a[0] = i; a[1] = i; i = i.wrapping_add(step) }
    }";
    for step in ["1", "0", "-1", "1 << 62"] {
        let call = format!("{function}; spin([0, 0], {step}, Int::MAX)");
        assert_eq!(answer(&mut session, &call), "E0609", "{step}");
    }
}

//! The liveness analysis of the `mir` crate, which is tested here because here is a front end.

use expect_test::{Expect, expect};
use mir::StmtKind;
use mir::liveness::{Liveness, Precision, Tracked};

use crate::build;

/// Shows the variables that are live after each call in `f`.
fn check(precision: Precision, source: &str, expect: Expect) {
    let (program, f) = build(source);
    let function = &program[f];
    let tracked = Tracked::new(function, function.local_ids(), usize::MAX);
    let mut lines = Vec::new();
    Liveness::new(function, &tracked, precision).visit(function, |stmt, live| {
        if matches!(stmt.kind, StmtKind::Call { .. }) {
            let mut names = Vec::new();
            live.for_each(|local| names.extend(function.locals[local].name.as_deref()));
            lines.insert(0, names.join(" "));
        }
    });
    expect.assert_eq(&lines.join(" | "));
}

/// In the innermost loop, `old` will be written before it is read again, and `kept` will not.
const NESTED_LOOPS: &str = "
    fn mark() {}
    fn f(go: Bool, kept: Bool) {
        let mut old = true
        loop {
            if kept && old { return }
            loop {
                loop { mark(); if go { break } }
                if go { break }
            }
            old = false
            mark()
        }
    }";

#[test]
fn a_read_in_the_outermost_loop_reaches_the_innermost() {
    check(
        Precision::Exact,
        NESTED_LOOPS,
        expect!["go kept | go kept old"],
    );
}

#[test]
fn two_sweeps_err_towards_live() {
    check(
        Precision::Conservative,
        NESTED_LOOPS,
        expect!["go kept old | go kept old"],
    );
}

//! The rest of a call that is in a loop. `differential` runs such functions.

use expect_test::{Expect, expect};
use mir::StmtKind;

use crate::build;

/// Shows the rest of a call of `f` from its last loop, in which each local holds its own number.
fn check(source: &str, expect: Expect) {
    let (mut program, f) = build(source);
    let mut last_loop = None;
    mir::walk(&program[f].body, |stmt| {
        if let StmtKind::Loop { label, .. } = stmt.kind {
            last_loop = Some(label);
        }
    });
    let (rest, args) =
        optimizer::rest_of_call(&program[f], last_loop.unwrap(), |it| Some(it.0.into()));
    let text = format!("{}{args:?}\n", program.display(&rest));
    program.functions.push(rest);
    assert_eq!(optimizer::validate(&program, 0), Ok(()));
    expect.assert_eq(&text);
}

#[test]
fn what_is_live_is_a_parameter_unless_it_is_a_number_that_stays() {
    check(
        "fn f(dead: Int, limit: Int, xs: List<Int>) -> Int {
            let mut i = dead
            if i > 0 { while i < limit { i += xs.len() } } else { i = 7 }
            i
        }",
        expect![[r#"
            fn f(xs%0: Ref, i%1: Int) -> Int {
                limit%3 = 1
                loop '0 {
                    %5 = i%1
                    if %5 < limit%3 {
                        %6 = i%1
                        %7 = len xs%0
                        %8 = %6 + %7
                        i%1 = %8
                    } else {
                        break '0
                    }
                }
                %9 = i%1
                return %9
            }
            [Local(2), Local(3)]
        "#]],
    );
}

#[test]
fn the_present_iteration_of_an_outer_loop_is_written_out() {
    check(
        "fn f(n: Int) -> Int {
            let mut i = 0
            'outer: loop {
                i += 1
                loop {
                    i *= 2
                    if i == n { continue 'outer }
                    if i > n { break 'outer }
                }
            }
            i
        }",
        expect![[r#"
            fn f(i%0: Int) -> Int {
                n%1 = 0
                block '0 {
                    block '2 {
                        loop '1 {
                            %4 = i%0
                            %5 = %4 * 2
                            i%0 = %5
                            %6 = i%0
                            if %6 == n%1 {
                                break '2
                            }
                            %7 = i%0
                            if %7 > n%1 {
                                break '0
                            }
                        }
                    }
                    loop '3 {
                        %9 = i%0
                        %10 = %9 + 1
                        i%0 = %10
                        loop '4 {
                            %11 = i%0
                            %12 = %11 * 2
                            i%0 = %12
                            %13 = i%0
                            if %13 == n%1 {
                                continue '3
                            }
                            %14 = i%0
                            if %14 > n%1 {
                                break '3
                            }
                        }
                    }
                }
                %8 = i%0
                return %8
            }
            [Local(1)]
        "#]],
    );
}

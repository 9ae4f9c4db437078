//! Folding, propagation and evaluation.

use expect_test::expect;

use crate::check;

#[test]
fn arithmetic_and_branches_fold() {
    let source = "fn f(x: Int) -> Int { let n = 6 * 7; if n > 40 { x + n } else { 0 } }";
    check(
        source,
        expect![[r#"
        fn f(x%0: Int) -> Int {
            n%1 = 6 * 7
            if n%1 > 40 {
                %3 = x%0 + n%1
                %2 = %3
            } else {
                %2 = 0
            }
            return %2
        }
        =>
        fn f(x%0: Int) -> Int {
            %1 = x%0 + 42
            return %1
        }
    "#]],
    );
}

#[test]
fn an_operation_that_fails_is_left_to_fail() {
    let source = "fn f() -> Int { let _unused = 1 / 0; Int::MAX + 1 }";
    check(
        source,
        expect![[r#"
        fn f() -> Int {
            _unused%0 = 1 / 0
            %1 = call Int::MAX()
            %2 = %1 + 1
            return %2
        }
        =>
        fn f() -> Int {
            _unused%0 = 1 / 0
            %1 = 9223372036854775807 + 1
            return 9223372036854775807
        }
    "#]],
    );
}

#[test]
fn a_top_level_constant_reaches_the_functions_that_read_it() {
    let source = "
        fn double(n: Int) -> Int { n * 2 }
        let SIZE = double(8)
        let mut scale = 3
        fn f() -> Int { SIZE * SIZE * scale }";
    check(
        source,
        expect![[r#"
        fn f() -> Int {
            %0 = global SIZE
            %1 = global SIZE
            %2 = %0 * %1
            %3 = global scale
            %4 = %2 * %3
            return %4
        }
        =>
        fn f() -> Int {
            %0 = global scale
            %1 = %0 * 256
            return %1
        }
    "#]],
    );
}

#[test]
fn a_short_loop_is_run_but_a_long_one_is_not() {
    let source = "
        fn sum(n: Int) -> Int { let mut s = 0; for i in 0..n { s += i }; s }
        fn f() -> (Int, Int) { (sum(5), sum(100000)) }";
    check(
        source,
        expect![[r#"
            fn f() -> (Int, Int) {
                %0 = call sum(5)
                %1 = call sum(100000)
                return %0, %1
            }
            =>
            fn f() -> (Int, Int) {
                s%0 = 0
                i%1 = 0
                loop '0 in strips {
                    if i%1 >= 100000 {
                        break '0
                    }
                    s%0 = s%0 + i%1
                    i%1 = i%1 +% 1
                }
                return 10, s%0
            }
        "#]],
    );
}

#[test]
fn floats_change_only_where_the_result_cannot() {
    let source = "fn f(x: Float) -> Float { (x / 4.0 + 0.0) / 3.0 * 1.0 }";
    check(
        source,
        expect![[r#"
        fn f(x%0: Float) -> Float {
            %1 = x%0 /. 4.0
            %2 = %1 +. 0.0
            %3 = %2 /. 3.0
            %4 = %3 *. 1.0
            return %4
        }
        =>
        fn f(x%0: Float) -> Float {
            %1 = x%0 *. 0.25
            %2 = %1 +. 0.0
            %3 = %2 /. 3.0
            return %3
        }
    "#]],
    );
}

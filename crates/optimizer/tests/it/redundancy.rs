//! Copies, common subexpressions, repeated loads and dead code.

use expect_test::expect;

use crate::check;

#[test]
fn copies_go() {
    let source = "fn f(a: Int) -> Int { let mut b = a; let c = b; b = c + 1; b }";
    check(
        source,
        expect![[r#"
        fn f(a%0: Int) -> Int {
            b%1 = a%0
            c%2 = b%1
            %3 = c%2 + 1
            b%1 = %3
            %4 = b%1
            return %4
        }
        =>
        fn f(a%0: Int) -> Int {
            %1 = a%0 + 1
            return %1
        }
    "#]],
    );
}

#[test]
fn an_expression_is_computed_once() {
    let source = "fn f(a: Int, b: Int) -> Int { (a * b) + (a * b) }";
    check(
        source,
        expect![[r#"
        fn f(a%0: Int, b%1: Int) -> Int {
            %2 = a%0 * b%1
            %3 = a%0 * b%1
            %4 = %2 + %3
            return %4
        }
        =>
        fn f(a%0: Int, b%1: Int) -> Int {
            %2 = a%0 * b%1
            %3 = %2 + %2
            return %3
        }
    "#]],
    );
}

#[test]
fn a_load_is_repeated_only_after_a_store_that_may_reach_it() {
    let source = "
        struct P { x: Int, y: Int }
        fn f(p: P, q: P) -> Int { let a = p.x ^ p.y; q.y = 1; a ^ p.x ^ p.y ^ q.y }";
    check(
        source,
        expect![[r#"
            fn f(p%0: Ref, q%1: Ref) -> Int {
                %2 = p%0.x
                %3 = p%0.y
                a%4 = %2 ^ %3
                q%1.y = 1
                %5 = p%0.x
                %6 = a%4 ^ %5
                %7 = p%0.y
                %8 = %6 ^ %7
                %9 = q%1.y
                %10 = %8 ^ %9
                return %10
            }
            =>
            fn f(p%0: Ref, q%1: Ref) -> Int {
                %2 = p%0.x
                %3 = p%0.y
                a%4 = %2 ^ %3
                q%1.y = 1
                %5 = a%4 ^ %2
                %6 = p%0.y
                %7 = %5 ^ %6
                %8 = %7 ^ 1
                return %8
            }
        "#]],
    );
}

#[test]
fn unused_work_goes_unless_it_can_fail() {
    let source =
        "fn f(x: Float, xs: List<Int>) { let _a = x * x; let _b = xs[3]; let _c = xs.len() }";
    check(
        source,
        expect![[r#"
        fn f(x%0: Float, xs%1: Ref) {
            _a%2 = x%0 *. x%0
            _b%3 = xs%1[3]
            _c%4 = len xs%1
            return
        }
        =>
        fn f(x%0: Float, xs%1: Ref) {
            _b%2 = xs%1[3]
            return
        }
    "#]],
    );
}

#[test]
fn a_condition_is_tested_once() {
    let source =
        "fn f(a: Int, b: Int) -> Int { if a < b { if b <= a { 1 } else { 2 } } else { 3 } }";
    check(
        source,
        expect![[r#"
        fn f(a%0: Int, b%1: Int) -> Int {
            if a%0 < b%1 {
                if b%1 <= a%0 {
                    %3 = 1
                } else {
                    %3 = 2
                }
                %2 = %3
            } else {
                %2 = 3
            }
            return %2
        }
        =>
        fn f(a%0: Int, b%1: Int) -> Int {
            if a%0 < b%1 {
                return 2
            }
            return 3
        }
    "#]],
    );
}

#[test]
fn a_key_is_looked_up_once() {
    let source =
        "fn f(counts: Map<Int, Int>, key: Int) { counts[key] = counts.get(key).unwrap_or(0) | 1 }";
    check(
        source,
        expect![[r#"
        fn f(counts%0: Ref, key%1: Int) {
            %2, %3 = call Map::get<Int, Int>(counts%0, key%1)
            %4 = call Option::unwrap_or<Int>(%2, %3, 0)
            %5 = %4 | 1
            call Map::_store<Int, Int>(counts%0, key%1, %5)
            return
        }
        =>
        fn f(counts%0: Ref, key%1: Int) {
            at%2 = native Map::_find(counts%0, key%1)
            if at%2 < 0 {
                %3 = 0
            } else {
                %3 = counts%0[unchecked at%2].2
            }
            %4 = %3 | 1
            if at%2 < 0 {
                at%2 = native Map::_claim(counts%0, key%1)
            }
            counts%0[unchecked at%2].2 = %4
            return
        }
    "#]],
    );
}

#[test]
fn a_row_is_read_once_even_behind_another_check() {
    let source = "
        fn f(a: List<Float>, b: List<List<Float>>, k: Int, n: Int) -> Float {
            let mut sum = 0.0
            for j in 0..n { sum += a[j] * b[k][j] }
            sum
        }";
    check(
        source,
        expect![[r#"
            fn f(a%0: Ref, b%1: Ref, k%2: Int, n%3: Int) -> Float {
                sum%4 = 0.0
                j%5 = 0
                loop '0 {
                    %6 = j%5
                    if %6 < n%3 {
                        %7 = sum%4
                        %8 = j%5
                        %9 = a%0[%8]
                        %10 = b%1[k%2]
                        %11 = j%5
                        %12 = %10[%11]
                        %13 = %9 *. %12
                        %14 = %7 +. %13
                        sum%4 = %14
                        %15 = j%5
                        %16 = %15 + 1
                        j%5 = %16
                    } else {
                        break '0
                    }
                }
                %17 = sum%4
                return %17
            }
            =>
            fn f(a%0: Ref, b%1: Ref, k%2: Int, n%3: Int) -> Float {
                sum%4 = 0.0
                if n%3 <= 0 {
                    return sum%4
                }
                %5 = a%0[0]
                %6 = b%1[k%2]
                %7 = %6[0]
                %8 = %5 *. %7
                sum%4 = 0.0 +. %8
                j%9 = 1
                loop '0 versioned {
                    if j%9 >= n%3 {
                        break '0
                    }
                    %10 = a%0[j%9]
                    %11 = %6[j%9]
                    %12 = %10 *. %11
                    sum%4 = sum%4 +. %12
                    j%9 = j%9 +% 1
                }
                return sum%4
            }
        "#]],
    );
}

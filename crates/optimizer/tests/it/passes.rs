//! The table of passes: each row does something, and none is needed by another.

use expect_test::expect;
use optimizer::passes;

use crate::{build, check_pass, listing, optimized};

/// Has work for every pass.
const SOURCE: &str = "
    struct Point { x: Int, y: Int }
    fn triangle(n: Int) -> Int { let mut sum = 0; for i in 0..=n { sum += i }; sum }
    fn fib(n: Int) -> Int { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }
    fn half(n: Int) -> Option<Int> { if n % 2 == 0 { Some(n / 2) } else { None } }
    fn dot(a: List<Float>, b: List<List<Float>>, k: Int, n: Int) -> Float {
        let mut sum = 0.0
        for j in 0..n { sum += a[j] * b[k][j] }
        sum
    }
    fn find(rows: List<(Int, Int, Int, Int)>) -> Int {
        for (key, value, _, _) in rows { if key > 0 { return value } }
        0
    }
    fn blur(a: List<Float>, b: List<Float>, k: Int, n: Int) {
        for i in 0..n { for near in 0..2 { a[i] += b[i + near] * 0.5 } }
        for i in 0..n { a[i] = b[i * k] }
        for i in 0..n { if a[i] < 0.0 { continue }; a[i] = 1.0 }
    }
    blur([], [], 0, 0)
    for step in [triangle, |n| n + 1] { print(step(find([]))) }
    fn f(xs: List<Int>, counts: Map<Int, Int>, n: Int) -> Int {
        let mut p = Point { x: 0, y: triangle(4) }
        for i in 0..xs.len() { p = Point { x: p.y ^ (n & 7), y: xs[i] } }
        counts[n] = counts.get(n).unwrap_or(0) + 1
        print(n.to_string() + p.y.to_string() + n.to_string())
        let mut digits = n.to_string()
        for x in xs { digits += x.to_string() }
        print([digits, digits])
        print(dot([], [], n, n))
        print(xs.iter().skip(n).zip(xs.iter()).count())
        print(xs.skip(n).sum())
        xs.sort_by(|a, b| b.cmp(a))
        print(xs.zip(xs).contains((n, n)))
        match half(p.x) { Some(h) => fib(h), None => xs.map(|x| x + n).sum() }
    }";

#[test]
fn leaving_out_any_pass_gives_other_code_that_is_still_valid() {
    let (program, _) = build(SOURCE);
    let with_all = listing(&optimized(&program, &[]));
    for &pass in passes::ALL {
        let without = optimized(&program, &[pass]);
        assert!(listing(&without) != with_all, "`{}` is idle", pass.name);
    }
}

#[test]
fn the_passes_and_the_final_lowering_are_all_that_changes_the_code() {
    let (mut program, _) = build(SOURCE);
    let without_passes = optimized(&program, passes::ALL);
    mir::barrier::lower_unoptimized(&mut program, 0);
    assert!(listing(&without_passes) == listing(&program));
}

#[test]
fn no_two_passes_share_a_name() {
    let names = passes::ALL.iter().map(|pass| pass.name);
    assert_eq!(
        std::collections::BTreeSet::from_iter(names).len(),
        passes::ALL.len()
    );
}

#[test]
fn one_evaluated_call_feeds_the_next() {
    let source = "
        fn triangle(n: Int) -> Int { let mut sum = 0; for i in 0..=n { sum += i }; sum }
        fn f() -> Int { triangle(triangle(4)) }";
    check_pass(
        passes::EVALUATE,
        source,
        expect![[r#"
            fn f() -> Int {
                sum%0 = 0
                i%1 = 0
                loop '0 in strips {
                    sum%0 = sum%0 + i%1
                    if i%1 >= 4 {
                        break '0
                    }
                    i%1 = i%1 +% 1
                }
                sum%2 = 0
                i%3 = 0
                loop '1 in strips {
                    sum%2 = sum%2 + i%3
                    if i%3 >= sum%0 {
                        break '1
                    }
                    i%3 = i%3 +% 1
                }
                return sum%2
            }
            =>
            fn f() -> Int {
                return 55
            }
        "#]],
    );
}

#[test]
fn a_test_of_divisibility_is_a_mask() {
    let source = "fn f(x: Int) -> Bool { x % 8 == 0 }";
    check_pass(
        passes::DIVISIBILITY,
        source,
        expect![[r#"
        fn f(x%0: Int) -> Int {
            %1 = rem x%0, 8
            %2 = %1 == 0
            return %2
        }
        =>
        fn f(x%0: Int) -> Int {
            %1 = x%0 & 7
            %2 = %1 == 0
            return %2
        }
    "#]],
    );
}

#[test]
fn a_counter_needs_no_checks() {
    let source = "fn f(xs: List<Int>) { for i in 0..xs.len() { xs[i] = 0 } }";
    check_pass(
        passes::CHECKS,
        source,
        expect![[r#"
            fn f(xs%0: Ref) {
                i%1 = 0
                end%2 = len xs%0
                loop '0 vectorized {
                    if i%1 >= end%2 {
                        break '0
                    }
                    xs%0[i%1] = 0
                    i%1 = i%1 + 1
                }
                return
            }
            =>
            fn f(xs%0: Ref) {
                i%1 = 0
                end%2 = len xs%0
                loop '0 vectorized {
                    if i%1 >= end%2 {
                        break '0
                    }
                    xs%0[unchecked i%1] = 0
                    i%1 = i%1 +% 1
                }
                return
            }
        "#]],
    );
}

#[test]
fn the_course_has_a_row_for_each_pass() {
    let page = include_str!("../../../../docs/course/08-optimisation.md");
    for pass in passes::ALL {
        let row = format!("| `{}` | {} |", pass.name, pass.purpose);
        assert!(page.contains(&row), "the table of passes needs\n{row}");
    }
}

//! How each loop is to run, and why it cannot run in a better way.

use expect_test::{Expect, expect};
use mir::StmtKind;
use mir::loops::{Carried, CountedLoop, Kernel, Reciprocal, Version};
use mir::print::Printer;
use optimizer::passes;

use crate::{build, check_pass, optimized};

/// Gives a line to each body, which is the whole of a function of these parameters.
fn check(bodies: &[&str], expect: Expect) {
    let params = "a: List<Float>, b: List<Float>, c: List<Int>, d: List<Int>, \
                  p: Bytes, q: Bytes, rows: List<List<Float>>, n: Int, k: Int";
    let line = |body: &&str| {
        let (program, f) = build(&format!("fn f({params}) {{ {body} }}"));
        let program = optimized(&program, &[]);
        let (f, mut innermost) = (&program[f], None);
        mir::walk(&f.body, |stmt| {
            if let StmtKind::Loop { label, body } = &stmt.kind {
                innermost = Some((stmt.site, CountedLoop::new(f, *label, body)));
            }
        });
        let (site, counted) = innermost.unwrap();
        let outcome = counted.as_ref().map_err(|&it| it).and_then(|counted| {
            let kernel = Kernel::new(counted, &Carried::new(f))?;
            let (bits, hazards) = (kernel.lane_bits, kernel.hazards.len());
            Ok(format!("{bits}-bit lanes, hazards: {hazards}"))
        });
        let outcome = outcome.unwrap_or_else(|it| it.describe(&Printer::new(&program, f)));
        format!("{:?}: {outcome}\n", f.sites[site.index()].strategy)
    };
    expect.assert_eq(&bodies.iter().map(line).collect::<String>());
}

#[test]
fn a_loop_is_vectorized_however_it_counts() {
    check(
        &[
            "for i in 0..n { a[i] += 2.0 * b[i] }",
            "for i in 1..=n { a[i] = b[i - 1] }",
            "for i in (0..n).rev() { a[i] = b[i] }",
            "let mut i = 0; while i < a.len() { a[i] = a[i].max(0.0); i += 1 }",
            "for i in 0..=n { if a[i] < 0.0 { continue }; a[i] -= 1.0 }",
            "let mut j = k; for x in b { a[j] = x; j += 1 }",
            "for y in 0..n { for x in 0..k { a[y * k + x] = b[y * k + x + k] } }",
            "for j in 0..n { rows[k][j] += a[k] * rows[0][j] }",
            "rows.push(a.map(|x| x * x))",
            "rows.push(List::generate(n, |i| i as Float / 2.0))",
        ],
        expect![[r#"
            Vectorized: 64-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 1
            Vectorized: 64-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 1
            Vectorized: 64-bit lanes, hazards: 1
            Vectorized: 64-bit lanes, hazards: 1
            Vectorized: 64-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 0
        "#]],
    );
}

#[test]
fn lanes_are_as_narrow_as_the_arithmetic_allows() {
    check(
        &[
            "for i in 0..n { p[i] ^= q[i] }",
            "for i in 0..n { p[i] = (p[i] + k).min(255) }",
            "for i in 1..n { p[i] = (q[i - 1] + q[i] + q[i + 1]) / 3 }",
            "let mut sum = 0; for x in p { if x > 9 { sum += x * x } }; print(sum)",
            "for i in 0..n { p[i] = (a[i] * 255.0).round() as Int }",
            "for i in 0..n { c[i] = (c[i] + k) % 256 }",
            "for i in 0..n { c[i] = c[i] * d[i] % 1000000007 }",
        ],
        expect![[r#"
            Vectorized: 8-bit lanes, hazards: 0
            Vectorized: 16-bit lanes, hazards: 0
            Vectorized: 32-bit lanes, hazards: 1
            Vectorized: 32-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 0
            Versioned: `%13 = rem %12, 1000000007` may not fit in a lane
        "#]],
    );
}

#[test]
fn an_iteration_may_not_need_an_earlier_one() {
    check(
        &[
            "for i in 0..n { a[i] = a[i + 1] }",
            "for i in 1..n { a[i] = a[i - 1] }",
            "for i in (1..n).rev() { a[i] = a[i - 1] }",
            "for i in k..n { a[i] = a[i - k] }",
            "for i in 0..n { a[i] /= a[k] }",
            "for i in 0..n { a[k] += b[i] }",
            "let mut last = 0; for x in c { if x > 0 { last = x } }; print(last)",
            "let mut sum = 0.0; for x in a { sum += x }; print(sum)",
            "let mut sum = 0.0; for i in 0..n { sum += ((a[i] - b[i]) / a[i]).abs() }; print(sum)",
        ],
        expect![[r#"
            Vectorized: 64-bit lanes, hazards: 0
            Versioned: `%11 = a%0[%10]` may need an earlier `a%0[i%9] = %11`
            Vectorized: 64-bit lanes, hazards: 0
            Vectorized: 64-bit lanes, hazards: 1
            Vectorized: 64-bit lanes, hazards: 0
            Versioned: `a%0[unchecked k%8] = %12` does not go through its list in step
            StripMined: last%9 passes from one iteration to the next, and is no sum
            StripMined: most of its work is a sum of floats, which keeps its order
            Vectorized: 64-bit lanes, hazards: 0
        "#]],
    );
}

#[test]
fn other_loops_get_what_they_can() {
    check(
        &[
            "let mut i = k; while i <= n { c[i] = 0; i += k }",
            "for i in 0..n { a[i] = b[i * k].sin() }",
            "for i in 0..n { a[i] = b[i].sin() }",
            "for i in 0..n { if c[i] > 0 { a[i] = 0.0 } }",
            "for i in 0..4 { a[i] = 0.0 }",
            "for i in 0..n { print(a[i]) }",
            "let mut i = 1; while i < n { a[i] = 0.0; i *= 2 }",
        ],
        expect![[r#"
            Versioned: `c%2[i%9] = 0` does not go through its list in step
            Versioned: `%11 = b%1[%10]` does not go through its list in step
            Versioned: `%11 = sin %10` has no vector form
            Versioned: only some iterations may do `a%0[i%9] = 0.0`
            StripMined: it seems to end within 16 iterations
            AsWritten: it has `%11 = native Float::_text(%10)`
            AsWritten: no counter moves in equal steps to a fixed end
        "#]],
    );
}

#[test]
fn a_version_keeps_the_checks_that_depend_on_data_or_on_a_test_of_the_counter() {
    let (program, f) = build(
        "fn f(a: List<Int>, b: List<Int>, n: Int, k: Int) {
            for i in 0..n {
                a[i * k] = b[a[i]] + 1
                if i > 5 { b[i - 5] = 0 }
            }
        }",
    );
    let program = optimized(&program, &[]);
    let (f, mut proven) = (&program[f], Vec::new());
    mir::walk(&f.body, |stmt| {
        if let StmtKind::Loop { label, body } = &stmt.kind {
            let version = Version::new(&CountedLoop::new(f, *label, body).unwrap()).unwrap();
            let printer = Printer::new(&program, f);
            proven.extend(version.proven.iter().map(|it| printer.head(it) + "\n"));
        }
    });
    expect![[r#"
        %5 = i%4 * k%3
        %6 = a%0[i%4]
        a%0[%5] = %8
    "#]]
    .assert_eq(&proven.concat());
}

#[test]
fn a_short_inner_loop_is_written_out() {
    check_pass(
        passes::UNROLL,
        "fn f(a: List<Float>, b: List<Float>) {
            for i in 1..a.len() {
                let mut sum = 0.0
                for near in -1..=0 { sum += b[i + near] }
                a[i] = sum
            }
        }",
        expect![[r#"
            fn f(a%0: Ref, b%1: Ref) {
                i%2 = 1
                end%3 = len a%0
                loop '0 {
                    if i%2 >= end%3 {
                        break '0
                    }
                    sum%4 = 0.0
                    near%5 = -1
                    loop '1 in strips {
                        if near%5 > 0 {
                            break '1
                        }
                        %6 = i%2 +% near%5
                        %7 = b%1[%6]
                        sum%4 = sum%4 +. %7
                        near%5 = near%5 +% 1
                    }
                    a%0[unchecked i%2] = sum%4
                    i%2 = i%2 +% 1
                }
                return
            }
            =>
            fn f(a%0: Ref, b%1: Ref) {
                i%2 = 1
                end%3 = len a%0
                loop '0 vectorized {
                    if i%2 >= end%3 {
                        break '0
                    }
                    %4 = i%2 +% -1
                    %5 = b%1[%4]
                    %6 = 0.0 +. %5
                    %7 = b%1[i%2]
                    %8 = %6 +. %7
                    a%0[unchecked i%2] = %8
                    i%2 = i%2 +% 1
                }
                return
            }
        "#]],
    );
}

#[test]
fn a_reciprocal_is_exact_and_fits_its_lanes() {
    let mut found = 0;
    for divisor in (1..40).chain([255, 256, 1000]) {
        for (max, lane_bits) in [(255, 16), (765, 16), (2295, 32), (65_535, 64)] {
            let Some(Reciprocal { multiplier, shift }) = Reciprocal::new(divisor, max, lane_bits)
            else {
                continue;
            };
            found += 1;
            assert!(max * multiplier < 1 << lane_bits.min(32));
            assert!((0..=max).all(|x| (x * multiplier) >> shift == x / divisor));
        }
    }
    assert!(found > 80, "{found}");
}

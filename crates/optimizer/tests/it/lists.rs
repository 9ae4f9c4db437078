//! The passes that do away with temporary lists.

use expect_test::{Expect, expect};
use optimizer::passes;

use crate::{build, check_pass, optimized};

/// For each line, how many lists a function with that body still makes.
fn check_lists(bodies: &str, expect: Expect) {
    let count = |body: &str| {
        let source = format!(
            "struct Tally {{ n: Int }}
            fn doubled(xs: List<Int>) -> List<Int> {{
                let all: List<Int> = []
                for x in xs {{ all.push(x); all.push(x) }}
                all
            }}
            fn f(xs: List<Int>, ys: List<Int>, rows: List<List<Int>>, m: Map<Int, Int>, s: String, t: Tally) {{
                print({{ {body} }})
            }}"
        );
        let (program, f) = build(&source);
        let program = optimized(&program, &[]);
        let listing = program.display(&program[f]).to_string();
        let lines = Vec::from_iter(listing.lines());
        let makers = [
            "new List<Int",
            "_with_capacity",
            "_slice",
            "_sublist",
            "String::chars",
        ];
        let is_made = |at: &usize| {
            let is_for_error = lines[*at..]
                .iter()
                .take(3)
                .any(|it| it.contains("fail null"));
            !is_for_error && makers.iter().any(|it| lines[*at].contains(it))
        };
        format!("{}  {body}\n", (0..lines.len()).filter(is_made).count())
    };
    let bodies = bodies.trim().lines().map(str::trim);
    expect.assert_eq(&String::from_iter(bodies.map(count)));
}

#[test]
fn a_chain_becomes_one_plain_loop() {
    check_pass(
        passes::DEFOREST,
        "fn f(xs: List<Float>) -> Float { xs.filter(|x| x > 0.0).map(|x| x * x).sum() }",
        expect![[r#"
            fn f(xs%0: Ref) -> Float {
                kept%1 = new List<Float>
                %2 = 0
                loop '0 in strips {
                    %3 = len xs%0
                    if %2 >= %3 {
                        break '0
                    }
                    item%4 = xs%0[unchecked %2]
                    if item%4 > 0.0 {
                        push kept%1, item%4
                    }
                    %2 = %2 +% 1
                }
                %5 = len kept%1
                results%6 = native List::_with_capacity(%5)
                %7 = 0
                loop '1 vectorized {
                    %8 = len kept%1
                    if %7 >= %8 {
                        break '1
                    }
                    item%9 = kept%1[unchecked %7]
                    %10 = item%9 *. item%9
                    push results%6, %10
                    %7 = %7 +% 1
                }
                sum%11 = 0.0
                %12 = 0
                %13 = len results%6
                loop '2 in strips {
                    if %12 >= %13 {
                        break '2
                    }
                    item%14 = results%6[unchecked %12]
                    sum%11 = sum%11 +. item%14
                    %12 = %12 +% 1
                }
                return sum%11
            }
            =>
            fn f(xs%0: Ref) -> Float {
                %1 = 0
                sum%2 = 0.0
                %3 = len xs%0
                loop '0 in strips {
                    if %1 >= %3 {
                        break '0
                    }
                    item%4 = xs%0[unchecked %1]
                    if item%4 > 0.0 {
                        %5 = item%4 *. item%4
                        sum%2 = sum%2 +. %5
                    }
                    %1 = %1 +% 1
                }
                return sum%2
            }
        "#]],
    );
}

#[test]
fn a_later_link_waits_to_fail() {
    check_pass(
        passes::DEFOREST,
        "fn f(xs: List<Int>) -> Int { xs.map(|x| x * x).sum() }",
        expect![[r#"
            fn f(xs%0: Ref) -> Int {
                %1 = len xs%0
                results%2 = native List::_with_capacity(%1)
                %3 = 0
                loop '0 vectorized {
                    %4 = len xs%0
                    if %3 >= %4 {
                        break '0
                    }
                    item%5 = xs%0[unchecked %3]
                    %6 = item%5 * item%5
                    push results%2, %6
                    %3 = %3 +% 1
                }
                sum%7 = 0
                %8 = 0
                %9 = len results%2
                loop '1 vectorized {
                    if %8 >= %9 {
                        break '1
                    }
                    item%10 = results%2[unchecked %8]
                    sum%7 = sum%7 + item%10
                    %8 = %8 +% 1
                }
                return sum%7
            }
            =>
            fn f(xs%0: Ref) -> Int {
                %1 = len xs%0
                %2 = 0
                sum%3 = 0
                stop%4 = 0
                loop '0 in strips {
                    if %2 >= %1 {
                        break '0
                    }
                    item%5 = xs%0[unchecked %2]
                    %6 = item%5 * item%5
                    if stop%4 == 0 {
                        %7 = add_overflows sum%3, %6
                        if %7 != 0 {
                            stop%4 = 1
                        } else {
                            sum%3 = sum%3 +% %6
                        }
                    }
                    %2 = %2 +% 1
                }
                if stop%4 == 1 {
                    %8 = 9223372036854775807 + 9223372036854775807
                    return sum%3
                }
                return sum%3
            }
        "#]],
    );
}

#[test]
fn a_slice_is_read_in_its_list() {
    check_pass(
        passes::SLICES,
        "fn f(xs: List<Float>, n: Int) -> Float { xs[1..n].fold(0.0, |a, b| a + b) }",
        expect![[r#"
            fn f(xs%0: Ref, n%1: Int) -> Float {
                %2 = native List::_slice(xs%0, 1, n%1)
                value%3 = 0.0
                %4 = 0
                %5 = len %2
                loop '0 in strips {
                    if %4 >= %5 {
                        break '0
                    }
                    item%6 = %2[unchecked %4]
                    value%3 = value%3 +. item%6
                    %4 = %4 +% 1
                }
                return value%3
            }
            =>
            fn f(xs%0: Ref, n%1: Int) -> Float {
                %2 = len xs%0
                block '0 {
                    if n%1 >= 1 {
                        if n%1 <= %2 {
                            break '0
                        }
                    }
                    %3 = native List::_slice(xs%0, 1, n%1)
                    fail null
                }
                %4 = n%1 -% 1
                value%5 = 0.0
                %6 = 0
                loop '1 in strips {
                    if %6 >= %4 {
                        break '1
                    }
                    %6 = %6 +% 1
                    item%7 = xs%0[unchecked %6]
                    value%5 = value%5 +. item%7
                }
                return value%5
            }
        "#]],
    );
}

#[test]
fn these_chains_make_no_list() {
    check_lists(
        "
        xs.zip(ys).filter(|(x, y)| x > y).map(|(x, y)| x * y).sum()
        xs.map(|x| x + 1).zip(ys).any(|(x, y)| x == y)
        xs.map(|x| Tally { n: x * 2 }).filter(|it| it.n > 4).enumerate().count(|(i, it)| i > it.n)
        xs.filter_map(|x| m.get(x)).take_while(|x| x > 0).max().unwrap_or(0)
        xs.map(|x| x * 3).count(|x| m.contains_key(x))
        xs.rev().fold(0, |all, x| all * 10 + x)
        xs.step_by(2).sum() + xs.skip(1).sum()
        xs.windows(2).count(|pair| pair[0] < pair[1])
        xs.filter(|x| x > 0).len()
        let kept = xs.filter(|x| x > 0); kept.sum() / kept.len()
        rows.flatten().sum() + rows.map(|row| row.map(|x| x * x).sum()).sum()
        m.values().sum()
        s.chars().filter(|c| c > 'a').count(|c| c < 'z')
        (1..=t.n).map(|x| { print(x); x }).sum()
        doubled(xs).sum()
        for (i, x) in xs.enumerate() { t.n += i * x; print(x) }; 0
        for x in xs { for step in [-1, 1] { print(x + step) } }; 0
        ",
        expect![[r#"
            0  xs.zip(ys).filter(|(x, y)| x > y).map(|(x, y)| x * y).sum()
            0  xs.map(|x| x + 1).zip(ys).any(|(x, y)| x == y)
            0  xs.map(|x| Tally { n: x * 2 }).filter(|it| it.n > 4).enumerate().count(|(i, it)| i > it.n)
            0  xs.filter_map(|x| m.get(x)).take_while(|x| x > 0).max().unwrap_or(0)
            0  xs.map(|x| x * 3).count(|x| m.contains_key(x))
            0  xs.rev().fold(0, |all, x| all * 10 + x)
            0  xs.step_by(2).sum() + xs.skip(1).sum()
            0  xs.windows(2).count(|pair| pair[0] < pair[1])
            0  xs.filter(|x| x > 0).len()
            0  let kept = xs.filter(|x| x > 0); kept.sum() / kept.len()
            0  rows.flatten().sum() + rows.map(|row| row.map(|x| x * x).sum()).sum()
            0  m.values().sum()
            0  s.chars().filter(|c| c > 'a').count(|c| c < 'z')
            0  (1..=t.n).map(|x| { print(x); x }).sum()
            0  doubled(xs).sum()
            0  for (i, x) in xs.enumerate() { t.n += i * x; print(x) }; 0
            0  for x in xs { for step in [-1, 1] { print(x + step) } }; 0
        "#]],
    );
}

#[test]
fn these_could_tell_if_their_list_was_gone() {
    check_lists(
        "
        for x in xs.map(|x| x * x) { print(x) }; 0
        for x in xs.map(|x| x ^ t.n) { t.n = x }; 0
        for x in xs.filter(|x| x > 0) { xs.push(x) }; 0
        for x in xs.skip(1) { xs[2] = x }; 0
        let mut n = 0; xs.map(|x| { n ^= x; x }).count(|x| x > n)
        let all = xs.map(|x| x ^ 1); all.sum() + all.product()
        let all = xs.map(|x| x ^ 1); let n = all.len(); all.count(|x| x > n)
        let all = xs.map(|x| x * x); print(0); all.sum()
        ",
        expect![[r#"
            1  for x in xs.map(|x| x * x) { print(x) }; 0
            1  for x in xs.map(|x| x ^ t.n) { t.n = x }; 0
            1  for x in xs.filter(|x| x > 0) { xs.push(x) }; 0
            1  for x in xs.skip(1) { xs[2] = x }; 0
            1  let mut n = 0; xs.map(|x| { n ^= x; x }).count(|x| x > n)
            1  let all = xs.map(|x| x ^ 1); all.sum() + all.product()
            1  let all = xs.map(|x| x ^ 1); let n = all.len(); all.count(|x| x > n)
            1  let all = xs.map(|x| x * x); print(0); all.sum()
        "#]],
    );
}

#[test]
fn two_lists_that_may_be_one_are_compared() {
    check_pass(
        passes::DEFOREST,
        "fn f(xs: List<Int>, ys: List<Int>) { for (i, x) in xs.enumerate() { ys[i] = x } }",
        expect![[r#"
            fn f(xs%0: Ref, ys%1: Ref) {
                %2 = len xs%0
                items%3 = native List::_with_capacity(%2)
                index%4 = 0
                loop '0 in strips {
                    if index%4 >= %2 {
                        break '0
                    }
                    %5 = xs%0[unchecked index%4]
                    push items%3, index%4, %5
                    index%4 = index%4 +% 1
                }
                %6 = 0
                %7 = len items%3
                loop '1 in strips {
                    if %6 >= %7 {
                        break '1
                    }
                    i%8 = items%3[unchecked %6].0
                    x%9 = items%3[unchecked %6].1
                    ys%1[i%8] = x%9
                    %6 = %6 +% 1
                }
                return
            }
            =>
            fn f(xs%0: Ref, ys%1: Ref) {
                %2 = len xs%0
                if xs%0 != ys%1 {
                    index%3 = 0
                    loop '0 vectorized {
                        if index%3 >= %2 {
                            break '0
                        }
                        %4 = xs%0[unchecked index%3]
                        ys%1[index%3] = %4
                        index%3 = index%3 +% 1
                    }
                } else {
                    items%5 = native List::_with_capacity(%2)
                    index%6 = 0
                    loop '1 in strips {
                        if index%6 >= %2 {
                            break '1
                        }
                        %7 = xs%0[unchecked index%6]
                        push items%5, index%6, %7
                        index%6 = index%6 +% 1
                    }
                    %8 = 0
                    %9 = len items%5
                    loop '2 in strips {
                        if %8 >= %9 {
                            break '2
                        }
                        i%10 = items%5[unchecked %8].0
                        x%11 = items%5[unchecked %8].1
                        xs%0[i%10] = x%11
                        %8 = %8 +% 1
                    }
                }
                return
            }
        "#]],
    );
}

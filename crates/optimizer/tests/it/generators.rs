//! Generators: fused with a loop, inlined as a state machine, or left with a frame.

use expect_test::{Expect, expect};
use mir::{Function, Program, Rvalue, StmtKind};
use optimizer::passes;

use crate::{build, check_pass, optimized};

/// Shows the body of the generator `g`, as it is left with its frame.
fn check_body(source: &str, expect: Expect) {
    let program = optimized(&build(source).0, &[]);
    expect.assert_eq(&program.display(body_of_g(&program)).to_string());
}

fn body_of_g(program: &Program) -> &Function {
    let mut functions = program.functions.iter();
    functions.find(|it| it.name == "g::body").unwrap()
}

/// The allocations and the calls that are left in a function.
fn leftovers(program: &Program, function: &Function) -> Vec<String> {
    let printer = mir::print::Printer::new(program, function);
    let mut found = Vec::new();
    mir::walk(&function.body, |stmt| {
        if let StmtKind::Assign(_, Rvalue::NewRecord(..) | Rvalue::NewList(..))
        | StmtKind::Call { .. } = stmt.kind
        {
            found.push(printer.head(stmt));
        }
    });
    found
}

fn assert_plain_loops(source: &str) {
    let (program, f) = build(source);
    let program = optimized(&program, &[]);
    let left = leftovers(&program, &program[f]);
    assert!(
        left.is_empty(),
        "{left:#?} in {}",
        program.display(&program[f])
    );
}

#[test]
fn a_chain_becomes_the_loop_that_one_would_write() {
    check_pass(
        passes::FUSE,
        "fn evens(n: Int) -> Iter<Int> { let mut i = 0; while i < n { yield i; i += 2 } }
        fn f(n: Int, k: Int) -> Int { evens(n).map(|x| x ^ k).sum() }",
        expect![[r#"
            fn f(n%0: Int, k%1: Int) -> Int {
                i%2 = 0
                value%3 = 0
                if n%0 <= 0 {
                    return value%3
                }
                value%3 = k%1
                loop '0 {
                    i%2 = i%2 + 2
                    if i%2 >= n%0 {
                        break '0
                    }
                    %4 = i%2 ^ k%1
                    value%3 = value%3 + %4
                }
                return value%3
            }
            =>
            fn f(n%0: Int, k%1: Int) -> Int {
                value%2 = 0
                i%3 = 0
                loop '0 versioned {
                    if i%3 >= n%0 {
                        break '0
                    }
                    %4 = i%3 ^ k%1
                    value%2 = value%2 + %4
                    i%3 = i%3 + 2
                }
                return value%2
            }
        "#]],
    );
}

#[test]
fn the_right_side_of_a_zip_is_inlined() {
    check_pass(
        passes::INLINE_RESUME,
        "fn f(xs: List<Int>, ys: List<Int>) -> Int { xs.iter().zip(ys.iter()).count() }",
        expect![[r#"
            fn f(xs%0: Ref, ys%1: Ref) -> Int {
                %2 = new Iter(&List::iter::body<Int>, 1, 0, 0, ys%1, 0)
                count%3 = 0
                index%4 = 0
                loop '0 {
                    %5 = len xs%0
                    if index%4 >= %5 {
                        break '0
                    }
                    index%4 = index%4 +% 1
                    resume%8 = %2.0
                    %6, item%7 = call *resume%8(%2)
                    if %6 == 0 {
                        break '0
                    }
                    count%3 = count%3 + 1
                }
                return count%3
            }
            =>
            fn f(xs%0: Ref, ys%1: Ref) -> Int {
                index%2 = 0
                count%3 = 0
                index%4 = 0
                %5 = len xs%0
                if index%4 < %5 {
                    %6 = len ys%1
                    loop '0 versioned {
                        if index%4 >= %5 {
                            break '0
                        }
                        index%4 = index%4 +% 1
                        if index%2 >= %6 {
                            break '0
                        }
                        index%2 = index%2 +% 1
                        count%3 = count%3 + 1
                    }
                    return count%3
                }
                return count%3
            }
        "#]],
    );
}

#[test]
fn the_elements_that_are_stepped_over_take_no_iteration() {
    check_pass(
        passes::FAST_FORWARD,
        "fn f(xs: List<Int>) -> Int { xs.iter().skip(5).step_by(3).sum() }",
        expect![[r#"
            fn f(xs%0: Ref) -> Int {
                value%1 = 0
                to_skip%2 = 0
                to_skip%3 = 5
                index%4 = 0
                %5 = len xs%0
                loop '0 in strips {
                    if index%4 >= %5 {
                        break '0
                    }
                    item%6 = xs%0[unchecked index%4]
                    index%4 = index%4 +% 1
                    if to_skip%3 > 0 {
                        to_skip%3 = to_skip%3 -% 1
                    } else {
                        to_skip%3 = 0
                        if to_skip%2 > 0 {
                            to_skip%2 = to_skip%2 -% 1
                        } else {
                            to_skip%2 = 2
                            value%1 = value%1 + item%6
                        }
                    }
                }
                return value%1
            }
            =>
            fn f(xs%0: Ref) -> Int {
                value%1 = 0
                index%2 = 5
                %3 = len xs%0
                loop '0 {
                    if index%2 >= %3 {
                        break '0
                    }
                    item%4 = xs%0[unchecked index%2]
                    %5 = index%2 +% 1
                    value%1 = value%1 + item%4
                    index%2 = %5 +% 2
                }
                return value%1
            }
        "#]],
    );
}

#[test]
fn a_flag_is_constant_after_the_first_iteration() {
    check_pass(
        passes::PEEL,
        "fn f(xs: List<Int>) -> Option<Int> { xs.iter().reduce(|a, b| a ^ b) }",
        expect![[r#"
            fn f(xs%0: Ref) -> (Int, Int) {
                result%1 = 0
                result%2 = 0
                index%3 = 0
                %4 = len xs%0
                loop '0 in strips {
                    if index%3 >= %4 {
                        break '0
                    }
                    item%5 = xs%0[unchecked index%3]
                    index%3 = index%3 +% 1
                    if result%1 != 0 {  # not Option::None
                        item%5 = result%2 ^ item%5
                    }
                    result%1 = 1
                    result%2 = item%5
                }
                return result%1, result%2
            }
            =>
            fn f(xs%0: Ref) -> (Int, Int) {
                result%1 = 0
                result%2 = 0
                %3 = len xs%0
                if %3 <= 0 {
                    return result%1, result%2
                }
                result%2 = xs%0[unchecked 0]
                index%4 = 1
                result%1 = 1
                loop '0 versioned {
                    if index%4 >= %3 {
                        break '0
                    }
                    item%5 = xs%0[unchecked index%4]
                    index%4 = index%4 +% 1
                    result%2 = result%2 ^ item%5
                    result%1 = 1
                }
                return result%1, result%2
            }
        "#]],
    );
}

#[test]
fn no_chain_of_the_benchmark_allocates() {
    let chains = include_str!("../../../bench/chains.eld");
    let name = |line: &'static str| Some(line.strip_prefix("fn ")?.split_once("_by_hand")?.0);
    let calls = chains
        .lines()
        .filter_map(name)
        .map(|it| format!("{it}(input, 1)"));
    let calls = Vec::from_iter(calls);
    let (program, _) = build(&format!(
        "{chains}fn f(input: Input) -> Int {{ {} }}",
        calls.join(" + ")
    ));
    let program = optimized(&program, &[]);
    for name in chains.lines().filter_map(name) {
        let function = program.functions.iter().find(|it| it.name == name).unwrap();
        assert_eq!(leftovers(&program, function), [""; 0], "in `{name}`");
    }
}

#[test]
fn no_source_adaptor_or_consumer_allocates() {
    let sources = [
        ("List<Int>", "from.iter()"),
        ("Range", "from.iter()"),
        ("Bytes", "from.iter()"),
        ("Set<Int>", "from.iter()"),
        (
            "Map<Int, Int>",
            "from.iter().map(|(key, value)| key ^ value)",
        ),
        ("String", "from.iter().map(|c| c as Int)"),
        ("std::collections::Deque<Int>", "from.iter()"),
    ];
    let adaptors = [
        "filter(|x| x > k)",
        "filter_map(|x| if x > k { Some(x ^ k) } else { None })",
        "take(9)",
        "skip(2)",
        "take_while(|x| x > k)",
        "skip_while(|x| x > k)",
        "step_by(3)",
        "enumerate().map(|(at, x)| at ^ x)",
        "flat_map(|x| (k..x).iter())",
        "zip((0..k).iter()).map(|(x, y)| x ^ y)",
        "chain((0..k).iter())",
    ];
    let consumers = [
        "next()",
        "peek()",
        "fold(k, |a, b| a ^ b)",
        "reduce(|a, b| a ^ b)",
        "sum()",
        "product()",
        "count()",
        "any(|x| x == k)",
        "all(|x| x == k)",
        "find(|x| x == k)",
        "position(|x| x == k)",
        "min()",
        "max()",
        "min_by_key(|x| x ^ k)",
        "max_by_key(|x| x ^ k)",
        "last()",
    ];
    let choices = sources.iter().cycle().zip(adaptors.iter().cycle());
    for (((ty, source), adaptor), consumer) in choices.zip(consumers) {
        assert_plain_loops(&format!(
            "fn f(from: {ty}, k: Int) {{ {source}.{adaptor}.{consumer} }}"
        ));
    }
}

#[test]
fn an_iterator_that_stays_in_one_function_allocates_nothing() {
    let bodies = [
        "let mut seen = 0; xs.iter().map(|x| { seen += 1; x + seen + k }).sum() + seen",
        "let it = xs.iter().skip(2); let mut s = 0; while let Some(x) = it.next() { s += x }; s",
        "let it = xs.iter().filter(|x| x > k); it.next().unwrap_or(0) + it.sum()",
        "let it = xs.iter(); while it.peek() == Some(k) { it.next(); }; it.count()",
        "let mut it = xs.iter(); it = it.map(|x| x * k); it = it.skip_while(|x| x < 2); it.product()",
        "let mut i = 0; Iter::from_fn(|| { i += 1; xs.get(i) }).step_by(2).last().unwrap_or(0)",
        "let both = || { for x in xs { yield x + k; yield k } }; both().position(|x| x == 0).unwrap_or(0)",
        "xs.iter().zip(xs.iter().flat_map(|x| (0..x).iter().map(|y| x + y + k))).count(|(a, b)| a < b)",
        "xs.iter().map(|x| (0..x).iter().filter(|y| x + y > k).count()).min_by_key(|n| n ^ k).unwrap_or(0)",
        "total(odd(xs).take(3)) + total(odd(xs).chain(odd(xs)))",
        "let it = odd(xs); let mut s = 0; for i in 0..k { for x in it { s += x; if x > i { break } } }; s",
    ];
    let helpers = "
        fn odd(xs: List<Int>) -> Iter<Int> { xs.iter().filter(|x| x & 1 == 1) }
        fn total(items: Iter<Int>) -> Int { let mut sum = 0; for x in items { sum += x }; sum }";
    for body in bodies {
        assert_plain_loops(&format!(
            "{helpers}\nfn f(xs: List<Int>, k: Int) -> Int {{ {body} }}"
        ));
    }
}

#[test]
fn a_long_chain_and_many_chains_allocate_nothing() {
    let links = ".map(|x| x ^ k).filter(|x| x != k)".repeat(15);
    assert_plain_loops(&format!(
        "fn f(xs: List<Int>, k: Int) -> Int {{ xs.iter(){links}.sum() }}"
    ));
    let chains = "xs.iter().filter(|x| x > k).map(|x| x * k).sum() ^ ".repeat(40);
    assert_plain_loops(&format!(
        "fn f(xs: List<Int>, k: Int) -> Int {{ {chains}0 }}"
    ));
}

#[test]
fn a_frame_lets_go_of_a_reference_when_it_dies() {
    check_body(
        "fn g(first: String, second: String, unused: String) -> Iter<Int> {
            yield first.len()
            yield second.len()
        }
        fn f(text: String) -> Iter<Int> { g(text, text, text) }",
        expect![[r#"
            fn g::body(iter%0: Ref) -> (Int, Int) {
                %1 = iter%0.has_peeked
                if %1 != 0 {
                    iter%0.has_peeked = 0
                    %2 = iter%0.peeked
                    return 1, %2
                }
                state%3 = iter%0.state
                %4 = global run.stamp
                iter%0.state = %4
                switch state%3 {
                    1 => {
                        first%5 = iter%0.first
                        %6 = string_len first%5
                        iter%0.first = null
                        iter%0.state = 2
                        return 1, %6
                    }
                    2 => {
                        second%7 = iter%0.second
                        %8 = string_len second%7
                        iter%0.second = null
                        iter%0.state = 0
                        return 1, %8
                    }
                    _ => {
                        if state%3 == %4 {
                            fail "this generator is already running, so it cannot be resumed"
                        }
                    }
                }
                iter%0.state = 0
                iter%0.first = null
                iter%0.second = null
                return 0, 0
            }
        "#]],
    );
}

#[test]
fn a_chain_inside_a_generator_shares_its_frame() {
    check_body(
        "fn g(xs: List<Int>) -> Iter<Int> { for x in xs.iter().filter(|x| x > 0) { yield x } }
        fn f(xs: List<Int>) -> Iter<Int> { g(xs) }",
        expect![[r#"
            fn g::body(iter%0: Ref) -> (Int, Int) {
                %1 = iter%0.has_peeked
                if %1 != 0 {
                    iter%0.has_peeked = 0
                    %2 = iter%0.peeked
                    return 1, %2
                }
                state%3 = iter%0.state
                %4 = global run.stamp
                iter%0.state = %4
                block '0 {
                    switch state%3 {
                        1 => {
                            iter%0.index = 0
                        }
                        2 => {}
                        _ => {
                            if state%3 == %4 {
                                fail "this generator is already running, so it cannot be resumed"
                            }
                            break '0
                        }
                    }
                    xs%5 = iter%0.xs
                    index%6 = iter%0.index
                    loop '1 {
                        %7 = len xs%5
                        if index%6 >= %7 {
                            break '1
                        }
                        item%8 = xs%5[unchecked index%6]
                        index%6 = index%6 +% 1
                        iter%0.index = index%6
                        if item%8 > 0 {
                            iter%0.state = 2
                            return 1, item%8
                        }
                    }
                }
                iter%0.state = 0
                iter%0.xs = null
                return 0, 0
            }
        "#]],
    );
}

/// The number of statements in a generator with this body, once it has been lowered.
fn lowered_size(body: &str) -> usize {
    let source =
        format!("fn g(n: Int) -> Iter<Int> {{\n{body}\n}}\nfn f() -> Iter<Int> {{ g(1) }}");
    let program = optimized(&build(&source).0, &[]);
    let mut size = 0;
    mir::walk(&body_of_g(&program).body, |_| size += 1);
    size
}

#[test]
fn many_yields_with_many_live_variables_take_linear_code() {
    let steps =
        (0..400).map(|i| format!("let v{i} = f\"{{n ^ {i}}}\"\nif n > {i} {{ yield {i} }}\n"));
    let uses = (0..400).map(|i| format!("yield v{i}.len()\n"));
    assert!(lowered_size(&String::from_iter(steps.chain(uses))) <= 400 * 20);
}

#[test]
fn a_yield_at_every_depth_takes_linear_code() {
    let heads = (0..200).map(|i| format!("for i{i} in 0..n {{ yield i{i}\n"));
    assert!(lowered_size(&(String::from_iter(heads) + &"}".repeat(200))) <= 200 * 25);
}

#[test]
fn generators_that_double_at_every_level_do_not_explode() {
    let level = |i| {
        format!(
            "fn g{}(n: Int) -> Iter<Int> {{ for x in g{i}(n) {{ for y in g{i}(x) {{ yield x; yield y }} }} }}\n",
            i + 1
        )
    };
    let levels = String::from_iter((0..30).map(level));
    let source = format!(
        "fn g0(n: Int) -> Iter<Int> {{ yield n }}\n{levels}fn f(n: Int) -> Int {{ g30(n).sum() }}"
    );
    let mut size = 0;
    for function in optimized(&build(&source).0, &[]).functions {
        mir::walk(&function.body, |_| size += 1);
    }
    assert!(size < 30 * 2000, "{size}");
}

//! The default engine, which starts a program on the VM and moves what gets hot to the JIT.

use crate::support::Folder;

/// Enough code for a program to start unoptimised. It prints nothing.
fn ballast() -> String {
    let checks = (0..500).map(|n| format!("    if n == {n} {{ print(n * {n}) }}\n"));
    format!(
        "fn ballast(n: Int) {{\n{}}}\nballast(-1)\n",
        String::from_iter(checks)
    )
}

/// Whether it is small or large, the script must do what it does on the VM, which includes this text.
fn check(script: &str, part: &str) {
    for text in [script.to_owned(), format!("{script}\n{}", ballast())] {
        let folder = Folder::with_script(text);
        let run = |flags: &[&str]| {
            let outcome = folder.run(&[&["run"], flags, &["a.eld"]].concat());
            outcome.stdout + &outcome.stderr
        };
        let expected = run(&["--engine", "vm"]);
        assert!(expected.contains(part), "{expected}");
        assert_eq!(run(&["--engine", "auto"]), expected);
        assert_eq!(run(&["--engine", "auto", "--no-optimize"]), expected);
    }
}

#[test]
fn a_top_level_loop_goes_on_with_its_variables() {
    check(
        r#"
        let (names, scale) = (["a", "b"], 0.5)
        let (mut total, mut last) = (0.0, "")
        for i in 0..3 {
            for j in 0..100000 { total += scale; last = f"{names[j % 2]}{i}" }
        }
        print(f"{total} {last}")"#,
        "150000.0 b2",
    );
}

#[test]
fn a_trace_has_the_frames_of_both_tiers() {
    check(
        "fn ratio(n: Int) -> Int { 1000 / (300000 - n) }
        fn sum(limit: Int) -> Int { let mut sum = 0; for n in 0..limit { sum += ratio(n) }; sum }
        fn outer(depth: Int) -> Int { if depth == 0 { sum(400000) } else { outer(depth - 1) + 1 } }
        print(outer(3))",
        "in `outer`",
    );
}

#[test]
fn waiting_frames_keep_their_objects_and_get_every_result() {
    check(
        r#"
        fn split(n: Int) -> (String, Float, Int) { (f"{n}".repeat(20), n as Float, n) }
        fn descend(depth: Int) -> Int {
            let mine = [f"level {depth}"]
            let mut sum = if depth == 0 { 0 } else { descend(depth - 1) }
            for n in 0..2000 {
                let (text, float, int) = split(n)
                sum += text.len() + float as Int - int
            }
            assert(mine == [f"level {depth}"])
            sum
        }
        print(descend(49))"#,
        "6890000",
    );
}

#[test]
fn a_cycle_is_seen_when_its_printing_moves_to_the_other_tier() {
    check(
        "struct Node { numbers: List<Int>, next: Option<Node> }
        let node = Node { numbers: List::generate(200000, |n| n), next: None }
        node.next = Some(node)
        print(f\"{node}\".split(\"199999\").len())",
        "2\n",
    );
}

#[test]
fn the_limits_hold_in_the_upper_tier() {
    for (script, code) in [
        ("loop {}", "time limit"),
        (
            "fn f(n: Int) -> Int { f(n + 1) + 1 }\nf(0)",
            "stack overflow",
        ),
    ] {
        let folder = Folder::with_script(format!("{}{script}", ballast()));
        let timeout = if code == "time limit" { "2" } else { "100" };
        let outcome = folder.run(&["run", "--engine", "auto", "--timeout", timeout, "a.eld"]);
        assert!(outcome.stderr.contains(code), "{}", outcome.stderr);
    }
}

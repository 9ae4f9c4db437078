use expect_test::expect;

use crate::support::Folder;

const SCRIPT: &str = "fn twice(n: Int) -> Int { n * 2 }\nfor i in 1..3 { print(twice(i)) }\n";

#[test]
fn a_skipped_pass_changes_the_code_and_not_the_result() {
    let folder = Folder::with_script(SCRIPT);
    let skips = ["--skip-pass", "inline", "--skip-pass", "tidy"];
    let output = |command: &[&str], flags: &[&str]| {
        folder.run(&[command, flags, &["a.eld"]].concat()).stdout
    };
    assert!(!output(&["show", "mir"], &[]).contains("call twice"));
    assert!(output(&["show", "mir"], &skips).contains("call twice"));
    assert_eq!(output(&["run"], &skips), "2\n4\n");
}

#[test]
fn the_repl_skips_it_even_after_a_reset() {
    let inputs = ":reset\nfn twice(n: Int) -> Int { n * 2 }\n:mir |n| twice(n) + 1\n";
    let outcome = Folder::new().pipe(&["-q", "--skip-pass", "inline"], inputs);
    assert!(outcome.stdout.contains("call twice"), "{}", outcome.stdout);
}

#[test]
fn an_unknown_pass_gets_the_list() {
    Folder::with_script(SCRIPT).check(
        &["run", "--skip-pass", "inlining", "a.eld"],
        "",
        expect![[r#"
            error: invalid value 'inlining' for '--skip-pass <NAME>': there is no pass `inlining`; the passes are merge-steps, propagate, evaluate, dead-code, tidy, compact, fuse, records, thread, inline, inline-resume, fast-forward, inline-recursion, devirtualize, inline-lists, deforest, slices, lookups, unroll, peel, checks, divisibility, three-way, hoist, sink, append, coalesce, in-place, vectorize, version, strip-mine, barriers, value-structs

            For more information, try '--help'.
            [exit 2]
        "#]],
    );
}

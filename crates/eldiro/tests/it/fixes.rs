//! Every fix is applied in every position, and the program that results is run.
//!
//! The programs are in the `.txt` files of `fixes/`, with an empty line after each. One gives its
//! output in `# out:` comments, or says `# no fix:` and a part of the advice that it gets instead. A
//! line `# file: NAME` starts another file. The rows of [`EXPRESSIONS`] are put into many programs.

mod mending;
mod origins;

use std::collections::BTreeSet;

use diagnostics::Fix;
use mending::{Files, Order};
use origins::Origin;

const PROGRAMS: [&str; 5] = [
    include_str!("fixes/syntax.txt"),
    include_str!("fixes/literals.txt"),
    include_str!("fixes/names.txt"),
    include_str!("fixes/types.txt"),
    include_str!("fixes/assumptions.txt"),
];

/// What the expressions and their positions may use.
const SETTING: &str = r#"
pub struct Holder<T> { value: T }
pub struct Size { width: Int }
pub enum Light { Green, Amber }
pub let total = 2
pub let yes = true
pub let xs = [1, 2]
pub let size = Size { width: 2 }
pub fn half(x: Float) -> Float { x / 2.0 }
pub fn or_zero(n: Option<Int>) -> Int { n.unwrap_or(0) }
"#;

/// Mistakes that are meant as the `Int` 2, and look as if they bound as tightly as a call.
const EXPRESSIONS: &[&str] = &[
    "totl",
    "len(xs)",
    "len(xs + [])",
    "abs(-2)",
    "abs(total - 4)",
    "abs(if yes { -2 } else { 0 })",
    "xs.length",
    "xs.len",
    "xs.size()",
    "xs.lne()",
    "xs.count()",
    "xs.clone().len()",
    "xs.iter().map(|x| x).collect().len()",
    "size.widht",
    "total.clone()",
    "total.unwrap()",
    "total?.abs()",
    "2u8",
    "max(1 2)",
    "max(&total, 1)",
    "vec![2][0]",
    "format!(\"{}\", 10).len()",
    "'ab'.len()",
    "“ab”.len()",
    "\"\\x41b\".len()",
    "or_zero(total)",
    "(0..4).count(|n| n > 1)",
    "(half(total + 2) as Int)",
    "(half(-total * -2) as Int)",
    "((total * 1.0) as Int)",
    "(total as i64)",
    "(1 × 2)",
    "(if not total > 2 and yes { 2 } else { 0 })",
];

/// Programs that print 2 if `§` is 2.
const POSITIONS: &[&str] = &[
    "print(§)",
    "let value = §\nprint(value)",
    "print(-§ + 4)",
    "print(10 - § * 4)",
    "print(8 / § / 2)",
    "print(§.pow(3) - 6)",
    "print(§ as Float as Int)",
    "print(f\"{§}\")",
    "print(f\"{§:>1}{\"\":<0}\")",
    "print(Holder { value: § }.value)",
    "print([0, 1, 2][§])",
    "print([§: 2][2])",
    "print([0].map(|_| §)[0])",
    "if § == 2 { print(2) }",
    "for n in §..3 { print(n) }",
    "match 2 {\n    n if n != § => print(0)\n    _ => print(§)\n}",
    "fn two() -> Int {\n    let _ = 0\n    §\n}\nprint(two())",
    "let sum = 0 +\n    § # é\nprint(\n    sum,\n)",
    "let mut n = 0; n += §; print(n)",
];

#[test]
fn an_expression_is_mended_in_every_position() {
    for expression in EXPRESSIONS.iter().step_by(generator::sweep(8, 1)) {
        let block =
            |position: &&str| format!("{{\n{}\n}}\n# out: 2\n", position.replace('§', expression));
        let blocks: String = POSITIONS.iter().map(block).collect();
        check(&format!("{SETTING}{blocks}"), &[Order::AllAtOnce]);
    }
}

#[test]
fn every_fix_has_a_program_that_it_mends() {
    let mut applied = BTreeSet::new();
    let programs = PROGRAMS.join("\n").replace("\r\n", "\n");
    let step = generator::sweep(10, 1);
    for program in programs.split("\n\n").step_by(step) {
        let program = program.trim_end();
        applied.extend(check(program, &Order::ALL));
        // Offsets count bytes, and the last line may lack its break.
        let foreign = format!("\u{feff}# é\n{program}").replace('\n', "\r\n");
        check(&foreign, &[Order::FirstAlone]);
    }
    if step == 1 {
        let untested: Vec<_> = origins::all().difference(&applied).cloned().collect();
        assert_eq!(untested, [], "these fixes need a program in `fixes/`");
    }
}

/// The stable crates expose `Fix` through their diagnostics, so it can gain no field.
#[test]
fn outside_code_can_build_and_match_a_fix() {
    let report = Files::new("print(True)").check();
    let offered = report.diagnostics()[0].fix.clone();
    let Fix { title, edits } = offered.clone().unwrap();
    assert_eq!(offered, Some(Fix { title, edits }));
}

/// Checks that a program does what its comments say, and returns the fixes that it took.
fn check(program: &str, orders: &[Order]) -> BTreeSet<Origin> {
    let comments = |prefix| {
        program
            .lines()
            .filter_map(move |it| it.strip_prefix(prefix))
    };
    let files = Files::new(program);
    if let Some(advice) = comments("# no fix: ").next() {
        let report = files.check();
        let has_fix = report.diagnostics().iter().any(|it| it.fix.is_some());
        assert!(!has_fix, "a fix is offered:\n{program}\n{report}");
        let is_advised = report.diagnostics().iter().any(|it| {
            let mut texts = it.help.iter().chain([&it.message]);
            texts.any(|text| text.contains(advice))
        });
        assert!(is_advised, "the advice is missing:\n{program}\n{report}");
        return BTreeSet::new();
    }

    let expected: String = comments("# out: ").flat_map(|line| [line, "\n"]).collect();
    let mut applied = BTreeSet::new();
    for &order in orders {
        let (mended, origins) = files.mend(order);
        let story = format!("{program}\nbecame, with {order:?}:\n{}", mended.main());
        assert!(
            !origins.is_empty(),
            "no fix is offered:\n{program}\n{}",
            files.check()
        );
        assert_eq!(mended.run(), expected, "{story}");
        assert_eq!(
            mended.has_one_kind_of_line_end(),
            files.has_one_kind_of_line_end(),
            "{story}"
        );
        applied.extend(origins);
    }
    applied
}

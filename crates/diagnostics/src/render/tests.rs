use expect_test::{Expect, expect};

use crate::{Code, Diagnostic, FileId, Report, Span, Style, TextRange};

fn span(start: usize, end: usize) -> Span {
    let range = TextRange::new((start as u32).into(), (end as u32).into());
    Span::new(FileId(0), range)
}

fn span_of(text: &str, part: &str) -> Span {
    let start = text.find(part).unwrap();
    span(start, start + part.len())
}

fn error(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Error(1), "wrong", span)
}

fn render(text: &str, diagnostics: Vec<Diagnostic>) -> String {
    Report::new(diagnostics, |_| ("a.eld", text)).render(Style::default())
}

fn check(text: &str, diagnostic: Diagnostic, expect: Expect) {
    expect.assert_eq(&render(text, vec![diagnostic]));
}

#[test]
fn labels_notes_and_help() {
    let text = "let x = 1 + 2.5\n";
    let diagnostic = error(span_of(text, "1"))
        .with_label("this is an `Int`")
        .with_secondary(span_of(text, "2.5"), "this is a `Float`")
        .with_note("nothing converts\nimplicitly")
        .with_fix("write `1.0`", span_of(text, "1"), "1.0");
    check(
        text,
        diagnostic,
        expect![[r#"
        error[E0001]: wrong
         --> a.eld:1:9
          |
        1 | let x = 1 + 2.5
          |         ^   --- this is a `Float`
          |         |
          |         this is an `Int`
          |
          = note: nothing converts
                  implicitly
          = help: write `1.0`
    "#]],
    );
}

#[test]
fn columns_count_characters() {
    let text = "\u{feff}\t\"é日本\" + oops\r\nnext\r\n";
    check(
        text,
        error(span_of(text, "oops")),
        expect![[r#"
        error[E0001]: wrong
         --> a.eld:1:10
          |
        1 |     "é日本" + oops
          |               ^^^^
    "#]],
    );
}

#[test]
fn every_kind_of_line_ending_counts() {
    let text = "a\rb\r\nc\nd oops\r";
    assert!(render(text, vec![error(span_of(text, "oops"))]).contains("a.eld:4:3"));
}

#[test]
fn a_range_past_the_end_points_at_the_end() {
    check(
        "let a =\r\n",
        error(span(50, 60)),
        expect![[r#"
        error[E0001]: wrong
         --> a.eld:1:8
          |
        1 | let a =
          |        ^
    "#]],
    );
}

#[test]
fn distant_labels_leave_out_the_lines_between() {
    let text = format!("first\nsecond\nthird\n{}last", "filler\n".repeat(1000));
    let diagnostic = error(span_of(&text, "last"))
        .with_secondary(span_of(&text, "first"), "one")
        .with_secondary(span_of(&text, "third"), "three");
    check(
        &text,
        diagnostic,
        expect![[r#"
        error[E0001]: wrong
            --> a.eld:1004:1
             |
           1 | first
             | ----- one
           2 | second
           3 | third
             | ----- three
        ...
        1004 | last
             | ^^^^
    "#]],
    );
}

#[test]
fn a_huge_line_is_trimmed_and_keeps_its_column() {
    let text = format!("({0}oops{0}", "é + ".repeat(100_000));
    let diagnostic = error(span_of(&text, "oops")).with_secondary(span(0, 1), "opened here");
    check(
        &text,
        diagnostic,
        expect![[r#"
        error[E0001]: wrong
         --> a.eld:1:400002
          |
        1 | (é + é + é + é + é + é + …é + é + é + é + é + é + oopsé + é + é + é + é + é + …
          | - opened here                                     ^^^^
    "#]],
    );

    let report = Report::new(vec![error(span_of(&text, "oops"))], |_| ("a.eld", &text));
    let colored = report.render(Style {
        color: true,
        width: 80,
    });
    assert!(colored.contains('\x1b') && colored.contains("a.eld:1:400002\n"));
}

#[test]
fn a_label_in_another_file_names_it() {
    let other = Span::new(FileId(1), span(3, 4).range);
    let diagnostic = error(span(0, 3)).with_secondary(other, "defined here");
    let report = Report::new(vec![diagnostic], |file| match file {
        FileId(0) => ("a.eld", "f()"),
        _ => ("b.eld", "fn f(x) {}"),
    });
    expect![[r#"
        error[E0001]: wrong
         --> a.eld:1:1
          |
        1 | f()
          | ^^^
          |
         ::: b.eld:1:4
          |
        1 | fn f(x) {}
          |    - defined here"#]]
    .assert_eq(&report.to_string());
}

#[test]
fn warnings_give_way_to_errors_and_the_rest_are_counted() {
    let text = "x\n".repeat(100_000);
    let warnings = (0..60).map(|_| Diagnostic::new(Code::Warning(1), "odd", span(0, 1)));
    let errors = (0..100_000).map(|line| error(span(2 * line, 2 * line + 1)));
    let rendered = render(&text, warnings.chain(errors).collect());
    assert_eq!(rendered.matches("error[E0001]").count(), 50);
    assert!(
        rendered.ends_with("99950 more errors are not shown\n\n60 more warnings are not shown\n")
    );
}

#[test]
fn any_range_in_any_text_is_rendered_with_its_location() {
    let long = "日x".repeat(90);
    let pieces = [
        "a", " ", "\t", "\n", "\r\n", "\r", "é", "😀", "\u{feff}", "\u{301}", "\0", &long,
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..rng.usize(..14))
            .map(|_| rng.choice(pieces).unwrap())
            .collect();
        let mut any_span = || {
            let start = rng.usize(..text.len() + 3);
            span(start, rng.usize(start..text.len() + 3))
        };
        let diagnostic = error(any_span()).with_secondary(any_span(), "cause");
        let start = diagnostic.primary.span.range.start();
        let report = Report::new(vec![diagnostic], |_| ("a.eld", &text));
        let location = report.file(FileId(0)).location(start);
        let rendered = report.render(Style {
            color: false,
            width: rng.usize(20..160),
        });
        assert!(
            rendered.contains(&format!("--> {location}\n")),
            "{text:?}\n{rendered}"
        );
    }
}

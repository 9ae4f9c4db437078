use expect_test::{Expect, expect};
use views::{Line, wrap};

fn check(text: &str, expect: Expect) {
    let lines = wrap(Line::default(), text, 30);
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    expect.assert_eq(&text);
}

#[test]
fn plain_elements_fill_their_lines() {
    check(
        &format!("{:?}", Vec::from_iter(0..24)),
        expect![[r#"
        [
          0, 1, 2, 3, 4, 5, 6, 7, 8,
          9, 10, 11, 12, 13, 14, 15,
          16, 17, 18, 19, 20, 21, 22,
          23
        ]
    "#]],
    );
}

#[test]
fn nested_elements_get_a_line_each() {
    let text = r#"[Point { x: 1.0, y: 2.5 }, Named { name: "a, [b", tags: ["x": (1, 2)] }]"#;
    check(
        text,
        expect![[r#"
        [
          Point { x: 1.0, y: 2.5 },
          Named {
            name: "a, [b",
            tags: ["x": (1, 2)]
          }
        ]
    "#]],
    );
}

#[test]
fn unbalanced_text_is_kept() {
    check(
        "a) smile :-] and a frown that goes on :-(",
        expect![[r#"
        a) smile :-] and a frown that goes on :-(
    "#]],
    );
}

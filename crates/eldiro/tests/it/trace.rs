//! `:trace` and `eldiro trace`.

use expect_test::expect;
use serde_json::Value;

use crate::support::Folder;

fn output(inputs: &str) -> String {
    let outcome = Folder::new().pipe(&["-q"], inputs);
    outcome.stdout + &outcome.stderr
}

/// The values that a trace shows, one after another.
fn values(inputs: &str, code: &str) -> String {
    let output = output(&format!("{inputs}\n:trace --format json {code}; ()"));
    let steps: Vec<Value> = serde_json::from_str(&output).unwrap();
    let effects = steps
        .iter()
        .flat_map(|it| it["effects"].as_array().unwrap());
    let values = effects.map(|it| it["value"].as_str().unwrap());
    Vec::from_iter(values).join(" | ")
}

#[test]
fn earlier_inputs_do_not_change_what_runs() {
    let definitions =
        "fn six() { 2 * 3 }\nfn f(n: Int) { n * six() }\nlet g = |n: Int| f(n + 1 * 1)";
    let trace = |history: &str| {
        let output = output(&format!("{definitions}\n{history}\n:trace g(f(2))"));
        output[output.rfind("Source").unwrap()..].to_owned()
    };
    let fresh = trace("");
    assert!(
        fresh.contains("in six()") && fresh.contains("1 * 1"),
        "{fresh}"
    );
    for history in ["g(f(1))", ":trace g(f(2))", "print([\"a\": f(1)])"] {
        assert_eq!(trace(history), fresh);
    }
}

#[test]
fn values_are_shown_by_their_types() {
    let definitions = "enum Color { Red, Mix(Char, Float) }
        struct Node { next: Option<Node> }
        fn mix(c: Char) { Color::Mix(c, 0.5) }
        let n = Node { next: None }; n.next = Some(n)";
    expect!["true | true | 3.0 | 3.0"]
        .assert_eq(&values(definitions, "let b = 1 < 2; let x = 1.5 * 2.0"));
    expect![[r#""a\n" | "a\n" | [] | "a\n" | "a\n" | 0 | 2 | 2 | 1 | true | [true]"#]].assert_eq(
        &values(definitions, "let s = \"a\" + \"\\n\"; let xs = [s == s]"),
    );
    expect!["Mix('é', 0.5) | Mix('é', 0.5) | tag Mix | 'é' | 0.5 | Mix('é', 0.5)"]
        .assert_eq(&values(definitions, "let c = mix('é'); let d = c"));
    expect!["Node { next: Some(Node { next: Some(…) }) } | Some(Node { next: Some(Node { next: Some(…) }) }) | Some(Node { next: Some(Node { next: Some(…) }) })"].assert_eq(&values(definitions, "let m = n.next"));
}

#[test]
fn a_trace_fits_the_width() {
    let code = "let names = [\"一二三四五六七八九十一二三四五六七八九十\": 1.5]; print(names)";
    for (flags, width) in [(&["-q"][..], 80), (&["-q", "--width", "40"], 40)] {
        let stdout = Folder::new().pipe(flags, &format!(":trace {code}")).stdout;
        let is_printed = |line: &&str| line.starts_with("[\"") && line.ends_with("1.5]");
        let rows = Vec::from_iter(stdout.lines().filter(|line| !is_printed(line)));
        assert!(rows.len() > 20);
        for row in rows {
            assert!(views::Line::plain(row.to_owned()).width() <= width, "{row}");
        }
    }
}

#[test]
fn a_failure_has_the_usual_call_trace() {
    let inputs = "fn f(n: Int) { 1 / n }\nfn g(n: Int) { f(n) + 1 }\nlet one = g(1)\n";
    let stderr = |last: &str| {
        Folder::new()
            .pipe(&["-q"], &format!("{inputs}{last}"))
            .stderr
    };
    assert!(stderr("g(0)").contains("in `f`"));
    assert_eq!(stderr(":trace g(0)"), stderr("g(0)"));
}

#[test]
fn a_script_is_traced_as_json() {
    let script = "let mut n = 0\nwhile n < 100 { n += 1 }\nprint(n)";
    let args = ["trace", "a.eld", "--format", "json", "--limit", "9"];
    let outcome = Folder::with_script(script).run(&args);
    assert_eq!(outcome.stderr, "100\n");
    let steps: Vec<Value> = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((steps.len(), &steps[9]["kind"]), (10, &"note".into()));
    let add = steps.iter().find(|it| it["kind"] == "add_imm").unwrap();
    let [start, end] = [0, 1].map(|at| add["range"][at].as_u64().unwrap() as usize);
    assert_eq!(&script[start..end], "n += 1");
}

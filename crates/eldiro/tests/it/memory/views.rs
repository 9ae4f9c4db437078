//! `:heap`, `:gc`, `eldiro heap` and `--gc-log`.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use crate::support::{Folder, engines};

const NODE: &str = "struct Node { next: Option<Node> }\n";
const GARBAGE: &str = "
    let kept = [[0]]
    for i in 0..20_000 { kept[0] = List::filled(20, i) }
    print(kept[0][0])";

/// Every engine must print the same.
fn check(inputs: &str, expect: Expect) {
    let outputs = engines().into_iter().map(|engine| {
        let outcome = Folder::new().pipe(&["-q", "--engine", engine], inputs);
        outcome.stdout + &outcome.stderr
    });
    let outputs = Vec::from_iter(outputs);
    assert!(outputs.iter().all(|it| *it == outputs[0]), "{outputs:#?}");
    expect.assert_eq(&outputs[0]);
}

#[test]
fn closures_and_dyn_values_show_what_they_hold() {
    check(
        "trait Named { fn name(self) -> String }
        impl Named for Char { fn name(self) -> String { \"\" } }
        fn counter(on: Bool) { let mut n = 0.5; || { if on { n += 1.0 } } }
        fn size(xs: List<Bool>) { || xs.len() }
        let fs = (counter(true), size([false]), 'c' as dyn Named)
        :heap",
        expect![[r#"
            fs: (fn(), fn() -> Int, dyn Named) = (fn counter::closure with #1, fn size::closure with xs = #2, #3 as dyn Named)

            #1 environment of counter::closure, 24 bytes, held by fs
               0  header  layout 7
               8  int     on = true
              16  ref     n = #4

            #2 List<Bool>, 40 bytes, held by fs
               0  header   layout 4
               8  int      len = 1
              16  int      capacity = 8
              24  pointer  items = offset 32
              32  bytes    [0] = false

            #3 boxed Char, 16 bytes, held by fs
               0  header  layout 5
               8  int     value = 'c'

            #4 captured Float, 16 bytes, held by #1
               0  header  layout 6
               8  float   value = 0.5
        "#]],
    );
}

#[test]
fn enums_maps_and_strings_show_their_parts() {
    check(
        "enum Tree { Leaf, Fork { left: Tree, mark: Result<Bool, Float> } }
        let m = [\"a\\n\": Tree::Fork { left: Tree::Leaf, mark: Err(1.0) }]
        let other = [1]
        :heap m",
        expect![[r#"
            m: Map<String, Tree> = #1

            #1 Map<String, Tree>, 64 + 128 bytes, held by m
               0  header   layout 4
               8  int      len = 1
              16  int      capacity = 4
              24  pointer  items = a buffer of 128 bytes
              32  int      keys = 1
                  ref ref  [#2] = #3

            #2 String, 32 bytes, held by #1
               0  header   layout 0
               8  int      len = 2
              16  pointer  bytes = offset 24
              24  bytes    text = "a\n"

            #3 Tree, 40 bytes, held by #1
               0  header         layout 6, tag 1 (Fork)
               8  ref            left = #4
              16  int int float  mark = Err(1.0)

            #4 Tree, 16 bytes, held by #3
               0  header  layout 5, tag 0 (Leaf)
        "#]],
    );
}

#[test]
fn a_number_is_never_given_to_a_second_object() {
    check(
        "let mut xs = [1]
        :gc
        xs = [2]
        for i in 0..20_000 { xs = List::filled(i % 9, i) }
        :heap --limit 1",
        expect![[r#"
            marked 1 object, 40 bytes
              from xs: #1 List<Int>
            freed 0 cells, 0 bytes
            xs: List<Int> = #2

            #2 List<Int>, 40 bytes, held by xs
               0  header   layout 2
               8  int      len = 1
              16  int      capacity = 1
              24  pointer  items = offset 32
              32  int      [0] = 19999
        "#]],
    );
}

#[test]
fn shadowed_and_failed_variables_are_still_roots() {
    check(
        "let xs = [1]
        let (xs, ys) = ([2], xs)
        let lost = [3]; let never = [xs[9]]
        :gc
        :heap lost",
        expect![[r#"
            marked 3 objects, 120 bytes
              from xs of <input 1>, out of scope: #1 List<Int>
              from ys: nothing new
              from xs: #2 List<Int>
              from lost of <input 3>, out of scope: #3 List<Int>
            freed 1 cell, 40 bytes
            error[E0605]: index 9 is out of range for a list of length 1
             --> <input 3>:1:38
              |
            1 |         let lost = [3]; let never = [xs[9]]
              |                                      ^^^^^
              |
              = help: `get` gives `None` for an index that is out of range
            error: there is no top-level variable `lost`
        "#]],
    );
}

#[test]
fn bad_arguments_are_named() {
    check(
        ":heap\n:heap print\n:heap a b\n:heap --format svg\n:heap --limit 0\n:heap --all\n\
         :gc now\n:gc --format dot",
        expect![[r#"
            no variable refers to the heap
            error: there is no top-level variable `print`
            error: write it as `:heap [--format text|dot|json] [--limit N] [NAME]`
            error: `--format`: the formats are text, dot and json
            error: `--limit`: write it as `--limit 50`
            error: this command has no `--all`; it takes --format --limit
            error: write it as `:gc [--format text|json]`
            error: this cannot be drawn; `cst`, `ast`, `hir` and `typed` are trees, and `cfg` and `heap` graphs
        "#]],
    );
}

#[test]
fn a_huge_or_deep_heap_is_cut() {
    let inputs = format!(
        "{NODE}let mut head: Option<Node> = None
        for _ in 0..1_000_000 {{ head = Some(Node {{ next: head }}) }}
        let wide = List::filled(1_000_000, head)
        :heap\n:gc"
    );
    let stdout = Folder::new().pipe(&["-q"], &inputs).stdout;
    assert!(stdout.lines().count() < 200, "{stdout}");
    for note in ["… 999990 more", "… at least 1 more object", "999988 more"] {
        assert!(stdout.contains(note), "{stdout}");
    }
}

#[test]
fn a_script_s_heap_is_a_graph() {
    let script = format!(
        "{NODE}let a = Node {{ next: None }}\na.next = Some(a)\nlet b = (a, \"\\\"&\")\nprint(b.1.len())"
    );
    let folder = Folder::with_script(&script);
    let dot = folder.run(&["heap", "a.eld", "b", "--format", "dot"]);
    assert_eq!(dot.stderr, "2\n");
    expect![[r##"
        digraph {
          graph [rankdir=LR]
          node [shape=box, style="filled,rounded", fontname=Helvetica, fontsize=11, color="#8c959f", fillcolor="#ddf4ff"]
          edge [fontname=Helvetica, fontsize=9, color="#57606a", fontcolor="#57606a"]
          root0 [label="b: (Node, String)\n(#1, #2)", fillcolor="#dafbe1"]
          root0 -> n1
          root0 -> n2
          n1 [label="#1 Node, 16 bytes\nlayout 4\lnext = Some(#1)\l"]
          n1 -> n1 [label="next"]
          n2 [label="#2 String, 32 bytes\nlayout 0\llen = 2\lbytes = offset 24\ltext = \"\\\"&amp;\"\l"]
        }
    "##]].assert_eq(&dot.stdout);

    let heap = folder.run(&["heap", "a.eld", "--format", "json"]).stdout;
    let heap: Value = serde_json::from_str(&heap).unwrap();
    let start = script.find("a = ").unwrap();
    assert_eq!(heap["roots"][0]["range"], json!([start, start + 1]));
    assert_eq!(heap["objects"][0]["held_by"], json!(["a", "b", "#1"]));
    assert_eq!(heap["objects"][0]["fields"][1]["references"], json!([1]));
    assert_eq!(folder.run(&["heap", "a.eld", "c"]).code, 2);
}

#[test]
fn the_log_has_a_line_for_each_collection() {
    let folder = Folder::with_script(GARBAGE);
    assert_eq!(folder.run(&["run", "a.eld"]).stderr, "");
    for engine in engines() {
        let run = |flags: &[&str]| {
            let args = [&["run", "--engine", engine, "--gc-log"], flags, &["a.eld"]];
            let outcome = folder.run(&args.concat());
            assert_eq!(outcome.stdout, "19999\n");
            outcome.stderr
        };
        let (text, json) = (run(&[]), run(&["--format", "json"]));
        assert!(text.lines().count() > 3 && text.lines().count() == json.lines().count());
        for ((line, json), number) in text.lines().zip(json.lines()).zip(1..) {
            let json: Value = serde_json::from_str(json).unwrap();
            assert!(line.starts_with(json["text"].as_str().unwrap()), "{line}");
            assert_eq!(json["number"], number);
            assert!(json["freed_bytes"].as_u64() > Some(400_000));
            assert!(json["marked_objects"].as_u64() >= Some(2));
        }
    }
}

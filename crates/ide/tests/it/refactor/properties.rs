//! Every change that is offered anywhere in a program, tried.

use std::collections::BTreeMap;
use std::path::Path;

use ide::ActionKind;
use syntax::TextRange;

use crate::fixture::{MAIN, Project, offset};
use crate::soundness::selections;

/// Any two of its effects show if they are swapped, dropped or repeated.
const DELICATE: &str = r#"
let log = [0]
let mut calls = 0
fn tick(n) { calls += 1; log.push(n); calls * 10 + n }
let a = tick(1)
let b = calls - 1
let c = log.len()
let xs = [a, tick(b)]
let later = || calls + c
while tick(2) < 50 && xs[0] / c > 0 { xs.push(later()) }
print(f"{log} {log.pop()} {xs}")
"#;

/// The same, with the effects hidden in defaults, generators and the `impl`s of operators.
const INDIRECT: &str = r#"
let mut calls = 0
fn tick(n: Int = calls) -> Int { calls += 1; calls * 10 + n }
struct V { n: Int = tick(), type: Int = 0 }
impl Mul<V> for Int { fn mul(self, other: V) -> Int { tick(self) + other.n } }
impl Index<Int, Int> for V { fn index(self, key: Int) -> Int { tick(key) } }
fn ticks(limit: Int) { for i in 0..limit { let seen = calls; yield tick(n: i); yield seen } }
let it = ticks(2)
let a = calls
let v = V {}
let b = calls + 1
let w = V { type: it.next().unwrap(), ..v }
let (mut c, mut d) = (b, 2 * w)
let e = c
(c, v.n) = (v[d], e)
'all: while let Some(n) = it.next() && n > a { loop { d += calls; continue 'all } }
print(f"{c} {d} {v} {w}")
"#;

const BROKEN: [&str; 3] = [
    "struct P { x: }\nfn f(p, { let é = P { x, .. \n match p { Some(é => f\"{é + ",
    "use a::{b as , self as c}\nlet x = let y = (x +\n\tif y { |z| -> y.} else",
    "fn g<(a) { let t = a.0 b; match true { true => t, /* \r",
];

#[test]
#[ignore = "slow"]
fn no_refactoring_changes_what_is_printed() {
    check_every_change(DELICATE);
    check_every_change(INDIRECT);
}

fn check_every_change(text: &str) {
    let project = Project::new(text);
    let (mut workspace, expected) = (project.workspace(), project.run());
    assert!(expected.1);
    let mut results = BTreeMap::new();
    for range in selections(&project.0[0].1) {
        for action in workspace.actions(Path::new(MAIN), range) {
            if let Ok(edits) = action.edits {
                let new = project.edited(&edits);
                results.insert(new.0[0].1.clone(), new);
            }
        }
    }
    assert!(results.len() > 30, "only {} were offered", results.len());
    for (text, new) in results {
        assert_eq!(new.run(), expected, "{text}");
    }
}

#[test]
fn broken_files_get_no_worse_at_any_offset() {
    for text in BROKEN {
        let project = Project::new(text);
        let (mut workspace, errors) = (project.workspace(), project.errors().len());
        let cursors = (0..text.len() + 2).map(|index| TextRange::empty(offset(index)));
        let mut changes = Vec::new();
        for range in cursors.chain(selections(text)) {
            let actions = workspace.actions(Path::new(MAIN), range).into_iter();
            let refactorings = actions.filter(|it| it.kind != ActionKind::Fix);
            changes.extend(refactorings.filter_map(|it| it.edits.ok()));
            changes.extend(workspace.rename(Path::new(MAIN), range.start(), "fresh"));
        }
        changes.dedup();
        for edits in changes {
            let new = project.edited(&edits);
            assert!(new.errors().len() <= errors, "{}", new.0[0].1);
        }
    }
}

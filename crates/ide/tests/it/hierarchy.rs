use expect_test::{Expect, expect};
use ide::Calls;

use crate::fixture::{Project, Selection, lines, marked};

#[track_caller]
fn check_implementations(fixture: &str, expect: Expect) {
    let mut project = Project::new(fixture);
    let Selection { path, range } = project.take_selection();
    let found = project.workspace().implementations(&path, range.start());
    let shown = found.iter().map(|it| marked(&project.0[0].1, it.range));
    expect.assert_eq(&lines(shown));
}

/// The callers and then the callees, each with the text of its calls.
#[track_caller]
fn check_calls(fixture: &str, expect: Expect) {
    let mut project = Project::new(fixture);
    let Selection { path, range } = project.take_selection();
    let (mut workspace, text) = (project.workspace(), &project.0[0].1);
    let name = workspace.callable(&path, range.start()).unwrap().name_range;
    let show = |word: &str, calls: Calls| {
        let places = Vec::from_iter(calls.ranges.iter().map(|&it| &text[it]));
        format!("{word} {}: {}", calls.other.name, places.join(" "))
    };
    let incoming = workspace.incoming_calls(&path, name.start()).into_iter();
    let outgoing = workspace.outgoing_calls(&path, name).into_iter();
    let shown = (incoming.map(|it| show("from", it))).chain(outgoing.map(|it| show("to", it)));
    expect.assert_eq(&lines(shown));
}

const SINKS: &str = "
trait Sink<T> { fn put(self, item: T) }
struct Bin {}
type Can = Bin
impl Sink<Int> for Bin { fn put(self, _n: Int) {} }
impl Sink<Char> for Can { fn put(self, _c: Char) {} }
impl Bin {}
fn ints() { Bin {}.put(1) }
fn chars() { Bin {}.put('a') }
fn any(sink: dyn Sink<Int>) { sink.put(1) }
";

#[test]
fn the_impls_of_a_trait_a_method_or_a_type() {
    check_implementations(
        &SINKS.replace("trait Sink", "trait $0Sink"),
        expect![[r#"
        «impl Sink<Int> for Bin» { fn put(self, _n: Int) {} }
        «impl Sink<Char> for Can» { fn put(self, _c: Char) {} }
    "#]],
    );
    check_implementations(
        &SINKS.replace("sink.put", "sink.$0put"),
        expect![[r#"
        impl Sink<Int> for Bin { fn «put»(self, _n: Int) {} }
        impl Sink<Char> for Can { fn «put»(self, _c: Char) {} }
    "#]],
    );
    check_implementations(
        &SINKS.replace("type Can", "type $0Can"),
        expect![[r#"
        «impl Sink<Int> for Bin» { fn put(self, _n: Int) {} }
        «impl Sink<Char> for Can» { fn put(self, _c: Char) {} }
        «impl Bin» {}
    "#]],
    );
}

#[test]
fn a_call_of_a_method_is_one_of_each_impl_that_may_run() {
    check_calls(
        &SINKS.replace("put(self, _n", "$0put(self, _n"),
        expect![[r#"
            from ints: put
            from any: put
        "#]],
    );
    check_calls(
        &SINKS.replace("put(self, item", "$0put(self, item"),
        expect![[r#"
            from ints: put
            from chars: put
            from any: put
        "#]],
    );
}

#[test]
fn calls_that_are_not_written_as_calls() {
    let text = "
struct V {}
impl Mul<Int> for V { fn mul(self, n: Int) -> V { self } }
impl Index<Int, Int> for V { fn index(self, n: Int) -> Int { n } }
impl SetIndex<Int, Int> for V { fn set_index(self, _: Int, _: Int) {} }
fn one() -> Int { 1 }
fn work(v: V, n: Int = one()) {
    let fn again(n) { if n > 0 { again(n - one()) } }
    (v * 2)[0] += n
    [n].map(again)
}
work(V {} * 3)
test \"it\" { work(V {}) }
";
    check_calls(
        &text.replace("fn work", "fn $0work"),
        expect![[r#"
        from main.eld: work
        from "it": work
        to one: one
        to index: (v * 2)[0]
        to set_index: (v * 2)[0]
        to mul: *
        to map: map
        to again: again
    "#]],
    );
    check_calls(
        &text.replace("fn again", "fn $0again"),
        expect![[r#"
        from again: again
        from work: again
        to again: again
        to one: one
    "#]],
    );
    check_calls(
        &text.replace("fn mul", "fn $0mul"),
        expect![[r#"
        from work: *
        from main.eld: *
    "#]],
    );
}

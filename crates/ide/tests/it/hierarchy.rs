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

const PETS: &str = "
trait Pet { fn name(self) -> String { \"pet\" } }
struct Dog {}
struct Cat {}
struct Cage<T> { pet: T }
impl Pet for Dog { fn name(self) -> String { \"dog\" } }
impl Pet for Cat {}
impl<T: Pet> Pet for Cage<T> { fn name(self) -> String { self.pet.name() } }
impl Pet for Int { fn name(self) -> String { \"number\" } }
fn dog() { Pet::name(Dog {}) }
fn cat() { Cat {}.name() }
fn caged<T: Pet>(cage: Cage<T>) { [cage].map(|it| it.name()) }
fn any(pet: dyn Pet) { pet.name() }
";

#[test]
fn a_default_is_an_implementation_unless_the_cursor_is_on_it() {
    check_implementations(
        &PETS.replace("{ pet.name", "{ pet.$0name"),
        expect![[r#"
        trait Pet { fn «name»(self) -> String { "pet" } }
        impl Pet for Dog { fn «name»(self) -> String { "dog" } }
        impl<T: Pet> Pet for Cage<T> { fn «name»(self) -> String { self.pet.name() } }
        impl Pet for Int { fn «name»(self) -> String { "number" } }
    "#]],
    );
    check_implementations(
        &PETS.replace("Pet { fn name", "Pet { fn $0name"),
        expect![[r#"
        impl Pet for Dog { fn «name»(self) -> String { "dog" } }
        impl<T: Pet> Pet for Cage<T> { fn «name»(self) -> String { self.pet.name() } }
        impl Pet for Int { fn «name»(self) -> String { "number" } }
    "#]],
    );
}

#[test]
fn the_impls_of_a_generic_or_a_built_in_type() {
    check_implementations(
        &PETS.replace("struct Cage", "struct $0Cage"),
        expect![[r#"
        «impl<T: Pet> Pet for Cage<T>» { fn name(self) -> String { self.pet.name() } }
    "#]],
    );
    check_implementations(
        &PETS.replace("for Int", "for $0Int"),
        expect![[r#"
        «impl Pet for Int» { fn name(self) -> String { "number" } }
    "#]],
    );
}

#[test]
fn a_call_is_not_one_of_an_impl_that_its_types_rule_out() {
    check_calls(
        &PETS.replace("Dog { fn name", "Dog { fn $0name"),
        expect![[r#"
        from name: name
        from dog: name
        from any: name
    "#]],
    );
    check_calls(
        &PETS.replace("<T> { fn name", "<T> { fn $0name"),
        expect![[r#"
        from name: name
        from caged: name
        from any: name
        to name: name
    "#]],
    );
    check_calls(
        &SINKS.replace("put(self, _c", "$0put(self, _c"),
        expect![[r#"
        from chars: put
    "#]],
    );
}

#[track_caller]
fn check_callable(fixture: &str, expect: Expect) {
    let mut project = Project::new(fixture);
    let Selection { path, range } = project.take_selection();
    let found = project.workspace().callable(&path, range.start());
    let shown = found.map(|it| marked(&project.0[0].1, it.name_range));
    expect.assert_eq(shown.as_deref().unwrap_or("none"));
}

#[test]
fn a_call_stands_for_the_method_that_runs() {
    check_callable(
        &PETS.replace("it.name", "it.$0name"),
        expect!["impl<T: Pet> Pet for Cage<T> { fn «name»(self) -> String { self.pet.name() } }"],
    );
    check_callable(
        &PETS.replace("{}.name", "{}.$0name"),
        expect![[r#"trait Pet { fn «name»(self) -> String { "pet" } }"#]],
    );
    check_callable(
        &PETS.replace("::name", "::$0name"),
        expect![[r#"impl Pet for Dog { fn «name»(self) -> String { "dog" } }"#]],
    );
    check_callable(&PETS.replace("{ pet.name", "{ $0pet.name"), expect!["none"]);
}

#[test]
fn an_operator_on_one_type_calls_the_method_that_the_program_wrote() {
    let text = "
struct V {}
impl Add for V { fn add(self, other: V) -> V { other } }
impl Neg for V { fn neg(self) -> V { self } }
impl Ord for V { fn cmp(self, _other: V) -> Ordering { Equal } }
fn work(mut v: V) { v += -v; v + v < v || v == v || 1 + 2 < 3 }
";
    check_calls(
        &text.replace("fn work", "fn $0work"),
        expect![[r#"
        to add: += +
        to neg: -
        to cmp: <
    "#]],
    );
    check_calls(
        &text.replace("fn add", "fn $0add"),
        expect![[r#"
        from work: += +
    "#]],
    );
    check_callable(
        &text.replace("v < v", "v $0< v"),
        expect!["impl Ord for V { fn «cmp»(self, _other: V) -> Ordering { Equal } }"],
    );
}

#[test]
fn a_test_and_a_top_level_closure_have_calls() {
    let text = "let fn down(n: Int) { if n > 0 { down(n - 1) } }\ntest \"ends\" { down(3) }";
    check_calls(
        &text.replace("fn down", "fn $0down"),
        expect![[r#"
        from down: down
        from "ends": down
        to down: down
    "#]],
    );
    check_calls(
        &text.replace("ends", "en$0ds"),
        expect![[r#"
        to down: down
    "#]],
    );
}

#[track_caller]
fn check_callers(fixture: &str, expect: Expect) {
    let mut project = Project::new(fixture);
    let Selection { path, range } = project.take_selection();
    let mut workspace = project.workspace();
    let item = workspace.callable(&path, range.start()).unwrap();
    let found = workspace.incoming_calls(&item.path, item.name_range.start());
    expect.assert_eq(&lines(found.into_iter().map(|it| it.other.name)));
}

#[test]
fn callers_come_from_each_program_that_holds_the_function() {
    let text = "
use pet::{Pet, greet as hello}
struct Dog {}
impl Pet for Dog { fn name(self) {} }
fn walk() { hello(Dog {}); print(1) }
# file: pet.eld
pub trait Pet { fn name(self) }
pub fn greet(pet: dyn Pet) { pet.name() }
# file: other.eld
use pet::*
fn unrelated(pet: dyn Pet) { pet.name(); greet(pet) }
print(2)
";
    check_callers(
        &text.replace("Dog { fn name", "Dog { fn $0name"),
        expect![[r#"
        greet
    "#]],
    );
    check_callers(
        &text.replace("{ hello", "{ $0hello"),
        expect![[r#"
        walk
        unrelated
    "#]],
    );
    check_callers(
        &text.replace("print(1", "$0print(1"),
        expect![[r#"
        walk
        other.eld
    "#]],
    );
}

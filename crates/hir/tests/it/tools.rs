//! What `hir::tools` tells of a file.

use std::fmt::Write;

use expect_test::{Expect, expect};
use hir::tools::{Expression, File};

/// Each definition with the lines of its uses. `r` marks a read and `w` a write.
#[track_caller]
fn check_definitions(text: &str, expect: Expect) {
    let file = File::new(text);
    assert_eq!(file.errors(), []);
    let mut lines = String::new();
    for it in file.definitions() {
        let visibility = if it.is_pub() { "pub " } else { "" };
        write!(lines, "{visibility}{:?} {}:", it.kind(), it.name()).unwrap();
        for place in it.uses() {
            let line = text[..place.range().start().into()].split('\n').count();
            let read = if place.is_read() { "r" } else { "" };
            let write = if place.is_write() { "w" } else { "" };
            write!(lines, " {line}{read}{write}").unwrap();
        }
        lines.push('\n');
    }
    expect.assert_eq(&lines);
    assert_is_consistent(text);
}

fn shape(expr: Expression) -> String {
    expr.fold(|expr, children: Vec<String>| {
        let mark = if expr.is_generated() { "~" } else { "" };
        match children.is_empty() {
            true => format!("{mark}{:?}", expr.kind()),
            false => format!("{mark}{:?}[{}]", expr.kind(), children.join(", ")),
        }
    })
}

#[track_caller]
fn check_shapes(text: &str, expect: Expect) {
    let file = File::new(text);
    let stmts = file.script().children().into_iter();
    expect.assert_eq(&stmts.map(|it| shape(it) + "\n").collect::<String>());
}

/// Every question has an answer that fits the text and the other answers, whatever the text is.
pub(crate) fn assert_is_consistent(text: &str) {
    let file = File::new(text);
    for it in file.definitions() {
        assert_eq!(&text[it.range().unwrap()], it.name(), "{text}");
        assert!(
            it.uses()
                .is_sorted_by(|a, b| a.range().end() <= b.range().start()),
            "{text}"
        );
    }
    for function in file.functions() {
        let holds =
            |it: &hir::tools::Definition| function.range().contains_range(it.range().unwrap());
        assert!(function.params().iter().all(holds), "{text}");
    }
    for body in file.bodies() {
        let count = body.fold(|_, below: Vec<usize>| 1 + below.iter().sum::<usize>());
        assert_eq!(body.descendants().count(), count);
        for expr in body.descendants().filter(|it| !it.is_generated()) {
            if let Some(definition) = expr.definition() {
                let mut uses = definition.uses().iter();
                let place = uses.find(|it| it.range().end() == expr.range().end());
                assert!(
                    place.is_some_and(|it| it.is_read() || it.is_write()),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn items_have_their_kinds_and_uses() {
    check_definitions(
        "pub struct P<T> { x: T }
enum E { A(Int), B { y: Int } }
pub trait Size { fn size(self, unit: Int) -> Int }
impl<U> Size for P<U> { fn size(self, _: Int) -> Int { self.size(1) } }
pub fn plus(a, b) { fn inner() {} inner(); P { x: E::B { y: a + b } } }
infix 8 plus
pub let c = Size::size(1 plus 2, 3)",
        expect![[r#"
            pub Struct P: 4 5
            TypeParameter T: 1
            Field x: 5
            Enum E: 5
            Variant A:
            Variant B: 5
            Field y: 5
            pub Trait Size: 4 7
            Method size: 7r
            TypeParameter U: 4
            Method size:
            Parameter self: 4r
            pub Function plus: 6 7r
            Parameter a: 5r
            Parameter b: 5r
            Function inner: 5r
            pub Variable c:
        "#]],
    );
}

#[test]
fn a_use_is_a_read_a_write_or_neither() {
    check_definitions(
        "fn f(mut a, r) {
    a = 1
    a += 1
    let (Ok(b) | Err(b)) = r else { return }
    for i in 0..b { continue }
    let c = [1]
    c[0] = 2
    |d| d
}",
        expect![[r#"
            Function f:
            Parameter a: 2w 3rw
            Parameter r: 4r
            Variable b: 4 5r
            Variable i:
            Variable c: 7r
            Parameter d: 8r
        "#]],
    );
}

#[test]
fn functions_have_parameters_ranges_and_bodies() {
    let text = "trait T { fn required(self) }
impl T for Int { fn required(self) {} }
## Two.
pub fn f((a, [b, ..c]), _) { fn nested() { 2 } }  # the end";
    let mut lines = String::new();
    for it in File::new(text).functions() {
        let body = it.body().map(shape);
        writeln!(
            lines,
            "{it:?} {:?} {body:?}\n  {}",
            it.params(),
            &text[it.range()]
        )
        .unwrap();
    }
    expect![[r#"
        Method required@13..21 [] None
          fn required(self)
        Method required@50..58 [Parameter self@59..63] Some("Block")
          fn required(self) {}
        Function f@85..86 [Parameter a@88..89, Parameter b@92..93, Parameter c@97..98] Some("Block")
          pub fn f((a, [b, ..c]), _) { fn nested() { 2 } }
        Function nested@110..116 [] Some("Block[Literal(Int(2))]")
          fn nested() { 2 }
    "#]]
    .assert_eq(&lines);
}

#[test]
fn an_expression_has_a_kind_and_children() {
    check_shapes(
        "let mut a = -(1 + Int::MAX)
a *= print(a.b).c('d')
while a { continue }
for x in [a] { match x { _ if true => break } }
let f = || return
1 +",
        expect![[r#"
            Unary(Neg)[Binary(Add)[Literal(Int(1)), Associated("MAX")]]
            Assign(Some(Mul))[Name("a"), MethodCall("c")[Call[Name("print"), Field("b")[Name("a")]], Literal(Char('d'))]]
            ~Loop[~If[Name("a"), Block[Continue], ~Break]]
            Loop[Other[Name("a")], Block[Match[Name("x"), Literal(Bool(true)), Break]]]
            Closure[Return]
            Binary(Add)[Literal(Int(1)), Error]
        "#]],
    );
}

#[test]
fn the_bodies_are_the_script_the_functions_and_the_tests() {
    let text = "test \"t\" { 3 } fn f() { fn g() { 2 } 1 } 0";
    let file = File::new(text);
    let values = file.bodies().map(|body| &text[body.children()[0].range()]);
    assert_eq!(values.collect::<Vec<_>>(), ["0", "1", "2", "3"]);
}

#[test]
fn a_name_is_found_by_its_offset() {
    let text = "struct P { x: Int } fn f(x) { let P { x } = P { x }; print(x) }";
    let file = File::new(text);
    let at = |(offset, _)| format!("{:?}\n", file.definition_at(offset));
    expect![[r#"
        Some(Field x@11..12)
        Some(BuiltinType Int)
        Some(Parameter x@25..26)
        Some(Variable x@38..39)
        None
        Some(Parameter x@25..26)
        Some(Function print)
        Some(Variable x@38..39)
    "#]]
    .assert_eq(
        &text
            .match_indices(['x', 'I', 'p', '='])
            .map(at)
            .collect::<String>(),
    );
    assert_eq!(file.definition_at(usize::MAX), None);
}

#[test]
fn the_errors_are_those_of_this_file_alone() {
    let text = "use geometry::shapes\nuse absent\nlet unused = shapes::area(0xZZ, nobody) +";
    let read = |path: &str| (path == "geometry/shapes.eld").then(|| "pub fn area() { (".to_owned());
    let mut lines = String::new();
    for it in File::with_imports(text, read).errors() {
        writeln!(lines, "{} «{}» {it}", it.code(), &text[it.range()]).unwrap();
    }
    expect![[r#"
        E0205 «absent» cannot find module `absent`
        E0121 «0xZZ» `Z` is not a digit in base 16
        E0201 «nobody» unknown name `nobody`
        E0101 «» expected an expression after `+`
    "#]]
    .assert_eq(&lines);
}

#[test]
fn a_deep_file_can_be_walked_on_another_thread() {
    let file = File::new(&format!("{}1", "1 + ".repeat(1900)));
    let height = |_, below: Vec<u32>| 1 + below.into_iter().max().unwrap_or(0);
    let measure = || file.script().fold(height);
    assert_eq!(
        std::thread::scope(|it| it.spawn(measure).join().unwrap()),
        1902
    );
}

#[test]
fn aliases_labels_and_defaults_are_indexed() {
    check_definitions(
        "pub type Two<T> = (T, T)
let (mut a, mut b): Two<Int> = (1, 2)
'rows: loop { (a, _, b) = (b, 0, a); break 'rows }
fn f(n: Int = a) { n }
let fn go() { go() }",
        expect![[r#"
            pub TypeAlias Two: 2
            TypeParameter T: 1 1
            Variable a: 3w 3r 4r
            Variable b: 3w 3r
            Label 'rows: 3
            Function f:
            Parameter n: 4r
            Variable go: 5r
        "#]],
    );
}

#[test]
fn yields_named_arguments_and_chains_have_kinds() {
    check_shapes(
        "|| yield print(value: 1)
if let Some(n) = None && n {}",
        expect![[r#"
            Closure[Yield[Call[Name("print"), NamedArgument("value")[Literal(Int(1))]]]]
            If[Binary(And)[Let[Name("None")], Name("n")], Block]
        "#]],
    );
}

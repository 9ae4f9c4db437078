//! Every query, at every offset of files that are broken.

use std::path::Path;

use crate::fixture::{MAIN, Project};
use crate::soundness::ask_everything;

const BROKEN: [&str; 9] = [
    "",
    "struct P { x: }\nfn f(p, { let é = P { x, .. \n match p { Some(é => f\"{é + ",
    "use a::{b as , self as c}\nlet x = let y = (x +\n\tif y { |z| -> y.} else",
    "\u{FEFF}impl<T: > for { fn (self) -> Self:: }\r\ntrait : { fn f<T>(self, T::) }\r'😀",
    "enum E<> { A(, B { , }\nE::B { z: E::A(1).0. }\ninfix 12 é\n1 é é 2 test \"",
    ")]} for (a, in 0.. { break a?. as dyn [..b, ..] = f\"{:>w$}{{\" r\"\"\" use std::",
    "type A<T = (T, A\n'é: for i in f(a: , i: 1, 2) { (i, _) = yield; break ' } continue 'x",
    "fn f(a: Int =, b = a) { let fn (c = 1) { if let Some(d) = S { ..c, type } && \n f(b",
    "use lib::*\nuse main\nlet it = Self { go }.go(go(, ) pub pub\n# file: lib.eld\npub fn go( {",
];

/// It has most kinds of syntax, so its pieces are what a file looks like while it is typed.
pub(crate) const SOUND: &str = r#"use std::fs::{read as load}
## A shape.
enum Shape<T> { Dot, Line(T, T), Box { side: T } }
struct Pen { ink: Int }
trait Draw { fn draw(self, pen: Pen) -> String { "" } }
impl<T: Ord> Draw for Shape<T> {
    fn draw(self, pen: Pen) -> String {
        match self { Shape::Box { side } if pen.ink > 0 => f"é{side:>4}", _ => "" }
    }
}
infix 8 plus
fn plus(a, b) { a + b }
let mut ink = 1 plus 2
fn spend(n: Int) -> Option<Int> {
    fn twice(n) { n * 2 }
    for i in 0..n { ink -= [i].map(|it| twice(it)).pop()? }
    Some(ink)
}
type Shapes<T> = Iter<Shape<T>>
trait Sink<T> { fn put(self, item: T, times: Int = ink) }
fn dots(sink: dyn Sink<Int>, pen: Pen = Pen { ..Pen { ink } }) -> Shapes<Int> {
    let fn drain(n) { (ink, _) = (n, sink.put(times: 2, item: n)) }
    'all: while let Some(n) = spend(pen.ink) && n > 0 { yield Shape::Dot; drain(n); continue 'all }
}
test "draws" { assert((Shape::Line(1, 2) as dyn Draw).draw(Pen { ink }) == load("a").unwrap()) }
"#;

#[test]
fn every_offset_of_broken_files() {
    for fixture in BROKEN {
        let project = Project::new(fixture);
        let text = &project.0[0].1;
        ask_everything(&mut project.workspace(), text, 0..=text.len());
    }
}

#[test]
fn the_end_of_a_file_as_it_is_typed() {
    assert_eq!(Project::new(SOUND).errors(), [""; 0]);
    let mut workspace = Project::new("").workspace();
    for (end, _) in SOUND.match_indices(['(', ':', '"', '}']) {
        workspace.set(Path::new(MAIN), Some(Ok(SOUND[..end].into())));
        ask_everything(&mut workspace, &SOUND[..end], [end]);
    }
}

#[test]
fn the_gap_that_a_deleted_token_leaves() {
    let mut workspace = Project::new("").workspace();
    let root = parser::parse(SOUND).syntax();
    for token in root
        .descendants_with_tokens()
        .filter_map(|it| it.into_token())
        .filter(|it| !it.kind().is_trivia())
        .step_by(5)
    {
        let gap = std::ops::Range::<usize>::from(token.text_range());
        let text = [&SOUND[..gap.start], &SOUND[gap.end..]].concat();
        workspace.set(Path::new(MAIN), Some(Ok(text.as_str().into())));
        ask_everything(&mut workspace, &text, [gap.start]);
    }
}

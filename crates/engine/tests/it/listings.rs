//! The source lines, the names and the focus of each listing.

use diagnostics::{TextRange, TextSize};
use engine::{Detail, Engine, Form, Host, NoModules, Options, Session, Unit};
use expect_test::{Expect, expect};
use observation::Row;

use crate::source;

/// Checks a file. Its focus, if it has one, is between `«` and `»`.
pub(crate) fn load(text: &str) -> (Session, Unit, Detail) {
    let start = text.find('«').map(|at| TextSize::of(&text[..at]));
    let text = text.replace('«', "");
    let end = text.find('»').map(|at| TextSize::of(&text[..at]));
    let detail = Detail {
        focus: start
            .zip(end)
            .map(|(start, end)| TextRange::new(start, end)),
        ..Detail::default()
    };
    let mut session = Session::new(Options::default(), Host::default());
    let unit = session.add_file(source(&text.replace('»', "")), &mut NoModules);
    (session, unit.unwrap(), detail)
}

fn rows(form: Form, text: &str) -> Vec<Row> {
    let (session, unit, detail) = load(text);
    let rows = (session.compiler()).listing(session.program(), &unit, form, detail);
    rows.unwrap()
}

fn listing(form: Form, text: &str) -> String {
    let line = |row: &Row| format!("{}{}\n", "  ".repeat(row.depth), row.text);
    rows(form, text).iter().map(line).collect()
}

fn check(form: Form, text: &str, expect: Expect) {
    expect.assert_eq(&listing(form, text));
}

fn forms() -> Vec<Form> {
    let mut forms = vec![Form::Mir, Form::Bytecode, Form::Cfg];
    if Engine::Jit.is_supported() {
        forms.extend([Form::Clif, Form::Asm]);
    }
    forms
}

const INLINED: &str = "\
enum Shape { Dot, Disc(Int), Bar(Int) }
struct Tile { area: Int, shape: Shape }
fn width(shape: Shape) -> Option<Int> {
    match shape {
        Shape::Dot => None
        Shape::Disc(r) => Some(r ^ 1)
        Shape::Bar(w) => Some(w)
    }
}
«fn f(tile: Tile) -> Tile {
    let area = width(tile.shape).unwrap_or(0)
    Tile { area, shape: Shape::Dot }
}»
# This keeps a `Tile` an object, whose fields are loaded by name.
fn clear(tile: Tile) { tile.area = 0 }";

#[test]
fn names_and_lines_survive_inlining() {
    check(
        Form::Mir,
        INLINED,
        expect![[r#"
        fn f(tile%0: Ref) -> Ref {
          # 11: let area = width(tile.shape).unwrap_or(0)
          %1 = tile%0.shape.0
          area%2 = tile%0.shape.1
          # 4, inlined from width: match shape {
          switch %1 {
            0 => {  # Shape::Dot
              # 11: let area = width(tile.shape).unwrap_or(0)
              area%2 = 0
            }
            1 => {  # Shape::Disc
              # 6, inlined from width: Shape::Disc(r) => Some(r ^ 1)
              area%2 = area%2 ^ 1
            }
            _ => {}  # Shape::Bar
          }
          # 12: Tile { area, shape: Shape::Dot }
          %3 = new Tile(area%2, 0, 0)
          return %3
        }
    "#]],
    );
    check(
        Form::Bytecode,
        INLINED,
        expect![[r#"
        fn f(r0: tile), 4 registers
          # 11: let area = width(tile.shape).unwrap_or(0)
           0  field           r1 = r0.shape.0
           1  field           r0 = r0.shape.1            # area
          # 4, inlined from width: match shape {
           2  if_eq_imm       if r1 == 0 goto 8          # Shape::Dot
           3  if_eq_imm       if r1 == 1 goto 13         # Shape::Disc
          # 12: Tile { area, shape: Shape::Dot }
           4  int             r1 = 0
           5  int             r2 = 0
           6  new_record      r3 = Tile(r0, r1, r2)
           7  return          return r3
          # 11: let area = width(tile.shape).unwrap_or(0)
           8  int             r0 = 0                     # area
          # 12: Tile { area, shape: Shape::Dot }
           9  int             r1 = 0
          10  int             r2 = 0
          11  new_record      r3 = Tile(r0, r1, r2)
          12  return          return r3
          # 6, inlined from width: Shape::Disc(r) => Some(r ^ 1)
          13  xor_imm         r0 = r0 ^ 1                # area
          # 12: Tile { area, shape: Shape::Dot }
          14  int             r1 = 0
          15  int             r2 = 0
          16  new_record      r3 = Tile(r0, r1, r2)
          17  return          return r3
    "#]],
    );
}

#[test]
fn every_form_has_the_source_and_the_names() {
    for form in forms() {
        let listing = listing(form, INLINED);
        for part in [
            "# 6, inlined from width: ",
            "# 11: let area",
            ".shape.0",
            "Shape::Disc",
            "Tile(",
        ] {
            assert!(listing.contains(part), "no `{part}` in\n{listing}");
        }
    }
}

#[test]
fn variants_of_one_layout_keep_their_own_names() {
    let text = "\
enum Chain { End, Link(Chain) }
enum Tree { Leaf, Twig(Tree) }
«fn f() -> (Chain, Tree) {
    (Chain::Link(Chain::End), Tree::Twig(Tree::Leaf))
}»";
    check(
        Form::Mir,
        text,
        expect![[r#"
        fn f() -> (Ref, Ref) {
          # 4: (Chain::Link(Chain::End), Tree::Twig(Tree::Leaf))
          %0 = new Chain::Link(Chain::End)
          %1 = new Tree::Twig(Tree::Leaf)
          return %0, %1
        }
    "#]],
    );
}

#[test]
fn a_number_is_not_named_once_it_is_no_longer_a_tag() {
    let text = "\
enum Light { Off, On }
«fn f(n: Int) {
    let light = if n == 0 { Light::On } else { Light::Off }
    print(n)
    match light { Light::Off => print(\"off\"), Light::On => {} }
}»";
    check(
        Form::Mir,
        text,
        expect![[r#"
        fn f(n%0: Int) {
          # 4: print(n)
          %1 = native Int::_text(n%0)
          native _print(%1)
          # 5: match light { Light::Off => print("off"), Light::On => {} }
          if n%0 != 0 {
            native _print("off")
          }
          return
        }
    "#]],
    );
}

#[test]
fn a_focus_on_lines_keeps_what_they_are_inside() {
    let text = "\
fn f(xs: List<Int>) -> Int {
    let mut n = 0
    for x in xs {
        if x > 0 {
            n = n ^ x
        } else {
«            n = n * x
»        }
    }
    n
}";
    check(
        Form::Mir,
        text,
        expect![[r#"
            fn f(xs%0: Ref) -> Int {
              …
              # 3: for x in xs {
              loop '0 in strips {
                …
                # 4: if x > 0 {
                if x%4 > 0 {
                  …
                } else {
                  # 7: n = n * x
                  n%1 = n%1 * x%4
                }
                …
              }
              …
            }
        "#]],
    );
    check(
        Form::Bytecode,
        text,
        expect![[r#"
        fn f(r0: xs), 5 registers
          …
          # 7: n = n * x
           9  mul             r1 = r1 * r4               # n
          …
    "#]],
    );
    check(
        Form::Cfg,
        text,
        expect![[r#"
        fn f(r0: xs), 5 registers
          block 9, after 4
            # 7: n = n * x
             9  mul             r1 = r1 * r4               # n
            # 3: for x in xs {
            10  wrap_add_imm    r2 = r2 + 1
            11  if_lt           if r2 < r3 goto 4
            -> block 4 if true
            -> block 12 if false
    "#]],
    );
}

#[test]
fn a_focus_with_no_code_says_so() {
    check(
        Form::Mir,
        "«fn id<T>(x: T) -> T { x }»\nprint(1)",
        expect![[r#"
            # no code comes from there; it may be optimised away, or generic and never called
        "#]],
    );
}

#[test]
fn a_graph_has_an_edge_for_each_way_out_of_a_block() {
    let text = "\
«fn f(mut n: Int, k: Int) -> Int {
    while n < 100 {
        n = match k { 1 | 3 => n * 2, 2 => n + k, _ => return 0 }
    }
    n
}»";
    check(
        Form::Cfg,
        text,
        expect![[r#"
            fn f(r0: n, r1: k), 3 registers
              block 0
                # 2: while n < 100 {
                 0  int             r2 = 0
                 1  if_ge_imm       if r0 >= 100 goto 10
                -> block 10 if true
                -> block 2 if false
              block 2, after 0, 3, 6
                # 3: n = match k { 1 | 3 => n * 2, 2 => n + k, _ => return 0 }
                 2  jump_table      on r1 from 1 goto 3, 6, 3 else 9
                -> block 3 if 1, 3
                -> block 6 if 2
                -> block 9 if other
              block 3, after 2
                # 3: n = match k { 1 | 3 => n * 2, 2 => n + k, _ => return 0 }
                 3  mul_imm         r0 = r0 * 2                # n
                # 2: while n < 100 {
                 4  if_lt_imm       if r0 < 100 goto 2
                -> block 2 if true
                -> block 5 if false
              block 5, after 3
                # 2: while n < 100 {
                 5  jump            goto 10
                -> block 10
              block 6, after 2
                # 3: n = match k { 1 | 3 => n * 2, 2 => n + k, _ => return 0 }
                 6  wrap_add_imm    r0 = r0 + 2                # n
                # 2: while n < 100 {
                 7  if_lt_imm       if r0 < 100 goto 2
                -> block 2 if true
                -> block 8 if false
              block 8, after 6
                # 2: while n < 100 {
                 8  jump            goto 10
                -> block 10
              block 9, after 2
                # 3: n = match k { 1 | 3 => n * 2, 2 => n + k, _ => return 0 }
                 9  return          return r2
              block 10, after 0, 5, 8
                # 5: n
                10  return          return r0
        "#]],
    );
}

#[test]
fn an_instruction_has_the_range_of_its_expression() {
    let text = "fn f(é: Int) -> Int {\n    é * 7 - 1\n}";
    for form in forms() {
        let rows = rows(form, text);
        let has = |kind, code| {
            let mut spans = rows
                .iter()
                .filter(|row| row.kind == kind)
                .flat_map(|row| row.span);
            spans.any(|span| &text[span.range] == code)
        };
        assert!(
            has("function", "f") && has("source", "    é * 7 - 1"),
            "{form:?}"
        );
        assert!(has("instruction", "é * 7"), "{form:?}");
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let text = INLINED.replace(['«', '»'], "");
    let odd = format!(
        "\u{feff}{}",
        text.replace('\n', "\r\n").replace("    ", "\t")
    );
    assert_eq!(listing(Form::Mir, &odd), listing(Form::Mir, &text));
}

#[test]
fn a_long_line_is_cut_and_cannot_steer_a_terminal() {
    let text = format!("print(1) # \x1b[2J{}", "é".repeat(1000));
    let rows = rows(Form::Mir, &text);
    let line = &rows.iter().find(|row| row.kind == "source").unwrap().text;
    assert!(line.chars().count() < 120 && line.ends_with('…') && !line.contains('\x1b'));
}

#[test]
fn cranelift_ir_names_callees_and_failures() {
    let text = "«fn f(x: Float, n: Int) -> Float {\n    x.sin() + (n * 3) as Float\n}»";
    if Engine::Jit.is_supported() && cfg!(target_os = "linux") {
        check(
            Form::Clif,
            text,
            expect![[r#"
                fn f
                  ss0 = explicit_slot 0, align = 8
                  sig0 = (f64) -> f64 system_v
                  sig1 = (i64, i64, i64) system_v
                  block0(v0: f64, v1: i64):
                    # 2: x.sin() + (n * 3) as Float
                    v2 = call <sin>(v0)                          # %2 = sin x%0
                    v3 = iconst.i64 3
                    v4 = iconst.i64 0x2aaa_aaaa_aaaa_aaaa        # %3 = n%1 * 3
                    v5 = iadd.i64 v1, v4
                    v6 = iconst.i64 0x5555_5555_5555_5554
                    v7 = icmp.i64 ugt v5, v6
                    v8 = imul.i64 v1, v3
                    brif.i8 v7, block1, block2
                  block1 cold:
                    v9 = iconst.i64 0                            # safepoint: fail, overflow in mul
                    jump block3(v9)
                  block2:
                    v11 = fcvt_from_sint.f64 v8                  # %4 = int_to_float %3
                    v12 = fadd.f64 v2, v11                       # %5 = %2 +. %4
                    return v12                                   # return %5
                  block3(v10: i64) cold:
                    # 1: fn f(x: Float, n: Int) -> Float {
                    v13 = get_pinned_reg.i64                     # every failure ends here
                    v14 = get_frame_pointer.i64
                    call <request>(v13, v10, v14)
                    trap user1
            "#]],
        );
    }
}

#[test]
fn machine_code_shows_its_constants_tables_and_callees() {
    let text = "\
«fn f(n: Int, k: Int) -> Int {
    match k { 1 => n ^ 123456789012, 2 => n + k, 3 => f(k, n), 4 => k / n, _ => (n as Float).sin() as Int }
}»";
    if Engine::Jit.is_supported() {
        let listing = listing(Form::Asm, text);
        for part in ["T1: L", "123456789012", "<f>", "<sin>", "division by zero"] {
            assert!(listing.contains(part), "no `{part}` in\n{listing}");
        }
        assert!(!listing.contains("unknown"), "{listing}");
        let has_pool = listing.contains("C1: 123456789012");
        assert!(has_pool || !cfg!(target_arch = "x86_64"), "{listing}");
    }
}

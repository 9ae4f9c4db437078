//! What is done only where the whole program is known: value structs, and direct calls of few targets.

use engine::{Compiler, Form, Host, Module, NoModules, Options, Session};
use expect_test::{Expect, expect};
use runtime::StopFlag;
use types::CheckedProgram;

use crate::listings::load;
use crate::optimizer_steps::steps;
use crate::{answer, source};

/// The reasons that one optimisation gives.
fn check(kind: &str, text: &str, expect: Expect) {
    let rows = steps(text, None).into_iter();
    let reasons = rows.filter(|row| row.kind == kind && row.detail.is_empty());
    expect.assert_eq(&reasons.map(|row| row.text + "\n").collect::<String>());
}

/// The MIR of the focus, with no lines of source.
fn mir(text: &str, skipped: Option<&str>) -> String {
    let (session, unit, mut detail) = load(text);
    detail.skipped_passes = skipped.map(|it| it.parse().unwrap()).unwrap_or_default();
    let rows = (session.compiler()).listing(session.program(), &unit, Form::Mir, detail);
    let rows = rows.unwrap().into_iter().filter(|row| row.kind != "source");
    rows.map(|row| format!("{}{}\n", "  ".repeat(row.depth), row.text))
        .collect()
}

fn check_mir(pass: &str, text: &str, expect: Expect) {
    expect.assert_eq(&format!("{}=>\n{}", mir(text, Some(pass)), mir(text, None)));
}

#[test]
fn a_struct_that_nothing_changes_is_its_words() {
    let text = "
        struct Point { x: Int, y: Int }
        «fn flip(p: Point) -> Option<Point> { Some(Point { x: p.y, y: p.x }) }»";
    check_mir(
        "value-structs",
        text,
        expect![[r#"
        fn flip(p%0: Ref) -> Ref {
          %1 = p%0.y
          %2 = p%0.x
          %3 = new Point(%1, %2)
          return %3
        }
        =>
        fn flip(p%0: Int, p%1: Int) -> (Int, Int, Int) {
          return 1, p%1, p%0  # Option::Some
        }
    "#]],
    );
}

#[test]
fn each_use_that_needs_an_object_is_named() {
    let text = "use std::json
        struct Changed { n: Int }
        struct Swapped { a: Int, b: Int }
        struct Asked { n: Int }
        struct AskedByGeneric { n: Int }
        struct Encoded { n: Int }
        struct Erased { n: Int }
        struct Tested { n: Int }
        trait Any {}
        impl Any for Erased {}
        fn is(a, b) { same(a, b) }
        fn unused(c: Changed, s: Swapped, a: Asked) {
            c.n += 1
            (s.a, s.b) = (s.b, s.a)
            same(a, a)
        }
        is(AskedByGeneric { n: 1 }, AskedByGeneric { n: 1 })
        json::encode([Encoded { n: 1 }])
        Erased { n: 1 } as dyn Any
        test \"is no part of a run\" { Tested { n: 1 }.n = 2 }";
    check(
        "value-structs",
        text,
        expect![[r#"
        `Changed` is an object, as a.eld:13:13 assigns a field of it
        `Swapped` is an object, as a.eld:14:14 assigns a field of it
        `Asked` is an object, as a.eld:15:13 asks `same` about it
        `AskedByGeneric` is an object, as a.eld:11:23 asks `same` about it
        `Encoded` is an object, as a.eld:18:9 reads or writes it as `Data`
        `Erased` is an object, as a.eld:19:9 makes a `dyn` of it, which needs an object
        `Tested` is a value of 1 word, as nothing tells it from a copy
    "#]],
    );
}

#[test]
fn a_cycle_matters_only_where_it_is_printed_or_compared() {
    let text = r#"
        struct Linked { next: Option<Linked> }
        struct Unseen { next: List<Unseen> }
        struct Printed { next: List<Printed> }
        struct Compared { next: List<Compared> }
        struct Named { n: Int }
        struct AroundNamed { named: Named }
        struct Plain { items: List<Int> }
        impl Display for Named { fn to_string(self) -> String { "named" } }
        print(Printed { next: [] })
        print(Compared { next: [] } == Compared { next: [] })
        print((AroundNamed { named: Named { n: 1 } }, [Plain { items: [] }] == []))"#;
    check(
        "value-structs",
        text,
        expect![[r#"
        `Linked` is an object, as it holds itself
        `Unseen` is a value of 1 word, as nothing tells it from a copy
        `Printed` is an object, as a.eld:10:9 prints it, and may meet it again inside itself
        `Compared` is an object, as a.eld:11:15 compares it inside what may be a cycle
        `Named` is a value of 1 word, as nothing tells it from a copy
        `AroundNamed` is an object, as a.eld:12:9 prints it, and may meet it again inside itself
        `Plain` is a value of 1 word, as nothing tells it from a copy
    "#]],
    );
}

#[test]
fn a_struct_is_flattened_only_if_it_is_small() {
    let text = "
        struct Four { a: Float, b: Float, c: Float, d: Float }
        struct Sixteen { a: Four, b: Four, c: Four, d: Four }
        struct Seventeen { most: Sixteen, more: Int }
        struct Names { a: String, b: String, c: String }
        struct Pair<T> { a: T, b: T }
        struct Nothing {}
        struct Row { name: String, a: Int, b: Int, c: Int }
        fn sort(rows: List<Row>, fours: List<Four>) { (rows.sorted(), fours.sorted()) }
        struct Function { name: String, arity: Int }
        enum Value { Number(Float), Vector(Four), Function(Function) }";
    check(
        "value-structs",
        text,
        expect![[r#"
        `Four` is a value of 4 words, as nothing tells it from a copy
        `Sixteen` is a value of 16 words, as nothing tells it from a copy
        `Seventeen` is an object, as it has 17 words, over the limit of 16
        `Names` is an object, as it has 3 references, over the limit of 2
        `Pair` is a value wherever its types leave it small, as nothing tells it from a copy
        `Nothing` is an object, as it has no words to copy
        `Row` is an object, as a.eld:9:56 sorts or filters a list of it, and would copy its references
        `Function` is an object, as it holds a reference, and would make every `Value` larger
    "#]],
    );
}

#[test]
fn a_wide_struct_does_not_widen_each_none_of_a_list() {
    let text = "struct Narrow { a: (Int, Int, Int, Int) }
struct Wide { a: (Int, Int, Int, Int, Int) }
let narrow: List<Option<Narrow>> = [None]
let wide: List<Option<Wide>> = [None]";
    let rows = steps(text, None).into_iter();
    let objects = rows.filter(|row| row.text.contains("an object"));
    expect!["`Wide` is an object, as a.eld:4:32 would keep room for it in each empty element"]
        .assert_eq(&objects.map(|row| row.text).collect::<String>());
}

#[test]
fn values_are_nested_only_so_deep() {
    let level = |at: usize| format!("struct S{} {{ inner: S{at} }}\n", at + 1);
    let text = String::from_iter((1..10).map(level));
    let text = format!("struct S1 {{ n: Int }}\n{text}");
    let rows = steps(&text, None).into_iter();
    let objects = rows.filter(|row| row.text.contains("an object"));
    expect!["`S9` is an object, as values are nested at most 8 deep"]
        .assert_eq(&objects.map(|row| row.text).collect::<String>());
}

#[test]
fn a_later_input_can_change_any_struct() {
    let mut session = Session::new(Options::default(), Host::default());
    answer(
        &mut session,
        "struct P { x: Int }\nlet a = P { x: 1 }\nlet both = [a, a]",
    );
    answer(&mut session, "a.x = 2");
    assert_eq!(answer(&mut session, "both"), "[P { x: 2 }, P { x: 2 }]");
}

#[test]
#[should_panic = "the program was whole"]
fn nothing_can_be_appended_to_a_whole_program() {
    let (mut program, mut module) = (CheckedProgram::new(), Module::default());
    let mut compiler = Compiler::new(&Options::default(), StopFlag::default());
    compiler.assume_whole_program();
    for text in ["print(1)", "print(2)"] {
        let unit = compiler.check(&mut program, source(text), |program, source| {
            program.add_input(source, &mut NoModules)
        });
        (compiler.build_script(&program, &mut module, &unit.unwrap())).unwrap();
    }
}

const SHAPES: &str = "
    trait Shape { fn area(self) -> Int }
    struct Square { side: Int }
    struct Dot {}
    impl Shape for Square { fn area(self) -> Int { self.side * self.side } }
    impl Shape for Dot { fn area(self) -> Int { 0 } }
    print(total([Square { side: 2 } as dyn Shape, Dot {} as dyn Shape]))
    «fn total(shapes: List<dyn Shape>) -> Int {
        let mut sum = 0
        for shape in shapes { sum += shape.area() }
        sum
    }»";

#[test]
fn a_call_of_few_targets_is_a_choice_of_their_bodies() {
    check_mir(
        "devirtualize",
        SHAPES,
        expect![[r#"
            fn total(shapes%0: Ref) -> Int {
              sum%1 = 0
              %2 = 0
              loop '0 {
                %3 = len shapes%0
                if %2 >= %3 {
                  break '0
                }
                shape%4 = shapes%0[unchecked %2].0
                shape%5 = shapes%0[unchecked %2].1
                %6 = call *shape%4(shape%5)  # Shape::area
                sum%1 = sum%1 + %6
                %2 = %2 +% 1
              }
              return sum%1
            }
            =>
            fn total(shapes%0: Ref) -> Int {
              sum%1 = 0
              %2 = 0
              %3 = len shapes%0
              loop '0 in strips {
                if %2 >= %3 {
                  break '0
                }
                shape%4 = shapes%0[unchecked %2].0
                shape%5 = shapes%0[unchecked %2].1
                if shape%4 == 1 {
                  %6 = shape%5.side
                  %7 = %6 * %6
                } else {
                  %7 = 0
                }
                sum%1 = sum%1 + %7
                %2 = %2 +% 1
              }
              return sum%1
            }
        "#]],
    );
}

#[test]
fn a_target_that_is_too_large_is_still_called_indirectly() {
    let long = format!(
        "{{ let mut n = 0\n{}n }}",
        "n ^= f\"{n}\".len()\n".repeat(30)
    );
    let text = SHAPES.replace("{ 0 }", &long);
    expect![[r#"
        fn total(shapes%0: Ref) -> Int {
          sum%1 = 0
          %2 = 0
          loop '0 {
            %3 = len shapes%0
            if %2 >= %3 {
              break '0
            }
            shape%4 = shapes%0[unchecked %2].0
            shape%5 = shapes%0[unchecked %2].1
            if shape%4 == 1 {
              %6 = shape%5.side
              %7 = %6 * %6
            } else {
              %7 = call *shape%4(shape%5)  # Shape::area
            }
            sum%1 = sum%1 + %7
            %2 = %2 +% 1
          }
          return sum%1
        }
    "#]]
    .assert_eq(&mir(&text, None));
}

#[test]
fn each_indirect_call_has_a_reason() {
    let text = "
        fn once(fs: List<fn(Int) -> Int>) -> Int { fs[0](1) }
        fn given(f: fn(Int) -> Int) { for i in 0..9 { print(f(i)) } }
        fn few(fs: List<fn(Int) -> Int>) { for f in fs { print(f(1)) } }
        fn many(fs: List<fn() -> Int>) { for f in fs { print(f()) } }
        fn none(fs: List<fn() -> Char>) { for f in fs { print(f()) } }
        let fs = [|n| n + 1, Int::abs]
        let constants = [|| 1, || 2, || 3, || 4, || 5, || 6, || 7, || 8, || 9]
        (once(fs), given(fs[0]), few(fs), many(constants), none([]))";
    check(
        "devirtualize",
        text,
        expect![[r#"
        many: left indirect, as it has 9 possible targets, over the limit of 8
        none: left indirect, as the program makes nothing for it to call
        once: left indirect, as it is not in a loop
        given: left indirect, as a caller that inlines this may know the function
        few: a direct call for 2 of 2 possible targets
        script: left indirect, as it is not in a loop
        script: a direct call for 2 of 2 possible targets
        script: a direct call for 2 of 2 possible targets
        script: left indirect, as it has 9 possible targets, over the limit of 8
        script: left indirect, as the program makes nothing for it to call
    "#]],
    );
}

#[test]
fn a_word_is_loaded_late_unless_its_element_may_change() {
    let text = "
        struct Row { key: Int, late: Int, early: Int, unused: Int }
        «fn f(rows: List<Row>, i: Int) -> Int {
            let row = rows[i]
            if row.key == 0 { return 0 }
            if row.key == 1 { return row.late }
            rows[0] = rows[1]
            row.early
        }»";
    check_mir(
        "sink",
        text,
        expect![[r#"
        fn f(rows%0: Ref, i%1: Int) -> Int {
          row%2 = rows%0[i%1].0
          row%3 = rows%0[unchecked i%1].1
          row%4 = rows%0[unchecked i%1].2
          if row%2 == 0 {
            return 0
          }
          if row%2 == 1 {
            return row%3
          }
          %5 = rows%0[1].0
          %6 = rows%0[unchecked 1].1
          %7 = rows%0[unchecked 1].2
          %8 = rows%0[unchecked 1].3
          rows%0[unchecked 0].0 = %5
          rows%0[unchecked 0].1 = %6
          rows%0[unchecked 0].2 = %7
          rows%0[unchecked 0].3 = %8
          return row%4
        }
        =>
        fn f(rows%0: Ref, i%1: Int) -> Int {
          row%2 = rows%0[i%1].0
          if row%2 == 0 {
            return 0
          }
          if row%2 == 1 {
            row%3 = rows%0[unchecked i%1].1
            return row%3
          }
          %4 = rows%0[1].0
          row%5 = rows%0[unchecked i%1].2
          %6 = rows%0[unchecked 1].1
          %7 = rows%0[unchecked 1].2
          %8 = rows%0[unchecked 1].3
          rows%0[unchecked 0].0 = %4
          rows%0[unchecked 0].1 = %6
          rows%0[unchecked 0].2 = %7
          rows%0[unchecked 0].3 = %8
          return row%5
        }
    "#]],
    );
}

#[test]
fn the_inliner_counts_the_words_of_a_call() {
    let text = "
        struct V { x: Float, y: Float, z: Float }
        fn cross(a: V, b: V) -> V {
            V { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x }
        }
        «fn f(a: V, vs: List<V>) -> V {
            for v in vs { if cross(a, v).x > 0.0 { return v } }
            cross(a, a)
        }»";
    check(
        "inline",
        text,
        expect![[r#"
        f: inlined, as `cross` has 10 statements, within the limit of 81 for a call of many words in a loop
        f: inlined, as `cross` has 10 statements, within the limit of 57 for a call of many words
    "#]],
    );
}

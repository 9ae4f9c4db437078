use engine::debugger::{Event, Location, Motion, Variable};
use engine::{Host, NoModules, Options, Session};
use expect_test::{Expect, expect};

use super::{debug, list, run_to_mark};
use crate::{add, answer, source};

/// Evaluates each expression at the mark, and then runs to the end, which must be a good one.
fn check(text: &str, expressions: &[&str], expect: Expect) {
    let answers = debug(text, |debugger| {
        run_to_mark(debugger);
        let answers = expressions
            .iter()
            .map(|text| match debugger.evaluate(Some(0), text) {
                Ok(value) => format!("{text}  →  {}: {}\n", value.text, value.ty),
                Err(refusal) => format!("{text}  ✗  {refusal}\n"),
            });
        let answers: String = answers.collect();
        assert!(matches!(
            debugger.resume(Motion::Continue),
            Event::Ended(Ok(()))
        ));
        answers
    });
    expect.assert_eq(&answers);
}

#[test]
fn an_expression_sees_what_the_statement_does() {
    check(
        "use std::json
        struct Bag<T> { items: List<T> }
        let limit = 3
        fn plus(a: Int, b: Int) -> Int { a + b }
        infix 6 plus
        impl<T> Bag<T> {
            fn first(self, at: Int) -> T {
                fn helper() -> Int { 7 }
                let limit = limit * 2
                let item = self.items[at]
                let later = 1 # stop
                item
            }
        }
        let outer = Bag { items: [(1, 'x')] }
        outer.first(0)",
        &[
            "self.items.len() plus at",
            "item.1",
            "limit + helper()",
            "self.items.map(|it| it.0 + limit)",
            "f\"{item} of {self}\"",
            "json::parse(\"1\").is_ok()",
            "self.first(0)",
            "let twice = limit * 2; twice + 1",
            "later",
            "outer",
            "limt",
            "item + 1",
            "plus(item, self)",
            "1 +",
            " ",
        ],
        expect![[r#"
            self.items.len() plus at  →  1: Int
            item.1  →  'x': Char
            limit + helper()  →  13: Int
            self.items.map(|it| it.0 + limit)  →  [7]: List<Int>
            f"{item} of {self}"  →  "(1, 'x') of Bag { items: [(1, 'x')] }": String
            json::parse("1").is_ok()  →  true: Bool
            self.first(0)  →  (1, 'x'): (Int, Char)
            let twice = limit * 2; twice + 1  →  13: Int
            later  ✗  unknown name `later`
            outer  ✗  unknown name `outer`
            limt  ✗  unknown name `limt`
            item + 1  ✗  cannot add `(Int, Char)` and `Int`
            plus(item, self)  ✗  expected `Int`, found `(Int, Char)`
            1 +  ✗  expected an expression after `+`
               ✗  there is no expression
        "#]],
    );
}

#[test]
fn what_goes_wrong_in_an_expression_leaves_the_run_intact() {
    check(
        "let early = [1]
        fn count() -> Iter<Int> {
            let mut n = 0
            yield n # stop
        }
        let numbers = count()
        assert(numbers.to_list() == [0])
        let late = [2]
        fn both() -> Int { early[0] + late[0] }
        fn deep(n: Int) -> Int { 1 + deep(n) }
        assert(both() == 3)",
        &[
            "early[5]",
            "n / 0",
            "both()",
            "deep(0)",
            "n = 1",
            "panic(\"no\")",
            "impl Display for Int { fn to_string(self) -> String { \"\" } }",
            "struct A { n: Int } impl A { fn f(self) -> Int { 1 } }",
            "use missing",
            "return",
            "None?",
            "n",
        ],
        expect![[r#"
            early[5]  ✗  index 5 is out of range for a list of length 1
            n / 0  ✗  division by zero
            both()  ✗  `late` is used before its `let` has run
            deep(0)  ✗  stack overflow: the call depth limit was reached
            n = 1  ✗  an expression cannot assign to a variable of the stopped frame
            panic("no")  ✗  no
            impl Display for Int { fn to_string(self) -> String { "" } }  ✗  cannot implement `Display` for `Int`
            struct A { n: Int } impl A { fn f(self) -> Int { 1 } }  ✗  an `impl` would change the program that is running
            use missing  ✗  cannot find module `missing`
            return  ✗  `return` outside a function
            None?  ✗  `?` found `None`
            n  →  0: Int
        "#]],
    );
}

#[test]
fn what_an_expression_stores_is_used_by_the_program() {
    check(
        "let mut hook: fn(Int) -> Int = |x| x
        let mut source = [0].iter()
        fn main(k: Int) {
            assert(hook(1) == 6 && source.sum() == 12) # stop
        }
        main(5)",
        &["hook = |x| x + k", "source = (1..4).iter().map(|x| x * 2)"],
        expect![[r#"
            hook = |x| x + k  →  (): ()
            source = (1..4).iter().map(|x| x * 2)  →  (): ()
        "#]],
    );
}

#[test]
fn values_are_written_by_their_types_and_cut_short() {
    check(
        "trait Shape { fn area(self) -> Float }
        struct Square { side: Float }
        impl Shape for Square { fn area(self) -> Float { self.side } }
        impl Shape for Int { fn area(self) -> Float { 0.0 } }
        struct Node { next: Option<Node>, name: String }
        enum Tree { Leaf, Fork(Tree, Tree) }
        fn main() {
            let ring = Node { next: None, name: \"é\\n\" }
            ring.next = Some(ring)
            let mut count = 0
            let bump = || { count += 1; ring.name }
            let shapes: List<dyn Shape> = [Square { side: 1.0 }, 2]
            print(0) # stop
        }
        main()",
        &[
            "ring",
            "bump",
            "shapes",
            "([\"a\": [true]], [1].to_set(), 1..=2, (), [1].iter(), \"a\".to_bytes())",
            "Tree::Fork(Tree::Leaf, Tree::Leaf)",
            "(0..1000).to_list()",
            "(\"ab\".repeat(500), (0..1000).to_list(), Some('z'))",
        ],
        expect![[r#"
            ring  →  Node { next: Some(...), name: "é\n" }: Node
            bump  →  fn main::closure with count = 0, ring = Node { next: Some(...), name: "é\n" }: fn() -> String
            shapes  →  [Square { side: 1.0 } as dyn Shape, 2 as dyn Shape]: List<dyn Shape>
            (["a": [true]], [1].to_set(), 1..=2, (), [1].iter(), "a".to_bytes())  →  (["a": [true]], Set[1], 1..=2, (), <iter>, Bytes[97]): (Map<String, List<Bool>>, Set<Int>, Range, (), Iter<Int>, Bytes)
            Tree::Fork(Tree::Leaf, Tree::Leaf)  →  Fork(Leaf, Leaf): Tree
            (0..1000).to_list()  →  [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, … 947 more]: List<Int>
            ("ab".repeat(500), (0..1000).to_list(), Some('z'))  →  ("abababababababababababababababababababab"…, [0, 1, 2, 3, 4, 5, 6, 7, … 992 more], Some('z')): (String, List<Int>, Option<Char>)
        "#]],
    );
}

#[test]
fn the_librarys_types_look_as_they_print() {
    let text = "use std::collections::{Deque, Heap}
        use std::time::Date
        fn main() {
            let day = Date::new(2024, 3, 9).unwrap()
            let queue = Deque::new()
            for n in 0..5 { queue.push_front((n, \"a\")) }
            let heap = Heap::new()
            heap.push(day)
            let sales = [day: 3]
            print(0) # stop
        }
        main()";
    let lines = debug(text, |debugger| {
        run_to_mark(debugger);
        let locals = debugger.locals(0);
        let line = |variable: &Variable| {
            let parts = variable
                .children
                .map(|it| debugger.children(it.id, 0..2).unwrap());
            format!(
                "{}  ▸ {}\n",
                variable.text,
                parts.map_or("nothing".into(), |it| list(&it))
            )
        };
        locals.iter().map(line).collect::<String>()
    });
    expect![[r#"
        2024-03-09  ▸ nothing
        Deque[(4, "a"), (3, "a"), (2, "a"), (1, "a"), (0, "a")]  ▸ [0] = (4, "a"), [1] = (3, "a")
        Heap[2024-03-09]  ▸ [0] = 2024-03-09
        [2024-03-09: 3]  ▸ 2024-03-09 = 3
    "#]]
    .assert_eq(&lines);
}

#[test]
fn parts_come_a_page_at_a_time_and_outlive_the_programs_reference() {
    let text = "let mut rows = (0..1000).to_list().map(|n| (n, f\"é{n}\"))\nprint(0) # stop";
    debug(text, |debugger| {
        run_to_mark(debugger);
        let rows = debugger.locals(0)[0].children.unwrap();
        debugger
            .evaluate(Some(0), "rows = [(0, \"x\".repeat(3))]")
            .unwrap();
        debugger.evaluate(Some(0), "rows.map(|it| [it])").unwrap();
        let page = debugger.children(rows.id, 998..usize::MAX).unwrap();
        assert_eq!(
            list(&page),
            r#"[998] = (998, "é998"), [999] = (999, "é999")"#
        );
        assert_eq!(debugger.children(rows.id, 5000..6000), Some(Vec::new()));

        let text = debugger.evaluate(Some(0), "\"aé\".repeat(200)").unwrap();
        let pieces = debugger.children(text.children.unwrap().id, 0..9).unwrap();
        let joined: String = pieces.iter().map(|it| it.text.trim_matches('"')).collect();
        assert_eq!(joined, "aé".repeat(200));

        debugger.resume(Motion::StepIn);
        assert_eq!(debugger.children(rows.id, 0..1), None);
    });
}

#[test]
fn no_code_runs_while_a_value_is_half_assigned() {
    let text = "fn main(text: String) {
            let mut result: Result<String, Int> = Err(0)
            result = Ok(text) # stop
            print(result)
        }
        main(\"a\")";
    debug(text, |debugger| {
        run_to_mark(debugger);
        let mut answers = Vec::new();
        while debugger.frame(0).unwrap().position.unwrap().line == 3 {
            debugger.resume(Motion::Instruction);
            let answer = debugger.evaluate(Some(0), "result == Ok(\"a\")");
            answers.push(answer.map_or("refused".to_owned(), |it| it.text));
        }
        assert_eq!(answers, ["refused", "refused", "true"]);
    });
}

#[test]
fn a_condition_holds_at_the_first_place_on_the_line_where_it_compiles() {
    debug(
        "for i in 0..3 { print([5, 6].map(|x| x * i)) }",
        |debugger| {
            let line = Location::Line(debugger.files()[0], 1);
            for wrong in ["i", "nothing > 0"] {
                assert!(debugger.add_breakpoint(line, Some(wrong)).is_err());
            }
            debugger.add_breakpoint(line, Some("x * i == 12")).unwrap();
            assert!(matches!(
                debugger.resume(Motion::Continue),
                Event::Breakpoint(_)
            ));
            assert_eq!(list(&debugger.locals(0)), "i = 2, x = 6");
        },
    );
}

#[test]
fn a_condition_on_a_loops_variable_stops_before_that_iteration() {
    for header in [
        "for i in 0..3",
        "for i in [0, 1, 2]",
        "while let Some(i) = rest.next()",
    ] {
        let text =
            format!("let (seen, rest) = ([-1], (0..3).iter())\n{header} {{\nseen.push(i)\n}}");
        debug(&text, |debugger| {
            let line = Location::Line(debugger.files()[0], 2);
            debugger.add_breakpoint(line, Some("i == 1")).unwrap();
            debugger.resume(Motion::Continue);
            assert_eq!(debugger.evaluate(Some(0), "seen").unwrap().text, "[-1, 0]");
            assert!(matches!(
                debugger.resume(Motion::Continue),
                Event::Ended(Ok(()))
            ));
        });
    }
}

#[test]
fn a_peek_runs_no_code_of_the_programs_however_it_is_hidden() {
    let text = "struct V { n: Int }
        impl Display for V { fn to_string(self) -> String { self.n += 1; \"v\" } }
        impl Add for V { fn add(self, other: V) -> V { other } }
        let (v, shown) = (V { n: 1 }, [1])
        print(0) # stop";
    debug(text, |debugger| {
        run_to_mark(debugger);
        for text in ["f\"{v}\"", "f\"{[v]}\"", "v + v", "shown.pop()", "v.n = 2"] {
            assert!(debugger.peek(Some(0), text).is_err(), "{text}");
        }
        let peeked = debugger.peek(Some(0), "f\"{(v.n, shown + shown)}\"");
        assert_eq!(peeked.unwrap().text, "\"(1, [1, 1])\"");
    });
}

#[test]
fn each_closure_that_an_expression_stores_keeps_its_own_values() {
    let text = "let kept: List<fn() -> Int> = []
        fn f(x: Int) { x }
        f(1); f(2)
        assert(kept.map(|it| it()) == [1, 2])";
    debug(text, |debugger| {
        debugger
            .add_breakpoint(Location::Function("f"), None)
            .unwrap();
        for _ in 0..2 {
            debugger.resume(Motion::Continue);
            debugger.evaluate(Some(0), "kept.push(|| x)").unwrap();
        }
        assert!(matches!(
            debugger.resume(Motion::Continue),
            Event::Ended(Ok(()))
        ));
    });
}

#[test]
fn an_earlier_input_sees_the_names_that_it_was_written_with() {
    let mut session = Session::inspectable(Options::default(), Host::default());
    answer(&mut session, "let a = 1");
    answer(&mut session, "let f = |x: Int| x + a");
    answer(&mut session, "let a = \"new\"");
    let unit = add(&mut session, "let a = f(a.len())").unwrap();
    let mut debugger = session.debug(&unit, &[]).unwrap();
    debugger.resume(Motion::StepIn);
    debugger.resume(Motion::StepIn);
    let mut text = |frame, text| debugger.evaluate(Some(frame), text).unwrap().text;
    assert_eq!([text(0, "(x, a)"), text(1, "a")], ["(3, 1)", "\"new\""]);
    assert!(matches!(
        debugger.resume(Motion::Continue),
        Event::Ended(Ok(()))
    ));
    drop(debugger);
    assert_eq!(answer(&mut session, "f(a)"), "5");

    let unit = session
        .add_input(source("let a = 'x'"), &mut NoModules)
        .unwrap();
    session.debug(&unit, &[]).unwrap().resume(Motion::StepIn);
    assert_eq!(answer(&mut session, "a"), "4");
}

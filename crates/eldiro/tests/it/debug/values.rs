use expect_test::expect;

use super::{SQUARES, check};

#[test]
fn values_print_by_their_types() {
    let script = r#"
struct Point { x: Float, y: Float }
enum Shape { Dot(Point), Nothing }
let limit = 10
fn show(text: String) {
    let (flag, letter, ratio) = (true, 'é', 0.5)
    let shapes = [Shape::Dot(Point { x: 1.0, y: 2.0 }), Shape::Nothing]
    let ages = ["ann": 31]
    let found = ages.get("bob")
    let text = text.len()
    print((flag, letter, ratio, shapes, found, text, limit))
}
show("a\nb")
"#;
    check(
        script,
        &[
            "break show",
            "break 10",
            "continue",
            "locals",
            "continue",
            "locals",
            "globals",
            "print ages",
            "more",
            "print shapes[0]",
            "more",
            r#"print f"{ratio} of {limit}""#,
        ],
        expect![[r#"
            stopped at a.eld:3 (start)
            3 | let limit = 10
            (debug) break show
            breakpoint 1 is at a.eld:5
            (debug) break 10
            breakpoint 2 is at a.eld:10
            (debug) continue
            stopped at a.eld:5, in `show` (breakpoint 1)
            5 |     let (flag, letter, ratio) = (true, 'é', 0.5)
            (debug) locals
            text = "a\nb": String
            (debug) continue
            stopped at a.eld:10, in `show` (breakpoint 2)
            10 |     print((flag, letter, ratio, shapes, found, text, limit))
            (debug) locals
            flag = true: Bool
            letter = 'é': Char
            ratio = 0.5: Float
            shapes = [Dot(Point { x: 1.0, y: 2.0 }), Nothing]: List<Shape>
            ages = ["ann": 31]: Map<String, Int>
            found = None: Option<Int>
            text = 3: Int
            (debug) globals
            limit = 10: Int
            (debug) print ages
            ["ann": 31]: Map<String, Int>
            (debug) more
            "ann" = 31: Int
            (debug) print shapes[0]
            Dot(Point { x: 1.0, y: 2.0 }): Shape
            (debug) more
            0 = Point { x: 1.0, y: 2.0 }: Point
            (debug) print f"{ratio} of {limit}"
            "0.5 of 10": String
        "#]],
    );
}

#[test]
fn a_wrong_expression_leaves_the_run_intact() {
    check(
        SQUARES,
        &[
            "break 2",
            "continue",
            "print result",
            "print i",
            "print n + 1.0",
            "print n +",
            "print 1 / (n - 1)",
            "print square(n + 4)",
            "up",
            "print n",
            "print i",
            "delete",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) break 2
            breakpoint 1 is at a.eld:2
            (debug) continue
            stopped at a.eld:2, in `square` (breakpoint 1)
            2 |     let result = n * n
            (debug) print result
            error[E0201]: unknown name `result`
             --> <expression>:1:1
              |
            1 | result
              | ^^^^^^ not found in this scope
            (debug) print i
            error[E0201]: unknown name `i`
             --> <expression>:1:1
              |
            1 | i
              | ^ not found in this scope
            (debug) print n + 1.0
            error[E0301]: cannot add `Int` and `Float`
             --> <expression>:1:1
              |
            1 | n + 1.0
              | ^   --- this is a `Float`
              | |
              | this is an `Int`
              |
              = help: write `n as Float`
            (debug) print n +
            error[E0101]: expected an expression after `+`
             --> <expression>:1:4
              |
            1 | n +
              |    ^
            (debug) print 1 / (n - 1)
            error[E0603]: division by zero
             --> <expression>:1:1
              |
            1 | 1 / (n - 1)
              | ^^^^^^^^^^^
            (debug) print square(n + 4)
            25: Int
            (debug) up
            #1 at a.eld:8
            8 |     total += square(i)
            (debug) print n
            error[E0201]: unknown name `n`
             --> <expression>:1:1
              |
            1 | n
              | ^ not found in this scope
            (debug) print i
            1: Int
            (debug) delete
            breakpoint 1 is deleted
            (debug) continue
            14
            the program has finished
        "#]],
    );
}

#[test]
fn a_huge_value_is_paged() {
    let script = r#"
let numbers = (0..1000000).to_list()
let text = "ab".repeat(100000)
print(numbers.len() + text.len())
"#;
    check(
        script,
        &[
            "next 2",
            "locals",
            "print numbers",
            "more 2",
            "more 3",
            "print numbers[999999]",
            "more",
            "print text",
            "more 1",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:1 (start)
            1 | let numbers = (0..1000000).to_list()
            (debug) next 2
            stopped at a.eld:3 (step)
            3 | print(numbers.len() + text.len())
            (debug) locals
            numbers = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, … 999947 more]: List<Int>
            text = "abababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababab"…: String
            (debug) print numbers
            [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, … 999947 more]: List<Int>
            `more` lists its 1000000 parts
            (debug) more 2
            [0] = 0: Int
            [1] = 1: Int
            … 999998 more parts; `more` goes on
            (debug) more 3
            [2] = 2: Int
            [3] = 3: Int
            [4] = 4: Int
            … 999995 more parts; `more` goes on
            (debug) print numbers[999999]
            999999: Int
            (debug) more
            error: there is no more to show; `more` follows `print` or `backtrace`
            (debug) print text
            "abababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababababab"…: String
            `more` lists its 2000 parts
            (debug) more 1
            [0..100] = "abababababababababababababababababababababababababababababababababababababababababababababababababab": String
            … 1999 more parts; `more` goes on
            (debug) continue
            1200000
            the program has finished
        "#]],
    );
}

#[test]
fn a_cyclic_value_is_cut_where_it_repeats() {
    let script = r#"
struct Node { name: String, next: Option<Node> }
let first = Node { name: "a", next: None }
first.next = Some(Node { name: "b", next: Some(first) })
print(first.name)
"#;
    check(
        script,
        &[
            "next 2",
            "print first",
            "more",
            "print first.next.unwrap().next.unwrap().name",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:2 (start)
            2 | let first = Node { name: "a", next: None }
            (debug) next 2
            stopped at a.eld:4 (step)
            4 | print(first.name)
            (debug) print first
            Node { name: "a", next: Some(Node { name: "b", next: Some(...) }) }: Node
            `more` lists its 2 parts
            (debug) more
            name = "a": String
            next = Some(Node { name: "b", next: Some(Node { name: "a", next: Some(...) }) }): Option<Node>
            (debug) print first.next.unwrap().next.unwrap().name
            "a": String
            (debug) continue
            a
            the program has finished
        "#]],
    );
}

use expect_test::expect;

use crate::{check_errors, shape};

#[test]
fn a_missing_part_blames_its_own_line() {
    check_errors(
        &[
            "let a = let b = 1 let c =",
            "let a =\nlet b = 1",
            "let a\nlet = 1",
            "let a: = 1",
            "1 + * 2",
            "if { }",
            "if a\nb",
            "for x xs { }",
            "fn (a) { }",
            "fn f { }",
            "match a { b c\n d => }",
            r#"f"{}""#,
            "|a b",
        ],
        expect![[r#"
            let a = let b = 1 let c =
              1:9 E0101 expected an expression, found `let`
              1:26 E0101 expected an expression after `=`
            let a =⏎let b = 1
              1:8 E0101 expected an expression after `=`
            let a⏎let = 1
              1:6 E0101 expected `=` and a value
              2:5 E0101 expected a name, found `=`
            let a: = 1
              1:8 E0101 expected a type, found `=`
            1 + * 2
              1:5 E0101 expected an expression, found `*`
            if { }
              1:4 E0101 expected an expression, found `{`
            if a⏎b
              1:5 E0101 expected `{`
            for x xs { }
              1:7 E0101 expected `in`, found a name
            fn (a) { }
              1:4 E0101 expected the function's name, found `(`
            fn f { }
              1:6 E0101 expected `(`, found `{`
            match a { b c⏎ d => }
              1:13 E0101 expected `=>`, found a name
              2:7 E0101 expected an expression, found `}`
            f"{}"
              1:4 E0101 expected an expression, found `}` [put a value in the hole, as in `{x}`, or write `{{` and `}}` for braces]
            |a b
              1:4 E0101 expected `|`, found a name
        "#]],
    );
}

#[test]
fn lists() {
    check_errors(
        &[
            "f(a b)",
            "f(a,, b)",
            "[1\n 2\n 3]",
            r#"["a": 1, 2]"#,
            "struct P { x Int; y: Int }",
            "match a { b => 1; c => 2 }",
            "impl P { let a = 1\n fn f() { } }",
        ],
        expect![[r#"
            f(a b)
              1:4 E0101 expected `,`
              fixed: f(a, b)
            f(a,, b)
              1:5 E0101 expected an expression, found `,`
            [1⏎ 2⏎ 3]
              1:3 E0101 expected `,`
              2:3 E0101 expected `,`
              fixed: [1,⏎ 2,⏎ 3]
            ["a": 1, 2]
              1:11 E0101 expected `:` and a value, found `]`
            struct P { x Int; y: Int }
              1:14 E0101 expected `:` and a type, found a name
            match a { b => 1; c => 2 }
              1:17 E0101 expected `,`, found `;`
              fixed: match a { b => 1, c => 2 }
            impl P { let a = 1⏎ fn f() { } }
              1:10 E0101 expected `fn`, found `let`
        "#]],
    );
}

#[test]
fn an_unclosed_bracket_is_blamed_at_its_opening() {
    check_errors(
        &[
            "(4 *",
            "print(f(1)\nprint(2)",
            "let a = [1, 2\nlet b = 3",
            "fn f() {\n    if a {\n        g()\n}\nfn g() { }",
            "fn f() {\n    g(\n}\n1 +",
            "if f(a {\n    b\n}",
            "struct P {\n    x: Int\nfn f() { }",
            "let a = (1\nlet b = 2)",
            r#"f"{a" + b"#,
        ],
        expect![[r#"
            (4 *
              1:1 E0102 this `(` is never closed
            print(f(1)⏎print(2)
              1:6 E0102 this `(` is never closed
            let a = [1, 2⏎let b = 3
              1:9 E0102 this `[` is never closed
            fn f() {⏎    if a {⏎        g()⏎}⏎fn g() { }
              2:10 E0102 this `{` is never closed
            fn f() {⏎    g(⏎}⏎1 +
              2:6 E0102 this `(` is never closed
              4:4 E0101 expected an expression after `+`
            if f(a {⏎    b⏎}
              1:5 E0102 this `(` is never closed
            struct P {⏎    x: Int⏎fn f() { }
              1:10 E0102 this `{` is never closed
            let a = (1⏎let b = 2)
              1:9 E0102 this `(` is never closed
              2:10 E0103 this `)` closes nothing [remove it, or add its opener]
            f"{a" + b
              1:3 E0102 this `{` is never closed
        "#]],
    );
}

#[test]
fn closers_that_close_nothing() {
    check_errors(
        &["f(1))", "(1, 2]", "fn f() {\n    a\n    }\n    b\n}"],
        expect![[r#"
            f(1))
              1:5 E0103 this `)` closes nothing
              fixed: f(1)
            (1, 2]
              1:6 E0103 expected `)`, found `]`
              fixed: (1, 2)
            fn f() {⏎    a⏎    }⏎    b⏎}
              3:5 E0103 this `}` closes nothing [remove it, or add its opener]
        "#]],
    );
}

#[test]
fn bad_tokens_raise_one_error() {
    check_errors(
        &[
            "print(\"abc)\nprint(1)",
            "print(f\"abc {x})\nprint(1)",
            r#"fn f() { """abc }"#,
            "let a = 1 ? 2 : 3",
            "let a = $b + `c`",
            r#"f"{m[\"k\"]}""#,
            "fn f(x: 'a) { }",
            "a − b",
        ],
        expect![[r#"
            print("abc)⏎print(1)
              1:7 E0104 this string is never closed [end it with `"` on the same line, or use `"""` for several lines]
            print(f"abc {x})⏎print(1)
              1:7 E0104 this string is never closed [end it with `"` on the same line, or use `"""` for several lines]
            fn f() { """abc }
              1:10 E0104 this string is never closed [end it with `"""`]
            let a = 1 ? 2 : 3
              1:13 E0101 expected the end of the statement, found a number [to choose between two values, write `if condition { a } else { b }`]
            let a = $b + `c`
              1:9 E0105 unexpected character `$` [to put values in a string, write `f"x is {x}"`]
            f"{m[\"k\"]}"
              1:6 E0105 unexpected character `\` [outside the text of a string, nothing needs a backslash]
            fn f(x: 'a) { }
              1:9 E0105 unexpected character `'` [a `Char` is written `'a'`, and a label `'name:`; there are no lifetimes]
            a − b
              1:3 E0105 unexpected character `−` (U+2212)
              fixed: a - b
        "#]],
    );
}

#[test]
fn each_independent_mistake_is_reported() {
    check_errors(
        &[
            "let a = 1 +\nlet b = f(1 2)\nfn g( { }\nlet c = ]",
            "fn f() {\n    let = 1\n    g(+, +)\n}",
        ],
        expect![[r#"
            let a = 1 +⏎let b = f(1 2)⏎fn g( { }⏎let c = ]
              1:12 E0101 expected an expression after `+`
              2:12 E0101 expected `,`
              3:5 E0102 this `(` is never closed
              4:9 E0103 this `]` closes nothing [remove it, or add its opener]
            fn f() {⏎    let = 1⏎    g(+, +)⏎}
              2:9 E0101 expected a name, found `=`
              3:7 E0101 expected an expression, found `+`
              3:10 E0101 expected an expression, found `+`
        "#]],
    );
}

#[test]
fn the_code_around_a_mistake_keeps_its_shape() {
    let programs = [
        "f(a, +, b)",
        "f(a\ng(b)",
        "if { a } else { b }",
        "a.\nlet b = a::",
        "var a = not b",
    ];
    let shapes = programs.map(|program| shape(&parser::parse(program)) + "\n");
    expect![[r#"
        CallExpr[f ArgList[( a , Error[+] , b )]]
        CallExpr[f ArgList[( a]] CallExpr[g ArgList[( b )]]
        IfExpr[if Error[] Block[{ a }] else Block[{ b }]]
        FieldExpr[a .] VariableDef[let b = a::]
        VariableDef[var a = PrefixExpr[not b]]
    "#]]
    .assert_eq(&shapes.concat());
}

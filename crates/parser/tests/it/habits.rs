use expect_test::expect;

use crate::check_errors;

#[test]
fn comments() {
    check_errors(
        &[
            "a // b",
            "a // the first",
            "/// a\nfn f() { }",
            "/* a\n b */\nc",
            "f(/* a */ b)",
        ],
        expect![[r#"
            a // b
              1:3 E0106 a comment starts with `#` [for a comment, write `#`; to divide, write `/`, which rounds `Int`s towards zero]
            a // the first
              1:3 E0106 a comment starts with `#`
              fixed: a # the first
            /// a⏎fn f() { }
              1:1 E0106 a comment starts with `#`
              fixed: ## a⏎fn f() { }
            /* a⏎ b */⏎c
              1:1 E0106 a comment starts with `#`
              fixed: # a⏎# b⏎c
            f(/* a */ b)
              1:3 E0106 a comment starts with `#` [it runs to the end of its line; there are no block comments]
        "#]],
    );
}

#[test]
fn keywords() {
    check_errors(
        &[
            "var a = 1",
            "pub const A: Int = 1",
            "def f(a) { a }",
            "function f(a) { a }",
            "def f(a):\n    a",
            "if a { } elif b { } elif (c) { } else { }",
            "if not done { }",
            "class P { x: Int }",
            "import math",
            "try { a } catch e { }",
            "async fn f() { }",
            "int a = 1",
            "fn f<F: Fn(Int) -> Int>(g: F) { }",
            "for key, value in map { }",
        ],
        expect![[r#"
            var a = 1
              1:1 E0115 expected `let mut`, found `var`
              fixed: let mut a = 1
            pub const A: Int = 1
              1:5 E0115 expected `let`, found `const`
              fixed: pub let A: Int = 1
            def f(a) { a }
              1:1 E0115 expected `fn`, found `def`
              fixed: fn f(a) { a }
            function f(a) { a }
              1:1 E0115 expected `fn`, found `function`
              fixed: fn f(a) { a }
            def f(a):⏎    a
              1:1 E0115 expected `fn`, found `def` [write `fn`]
              1:9 E0101 expected `{`, found `:` [a block goes between braces, and a result type after `->`]
            if a { } elif b { } elif (c) { } else { }
              1:10 E0115 expected `else if`, found `elif`
              1:21 E0115 expected `else if`, found `elif`
              fixed: if a { } else if b { } else if (c) { } else { }
            if not done { }
              1:4 E0115 expected `!`, found `not`
              fixed: if !done { }
            class P { x: Int }
              1:1 E0115 there is no `class` statement [put the fields in a `struct` and the methods in an `impl`]
            import math
              1:1 E0115 there is no `import` statement [load a module with `use`, as in `use std::io`]
            try { a } catch e { }
              1:1 E0115 there is no `try` statement [return a `Result` and pass errors on with `?`, or call `panic`]
            async fn f() { }
              1:1 E0115 there is no `async` statement [the word is reserved for future use]
            int a = 1
              1:1 E0115 a variable is declared with `let`, not `int`
              fixed: let a: Int = 1
            fn f<F: Fn(Int) -> Int>(g: F) { }
              1:9 E0115 functions and closures have a type, not a trait [write the parameter as `f: fn(A) -> B`]
            for key, value in map { }
              1:8 E0101 expected `in`, found `,` [a pair goes in parentheses: `for (key, value) in …`]
        "#]],
    );
}

#[test]
fn calls() {
    check_errors(
        &[
            "print x",
            r#"print "a" + b"#,
            "print f(x)",
            "foo bar",
            r#"println!("{} is {:?} {{}}", a, f(b, c))"#,
            r#"println!("hi")"#,
            "vec![1, 2]",
            "dbg!(a)",
            "parse::<Int>(a).collect::<List<Int>>()",
        ],
        expect![[r#"
            print x
              1:1 E0115 expected `(` or an operator after `print`
              fixed: print(x)
            print "a" + b
              1:1 E0115 expected `(` or an operator after `print`
              fixed: print("a" + b)
            print f(x)
              1:1 E0115 expected `(` or an operator after `print`
              fixed: print(f(x))
            foo bar
              1:1 E0115 expected `(` or an operator after `foo` [to call it, write `foo(…)`]
            println!("{} is {:?} {{}}", a, f(b, c))
              1:1 E0115 `println!` is a macro, and Eldiro has none
              fixed: print(f"{a} is {f(b, c):?} {{}}")
            println!("hi")
              1:1 E0115 `println!` is a macro, and Eldiro has none
              fixed: print("hi")
            vec![1, 2]
              1:1 E0115 `vec!` is a macro, and Eldiro has none
              fixed: [1, 2]
            dbg!(a)
              1:1 E0115 `dbg!` is a macro, and Eldiro has none [call a function, and build text with `f"x is {x}"`]
            parse::<Int>(a).collect::<List<Int>>()
              1:6 E0115 type arguments cannot be written here [where a type cannot be inferred, annotate a variable: `let xs: List<Int> = …`]
              1:24 E0115 type arguments cannot be written here [where a type cannot be inferred, annotate a variable: `let xs: List<Int> = …`] [remove them]
        "#]],
    );
}

#[test]
fn operators() {
    check_errors(
        &[
            "a++\nb--",
            "a === b || a !== b",
            "if a = b { }",
            "a ** 2",
            "if a in b { }",
        ],
        expect![[r#"
            a++⏎b--
              1:2 E0115 expected `+= 1`, found `++`
              2:2 E0115 expected `-= 1`, found `--`
              fixed: a += 1⏎b -= 1
            a === b || a !== b
              1:3 E0115 expected `==`, found `===`
              1:14 E0115 expected `!=`, found `!==`
              fixed: a == b || a != b
            if a = b { }
              1:6 E0115 expected `==`, found `=`
              fixed: if a == b { }
            a ** 2
              1:3 E0115 there is no `**` operator [write `base.pow(exponent)`]
            if a in b { }
              1:6 E0101 expected `{`, found `in` [to look for an element, write `xs.contains(x)`]
        "#]],
    );
}

#[test]
fn references() {
    check_errors(
        &["f(&a, &b)", "f(&mut a)", "fn f(&self, a: &mut Tree) { }"],
        expect![[r#"
            f(&a, &b)
              1:3 E0115 there are no references to take
              1:7 E0115 there are no references to take
              fixed: f(a, b)
            f(&mut a)
              1:3 E0115 there are no references to take [remove it; to change a number or a string, return the new value]
            fn f(&self, a: &mut Tree) { }
              1:6 E0115 there are no references to take
              1:16 E0115 there are no references to take
              fixed: fn f(self, a: Tree) { }
        "#]],
    );
}

#[test]
fn literals() {
    check_errors(
        &[
            "print(“hi”, ‘a’)",
            "1. + .5",
            r#"let m = {"a": 1}"#,
            "[0; 5]",
            "P { x = 1 }",
        ],
        expect![[r#"
            print(“hi”, ‘a’)
              1:7 E0105 curly quotes do not make a string
              1:13 E0105 curly quotes do not make a string
              fixed: print("hi", 'a')
            1. + .5
              1:1 E0115 a `Float` has digits on both sides of its point
              1:6 E0115 a `Float` has digits on both sides of its point
              fixed: 1.0 + 0.5
            let m = {"a": 1}
              1:9 E0115 a map is written in square brackets [write `["key": value]`]
            [0; 5]
              1:3 E0115 a list literal cannot repeat an element [write `List::filled(count, element)`]
            P { x = 1 }
              1:7 E0115 expected `:`, found `=`
              fixed: P { x : 1 }
        "#]],
    );
}

#[test]
fn other_forms() {
    check_errors(
        &[
            "let f = fn(a) { a }",
            "xs.map(x => x)",
            "let a: [Int] = b",
            "for (let i = 0; i < n; i++) { }",
            "match a { b -> c }",
            "if a:\n    b",
        ],
        expect![[r#"
            let f = fn(a) { a }
              1:9 E0115 a `fn` needs a name [a closure is written `|x| x + 1`]
            xs.map(x => x)
              1:10 E0101 expected `,`, found `=>` [a closure is written `|x| x + 1`]
            let a: [Int] = b
              1:8 E0115 the type of a list is written `List<T>`
              fixed: let a: List<Int> = b
            for (let i = 0; i < n; i++) { }
              1:5 E0115 expected a pattern and `in` after `for` [write `for x in xs { … }` or `for i in 0..n { … }`]
            match a { b -> c }
              1:13 E0115 expected `=>`, found `->`
              fixed: match a { b => c }
            if a:⏎    b
              1:5 E0101 expected `{`, found `:` [a block goes between braces, and a result type after `->`]
        "#]],
    );
}

#[test]
fn other_spellings_of_generators_labels_and_aliases() {
    check_errors(
        &[
            "yield from xs",
            "yield* walk(x)",
            "outer: for x in xs { break outer }",
            "typealias Id = Int",
            "let a: dyn Source<Item = Int> = b",
            "trait Scale<R = Self> { }",
            r#"assert!(a, "got {}", b)"#,
            r#"assert_eq!(a, b, "why")"#,
        ],
        expect![[r#"
            yield from xs
              1:1 E0115 a `yield` gives one element [to give all of a sequence, write `for x in xs { yield x }`]
            yield* walk(x)
              1:1 E0115 a `yield` gives one element [to give all of a sequence, write `for x in xs { yield x }`]
            outer: for x in xs { break outer }
              1:1 E0115 a label starts with a quote [write `'outer:` here, and `break 'outer` or `continue 'outer` inside]
            typealias Id = Int
              1:1 E0115 there is no `typealias` statement [write `type Name = Type`]
            let a: dyn Source<Item = Int> = b
              1:24 E0115 a type between `<` and `>` takes no `=` [a trait has parameters, which are given by position: `Source<Int>`]
            trait Scale<R = Self> { }
              1:15 E0115 a type between `<` and `>` takes no `=` [a trait has parameters, which are given by position: `Source<Int>`]
            assert!(a, "got {}", b)
              1:1 E0115 `assert!` is a macro, and Eldiro has none
              fixed: assert(a, f"got {b}")
            assert_eq!(a, b, "why")
              1:1 E0115 `assert_eq!` is a macro, and Eldiro has none
              fixed: assert_eq(a, b, "why")
        "#]],
    );
}

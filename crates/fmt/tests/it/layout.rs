use expect_test::expect;

use crate::check;
use crate::soundness::format_soundly;

#[test]
fn spacing() {
    check(
        r#"pub  let mut a:Map<K,List<V,>>=-b.c( 1,2, )?[ 0 .. n ]as Int*!d
        let f:fn(A,(B,))->dyn T=|x:A,(y,),|->(){x+=[ : ]}
        let[ - 1 ..= 9,.. rest ]|P{x,y:_,..}=P{x,y:["k":( )]}else{return}
        f"{ a+1 :>3}" ; infix 8  plus ; 1 .0"#,
        expect![[r#"
            pub let mut a: Map<K, List<V>> = -b.c(1, 2)?[0..n] as Int * !d
            let f: fn(A, (B,)) -> dyn T = |x: A, (y,)| -> () { x += [:] }
            let [-1..=9, ..rest] | P { x, y: _, .. } = P { x, y: ["k": ()] } else { return }
            f"{ a+1 :>3}"
            infix 8 plus
            1 .0
        "#]],
    );
}

#[test]
fn items() {
    check(
        "use a::{ b , c::* , d as e, } struct P<T:A+B>{x:T,y:T,} enum E{\nA,B(Int),C{x:Int}}
        trait T:A{fn f(self)->Int fn g(){}} impl<T>A for P<T>{fn f(mut self){1}} test \"t\"{}",
        expect![[r#"
            use a::{b, c::*, d as e}
            struct P<T: A + B> { x: T, y: T }
            enum E {
                A
                B(Int)
                C { x: Int }
            }
            trait T: A {
                fn f(self) -> Int
                fn g() {}
            }
            impl<T> A for P<T> { fn f(mut self) { 1 } }
            test "t" {}
        "#]],
    );
}

#[test]
fn braces_stay_broken_if_the_author_broke_them() {
    check(
        "if a { b } else { c }\nif a { b } else {\nc }\nP { x }\nP {\nx }\nloop { a; b }\nloop {\n}",
        expect![[r#"
            if a { b } else { c }
            if a {
                b
            } else {
                c
            }
            P { x }
            P {
                x,
            }
            loop {
                a
                b
            }
            loop {}
        "#]],
    );
}

#[test]
fn arms_take_a_line_each() {
    check(
        "match a { | 1|2 if b=>c, -1=>{d}, _=>return, }",
        expect![[r#"
            match a {
                1 | 2 if b => c
                -1 => { d }
                _ => return
            }
        "#]],
    );
}

#[test]
fn a_semicolon_stays_only_where_it_means_something() {
    check(
        "a; -b;; { let c = 1; } { d; } fn native(); { e }",
        expect![[r#"
            a
            -b
            { let c = 1 }
            { d; }
            fn native();
            { e }
        "#]],
    );
}

#[test]
fn long_lists_break() {
    check(
        "fn distance(first_point: Point, second_point: Point, metric: fn(Point, Point) -> Float) -> Option<Float> { None }
        let primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, -1]
        let origin = Point { horizontal_position: first_coordinate, vertical_position: second_coordinate(1) }",
        expect![[r#"
            fn distance(
                first_point: Point,
                second_point: Point,
                metric: fn(Point, Point) -> Float,
            ) -> Option<Float> {
                None
            }
            let primes = [
                2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97,
                101, 103, -1,
            ]
            let origin = Point {
                horizontal_position: first_coordinate,
                vertical_position: second_coordinate(1),
            }
        "#]],
    );
}

#[test]
fn a_last_argument_may_break_alone() {
    check(
        r#"xs.rev().fold(0, |sum, x| { print(x); sum + x })
        Ok(Some(Point { horizontal_position: first_coordinate, vertical_position: second_coordinate(1, 2, 3) }))
        print("a string that is far too long to fit on any line of one hundred columns, wherever it is put, stays")"#,
        expect![[r#"
            xs.rev().fold(0, |sum, x| {
                print(x)
                sum + x
            })
            Ok(Some(
                Point { horizontal_position: first_coordinate, vertical_position: second_coordinate(1, 2, 3) },
            ))
            print("a string that is far too long to fit on any line of one hundred columns, wherever it is put, stays")
        "#]],
    );
}

#[test]
fn long_chains_break() {
    check(
        "let names = self.people.filter(|person| person.age >= 18).map(|person| person.name).sorted().take(10).join(separator)
        xs.filter(|person| person.age >= 18).map(|person| person.name).sorted().take(10).join(the_separator)?.len()
        if the_first_condition_holds(a, b) && the_second_condition_holds(c, d) || nothing_else_matters_here(e) { f() }
        let total = the_first_amount_of_money(a, b) plus the_second_amount_of_money(c, d) plus the_last_amount_of_money(e)
        let a_rather_long_name_for_a_variable = a_function_with_a_long_name(its_first_argument, its_second_one)",
        expect![[r#"
            let names = self.people
                .filter(|person| person.age >= 18)
                .map(|person| person.name)
                .sorted()
                .take(10)
                .join(separator)
            xs.filter(|person| person.age >= 18)
                .map(|person| person.name)
                .sorted()
                .take(10)
                .join(the_separator)?
                .len()
            if the_first_condition_holds(a, b) && the_second_condition_holds(c, d)
                    || nothing_else_matters_here(e) {
                f()
            }
            let total = the_first_amount_of_money(a, b) plus
                the_second_amount_of_money(c, d) plus
                the_last_amount_of_money(e)
            let a_rather_long_name_for_a_variable =
                a_function_with_a_long_name(its_first_argument, its_second_one)
        "#]],
    );
}

#[test]
fn strings_of_several_lines_are_untouched() {
    let text = "print(\"\"\"\n      a  \n\n  b\n  \"\"\")\n";
    assert_eq!(format_soundly(text), text);
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    let formatted = format_soundly("\u{FEFF}{ # a\r\n\tb\r\n\r\n\tc }");
    assert_eq!(formatted, "\u{FEFF}{ # a\r\n    b\r\n\r\n    c\r\n}\r\n");
    assert_eq!(format_soundly("a # b\r\r\rc"), "a # b\r\rc\r");
}

#[test]
fn an_empty_file_stays_empty() {
    assert_eq!(["", " \n\n", ";"].map(format_soundly), ["", "", ""]);
}

#[test]
fn a_broken_file_is_refused() {
    let codes = fmt::format("let a = 'ab'\nf(").unwrap_err().into_iter();
    assert_eq!(
        codes.map(|it| it.code.to_string()).collect::<Vec<_>>(),
        ["E0123", "E0102"]
    );
}

#[test]
fn deep_and_long_programs_need_no_big_stack() {
    let programs = [
        format!("{}1{}", "(".repeat(2_000), ")".repeat(2_000)),
        format!("1{}", "+1".repeat(2_000)),
        format!("a{}", ".b()".repeat(2_000)),
        format!("{}{{}}", "if a {} else ".repeat(2_000)),
        format!("{}1{}", "f(|| ".repeat(600), ")".repeat(600)),
        format!("[{}]", "1,".repeat(20_000)),
    ];
    for program in programs {
        let visible = |text: &str| text.replace([' ', '\n', ','], "");
        assert_eq!(visible(&fmt::format(&program).unwrap()), visible(&program));
    }
}

#[test]
fn labels_aliases_defaults_and_names() {
    check(
        "'a :for x in xs{if x{continue  'a};yield  x}
        let n='b:loop{break  'b  'c'}
        pub  type Grid < T >=List<List<T>>
        let  fn walk (n:Int)->Int{walk(n)}
        trait Parser <T> :From <T>+Add<T>{fn f(self,n:Int=1)->dyn Parser <T>}
        impl<T> Index <(T,T),T> for Grid<T>{}
        struct O{type:Int=1,yield:List<Int>=[]}
        f(1,a :2,b:O{type:o . type,.. o,})
        (a,_)=(1,2)
        if let Some(a)=b&&a&&let [c]=d{}",
        expect![[r#"
            'a: for x in xs {
                if x { continue 'a }
                yield x
            }
            let n = 'b: loop { break 'b 'c' }
            pub type Grid<T> = List<List<T>>
            let fn walk(n: Int) -> Int { walk(n) }
            trait Parser<T>: From<T> + Add<T> { fn f(self, n: Int = 1) -> dyn Parser<T> }
            impl<T> Index<(T, T), T> for Grid<T> {}
            struct O { type: Int = 1, yield: List<Int> = [] }
            f(1, a: 2, b: O { type: o.type, ..o })
            (a, _) = (1, 2)
            if let Some(a) = b && a && let [c] = d {}
        "#]],
    );
}

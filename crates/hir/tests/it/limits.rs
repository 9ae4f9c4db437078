//! Big, deep and senseless input.

use std::fmt::Write;

use hir::{BodyId, Program};

use crate::{load, show};

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
#[ignore = "slow"]
fn deep_trees_fit_on_a_small_stack() {
    let nest = |open: &str, inner: &str, close: &str, depth| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let texts = [
        nest("[", "1", "]", 1900),
        nest("{", "1", "}", 1900),
        nest("|| ", "1", "", 1900),
        nest("", "1", " + 1", 1900),
        nest("if true {} else ", "{}", "", 1900),
        nest("for _ in 0..1 {", "", "}", 900),
        nest("fn f() {", "", "}", 900),
        format!("infixr 1 max\n{}", nest("", "1", " max 1", 1900)),
        format!("let {} = 1", nest("[", "_", "]", 1900)),
        format!("let _: {} = 1", nest("fn() -> ", "Int", "", 900)),
    ];
    let lower_all = move || {
        for text in texts {
            let (program, added) = load(&text);
            assert_eq!(show(&program, &added.diagnostics), "");
            assert!(program.outline(added.module).rows().count() > 900);
        }
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(lower_all)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_long_chain_of_modules_loads() {
    let files = repeat(1000, |n| {
        format!("# file: m{n}.eld\nuse m{}\nprint(1)\n", (n + 1) % 1000)
    });
    let (program, added) = load(&format!("use m0\n{files}"));
    assert_eq!(show(&program, &added.diagnostics), "");
    assert_eq!(added.run_order.len(), 1001);
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let text = repeat(700, |n| format!("fn f{n}(value) {{ f{}(valu) }}\n", n / 2));
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let (program, added) = pool.install(|| load(&text));
        (added.diagnostics, program.outline(added.module))
    };
    let alone = run(1);
    assert_eq!(alone.0.len(), 700);
    assert!(alone == run(3));
}

/// Every node has a range inside the text, and one that is broken comes with an error.
fn check_invariants(program: &Program, body: BodyId, has_errors: bool, text: &str) {
    let (db, source_map) = (&program.body(body).db, program.source_map(body));
    for (idx, expr) in db.exprs.iter() {
        assert!(
            text.get(std::ops::Range::<usize>::from(source_map.expr(idx)))
                .is_some(),
            "{text}"
        );
        let is_broken = matches!(
            expr,
            hir::Expr::Missing
                | hir::Expr::Invalid(_)
                | hir::Expr::VariableRef {
                    def: hir::Value::Unresolved,
                    ..
                }
        );
        assert!(has_errors || !is_broken, "{text}");
    }
    assert!(
        has_errors
            || !db
                .pats
                .values()
                .any(|pat| matches!(pat, hir::Pat::Invalid(_))),
        "{text}"
    );
}

#[test]
fn damaged_programs_never_panic() {
    const LINES: &[&str] = &[
        "use std :: io :: { self , write as w }",
        "use E :: *",
        "pub enum E < T : Ord > { A , B ( T ) , C { x : Int } }",
        "struct P { x : fn ( Int ) -> dyn S }",
        "trait S : Display { fn m ( self ) -> Self }",
        "impl < T > S for List < T > { fn m ( self , é : T ) { Self :: new ( ) } }",
        "let mut a : ( Int , _ ) = ( 1 , [ 'x' : 2.0 ] )",
        "let ( Some ( b ) | Ok ( b ) ) = a else { loop { break } }",
        "fn f < T > ( a , [ b , .. c ] ) { fn g ( ) { a } return b ? }",
        "for i in 0 ..= 9 { while let P { x , .. } = i { continue } }",
        "match 1 { 1 ..= 2 | - 3 if true => | x | x , E :: B ( .. ) => P { x } }",
        "type A < T > = ( T , B ) \n type B = dyn R < A < P > >",
        "trait R < T > : Mul < T > { fn r ( self , n : T = n , m : Int = 1 ) }",
        "struct D { type : Int = yield 1 } \n D { .. A :: B ( x : 1 , y = 2 ) }",
        "'l : for i in 0 ..= a { while let Some ( x ) = i && x max 1 { continue 'l } }",
        "let fn go ( n ) { ( a , _ , n . x ) = yield go ( n ) \n return 1 }",
        "infixr 8 max \n 1 max 2 + 3",
        "test \"t\" { a [ 1 .. ] . x += f\"{a:>a$}\" as Int }",
    ];
    let words: Vec<_> = LINES.iter().flat_map(|line| line.split(' ')).collect();
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..generator::sweep(200, 1500) {
        let mut text = String::new();
        for _ in 0..rng.usize(1..5) {
            for word in rng.choice(LINES).unwrap().split(' ') {
                match rng.u8(..30) {
                    0 => {}
                    1 => write!(text, "{} ", rng.choice(&words).unwrap()).unwrap(),
                    _ => write!(text, "{word} ").unwrap(),
                }
            }
            text.push('\n');
        }
        let (program, added) = load(&text);
        let has_errors = added.diagnostics.iter().any(|it| it.is_error());
        for body in program.bodies(added.module) {
            check_invariants(&program, body, has_errors, &text);
        }
        show(&program, &added.diagnostics);
        crate::arena::assert_agrees_with_tree(&program, added.module);
        crate::tools::assert_is_consistent(&text);
    }
}

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Debug;

use eldiro::{Bytes, ErrorKind, FromScript, IntoScript};
use expect_test::expect;

use crate::{check_error, engines};

/// The value must cross both ways, and be the one that the code writes.
#[track_caller]
pub(crate) fn check<T: IntoScript + FromScript + Clone + PartialEq + Debug>(value: T, code: &str) {
    for engine in engines() {
        assert_eq!(engine.eval::<T>(code).unwrap(), value);
        let text = format!("fn same(x) {{ x }}\nfn is_it(x) {{ x == {code} }}");
        let mut script = engine.load("values.eld", &text).unwrap();
        let same = script.function::<fn(T) -> T>("same").unwrap();
        assert_eq!(same.call(&mut script, value.clone()).unwrap(), value);
        let is_it = script.function::<fn(T) -> bool>("is_it").unwrap();
        assert!(is_it.call(&mut script, value.clone()).unwrap());
    }
}

#[test]
fn scalars() {
    check(i64::MIN, "Int::MIN");
    check(255_u8, "255");
    check(-2.5, "-2.5");
    check(true, "true");
    check('é', "'é'");
    check("naïve\n".to_owned(), r#""naïve\n""#);
    check((), "()");
}

#[test]
fn tuples_options_and_results() {
    check(
        (1_i64, "a".to_owned(), (2.0, false)),
        r#"(1, "a", (2.0, false))"#,
    );
    check(Some(0_i64), "Some(0)");
    check(Some(String::new()), r#"Some("")"#);
    check(Some(None::<String>), r#"Some(["a"].get(1))"#);
    check(Some(()), "Some(())");
    check(
        "x".parse::<i64>().map_err(|_| 'e'),
        r#""x".parse_int().ok_or('e')"#,
    );
    let wide = (1_i64, 2_i64, 3_i64, 4_i64, 5_i64);
    check((wide, wide), "((1, 2, 3, 4, 5), (1, 2, 3, 4, 5))");
}

#[test]
fn collections() {
    check(vec![true, false], "[true, false]");
    check(vec![(), ()], "[(), ()]");
    check(vec![0_u8, 255], "[0, 255]");
    check(Bytes(vec![0, 255]), "Bytes::from_list([0, 255])");
    check(Some(Bytes::default()), "Some(Bytes::new())");
    check(vec![vec![1.5], vec![]], "[[1.5], []]");
    check(
        vec![Some(('a', "b".to_owned())), None],
        r#"[Some(('a', "b")), None]"#,
    );
    check(
        HashMap::from([("a".to_owned(), vec![1_i64])]),
        r#"["a": [1]]"#,
    );
    check(BTreeMap::from([((1_i64, 2_i64), 'x')]), "[(1, 2): 'x']");
    check(HashSet::from(['a', 'b']), "['b', 'a'].to_set()");
    check(BTreeSet::from([3_i64]), "[3].to_set()");
}

#[test]
fn the_rust_type_settles_what_the_code_leaves_open() {
    check(None::<i64>, "None");
    check(Vec::<String>::new(), "[]");
    check(HashMap::<i64, bool>::new(), "[:]");
    check(Ok::<i64, String>(1), "Ok(1)");
    check(Err::<i64, String>("no".to_owned()), r#"Err("no")"#);
}

#[test]
fn any_value_can_be_dropped() {
    for engine in engines() {
        engine.eval::<()>("[1, 2]").unwrap();
        engine.eval::<()>("").unwrap();
    }
}

#[test]
fn another_type_is_refused_before_the_code_runs() {
    for engine in engines() {
        let result = engine.eval::<Vec<f64>>("assert(false); [1]");
        check_error(
            result,
            ErrorKind::Compile,
            expect![[r#"
            error[E0301]: expected `Float`, found `Int`
             --> <eval>:1:17
              |
            1 | assert(false); [1]
              |                 ^ this is an `Int`
              |
              = help: write `1.0`"#]],
        );
        check_error(
            engine.eval::<i64>("let a = 1"),
            ErrorKind::Compile,
            expect![[r#"
                error[E0301]: expected `Int`, found `()`
                 --> <eval>:1:1
                  |
                1 | let a = 1
                  | ^^^^^^^^^ this block ends without a value"#]],
        );
    }
}

#[test]
fn a_number_must_fit() {
    for engine in engines() {
        check_error(
            engine.eval::<Vec<u8>>("[1, 256]"),
            ErrorKind::Mismatch,
            expect!["in `[1]`: 256 does not fit in `u8`"],
        );
        let mut script = engine.load("a.eld", "fn f(n: Int) {}").unwrap();
        let f = script.function::<fn(u64)>("f").unwrap();
        check_error(
            f.call(&mut script, u64::MAX),
            ErrorKind::Mismatch,
            expect!["18446744073709551615 does not fit in `i64`"],
        );
    }
}

#[test]
fn arguments_survive_collections() {
    for engine in engines() {
        let text = r#"fn total(rows: List<(String, List<String>)>) -> Int {
            rows.map(|(key, cells)| (key + cells.join("")).repeat(50).len()).sum()
        }"#;
        let mut script = engine.load("a.eld", text).unwrap();
        let total = script
            .function::<fn(Vec<(String, Vec<String>)>) -> i64>("total")
            .unwrap();
        let rows = vec![("k".to_owned(), vec!["cell".repeat(25); 2]); 100];
        for _ in 0..30 {
            assert_eq!(
                total.call(&mut script, rows.clone()).unwrap(),
                100 * 201 * 50
            );
        }
    }
}

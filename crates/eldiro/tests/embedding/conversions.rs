//! Numbers of every width, slices, `Arc`, and the types that a host lets cross as others.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use eldiro::{Error, ErrorKind, FromScript, IntoScript, Opaque};
use expect_test::expect;

use crate::values::check;
use crate::{check_error, engines};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Even(u16);

#[derive(Debug, PartialEq)]
struct IsOdd(u16);

impl std::error::Error for IsOdd {}

impl fmt::Display for IsOdd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is odd", self.0)
    }
}

impl IntoScript for Even {
    type As = u16;

    fn into_script(self) -> Result<u16, Error> {
        Self::from_script(self.0).map(|even| even.0)
    }
}

impl FromScript for Even {
    type As = u16;

    fn from_script(number: u16) -> Result<Self, Error> {
        match number % 2 {
            0 => Ok(Self(number)),
            _ => Err(Error::wrap(IsOdd(number))),
        }
    }
}

/// It is generic, takes two words, and may cross as another type of the host's.
#[derive(Debug, Clone, PartialEq)]
struct Span<T> {
    from: T,
    to: T,
}

impl<T: IntoScript> IntoScript for Span<T> {
    type As = (T, T);

    fn into_script(self) -> Result<(T, T), Error> {
        Ok((self.from, self.to))
    }
}

impl<T: FromScript> FromScript for Span<T> {
    type As = (T, T);

    fn from_script((from, to): (T, T)) -> Result<Self, Error> {
        Ok(Self { from, to })
    }
}

struct Tally(AtomicI64);

impl Opaque for Tally {
    const NAME: &'static str = "Tally";
}

#[test]
fn every_width_of_number_crosses() {
    check((i8::MIN, i16::MIN, isize::MAX), "(-128, -32768, Int::MAX)");
    check((u16::MAX, -1_i128, 1_u128), "(65535, -1, 1)");
    check(-0.25_f32, "-0.25");
    check(Ordering::Less, "1.cmp(2)");
    check(Ordering::Greater, "Greater");
}

#[test]
fn a_number_that_does_not_fit_is_an_error() {
    for engine in engines() {
        let kind = ErrorKind::Mismatch;
        check_error(
            engine.eval::<i8>("128"),
            kind,
            expect!["128 does not fit in `i8`"],
        );
        check_error(
            engine.eval::<u128>("-1"),
            kind,
            expect!["-1 does not fit in `u128`"],
        );
        check_error(
            engine.eval::<f32>("-1e39"),
            kind,
            expect!["-1e39 does not fit in `f32`"],
        );
        let mut script = engine.load("a.eld", "let mut n = 0").unwrap();
        check_error(
            script.set("n", i128::MIN),
            kind,
            expect!["-170141183460469231731687303715884105728 does not fit in `i64`"],
        );

        assert_eq!(engine.eval::<f32>("0.1").unwrap(), 0.1);
        assert_eq!(engine.eval::<f32>("1e-300").unwrap(), 0.0);
        assert_eq!(engine.eval::<f32>("1.0 / 0.0").unwrap(), f32::INFINITY);
        assert!(engine.eval::<f32>("0.0 / 0.0").unwrap().is_nan());
    }
}

#[test]
fn a_literal_still_needs_no_suffix() {
    for mut engine in engines() {
        engine.register_fn("half", || 0.1).register_fn("ten", || 10);
        let text = "let mut n = ten(); let mut x = half(); let mut all = [x]";
        let mut script = engine.load("a.eld", text).unwrap();
        assert_eq!(script.get::<f64>("x").unwrap(), 0.1);
        script.set("n", -3).unwrap();
        script.set("x", 1e300).unwrap();
        script.set("all", vec![0.3]).unwrap();
        assert_eq!(script.get::<Vec<f64>>("all").unwrap(), [0.3]);
    }
}

#[test]
fn other_strings_and_sequences_cross() {
    check(Box::<str>::from("é"), r#""é""#);
    check(Arc::<str>::from("a"), r#""a""#);
    check(Cow::Borrowed("b"), r#""b""#);
    check([[1.0_f32, 2.0], [3.0, 4.0]], "[[1.0, 2.0], [3.0, 4.0]]");
    check(VecDeque::from([1_u8, 2]), "[1, 2]");
    check(Box::<[bool]>::from([true]), "[true]");
    check(Arc::<[char]>::from(['a']), "['a']");
    for engine in engines() {
        let result = engine.eval::<[i64; 3]>("[1, 2]");
        check_error(
            result,
            ErrorKind::Mismatch,
            expect!["a list of 2 does not fit in an array of 3"],
        );
    }
}

#[test]
fn a_slice_is_copied_in_each_direction() {
    const PRIMES: &[u8] = &[2, 3, 5];
    for mut engine in engines() {
        engine
            .register_fn("primes", || PRIMES)
            .register_fn("last", |items: &[String], other: &str| {
                items.last().map_or(other, |it| it).to_owned()
            });
        assert_eq!(engine.eval::<i64>("primes().sum()").unwrap(), 10);
        assert_eq!(
            engine.eval::<String>(r#"last(["a", "b"], "c")"#).unwrap(),
            "b"
        );

        let text = "let mut kept = [0.0]
            fn total(items: List<Float>) { items.push(1.0); (items + kept).sum() }";
        let mut script = engine.load("a.eld", text).unwrap();
        let total = script.function::<fn(&[f32]) -> f64>("total").unwrap();
        for length in [1, 2] {
            let items = vec![0.5_f32; length];
            script.set("kept", &items).unwrap();
            assert_eq!(
                total.call(&mut script, &items[..]).unwrap(),
                length as f64 + 1.0
            );
        }
    }
}

#[test]
fn scripts_share_an_arc_with_their_host() {
    for mut engine in engines() {
        engine
            .register_fn("Tally::new", || Tally(AtomicI64::new(0)))
            .register_method("add", |tally: &Tally, n: i64| {
                _ = tally.0.fetch_add(n, Relaxed)
            })
            .register_method("reset", |tally: &mut Tally| *tally.0.get_mut() = 0);
        let text = "fn bump(tally: Tally) { tally.add(2); tally }
            fn clear(tally: Tally) { tally.reset() }";
        let tally = Arc::new(Tally(AtomicI64::new(0)));
        let mut scripts = [(); 2].map(|()| engine.load("a.eld", text).unwrap());
        for script in &mut scripts {
            let bump = script
                .function::<fn(Arc<Tally>) -> Arc<Tally>>("bump")
                .unwrap();
            assert!(Arc::ptr_eq(
                &bump.call(script, tally.clone()).unwrap(),
                &tally
            ));
        }
        let clear = scripts[0].function::<fn(Arc<Tally>)>("clear").unwrap();
        let cleared = clear.call(&mut scripts[0], tally.clone());
        check_error(
            cleared,
            ErrorKind::Runtime,
            expect![[r#"
            error[E0601]: this `Tally` is shared through an `Arc`, so it cannot be changed
             --> a.eld:2:38
              |
            2 |             fn clear(tally: Tally) { tally.reset() }
              |                                      ^^^^^^^^^^^^^"#]],
        );
        let own = engine.eval::<Arc<Tally>>("Tally::new()").map(drop);
        check_error(
            own,
            ErrorKind::Mismatch,
            expect!["this `Tally` was not given to the script in an `Arc`"],
        );

        drop(scripts);
        assert_eq!(Arc::into_inner(tally).unwrap().0.into_inner(), 4);
    }
}

#[test]
fn a_type_of_the_host_s_crosses_as_another_everywhere() {
    let span = |from, to| Span {
        from: Even(from),
        to: Even(to),
    };
    check(Even(2), "2");
    check(vec![Some(span(0, 4)), None], "[Some((0, 4)), None]");
    check(HashMap::from([(Even(2), span(4, 6))]), "[2: (4, 6)]");
    for mut engine in engines() {
        engine.register_fn("shift", move |it: Span<Even>, by: Even| {
            span(it.from.0 + by.0, it.to.0 + by.0)
        });
        let mut script = engine
            .load("a.eld", "let mut it = shift((0, 2), 10)")
            .unwrap();
        assert_eq!(script.get::<Span<Even>>("it").unwrap(), span(10, 12));
        script.set("it", span(4, 8)).unwrap();
        assert_eq!(script.get::<(i64, i64)>("it").unwrap(), (4, 8));
    }
}

#[test]
fn a_conversion_that_fails_gives_the_host_s_error() {
    for mut engine in engines() {
        engine
            .register_fn("half", |even: Even| even.0 / 2)
            .register_fn("wrong", || Even(5));
        let mut script = engine.load("a.eld", "let mut all = [2]").unwrap();
        let errors = [
            engine.eval::<Vec<Even>>("[2, 5]").unwrap_err(),
            engine.eval::<()>("half(5)").unwrap_err(),
            engine.eval::<()>("wrong()").unwrap_err(),
            script.set("all", [Even(5)]).unwrap_err(),
        ];
        let texts = errors
            .each_ref()
            .map(|it| format!("{:?}: {it}\n", it.kind()));
        expect![[r#"
            Mismatch: in `[1]`: 5 is odd
            Runtime: error[E0601]: 5 is odd
             --> <eval>:1:1
              |
            1 | half(5)
              | ^^^^^^^
            Runtime: error[E0601]: 5 is odd
             --> <eval>:1:1
              |
            1 | wrong()
              | ^^^^^^^
            Mismatch: in `[0]`: 5 is odd
        "#]]
        .assert_eq(&texts.concat());
        assert!(errors.iter().all(|it| it.downcast_ref() == Some(&IsOdd(5))));
        assert_eq!(script.get::<Vec<i64>>("all").unwrap(), [2]);
    }
}

//! Each of serde's attributes: what it is declared as, and that its values cross both ways.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::net::IpAddr;
use std::num::NonZeroU8;
use std::time::Duration;

use eldiro::Serde;
use expect_test::{Expect, expect};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engines;

/// Derives all that [`check`] needs for each type.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        $item
    )*};
}
pub(crate) use data;

pub(crate) trait Data:
    Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send + Sync + 'static
{
}

impl<T: Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send + Sync + 'static> Data
    for T
{
}

/// The text has the declarations, and then each value as a script prints it.
#[track_caller]
pub(crate) fn check<T: Data>(values: &[T], text: Expect) {
    check_written("", values, text);
}

#[track_caller]
pub(crate) fn check_written<T: Data>(written: &str, values: &[T], text: Expect) {
    for mut engine in engines() {
        engine.declare_types(written).register_serde::<T>();
        let mut shown = engine.declarations().unwrap();
        engine.register_fn("through_rust", |value: Serde<T>| value);
        let code = "fn pass(value) { (f\"{[value]}\", through_rust(value)) }";
        let mut script = engine.load("a.eld", code).unwrap();
        let pass = script
            .function::<fn(Serde<T>) -> (String, Serde<T>)>("pass")
            .unwrap();
        for value in values {
            let (printed, Serde(back)) = pass.call(&mut script, Serde(value.clone())).unwrap();
            assert_eq!(back, *value);
            shown += &format!("> {}\n", &printed[1..printed.len() - 1]);
        }
        text.assert_eq(&shown);
    }
}

data! {
    pub(crate) struct Meters(pub(crate) f32);
    pub(crate) struct Point { x: i32, y: i32 }
    pub(crate) enum Way { North, South }
}

pub(crate) const POINT: Point = Point { x: 1, y: 2 };

#[test]
fn a_struct_with_every_kind_of_field() {
    data! {
        struct Nothing;
        struct Pair(u8, String);
        struct All {
            length: Meters,
            pair: Pair,
            nothing: Nothing,
            corners: [Point; 2],
            letters: BTreeSet<char>,
            hosts: BTreeMap<IpAddr, (NonZeroU8, bool)>,
            outcome: Result<Way, String>,
            wait: Option<Duration>,
            big: u128,
        }
    }
    let all = All {
        length: Meters(1.5),
        pair: Pair(1, "a".into()),
        nothing: Nothing,
        corners: [POINT; 2],
        letters: ['a'].into(),
        hosts: [([10, 0, 0, 1].into(), (NonZeroU8::MIN, true))].into(),
        outcome: Ok(Way::South),
        wait: Some(Duration::from_millis(1_500)),
        big: 7,
    };
    check(
        &[all],
        expect![[r#"
        pub struct All {
            length: Float
            pair: (Int, String)
            nothing: ()
            corners: List<Point>
            letters: Set<Char>
            hosts: Map<String, (Int, Bool)>
            outcome: Result<Way, String>
            wait: Option<Duration>
            big: Int
        }

        pub struct Duration { secs: Int, nanos: Int }

        pub struct Point { x: Int, y: Int }

        pub enum Way { North, South }
        > All { length: 1.5, pair: (1, "a"), nothing: (), corners: [Point { x: 1, y: 2 }, Point { x: 1, y: 2 }], letters: Set['a'], hosts: ["10.0.0.1": (1, true)], outcome: Ok(South), wait: Some(Duration { secs: 1, nanos: 500000000 }), big: 7 }
    "#]],
    );
}

#[test]
fn newtypes_and_collections_at_the_top() {
    check(
        &[Meters(2.0)],
        expect![[r#"
        > 2.0
    "#]],
    );
    check(
        &[vec![POINT], vec![]],
        expect![[r#"
        pub struct Point { x: Int, y: Int }
        > [Point { x: 1, y: 2 }]
        > []
    "#]],
    );
    check(
        &[Some(Box::new(Meters(1.0))), None],
        expect![[r#"
        > Some(1.0)
        > None
    "#]],
    );
    check(
        &[BTreeMap::from([(1_u8, (POINT, Way::North))])],
        expect![[r#"
            pub struct Point { x: Int, y: Int }

            pub enum Way { North, South }
            > [1: (Point { x: 1, y: 2 }, North)]
        "#]],
    );
}

#[test]
fn types_that_hold_each_other() {
    data! {
        struct Node { kind: Kind, weighted: Vec<(Node, f64)> }
        enum Kind { Add(Box<Node>, Box<Node>), Neg(Box<Node>), Empty {}, Unit(()), Leaf { value: i64 } }
    }
    let node = |kind| Node {
        kind,
        weighted: Vec::new(),
    };
    let sum = Kind::Add(
        node(Kind::Leaf { value: 1 }).into(),
        node(Kind::Empty {}).into(),
    );
    let weighted = vec![(node(Kind::Unit(())), 0.5)];
    check(
        &[Node {
            kind: sum,
            weighted,
        }],
        expect![[r#"
            pub enum Kind { Add(Node, Node), Neg(Node), Empty {}, Unit(()), Leaf { value: Int } }

            pub struct Node { kind: Kind, weighted: List<(Node, Float)> }
            > Node { kind: Add(Node { kind: Leaf { value: 1 }, weighted: [] }, Node { kind: Empty {}, weighted: [] }), weighted: [(Node { kind: Unit(()), weighted: [] }, 0.5)] }
        "#]],
    );
}

#[test]
fn generic_types_are_declared_once() {
    data! {
        struct Page<T> { items: Vec<T>, total: u32 }
        enum Either<L, R> { Left(L), Right(R) }
        struct Both { points: Page<Point>, counts: Page<u8>, either: Either<Meters, Page<Way>> }
    }
    let both = Both {
        points: Page {
            items: vec![POINT],
            total: 1,
        },
        counts: Page {
            items: vec![7],
            total: 1,
        },
        either: Either::Left(Meters(1.0)),
    };
    check(
        std::slice::from_ref(&both.points),
        expect![[r#"
        pub struct Page<T> { items: List<T>, total: Int }

        pub struct Point { x: Int, y: Int }
        > Page { items: [Point { x: 1, y: 2 }], total: 1 }
    "#]],
    );
    check(
        &[both],
        expect![[r#"
        pub struct Both { points: Page<Point>, counts: Page<Int>, either: Either<Float, Page<Way>> }

        pub enum Either<T1, T2> { Left(T1), Right(T2) }

        pub struct Page<T> { items: List<T>, total: Int }

        pub struct Point { x: Int, y: Int }

        pub enum Way { North, South }
        > Both { points: Page { items: [Point { x: 1, y: 2 }], total: 1 }, counts: Page { items: [7], total: 1 }, either: Left(1.0) }
    "#]],
    );
}

#[test]
fn any_name_becomes_an_identifier() {
    data! {
        #[serde(rename = "http-request", rename_all = "kebab-case")]
        struct Request {
            max_age: Option<u8>,
            r#type: u8,
            r#in: u8,
            #[serde(rename = "_id")] id: u8,
            #[serde(rename = "2d")] flat: u8,
            #[serde(rename = "größe", alias = "size")] size: u8,
            #[serde(rename = "}\nfn x() {")] odd: u8,
            signs: Vec<Sign>,
        }
        #[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
        enum Sign { #[serde(rename = "<=")] AtMost, #[serde(rename = "<")] Less, Match, NotEqual { by_far: bool } }
    }
    let signs = vec![
        Sign::AtMost,
        Sign::Less,
        Sign::Match,
        Sign::NotEqual { by_far: true },
    ];
    let request = Request {
        max_age: Some(1),
        r#type: 2,
        r#in: 3,
        id: 4,
        flat: 5,
        size: 6,
        odd: 7,
        signs,
    };
    check(
        &[request],
        expect![[r#"
        pub enum Sign { less_equals, less, match_, not_equal { byFar: Bool } }

        pub struct http_request {
            max_age: Option<Int>
            type: Int
            in_: Int
            id: Int
            n2d: Int
            größe: Int
            fn_x: Int
            signs: List<Sign>
        }
        > http_request { max_age: Some(1), type: 2, in_: 3, id: 4, n2d: 5, größe: 6, fn_x: 7, signs: [less_equals, less, match_, not_equal { byFar: true }] }
    "#]],
    );
}

#[test]
fn flattened_fields_are_the_owner_s() {
    data! {
        #[serde(rename_all = "kebab-case")]
        struct Audit { made_by: String, last_way: Option<Way>, #[serde(default)] count: u8 }
        struct Item { id: u32, #[serde(flatten)] audit: Audit, note: Option<String>, #[serde(flatten)] at: Point }
        enum Change { Add(Vec<Item>), Move { #[serde(flatten)] to: Point, fast: Option<bool> } }
    }
    let audit = Audit {
        made_by: "a".into(),
        last_way: Some(Way::North),
        count: 3,
    };
    let item = Item {
        id: 1,
        audit,
        note: None,
        at: POINT,
    };
    check(
        std::slice::from_ref(&item),
        expect![[r#"
        pub struct Item {
            id: Int
            made_by: String
            last_way: Option<Way>
            count: Int
            note: Option<String>
            x: Int
            y: Int
        }

        pub enum Way { North, South }
        > Item { id: 1, made_by: "a", last_way: Some(North), count: 3, note: None, x: 1, y: 2 }
    "#]],
    );
    let moved = Change::Move {
        to: POINT,
        fast: Some(true),
    };
    check(
        &[Change::Add(vec![item]), moved],
        expect![[r#"
        pub enum Change { Add(List<Item>), Move { x: Int, y: Int, fast: Option<Bool> } }

        pub struct Item {
            id: Int
            made_by: String
            last_way: Option<Way>
            count: Int
            note: Option<String>
            x: Int
            y: Int
        }

        pub enum Way { North, South }
        > Add([Item { id: 1, made_by: "a", last_way: Some(North), count: 3, note: None, x: 1, y: 2 }])
        > Move { x: 1, y: 2, fast: Some(true) }
    "#]],
    );
}

//! Enums with an internal tag, an adjacent one or none, which are all plain enums to a script.

use std::collections::BTreeMap;
use std::net::IpAddr;

use eldiro::Serde;
use expect_test::expect;
use serde::{Deserialize, Serialize};

use crate::engines;
use crate::serde_forms::{Meters, POINT, Point, Way, check, check_written, data};

#[test]
fn an_internally_tagged_enum_is_an_enum() {
    data! {
        #[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "kebab-case")]
        enum Event {
            Both { first_half: Box<Event>, rest: Vec<Event> },
            MoveTo(Point),
            Walk { way: Way, how_far: Option<Meters>, from: IpAddr, steps: (char, Point) },
            Stop,
        }
    }
    let (from, steps) = ([10, 0, 0, 1].into(), ('a', POINT));
    let walk = Event::Walk {
        way: Way::South,
        how_far: Some(Meters(2.0)),
        from,
        steps,
    };
    let both = Event::Both {
        first_half: Event::Stop.into(),
        rest: vec![walk],
    };
    check(
        &[Event::Stop, Event::MoveTo(POINT), both],
        expect![[r#"
        pub enum Event {
            both { first_half: Event, rest: List<Event> }
            move_to { x: Int, y: Int }
            walk { way: Way, how_far: Option<Float>, from: String, steps: (Char, Point) }
            stop
        }

        pub struct Point { x: Int, y: Int }

        pub enum Way { North, South }
        > stop
        > move_to { x: 1, y: 2 }
        > both { first_half: stop, rest: [walk { way: South, how_far: Some(2.0), from: "10.0.0.1", steps: ('a', Point { x: 1, y: 2 }) }] }
    "#]],
    );
}

#[test]
fn an_adjacently_tagged_enum_is_an_enum() {
    data! {
        #[serde(tag = "t", content = "c")]
        enum Shape { Dot, Circle(f64), Line(Point, Point), Rect { w: u8, label: Option<String> }, At(Point) }
        #[serde(tag = "kind")]
        enum Command { Draw { shapes: Vec<Shape> } }
    }
    let rect = Shape::Rect {
        w: 1,
        label: Some("a".into()),
    };
    let shapes = vec![
        Shape::Dot,
        Shape::Circle(0.5),
        Shape::Line(POINT, POINT),
        rect,
        Shape::At(POINT),
    ];
    check(
        &shapes,
        expect![[r#"
        pub struct Point { x: Int, y: Int }

        pub enum Shape {
            Dot
            Circle(Float)
            Line(Point, Point)
            Rect { w: Int, label: Option<String> }
            At(Point)
        }
        > Dot
        > Circle(0.5)
        > Line(Point { x: 1, y: 2 }, Point { x: 1, y: 2 })
        > Rect { w: 1, label: Some("a") }
        > At(Point { x: 1, y: 2 })
    "#]],
    );
    check(
        &[Command::Draw { shapes }],
        expect![[r#"
        pub enum Command { Draw { shapes: List<Shape> } }

        pub struct Point { x: Int, y: Int }

        pub enum Shape {
            Dot
            Circle(Float)
            Line(Point, Point)
            Rect { w: Int, label: Option<String> }
            At(Point)
        }
        > Draw { shapes: [Dot, Circle(0.5), Line(Point { x: 1, y: 2 }, Point { x: 1, y: 2 }), Rect { w: 1, label: Some("a") }, At(Point { x: 1, y: 2 })] }
    "#]],
    );
}

#[test]
fn a_tagged_enum_may_be_generic() {
    data! {
        #[serde(tag = "status", content = "body")]
        enum Adjacent<T> { Done(T), Failed { why: String } }
        #[serde(tag = "status")]
        enum Reply<T> { Done { data: T }, Failed }
    }
    let replies = (
        Reply::Done { data: POINT },
        Reply::Done { data: Way::North },
        Adjacent::Done(1_u8),
    );
    check(
        &[replies],
        expect![[r#"
        pub enum Adjacent<T> { Done(T), Failed { why: String } }

        pub struct Point { x: Int, y: Int }

        pub enum Reply<T> { Done { data: T }, Failed }

        pub enum Way { North, South }
        > (Done { data: Point { x: 1, y: 2 } }, Done { data: North }, Done(1))
    "#]],
    );
}

#[test]
fn a_tagged_variant_may_flatten_or_be_empty() {
    data! {
        struct Nothing {}
        struct Body { #[serde(flatten)] at: Point, #[serde(rename = "top-speed")] speed: Option<u8> }
        #[serde(tag = "type", deny_unknown_fields)]
        enum Strict { Empty {}, Holding { nothing: Nothing } }
        #[serde(tag = "type")]
        enum Event { Spawn { id: u8, #[serde(flatten)] body: Body, strict: Vec<Strict> } }
    }
    let body = Body {
        at: POINT,
        speed: Some(3),
    };
    let strict = vec![
        Strict::Empty {},
        Strict::Holding {
            nothing: Nothing {},
        },
    ];
    check(
        &[Event::Spawn {
            id: 1,
            body,
            strict,
        }],
        expect![[r#"
            pub enum Event {
                Spawn { id: Int, x: Int, y: Int, top_speed: Option<Int>, strict: List<Strict> }
            }

            pub struct Nothing {}

            pub enum Strict { Empty, Holding { nothing: Nothing } }
            > Spawn { id: 1, x: 1, y: 2, top_speed: Some(3), strict: [Empty, Holding { nothing: Nothing {} }] }
        "#]],
    );
}

#[test]
fn an_untagged_enum_crosses_once_it_is_written() {
    data! {
        #[serde(untagged)]
        enum Cell { Empty, Number(i64), Text(String), Named { name: String }, Row(Vec<Cell>), Pair(bool, bool) }
        struct Wrapped(Cell);
        struct Sheet { cells: Vec<Cell>, title: Option<Wrapped> }
    }
    let written = "enum Cell {
    Empty, Number(Int), Text(String), Named { name: String }, Row(List<Cell>), Pair(Bool, Bool)
}";
    let cells = vec![
        Cell::Empty,
        Cell::Named {
            name: "Empty".into(),
        },
        Cell::Row(vec![Cell::Number(1), Cell::Text("Empty".into())]),
        Cell::Pair(true, false),
    ];
    let title = Some(Wrapped(Cell::Number(2)));
    check_written(
        written,
        &[Sheet { cells, title }],
        expect![[r#"
        pub enum Cell {
            Empty, Number(Int), Text(String), Named { name: String }, Row(List<Cell>), Pair(Bool, Bool)
        }

        pub struct Sheet { cells: List<Cell>, title: Option<Cell> }
        > Sheet { cells: [Empty, Named { name: "Empty" }, Row([Number(1), Text("Empty")]), Pair(true, false)], title: Some(Number(2)) }
    "#]],
    );
}

#[test]
fn data_that_looks_like_a_tag_is_still_data() {
    data! {
        #[serde(untagged)]
        enum Value { Text(String), Object(BTreeMap<String, Value>) }
        #[serde(tag = "type", content = "of")]
        enum Token { Typed { r#type: String, rest: BTreeMap<String, Value> } }
    }
    let rest = BTreeMap::from([("type".to_owned(), Value::Text("Text".into()))]);
    let rest = BTreeMap::from([("schema".to_owned(), Value::Object(rest))]);
    let r#type = "Typed".to_owned();
    let written = "enum Value { Text(String), Object(Map<String, Value>) }";
    check_written(
        written,
        std::slice::from_ref(&rest),
        expect![[r#"
        pub enum Value { Text(String), Object(Map<String, Value>) }
        > ["schema": Object(["type": Text("Text")])]
    "#]],
    );
    check_written(
        written,
        &[Token::Typed { r#type, rest }],
        expect![[r#"
        pub enum Value { Text(String), Object(Map<String, Value>) }

        pub enum Token { Typed { type: String, rest: Map<String, Value> } }
        > Typed { type: "Typed", rest: ["schema": Object(["type": Text("Text")])] }
    "#]],
    );
}

#[test]
fn a_script_s_own_types_need_not_spell_names_as_serde_does() {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "op", rename_all = "snake_case", rename_all_fields = "camelCase")]
    enum Order {
        MoveTo(Point),
        SlowDown { top_speed: Option<u8> },
    }
    let text = "struct Place { y: Int, x: Int }
        enum Step { SlowDown { top_speed: Option<Int> }, MoveTo(Place) }
        fn same(step: Step) { step }";
    for engine in engines() {
        let mut script = engine.load("a.eld", text).unwrap();
        let same = script
            .function::<fn(Serde<Order>) -> Serde<Order>>("same")
            .unwrap();
        for order in [Order::MoveTo(POINT), Order::SlowDown { top_speed: Some(3) }] {
            assert_eq!(
                same.call(&mut script, Serde(order.clone())).unwrap().0,
                order
            );
        }
    }
}

#[test]
fn a_tag_may_still_be_a_field_of_a_struct() {
    data! {
        #[serde(tag = "type")]
        enum Event { Key { code: u8 } }
    }
    let text = "struct Event { type: String, code: Int }\nfn same(event: Event) { event }";
    for engine in engines() {
        let mut script = engine.load("a.eld", text).unwrap();
        let same = script
            .function::<fn(Serde<Event>) -> Serde<Event>>("same")
            .unwrap();
        let key = Serde(Event::Key { code: 1 });
        assert_eq!(same.call(&mut script, key.clone()).unwrap(), key);
    }
}

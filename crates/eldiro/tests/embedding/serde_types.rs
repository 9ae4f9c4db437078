use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use eldiro::{Engine, ErrorKind, Serde};
use expect_test::{Expect, expect};
use serde::{Deserialize, Serialize};

use crate::{check_error, engines};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Order {
    id: u32,
    lines: Vec<Line>,
    note: Option<String>,
    payments: BTreeMap<String, Payment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Line {
    price: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Payment {
    Cash,
    Card(String),
    Split(i64, i64),
    Later { days: u8 },
}

const TYPES: &str = "
struct Order { payments: Map<String, Payment>, note: Option<String>, lines: List<Line>, id: Int }
struct Line { price: Float }
enum Payment { Later { days: Int }, Split(Int, Int), Card(String), Cash }
";

fn order() -> Order {
    let payments = [
        Payment::Cash,
        Payment::Card("visa".into()),
        Payment::Split(1, 2),
        Payment::Later { days: 30 },
    ];
    Order {
        id: 7,
        lines: vec![Line { price: 1.5 }],
        note: None,
        payments: ["a", "b", "c", "d"]
            .map(String::from)
            .into_iter()
            .zip(payments)
            .collect(),
    }
}

/// Passes an order to a script whose types have been edited.
fn check_passing(old: &str, new: &str, text: Expect) {
    let types = TYPES.replace(old, new);
    let mut script = Engine::new()
        .load("a.eld", &format!("{types}fn f(order: Order) {{}}"))
        .unwrap();
    let f = script.function::<fn(Serde<Order>)>("f").unwrap();
    check_error(
        f.call(&mut script, Serde(order())),
        ErrorKind::Mismatch,
        text,
    );
}

#[test]
fn fields_and_variants_are_matched_by_name() {
    for engine in engines() {
        let text = format!(
            "{TYPES}fn show(order: Order) {{ order.note = Some(order.to_string()); order }}"
        );
        let mut script = engine.load("a.eld", &text).unwrap();
        let show = script
            .function::<fn(Serde<Order>) -> Serde<Order>>("show")
            .unwrap();
        let Serde(mut shown) = show.call(&mut script, Serde(order())).unwrap();
        expect![[r#"Order { payments: ["a": Cash, "b": Card("visa"), "c": Split(1, 2), "d": Later { days: 30 }], note: None, lines: [Line { price: 1.5 }], id: 7 }"#]].assert_eq(&shown.note.take().unwrap());
        assert_eq!(shown, order());
    }
}

#[test]
fn host_functions_use_declared_types() {
    for mut engine in engines() {
        engine
            .declare_types(TYPES)
            .register_fn("latest", || Serde(order()))
            .register_fn("total", |lines: Vec<Serde<Line>>| {
                lines.iter().map(|it| it.0.price).sum::<f64>()
            });
        let code = "total(latest().lines + [Line { price: 2.0 }])";
        assert_eq!(engine.eval::<f64>(code).unwrap(), 3.5);
    }
}

#[test]
fn an_undeclared_type_in_a_host_function_is_an_error() {
    let mut engine = Engine::new();
    engine.register_fn("latest", || Serde(order()));
    check_error(
        engine.eval::<()>("1"),
        ErrorKind::Mismatch,
        expect![
            "`Order` is not declared to scripts: call `register_serde::<Order>()`, or write it in `declare_types`"
        ],
    );
}

#[test]
fn a_mismatch_names_the_field() {
    check_passing(
        "price: Float",
        "price: String",
        expect!["in `lines[0].price`: the script has `String` where Rust has a float"],
    );
    check_passing(
        "price: Float",
        "cost: Float",
        expect!["in `lines[0]`: the script's `Line` has no field `price`"],
    );
    check_passing(
        "price: Float",
        "price: Float, tax: Float",
        expect![
            "in `lines[0]`: Rust gives no field `tax` for `Line`; if `skip_serializing_if` leaves it out, declare it with a default"
        ],
    );
    check_passing(
        "Card(String)",
        "Cheque(String)",
        expect!["in `payments[1]`: `Payment` has no variant `Card`"],
    );
    check_passing(
        "Split(Int, Int)",
        "Split(Int)",
        expect!["in `payments[2]`: the script's `Payment` has no field `1`"],
    );
    check_passing(
        "Option<String>",
        "String",
        expect!["in `note`: the script has `String` where Rust has an `Option`"],
    );
    check_passing(
        "List<Line>",
        "fn() -> Int",
        expect!["in `lines`: the script has `fn() -> Int` where Rust has a sequence"],
    );

    let check_taking = |code: &str, text| {
        check_error(
            Engine::new().eval::<Serde<Vec<Line>>>(code),
            ErrorKind::Mismatch,
            text,
        );
    };
    check_taking(
        r#"struct Line { price: String }; [Line { price: "1" }]"#,
        expect![[r#"in `[0].price`: invalid type: string "1", expected f64"#]],
    );
    check_taking(
        "struct Line { cost: Float }; [Line { cost: 1.0 }]",
        expect!["in `[0]`: missing field `price`"],
    );
    check_taking(
        "[|| 1]",
        expect!["in `[0]`: the script has `fn() -> Int` where Rust has a serde value"],
    );
}

#[test]
fn a_value_that_holds_itself_is_an_error() {
    #[derive(Debug, Deserialize)]
    struct Node {
        #[expect(dead_code, reason = "it is never finished")]
        next: Option<Box<Node>>,
    }
    let code =
        "struct Node { next: Option<Node> }; let n = Node { next: None }; n.next = Some(n); n";
    check_error(
        Engine::new().eval::<Serde<Node>>(code),
        ErrorKind::Runtime,
        expect!["the value holds itself, or nests more than 1000 deep"],
    );
}

/// A map that interrupts its script while it is being written, and ignores the failures that follow.
struct Stubborn {
    handle: eldiro::InterruptHandle,
    accepted: Arc<Mutex<i64>>,
}

impl Serialize for Stubborn {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let mut map = serializer.serialize_map(None)?;
        for key in 0..20_000 {
            // The map is full, so the next key makes it grow and rebuild its index.
            if key == 8192 {
                self.handle.interrupt();
            }
            *self.accepted.lock().unwrap() += i64::from(map.serialize_entry(&key, &key).is_ok());
        }
        map.end()
    }
}

#[test]
fn a_map_takes_no_more_entries_once_its_script_is_stopped() {
    #[derive(Serialize)]
    struct Table {
        rows: Stubborn,
    }

    for mut engine in engines() {
        let (handle, accepted) = (engine.interrupt_handle(), Arc::new(Mutex::new(0)));
        let count = accepted.clone();
        engine.declare_types("struct Table { rows: Map<Int, Int> }");
        engine.register_fn("table", move || {
            let (handle, accepted) = (handle.clone(), accepted.clone());
            let rows = Stubborn { handle, accepted };
            Serde(Table { rows })
        });
        let error = engine.eval::<i64>("table().rows.len()").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Interrupted);
        assert_eq!(*count.lock().unwrap(), 8192);
    }
}

#[test]
fn a_field_that_rust_lacks_takes_a_literal_default() {
    let text = "struct Line { price: Float, tax: Float = 0.25, tags: List<String> = [] }
        fn show(line: Line) -> String { line.to_string() }";
    let mut script = Engine::new().load("a.eld", text).unwrap();
    let show = script
        .function::<fn(Serde<Line>) -> String>("show")
        .unwrap();
    let shown = show.call(&mut script, Serde(Line { price: 1.5 })).unwrap();
    assert_eq!(shown, "Line { price: 1.5, tax: 0.25, tags: [] }");
}

#[test]
fn a_deque_crosses_as_a_sequence() {
    let text = "use std::collections::Deque
        fn turn(queue: Deque<Int>) -> Deque<Int> { queue.push_front(queue.pop_back().unwrap()); queue }";
    let mut script = Engine::new().load("a.eld", text).unwrap();
    type Numbers = Serde<Vec<i64>>;
    let turn = script.function::<fn(Numbers) -> Numbers>("turn").unwrap();
    assert_eq!(
        turn.call(&mut script, Serde(vec![1, 2, 3])).unwrap().0,
        [3, 1, 2]
    );
}

#[test]
fn a_date_crosses_as_text_in_a_build_that_has_dates() {
    let text = "use std::time::Date\nfn keep(day: Date) -> Date { day }";
    let mut script = Engine::new().load("a.eld", text).unwrap();
    let keep = script
        .function::<fn(Serde<String>) -> Serde<String>>("keep")
        .unwrap();
    let kept = keep.call(&mut script, Serde("2031-02-03".to_owned()));
    match cfg!(feature = "dates") {
        true => assert_eq!(kept.unwrap().0, "2031-02-03"),
        false => assert!(kept.unwrap_err().to_string().contains("feature `dates`")),
    }
}

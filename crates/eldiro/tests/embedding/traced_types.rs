//! When a Rust type is declared to scripts, when it is checked, and what is said if it cannot be.

use std::collections::HashMap;

use eldiro::{Engine, ErrorKind, Serde};
use expect_test::{Expect, expect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::serde_forms::data;
use crate::{check_error, engines};

data! {
    struct Order { id: u32, lines: Vec<Line>, note: Option<String>, state: State }
    struct Line { price: f64 }
    enum State { Open, Paid { cents: u64 } }
}

const TYPES: &str =
    "struct Order { id: Int, lines: List<Line>, note: Option<String>, state: State }
    struct Line { price: Float }
    enum State { Open, Paid { cents: Int } }";

#[track_caller]
fn check_refused(register: impl FnOnce(&mut Engine) -> &mut Engine, text: Expect) {
    let result = register(&mut Engine::new()).eval::<()>("1");
    check_error(result, ErrorKind::Mismatch, text);
}

#[track_caller]
fn check_untraceable<T: Serialize + DeserializeOwned>(text: Expect) {
    check_refused(Engine::register_serde::<T>, text);
}

/// What is said of a handle in each direction, for each edit of the script's types.
fn handle_errors(engine: &Engine, edits: &[(&str, &str)]) -> String {
    let mut errors = String::new();
    for (old, new) in edits {
        let types = TYPES.replace(old, new);
        let text =
            format!("{types}\nfn take(it: Order) {{}}\nfn give() -> Order {{ panic(\"\") }}");
        let mut script = engine.load("a.eld", &text).unwrap();
        let take = script.function::<fn(Serde<Order>)>("take").err();
        let give = script.function::<fn() -> Serde<Order>>("give").err();
        errors += &format!("{new}\n");
        errors.extend(
            take.iter()
                .chain(&give)
                .map(|error| format!("    {error}\n")),
        );
    }
    errors
}

const EDITS: [(&str, &str); 10] = [
    ("id: Int", "id: Float"),
    ("id: Int", "key: Int"),
    ("id: Int", "id: Int, rank: Int = 1"),
    ("note: Option<String>", "remark: Option<String>"),
    ("note: Option<String>", "note: Option<Int>"),
    ("state: State", "state: String"),
    ("price: Float", "price: String"),
    ("price: Float", "price: Int"),
    ("Open", "Closed"),
    ("cents: Int", "euros: Int"),
];

#[test]
fn a_type_that_a_function_takes_is_declared_by_that() {
    #[derive(Deserialize)]
    #[serde(tag = "type")]
    enum Request {
        Cancel { why: Option<String> },
        Add(Line),
    }
    for mut engine in engines() {
        engine
            .register_fn("first", || Serde([Line { price: 1.5 }]))
            .register_fn("count", |Serde(orders): Serde<HashMap<String, Order>>| {
                orders.len()
            })
            .register_fn("handle", |Serde(request): Serde<Request>| match request {
                Request::Cancel { why } => why.unwrap_or_default(),
                Request::Add(line) => line.price.to_string(),
            });
        expect![[r#"
            pub struct Line { price: Float }

            pub struct Order { id: Int, lines: List<Line>, note: Option<String>, state: State }

            pub enum Request { Cancel { why: Option<String> }, Add { price: Float } }

            pub enum State { Open, Paid { cents: Int } }

            pub fn count(a: Map<String, Order>) -> Int
            pub fn first() -> List<Line>
            pub fn handle(a: Request) -> String
        "#]]
        .assert_eq(&engine.declarations().unwrap());
        let code = r#"let order = Order { id: 1, lines: first(), note: None, state: State::Open }
            let why = Some(count(["a": order]).to_string())
            handle(Request::Cancel { why }) + handle(Request::Add { price: 2.5 })"#;
        assert_eq!(engine.eval::<String>(code).unwrap(), "12.5");
    }
}

#[test]
fn a_written_type_is_used_instead_whenever_it_comes() {
    let mut engine = Engine::new();
    engine
        .register_serde::<Order>()
        .doc("What a customer wants.")
        .register_fn("State::paid", |cents: u64| Serde(State::Paid { cents }))
        .declare_types("## One thing.\nstruct Line { price: Float = 1.0 }");
    expect![[r#"
        ## One thing.
        pub struct Line { price: Float = 1.0 }

        ## What a customer wants.
        pub struct Order { id: Int, lines: List<Line>, note: Option<String>, state: State }

        pub enum State { Open, Paid { cents: Int } }

        impl State {
            fn paid(a: Int) -> State
        }
    "#]]
    .assert_eq(&engine.declarations().unwrap());
    let code = "Order { id: 1, lines: [Line {}], note: None, state: State::paid(5) }";
    let Serde(order): Serde<Order> = engine.eval(code).unwrap();
    assert_eq!(order.lines, [Line { price: 1.0 }]);
    assert_eq!(order.state, State::Paid { cents: 5 });
}

#[test]
fn a_type_with_only_serialize_is_found_by_its_name() {
    #[derive(Serialize)]
    struct Page<T> {
        items: Vec<T>,
    }
    for mut engine in engines() {
        let page = || Page {
            items: vec![(1_u8, "a")],
        };
        engine
            .declare_types("struct Page<T> { items: List<T> }")
            .register_fn("pages", move || {
                Serde(HashMap::from([('k', Some(Box::new(page())))]))
            });
        let pages = engine.eval::<String>("pages().to_string()").unwrap();
        assert_eq!(pages, r#"['k': Some(Page { items: [(1, "a")] })]"#);
    }
}

#[test]
fn a_registered_type_must_fit_in_every_part() {
    let mut engine = Engine::new();
    engine.register_serde::<Order>();
    expect![[r#"
        id: Float
            `take` does not fit Rust's `Order`: in `id`: the script has `Float` where Rust has an integer
            `give` does not fit Rust's `Order`: in `id`: the script has `Float` where Rust has an integer
        key: Int
            `take` does not fit Rust's `Order`: the script's `Order` has no field `id`
            `give` does not fit Rust's `Order`: the script's `Order` has no field `id`
        id: Int, rank: Int = 1
        remark: Option<String>
            `take` does not fit Rust's `Order`: the script's `Order` has no field `note`
        note: Option<Int>
            `take` does not fit Rust's `Order`: in `note`: the script has `Int` where Rust has a string
            `give` does not fit Rust's `Order`: in `note`: the script has `Int` where Rust has a string
        state: String
            `take` does not fit Rust's `Order`: in `state`: the script has `String` where Rust has an enum
            `give` does not fit Rust's `Order`: in `state`: the script has `String` where Rust has an enum
        price: String
            `take` does not fit Rust's `Order`: in `lines[_].price`: the script has `String` where Rust has a float
            `give` does not fit Rust's `Order`: in `lines[_].price`: the script has `String` where Rust has a float
        price: Int
            `take` does not fit Rust's `Order`: in `lines[_].price`: the script has `Int` where Rust has a float
        Closed
            `take` does not fit Rust's `Order`: in `state`: `State` has no variant `Open`
            `give` does not fit Rust's `Order`: in `state`: Rust has no variant `Closed` for `State`
        euros: Int
            `take` does not fit Rust's `Order`: in `state.Paid`: the script's `State` has no field `cents`
            `give` does not fit Rust's `Order`: in `state.Paid`: the script's `State` has no field `cents`
    "#]].assert_eq(&handle_errors(&engine, &EDITS));
    check_refused(
        |it| {
            it.register_serde::<Order>()
                .declare_types("struct Line { price: Bool }")
                .register_fn("save", |_: Vec<Serde<Order>>| ())
        },
        expect![
            "`save` does not fit Rust's `Order`: in `lines[_].price`: the script has `Bool` where Rust has a float"
        ],
    );
}

#[test]
fn any_other_is_refused_only_if_no_call_could_give_it() {
    expect![[r#"
        id: Float
            `give` does not fit Rust's `Order`: in `id`: the script has `Float` where Rust has an integer
        key: Int
            `give` does not fit Rust's `Order`: the script's `Order` has no field `id`
        id: Int, rank: Int = 1
        remark: Option<String>
        note: Option<Int>
        state: String
            `give` does not fit Rust's `Order`: in `state`: the script has `String` where Rust has an enum
        price: String
        price: Int
        Closed
        euros: Int
    "#]].assert_eq(&handle_errors(&Engine::new(), &EDITS));

    #[derive(Deserialize)]
    struct Lenient {
        #[serde(alias = "cost")]
        price: f64,
        #[serde(default)]
        count: u8,
    }
    let text = "struct Line { cost: Int }\nfn line() { Line { cost: 2 } }";
    let mut script = Engine::new().load("a.eld", text).unwrap();
    let line = script.function::<fn() -> Serde<Lenient>>("line").unwrap();
    let Serde(Lenient { price, count }) = line.call(&mut script).unwrap();
    assert_eq!((price, count), (2.0, 0));
}

#[test]
fn a_type_that_cannot_be_traced_says_what_to_do() {
    data! {
        #[serde(untagged)]
        enum Cell { Number(i64), Text(String) }
        struct Row { cells: Vec<Cell> }
        struct Open { id: u8, #[serde(flatten)] rest: HashMap<String, u8> }
        #[serde(tag = "type")]
        enum Event { Key, #[serde(other)] Unknown }
        struct Tagged { #[serde(flatten)] event: Event }
        struct Tree(Vec<Tree>, Vec<Tree>);
        struct Clashing { #[serde(rename = "a-b")] first: u8, a_b: u8 }
        struct Flat { #[serde(flatten)] line: Line }
        #[serde(tag = "type")]
        enum Change { Set { state: State } }
        #[serde(rename = "Line")]
        struct Other { width: u8 }
    }
    check_untraceable::<Row>(expect![
        "cannot declare `Cell` from its Rust type, because it takes values of several forms, as an untagged enum does: write `Cell` in `declare_types`"
    ]);
    check_untraceable::<Open>(expect![
        "cannot declare `Open` from its Rust type, because it flattens a map or an enum, so its fields depend on the value: write `Open` in `declare_types`"
    ]);
    check_untraceable::<Event>(expect![
        "cannot declare `Event` from its Rust type, because it hides its variants behind `#[serde(other)]`: write `Event` in `declare_types`"
    ]);
    check_untraceable::<Tagged>(expect![
        "cannot declare `Tagged` from its Rust type, because it flattens a map or an enum, so its fields depend on the value: write `Tagged` in `declare_types`"
    ]);
    check_untraceable::<Tree>(expect![
        "cannot declare `Tree` from its Rust type, because a part of it holds itself with no struct or enum in between: write `Tree` in `declare_types`"
    ]);
    check_untraceable::<Clashing>(expect![[
        r#"in `Clashing`, "a-b" and "a_b" would both be `a_b` to scripts: rename one"#
    ]]);
    check_untraceable::<(Line, Other)>(expect![
        "the Rust types `embedding::traced_types::a_type_that_cannot_be_traced_says_what_to_do::Other` and `embedding::traced_types::Line` would both be `Line` to scripts: give one a `#[serde(rename)]`"
    ]);
    check_refused(
        |it| it.register_fn("f", |_: Serde<Flat>| ()),
        expect![
            "cannot declare `Flat` from its Rust type, because it flattens a field, and only a `Serialize` tells all that it then has: give `Flat` to `register_serde`"
        ],
    );
    check_refused(
        |it| it.register_fn("f", |_: Serde<Change>| ()),
        expect![
            "cannot declare `Change` from its Rust type, because a field of its variant `Set` holds the enum `Open | Paid`, whose name only a `Serialize` tells: give `Change` to `register_serde`"
        ],
    );
}

#[test]
fn a_type_that_checks_its_input_is_traced_all_the_same() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(try_from = "String")]
    struct Code(String);

    impl TryFrom<String> for Code {
        type Error = &'static str;

        fn try_from(text: String) -> Result<Self, &'static str> {
            text.starts_with("SKU-")
                .then_some(Self(text))
                .ok_or("no code")
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Stock {
        code: Code,
        count: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct Pairs {
        all: Vec<(Code, u8)>,
    }

    let mut engine = Engine::new();
    engine.register_serde::<Stock>();
    let stock =
        |code| engine.eval::<Serde<Stock>>(&format!("Stock {{ code: {code:?}, count: 1 }}"));
    assert_eq!(stock("SKU-1").unwrap().0.code, Code("SKU-1".into()));
    check_error(stock("1"), ErrorKind::Mismatch, expect!["no code"]);
    check_untraceable::<Pairs>(expect![
        "cannot declare `Pairs` from its Rust type, because its field `all` has a part that refuses every value that was tried: write `Pairs` in `declare_types`"
    ]);
}

#[test]
fn an_error_in_written_types_gives_the_host_s_own_line() {
    check_refused(
        |it| it.declare_types("struct A { a: Int }\r\n\r\nstruct B { b Int }"),
        expect![[r#"
            error[E0101]: expected `:` and a type, found a name
             --> <declare_types>:3:14
              |
            3 | struct B { b Int }
              |              ^^^"#]],
    );
    check_refused(
        |it| it.declare_types("struct A { a: Int }\nfn f() {}"),
        expect!["<declare_types>:2:1: only structs and enums can be declared"],
    );
    let mut engine = Engine::new();
    engine.declare_types("struct A { a: Int }").declare_types(
        "# é\n\n## Doc.\nstruct B { a: A }; struct C {\n\tb: Strng\n}\nenum A { X }",
    );
    let error = engine.eval::<()>("1").unwrap_err();
    expect![[r#"
        error[E0201]: unknown type `Strng`
         --> <declare_types 2>:5:5
          |
        5 |     b: Strng
          |        ^^^^^ not found in this scope
          |
          = help: did you mean `String`?

        error[E0204]: the name `A` is defined twice
         --> <declare_types 2>:7:6
          |
        7 | enum A { X }
          |      ^ defined again here
          |
         ::: <declare_types>:1:8
          |
        1 | struct A { a: Int }
          |        - first defined here"#]]
    .assert_eq(&error.to_string());
    let lines = error.diagnostics().iter().map(|it| it.location().line());
    assert_eq!(Vec::from_iter(lines), [5, 7]);
}

//! `Bytes`, `Iter`, and types of the host's that have those names.

use eldiro::{Bytes, Engine, ErrorKind, Opaque, Serde};
use expect_test::expect;
use serde::{Deserialize, Serialize};

use crate::{check_error, engines};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Packet {
    tag: [u8; 2],
    body: Vec<u8>,
}

#[test]
fn a_host_function_takes_and_returns_bytes() {
    for mut engine in engines() {
        engine.register_fn("invert", |Bytes(bytes): Bytes| {
            Bytes(bytes.iter().map(|byte| !byte).collect())
        });
        let code = r#"let b = invert("a".to_bytes()); b.push(1); b.to_hex()"#;
        assert_eq!(engine.eval::<String>(code).unwrap(), "9e01");
    }
}

#[test]
fn a_vector_is_still_a_list() {
    let mut script = Engine::new().load("a.eld", "let b = Bytes::new()").unwrap();
    check_error(
        script.get::<Vec<u8>>("b"),
        ErrorKind::Mismatch,
        expect!["`b` is `Bytes`, but the host asks for `List<Int>`"],
    );
}

#[test]
fn a_serde_sequence_crosses_as_bytes_if_its_elements_fit() {
    let text = "
        struct Packet { tag: Bytes, body: Bytes }
        fn swap(packet: Packet) { Packet { tag: packet.body, body: packet.tag } }
        fn size(bytes: Bytes) { bytes.len() }
    ";
    for engine in engines() {
        let mut script = engine.load("a.eld", text).unwrap();
        let swap = script.function::<fn(Serde<Packet>) -> Serde<Packet>>("swap");
        let packet = |tag, body: [u8; 2]| {
            Serde(Packet {
                tag,
                body: body.into(),
            })
        };
        let swapped = swap.unwrap().call(&mut script, packet([0, 1], [2, 255]));
        assert_eq!(swapped.unwrap(), packet([2, 255], [0, 1]));

        let size = script.function::<fn(Serde<Vec<i64>>) -> i64>("size");
        check_error(
            size.unwrap().call(&mut script, Serde(vec![1, -1])),
            ErrorKind::Mismatch,
            expect!["expected a byte from 0 to 255, found -1"],
        );
    }
}

#[test]
fn an_iterator_does_not_cross() {
    let mut script = Engine::new()
        .load("a.eld", "let i = (0..3).iter()")
        .unwrap();
    check_error(
        script.get::<Vec<i64>>("i"),
        ErrorKind::Mismatch,
        expect!["`i` is `Iter<Int>`, but the host asks for `List<Int>`"],
    );
    check_error(
        script.get::<Serde<Vec<i64>>>("i"),
        ErrorKind::Mismatch,
        expect!["the script has `Iter<Int>` where Rust has a serde value"],
    );
}

#[test]
fn a_host_walks_an_iterator_through_a_function() {
    let text = "
        fn squares() { for n in 1..=2 { yield n * n } }
        let all = squares()
        fn next() { all.next() }
    ";
    for engine in engines() {
        let mut script = engine.load("a.eld", text).unwrap();
        let next = script.function::<fn() -> Option<i64>>("next").unwrap();
        let items = std::iter::from_fn(|| next.call(&mut script).unwrap());
        assert_eq!(Vec::from_iter(items), [1, 4]);
    }
}

#[test]
fn the_host_s_own_types_hide_those_of_the_prelude() {
    #[derive(Clone)]
    struct Size(i64);
    impl Opaque for Size {
        const NAME: &'static str = "Bytes";
    }
    #[derive(Serialize)]
    struct Iter {
        left: i64,
    }

    for mut engine in engines() {
        engine
            .declare_types("struct Iter { left: Int }")
            .register_fn("Bytes::new", Size)
            .register_method("len", |size: &Size| size.0)
            .register_fn("start", || Serde(Iter { left: 2 }));
        let code = r#"Bytes::new(40).len() + start().left + "a".to_bytes().len()"#;
        assert_eq!(engine.eval::<i64>(code).unwrap(), 43);
        assert_eq!(engine.eval::<Size>("Bytes::new(1)").unwrap().0, 1);

        engine.register_fn("raw", Bytes::default);
        check_error(
            engine.eval::<()>("1"),
            ErrorKind::Mismatch,
            expect![
                "`raw` is `fn() -> Bytes`, but the host asks for `fn() -> Bytes`: two different types have one name"
            ],
        );
    }
}

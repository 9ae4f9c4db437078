use expect_test::{Expect, expect};

use crate::fixture::{ask, lines};

const TYPES: &str = "
struct Point { x: Int }
struct Pair<T> { left: T, at: Point }
enum Side { Left(Int) }
trait Shape { fn centre(self) -> Point; fn same(self) { let _other = self } }
type Spot = Point
fn first<T>(pair: Pair<T>) -> T { pair.left }
let pair = Pair { left: Side::Left(1), at: Point { x: 1 } }
";

/// Each case is code after `TYPES`, and is shown with the names that it leads to.
#[track_caller]
fn check(cases: &[&str], expect: Expect) {
    let show = |case: &&str| {
        let names = ask(&format!("{TYPES}{case}"), |db, module, at| {
            let name = |span: diagnostics::Span| match span.range.is_empty() {
                true => format!("{}.eld", db.hir.file_name(span.file)),
                false => db.hir.file_text(span.file)[span.range].to_owned(),
            };
            Vec::from_iter(
                ide::type_definitions(db, module, at.start())
                    .into_iter()
                    .map(name),
            )
        });
        format!(
            "{}  =>  [{}]",
            case.lines().next().unwrap(),
            names.join(", ")
        )
    };
    expect.assert_eq(&lines(cases.iter().map(show)));
}

#[test]
fn a_value_leads_to_the_types_of_the_program_that_its_type_mentions() {
    check(
        &[
            "$0pair",
            "let $0all = [Some(pair.at)]",
            "let $0both = (pair.at, Side::Left(1), pair.at)",
            "fn f($0shape: dyn Shape) {}",
            "fn f(spot: Spot) { $0spot }",
            "[pair.at].map(|$0it| it.x)",
            "let $0f = |at: Point| 1",
            "match pair { Pair { $0at, .. } => at }",
            "[pair.at]$0[0]",
            "use lib; lib::$0it\n# file: lib.eld\npub struct Far {}\npub let it = Far {}",
        ],
        expect![[r#"
            $0pair  =>  [Pair, Side]
            let $0all = [Some(pair.at)]  =>  [Point]
            let $0both = (pair.at, Side::Left(1), pair.at)  =>  [Point, Side]
            fn f($0shape: dyn Shape) {}  =>  [Shape]
            fn f(spot: Spot) { $0spot }  =>  [Point]
            [pair.at].map(|$0it| it.x)  =>  [Point]
            let $0f = |at: Point| 1  =>  [Point]
            match pair { Pair { $0at, .. } => at }  =>  [Point]
            [pair.at]$0[0]  =>  [Point]
            use lib; lib::$0it  =>  [Far]
        "#]],
    );
}

#[test]
fn a_field_or_a_function_has_the_type_of_that_use() {
    check(
        &[
            "pair.$0left",
            "$0first(pair)",
            "[pair.at].$0first()",
            "first($0pair: pair)",
            "Pair { $0at: pair.at, ..pair }",
            "struct Line { $0ends: List<Point> }",
            "fn $0origin() { pair.at }",
            "Side::$0Left(1)",
        ],
        expect![[r#"
            pair.$0left  =>  [Side]
            $0first(pair)  =>  [Side]
            [pair.at].$0first()  =>  [Point]
            first($0pair: pair)  =>  [Pair, T]
            Pair { $0at: pair.at, ..pair }  =>  [Point]
            struct Line { $0ends: List<Point> }  =>  [Point]
            fn $0origin() { pair.at }  =>  [Point]
            Side::$0Left(1)  =>  [Side]
        "#]],
    );
}

#[test]
fn generic_code_leads_to_its_type_parameters() {
    check(
        &[
            "fn f<A, B>(a: A, $0b: List<B>) {}",
            "impl<K> Pair<K> { fn f<V>(self, v: V) { let $0it = (v, self.left) } }",
            "impl<K> Pair<K> { fn f($0self) {} }",
            "trait Named { fn f(self) { $0self } }",
            "fn f($0inferred) {}",
        ],
        expect![[r#"
            fn f<A, B>(a: A, $0b: List<B>) {}  =>  [B]
            impl<K> Pair<K> { fn f<V>(self, v: V) { let $0it = (v, self.left) } }  =>  [V, K]
            impl<K> Pair<K> { fn f($0self) {} }  =>  [Pair, K]
            trait Named { fn f(self) { $0self } }  =>  [Named]
            fn f($0inferred) {}  =>  []
        "#]],
    );
}

#[test]
fn the_library_is_the_last_resort() {
    check(
        &[
            "let $0n = 1",
            "let $0n = Some([1])",
            "let n: $0Spot = pair.at",
            "let $0n = ()",
            "let $0n = unknown",
            "$0let n = 1",
        ],
        expect![[r#"
            let $0n = 1  =>  [int.eld]
            let $0n = Some([1])  =>  [Option]
            let n: $0Spot = pair.at  =>  [Point]
            let $0n = ()  =>  []
            let $0n = unknown  =>  []
            $0let n = 1  =>  []
        "#]],
    );
}

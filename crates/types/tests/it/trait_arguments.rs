//! Traits with parameters, and the operators, indexes and conversions that rest on them.

use expect_test::expect;

use crate::{check_errors, check_rendered, check_types};

const PARSER: &str = "trait Parser<T> { fn parse(self) -> T }; struct P {}; \
    impl Parser<Int> for P { fn parse(self) -> Int { 1 } }; \
    impl Parser<Bool> for P { fn parse(self) -> Bool { true } }\n";

const VECTOR: &str = "struct V {}; \
    impl Mul for V { fn mul(self, other: V) -> V { other } }; \
    impl Mul<Float> for V { fn mul(self, _: Float) -> V { self } }; \
    impl Mul<V> for Float { fn mul(self, other: V) -> V { other } }\n";

#[test]
fn inferred_bounds_keep_their_arguments() {
    check_types(
        "
trait Parser<T> { fn parse(self) -> T }
fn run(p) { Parser::parse(p) }
fn both(p, q) { [Parser::parse(p), Parser::parse(q)] }
fn doubled<T: Mul<Float>>(value: T) -> T { value * 2.0 }
fn twice(x) { doubled(doubled(x)) + x }
fn convert(x) { From::from(x) }
let log = []
fn logged(p) { log.push(Parser::parse(p)) }
impl Parser<Int> for Bool { fn parse(self) -> Int { 1 } }
logged(true)
",
        expect![[r#"
            run: fn<A: Parser<B>, B>(A) -> B
            both: fn<A: Parser<C>, B: Parser<C>, C>(A, B) -> List<C>
            doubled: fn<T: Mul<Float>>(T) -> T
            twice: fn<A: Add + Mul<Float>>(A) -> A
            convert: fn<A, B: From<A>>(A) -> B
            log: List<Int>
            logged: fn(Bool)
            Bool::parse: fn(Bool) -> Int
        "#]],
    );
}

#[test]
fn the_candidates_are_listed() {
    check_rendered(
        &format!("{PARSER}print(P {{}}.parse())"),
        expect![[r#"
        error[E0411]: cannot tell which `Parser` of `P` is meant
         --> main.eld:2:12
          |
        1 | ...rser<T> { fn parse(self) -> T }; struct P {}; impl Parser<Int> for P { fn parse(self) -> Int { 1 } }; impl Parser<Bool> for P { fn...
          |                                                  ---------------------- it could be `Parser<Int>`        ----------------------- it could be `Parser<Bool>`
        2 | ...{}.parse())
          |       ^^^^^ `P` implements `Parser<Int>` and `Parser<Bool>`
          |
          = help: write the type of an argument or of the result: `let name: Type = …`
    "#]],
    );
}

#[test]
fn no_default_decides_an_argument() {
    check_errors(
        &format!(
            "{PARSER}\
fn inferred() {{ P {{}}.parse() }}
fn added() {{ let n = P {{}}.parse(); print(n + n) }}
fn hidden(p) {{ print(Parser::parse(p)) }}
struct Any {{}}
impl<T> Parser<T> for Any {{ fn parse(self) -> T {{ panic(\"\") }} }}
fn only() {{ print(Any {{}}.parse()) }}
fn generic() {{ Any {{}}.parse() }}
fn absent() -> Char {{ P {{}}.parse() }}
fn object() -> dyn Parser<Char> {{ P {{}} }}
"
        ),
        expect![[r#"
            2: E0411 cannot tell which `Parser` of `P` is meant
            3: E0411 cannot tell which `Parser` of `P` is meant
            4: E0304 cannot tell which type is meant here
            7: E0304 cannot tell which type is meant here
            9: E0401 `P` does not implement `Parser<Char>`
            10: E0401 `P` does not implement `Parser<Char>`
        "#]],
    );
}

#[test]
fn impls_are_checked_with_their_arguments() {
    check_errors(
        "
trait Keyed<K: Hash> { fn find<F: From<K>>(self, key: K) -> F }
trait Named<T>: Keyed<T> {}
struct S {}
impl Keyed<Float> for S { fn find<F: From<Float>>(self, key: Float) -> F { F::from(key) } }
impl Keyed<Int> for S { fn find<F: From<Char>>(self, key: Int) -> F { F::from('a') } }
impl Named<Bool> for S {}
impl<T, U> From<List<T>> for S { fn from(_: List<T>) -> S { S {} } }
impl From<Int> for String { fn from(_: Int) -> String { \"\" } }
impl<T> Index<S, T> for Map<S, T> { fn index(self, _: S) -> T { panic(\"\") } }
impl Index<Int, Int> for S { fn index(self, key: Int) -> Int { key } }
impl Index<Int, Bool> for S { fn index(self, _: Int) -> Bool { true } }
impl<R> Div<R> for S { fn div(self, _: R) -> Int { 1 } }
impl Rem<Int> for S {}
trait Reflexive: Index<Self, Int> {}
fn objects(a: dyn Reflexive, b: dyn Mul<Int>, c: dyn From<Int>, d: dyn Index<Int, Int>) {}
",
        expect![[r#"
            4: E0401 `Float` does not implement `Hash`
            5: E0409 this does not match the signature of `Keyed::find`
            6: E0401 `S` does not implement `Keyed<Bool>`
            7: E0404 the type parameter `U` does not appear in `S`
            8: E0404 cannot implement `From` for `String`
            9: E0405 `Map<S, T>` would implement `Index<S, T>` twice
            11: E0405 `S` would implement `Index<Int, Bool>` twice
            12: E0409 this does not match the signature of `Div::div`
            13: E0407 this `impl` of `Rem<Int>` lacks `rem`
            15: E0403 `Reflexive` cannot be used with `dyn`
            15: E0403 `Mul` cannot be used with `dyn`
            15: E0403 `From` cannot be used with `dyn`
        "#]],
    );
}

#[test]
fn operands_wait_only_where_a_mixed_impl_could_apply() {
    check_types(
        &format!(
            "{VECTOR}\
fn times(a, b) {{ a * b }}
fn half(x) {{ 0.5 * x }}
fn by(v: V, k) {{ v * k }}
fn later(k) {{ let scaled = V {{}} * k; let _: Float = k; scaled }}
fn whole(n) {{ 2 * n }}
fn named(a, b) {{ Mul::mul(a, b) }}
let factors = []
fn scaled(x) {{ x * factors[0] }}
let v = scaled(2.0)
factors.push(V {{}})
"
        ),
        expect![[r#"
            V::mul: fn(V, V) -> V
            V::mul: fn(V, Float) -> V
            Float::mul: fn(Float, V) -> V
            times: fn<A: Mul>(A, A) -> A
            half: fn(Float) -> Float
            by: fn(V, V) -> V
            later: fn(Float) -> V
            whole: fn(Int) -> Int
            named: fn<A: Mul>(A, A) -> A
            factors: List<V>
            scaled: fn(Float) -> V
            v: V
        "#]],
    );
}

#[test]
fn a_wrong_operand_is_one_error() {
    check_errors(
        &format!(
            "{VECTOR}\
fn a(v: V) {{ v * 2 }}
fn b(v: V) {{ 2 * v }}
fn c(v: V) {{ v + 2.0 }}
fn d(v: V) {{ let mut x = 2.0; x *= v }}
fn e<T: Mul<Float>>(t: T) {{ t * t }}
fn f(v: V) {{ (v * unknown).x }}
fn g(v: V) {{ v.mul('c') }}
"
        ),
        expect![[r#"
            7: E0201 unknown name `unknown`
            2: E0301 cannot multiply `V` by `Int`
            3: E0301 cannot multiply `Int` by `V`
            4: E0301 cannot add `V` and `Float`
            5: E0301 expected `Float`, found `V`
            6: E0301 expected `Float`, found `T`
            8: E0301 expected `V`, found `Char`
        "#]],
    );
}

#[test]
fn a_bound_asks_for_a_result_of_its_type() {
    check_rendered(
        "
struct Row {}
impl Mul<Float> for Row { fn mul(self, other: Float) -> Float { other } }
fn doubled<T: Mul<Float>>(value: T) -> T { value * 2.0 }
print(doubled(Row {}))
print(Row {} * Row {})
",
        expect![[r#"
            error[E0401]: `Row` has a `Mul<Float>` with another result
             --> main.eld:4:7
              |
            3 | fn doubled<T: Mul<Float>>(value: T) -> T { value * 2.0 }
              |    ------- this asks for `Mul<Float>`
            4 | print(doubled(Row {}))
              |       ^^^^^^^ `doubled` requires that
              |
              = note: as a bound, `Mul<Float>` asks for a result of the type itself

            error[E0301]: expected `Float`, found `Row`
             --> main.eld:5:16
              |
            5 | print(Row {} * Row {})
              |              - ^^^^^^ this is a `Row`
              |              |
              |              this needs a `Float`
              |
              = note: `Row` implements `Mul<Float>`
              = help: write `impl Mul for Row`
        "#]],
    );
}

#[test]
fn a_wrong_index_is_one_error() {
    check_errors(
        "
struct S {}
impl Index<Int, Int> for S { fn index(self, key: Int) -> Int { key } }
impl Index<Range, Bool> for S { fn index(self, _: Range) -> Bool { true } }
fn a(s: S) { s[0] = 1 }
fn b(s: S) { s['c'] + 1 }
fn c(s: S) { s[1..] }
fn d(s: S, key) { s[key] }
fn e(s: S) -> String { s[0] }
fn f<T>(t: T) { t[0] }
fn g(xs: List<Int>) { xs.index(0) }
",
        expect![[r#"
            4: E0321 cannot assign to an index of a `S`
            5: E0401 cannot index `S` by a `Char`
            6: E0315 a range with an open end cannot be a key
            7: E0411 cannot tell which `Index` of `S` is meant
            8: E0301 expected `String`, found `Int`
            9: E0315 cannot index a `T`
            10: W0309 `index` gives the element at a position, and does not search
        "#]],
    );
}

#[test]
fn an_error_that_cannot_be_converted_says_how_it_could() {
    check_rendered(
        "
struct Own {}
trait Problem {}
fn a(r: Result<(), Int>) -> Result<(), Own> { Ok(r?) }
fn b(r: Result<(), Int>) -> Result<(), dyn Problem> { Ok(r?) }
fn c<E>(r: Result<(), Int>) -> Result<(), E> { Ok(r?) }
",
        expect![[r#"
            error[E0318]: `?` cannot return an `Err` of `Int` where the result is `Result<(), Own>`
             --> main.eld:3:51
              |
            3 | fn a(r: Result<(), Int>) -> Result<(), Own> { Ok(r?) }
              |                             ---------------       ^
              |                             |
              |                             the result is declared here
              |
              = help: convert the error, with `.map_err(…)?`, or let `?` do that: write `impl From<Int> for Own`

            error[E0318]: `?` cannot return an `Err` of `Int` where the result is `Result<(), dyn Problem>`
             --> main.eld:4:59
              |
            4 | fn b(r: Result<(), Int>) -> Result<(), dyn Problem> { Ok(r?) }
              |                             -----------------------       ^
              |                             |
              |                             the result is declared here
              |
              = help: convert the error, with `.map_err(…)?`, or let `?` do that: write `impl Problem for Int`

            error[E0318]: `?` cannot return an `Err` of `Int` where the result is `Result<(), E>`
             --> main.eld:5:52
              |
            5 | fn c<E>(r: Result<(), Int>) -> Result<(), E> { Ok(r?) }
              |                                -------------       ^
              |                                |
              |                                the result is declared here
              |
              = help: convert the error, with `.map_err(…)?`, or give `E` the bound `From<Int>`
        "#]],
    );
}

#[test]
fn arguments_that_grow_without_end_are_refused() {
    check_errors(
        "
trait Grows<T>: Grows<List<T>> {}
trait Next<T> { fn next(self, item: T) {} }
impl<T, S: Next<List<T>>> Next<T> for S {}
struct W<T> {}
impl<T: Mul<W<T>>> Mul<W<T>> for T { fn mul(self, _: W<T>) -> T { self } }
fn a() { 1.next(2) }
fn b(w: W<Int>) { 1 * w }
",
        expect![[r#"
            1: E0410 `Grows` is its own supertrait
            6: E0402 there is no end to the search for a `Next` of `Int`
            7: E0401 `Int` does not implement `Mul<W<Int>>`
        "#]],
    );
    let level = |n: usize| {
        format!(
            "trait T{}<A>: T{n}<(A, Int)> + T{n}<(A, Bool)> {{}}\n",
            n + 1
        )
    };
    let doubling = String::from_iter((0..40).map(level));
    check_errors(
        &format!("trait T0<A> {{}}\n{doubling}"),
        expect![[r#"
        9: E0410 `T8` requires too many traits
    "#]],
    );
}

#[test]
fn a_search_without_end_and_a_generic_operator_are_refused() {
    check_errors(
        "
trait P<T> { fn p(self) -> T }
impl<T, A: P<T>> P<List<T>> for A { fn p(self) -> List<T> { [] } }
fn lists() { print(1.p()) }
trait Q<T> { fn q(self) -> T }
impl<T, U, A: Q<T> + Q<U>> Q<(T, U)> for A { fn q(self) -> (T, U) { panic(\"\") } }
fn pairs() { print(1.q()) }
trait R<T> { fn r(self) -> T }
impl<T, A: R<List<T>>> R<T> for A { fn r(self) -> T { panic(\"\") } }
fn deeper() -> Int { 1.r() }
impl P<Int> for String { fn p(self) -> Int { 1 } }
fn either() { print(\"a\".p()) }
struct V {}
impl Mul<Int> for V { fn mul<T>(self, _: Int) -> List<T> { [] } }
impl<T> P<T> for dyn P<Int> { fn p(self) -> T { panic(\"\") } }
",
        expect![[r#"
            3: E0402 there is no end to the search for a `P` of `Int`
            6: E0402 there is no end to the search for a `Q` of `Int`
            9: E0402 there is no end to the search for a `R` of `Int`
            11: E0411 cannot tell which `P` of `String` is meant
            13: E0409 this does not match the signature of `Mul::mul`
            14: E0404 `dyn P<Int>` implements `P` already
        "#]],
    );
}

#[test]
fn a_sum_that_is_a_list_may_start_with_another_type() {
    check_errors(
        "
struct E {}
impl Add<E> for Int { fn add(self, _: E) -> List<Int> { [self] } }
impl Add<E> for List<Bool> { fn add(self, _: E) -> List<Int> { [self.len()] } }
let (a, b, e, flags) = (3, 2, E {}, [true])
let difference: List<Int> = (a - b) + e
let sum: List<Int> = a + b + e + [1]
let joined: List<Int> = flags + flags + e
let wrong: List<Int> = a + b + a
",
        expect![[r#"
            8: E0301 expected `List<Int>`, found `Int`
        "#]],
    );
}

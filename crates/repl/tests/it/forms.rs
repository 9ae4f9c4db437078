//! Generators, aliases, defaults and traits with parameters, from one input to the next.

use expect_test::expect;

use crate::inputs::check;

#[test]
fn an_iterator_keeps_its_place_and_ends_at_an_error() {
    check(
        r#"
fn halves(n: Int) -> Iter<Int> { 'all: for d in [2, 1, 0, 4] { yield n / d; continue 'all } }
let parts = halves(8)
parts.next()
fn halves() {}
parts.peek()
parts.to_list()
parts.next()
yield 1
"#,
        expect![[r#"
            → fn halves(n: Int) -> Iter<Int> { 'all: for d in [2, 1, 0, 4] { yield n / d; continue 'all } }
            halves: fn(Int) -> Iter<Int>
            → let parts = halves(8)
            parts: Iter<Int> = <iter>
            → parts.next()
            Some(4): Option<Int>
            → fn halves() {}
            halves: fn()
            → parts.peek()
            Some(8): Option<Int>
            → parts.to_list()
            E0603: division by zero
            → parts.next()
            None: Option<Int>
            → yield 1
            E0227: `yield` outside a function
        "#]],
    );
}

#[test]
fn an_iterator_never_reads_an_old_copy_of_a_waiting_variable() {
    check(
        r#"
let a = []
fn sizes() { loop { yield a.len() } }
let b = []
let make = || { yield b.len() }
let (first, second) = (sizes(), make())
a.push(()); b.push(())
(first.next(), second.next())
let c = []
let items = c.iter()
c.push(())
items.count()
"#,
        expect![[r#"
            → let a = []
            a: List<_> = []
            → fn sizes() { loop { yield a.len() } }
            sizes: fn() -> Iter<Int>
            → let b = []
            b: List<_> = []
            → let make = || { yield b.len() }
            make: fn() -> Iter<Int> = <fn>
            → let (first, second) = (sizes(), make())
            first: Iter<Int> = <iter>
            second: Iter<Int> = <iter>
            → a.push(()); b.push(())
            → (first.next(), second.next())
            (Some(1), Some(1)): (Option<Int>, Option<Int>)
            → let c = []
            c: List<_> = []
            → let items = c.iter()
            items: Iter<()> = <iter>
            → c.push(())
            → items.count()
            1: Int
        "#]],
    );
}

#[test]
fn a_default_runs_once_for_each_call_or_literal() {
    check(
        r#"
fn loud() -> Int { print("default"); 1 }
struct Stack<T> { items: List<T>, limit: Int = loud() }
let stack = Stack { items: [] }
stack.limit
let log = []
fn size(of: Int = log.len(), times: Int = 1) -> Int { of * times }
log.push(())
size(times: 5)
:doc size
:env
"#,
        expect![[r#"
            → fn loud() -> Int { print("default"); 1 }
            loud: fn() -> Int
            → struct Stack<T> { items: List<T>, limit: Int = loud() }
            struct Stack
            → let stack = Stack { items: [] }
            default
            stack: Stack<()> = Stack { items: [], limit: 1 }
            → stack.limit
            1: Int
            → let log = []
            log: List<_> = []
            → fn size(of: Int = log.len(), times: Int = 1) -> Int { of * times }
            size: fn(Int, Int) -> Int
            → log.push(())
            → size(times: 5)
            5: Int
            → :doc size
            fn size(of: Int = log.len(), times: Int = 1) -> Int
            → :env
            loud: fn() -> Int
            struct Stack
            stack: Stack<()> = Stack { items: [], limit: 1 }
            log: List<()> = [()]
            size: fn(Int, Int) -> Int
            it: Int = 5
        "#]],
    );
}

#[test]
fn an_alias_and_a_let_fn_are_seen_by_later_inputs() {
    check(
        r#"
struct Point { x: Int }
type Spot = Point
let fn steps(p: Spot) -> Int { if p.x == 0 { 0 } else { 1 + steps(Spot { x: p.x - 1 }) } }
:doc Spot
type Spot = String
let spot: Spot = "a"
steps(Point { x: 3 })
let fn last(x, n) { if n == 0 { x } else { last(x, n - 1) } }
last('c', 2)
"#,
        expect![[r#"
            → struct Point { x: Int }
            struct Point
            → type Spot = Point
            type Spot
            → let fn steps(p: Spot) -> Int { if p.x == 0 { 0 } else { 1 + steps(Spot { x: p.x - 1 }) } }
            steps: fn(Point) -> Int = <fn>
            → :doc Spot
            type Spot = Point

                x: Int
                fn Ord::cmp(self, other: Self) -> Ordering
                fn Display::to_string(self) -> String
            → type Spot = String
            type Spot
            → let spot: Spot = "a"
            spot: String = "a"
            → steps(Point { x: 3 })
            3: Int
            → let fn last(x, n) { if n == 0 { x } else { last(x, n - 1) } }
            last: fn(A, Int) -> A = <fn>
            → last('c', 2)
            'c': Char
        "#]],
    );
}

#[test]
fn a_type_gains_an_impl_for_each_list_of_arguments() {
    check(
        r#"
struct V { x: Int }
trait Sink<T> { fn put(self, item: T) -> String }
impl Sink<Int> for V { fn put(self, item: Int) -> String { "int" } }
fn older(v: V) { v.put(1) }
impl Sink<Bool> for V { fn put(self, item: Bool) -> String { "bool" } }
impl Sink<Int> for V { fn put(self, item: Int) -> String { "number" } }
let v = V { x: 2 }
(older(v), v.put(1), v.put(true))
v * 3
impl Mul<Int> for V { fn mul(self, other: Int) -> Int { self.x * other } }
v * 3
"#,
        expect![[r#"
            → struct V { x: Int }
            struct V
            → trait Sink<T> { fn put(self, item: T) -> String }
            trait Sink
            Sink::put: fn<Self: Sink<T>, T>(Self, T) -> String
            → impl Sink<Int> for V { fn put(self, item: Int) -> String { "int" } }
            W0201: unused variable `item`
            V::put: fn(V, Int) -> String
            → fn older(v: V) { v.put(1) }
            older: fn(V) -> String
            → impl Sink<Bool> for V { fn put(self, item: Bool) -> String { "bool" } }
            W0201: unused variable `item`
            V::put: fn(V, Bool) -> String
            → impl Sink<Int> for V { fn put(self, item: Int) -> String { "number" } }
            W0201: unused variable `item`
            V::put: fn(V, Int) -> String
            → let v = V { x: 2 }
            v: V = V { x: 2 }
            → (older(v), v.put(1), v.put(true))
            ("number", "number", "bool"): (String, String, String)
            → v * 3
            E0301: cannot multiply `V` by `Int`
            → impl Mul<Int> for V { fn mul(self, other: Int) -> Int { self.x * other } }
            V::mul: fn(V, Int) -> Int
            → v * 3
            6: Int
        "#]],
    );
}

#[test]
fn an_iterator_that_is_named_it_keeps_the_name() {
    check(
        "
let it = (1..4).iter()
it.next()
it.next()
let it = 1
(1..4).iter()
it.to_list()
it.len()
",
        expect![[r#"
            → let it = (1..4).iter()
            it: Iter<Int> = <iter>
            → it.next()
            Some(1): Option<Int>
            → it.next()
            Some(2): Option<Int>
            → let it = 1
            it: Int = 1
            → (1..4).iter()
            <iter>: Iter<Int>
            → it.to_list()
            [1, 2, 3]: List<Int>
            → it.len()
            3: Int
        "#]],
    );
}

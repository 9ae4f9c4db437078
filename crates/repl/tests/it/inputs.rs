//! What one input sees of those before it.

use expect_test::{Expect, expect};
use repl::Config;

use crate::memory::Memory;

/// Each line is an input.
pub(crate) fn check(inputs: &str, expect: Expect) {
    let memory = Memory::with_files(&[
        (
            "double.eld",
            "trait Double { fn double(self) -> Int }\nimpl Double for Int { fn double(self) -> Int { self * 2 } }",
        ),
        (
            "log.eld",
            "let log = []\nprint(\"loaded\")\n## Adds a line.\nfn note(line) { log.push(line) }",
        ),
        (
            "m.eld",
            "pub let none = []\npub trait Half { fn half(self) -> Int }",
        ),
        ("point.eld", "struct P {}"),
        (
            "half.eld",
            "use m::Half\nimpl Half for Int { fn half(self) -> Int { self / 2 } }",
        ),
    ]);
    let mut repl = memory.repl(Config::default());
    let mut transcript = String::new();
    for input in inputs.trim().lines() {
        transcript += &format!("→ {input}\n{}", memory.converse(&mut repl, input));
    }
    if let Some(saved) = memory.state().files.get("saved.eld") {
        transcript += &format!("saved.eld:\n{saved}");
    }
    expect.assert_eq(&transcript);
}

#[test]
fn an_open_variable_waits_for_a_use_that_settles_it() {
    check(
        r#"
let xs = []
xs
xs.push(1); xs.push("a")
xs.push("a");
xs.push(1)
xs
let mut best = (None, Set::new())
fn improve() -> () { best.1.insert('c'); best = (Some(1.5), best.1) }
improve(); best
let c = []; print(1); c
c.push(2); c
"#,
        expect![[r#"
            → let xs = []
            xs: List<_> = []
            → xs
            []: List<_>
            → xs.push(1); xs.push("a")
            E0301: expected `Int`, found `String`
            → xs.push("a");
            → xs.push(1)
            E0301: expected `String`, found `Int`
            → xs
            ["a"]: List<String>
            → let mut best = (None, Set::new())
            best: (Option<_>, Set<_>) = (None, Set[])
            → fn improve() -> () { best.1.insert('c'); best = (Some(1.5), best.1) }
            improve: fn()
            → improve(); best
            (Some(1.5), Set['c']): (Option<Float>, Set<Char>)
            → let c = []; print(1); c
            1
            c: List<_> = []
            []: List<_>
            → c.push(2); c
            [2]: List<Int>
        "#]],
    );
}

#[test]
fn a_waiting_variable_keeps_its_bounds() {
    check(
        r#"
let m = [:]
m[1.5] = 1
m['c'] = 1; m
trait T {}; struct W<X: T> { items: List<X> }
let w = W { items: [] }
w.items.push(1)
impl T for Char {}
(w.items.len(), w == w)
w.items.push('c'); w
"#,
        expect![[r#"
            → let m = [:]
            m: Map<_, _> = [:]
            → m[1.5] = 1
            E0401: `Float` cannot be the key of a map
            → m['c'] = 1; m
            ['c': 1]: Map<Char, Int>
            → trait T {}; struct W<X: T> { items: List<X> }
            trait T
            struct W
            → let w = W { items: [] }
            w: W<_> = W { items: [] }
            → w.items.push(1)
            E0401: `Int` does not implement `T`
            → impl T for Char {}
            → (w.items.len(), w == w)
            (0, true): (Int, Bool)
            → w.items.push('c'); w
            W { items: ['c'] }: W<Char>
        "#]],
    );
}

#[test]
fn looking_at_a_waiting_variable_does_not_settle_it() {
    check(
        r#"
let xs = []
xs.len()
let n = xs.len(); let first = xs.get(0)
xs.map(|x| f"{x}")
xs.push(1); xs
let m = [:]
print(m)
m["a"] = 1; m
let mut best = None
best.is_none()
best = Some(3); best
struct Stack<T> { items: List<T> }; let s = Stack { items: [] }; print(s)
s.items.push(1); s
"#,
        expect![[r#"
            → let xs = []
            xs: List<_> = []
            → xs.len()
            0: Int
            → let n = xs.len(); let first = xs.get(0)
            n: Int = 0
            first: Option<()> = None
            → xs.map(|x| f"{x}")
            []: List<String>
            → xs.push(1); xs
            [1]: List<Int>
            → let m = [:]
            m: Map<_, _> = [:]
            → print(m)
            [:]
            → m["a"] = 1; m
            ["a": 1]: Map<String, Int>
            → let mut best = None
            best: Option<_> = None
            → best.is_none()
            true: Bool
            → best = Some(3); best
            Some(3): Option<Int>
            → struct Stack<T> { items: List<T> }; let s = Stack { items: [] }; print(s)
            Stack { items: [] }
            struct Stack
            s: Stack<_> = Stack { items: [] }
            → s.items.push(1); s
            Stack { items: [1] }: Stack<Int>
        "#]],
    );
}

#[test]
fn what_mentions_a_waiting_variable_waits_with_it() {
    check(
        r#"
let xs = []
let size = || xs.len()
fn add(x) { xs.push(x) }
fn is_empty() -> Bool { size() == 0 }
let alias = xs
(size(), is_empty())
add("a")
(size(), is_empty(), alias)
[]
it.push(1); it
"#,
        expect![[r#"
            → let xs = []
            xs: List<_> = []
            → let size = || xs.len()
            size: fn() -> Int = <fn>
            → fn add(x) { xs.push(x) }
            add: fn(())
            → fn is_empty() -> Bool { size() == 0 }
            is_empty: fn() -> Bool
            → let alias = xs
            alias: List<_> = []
            → (size(), is_empty())
            (0, true): (Int, Bool)
            → add("a")
            → (size(), is_empty(), alias)
            (1, false, ["a"]): (Int, Bool, List<String>)
            → []
            []: List<_>
            → it.push(1); it
            [1]: List<Int>
        "#]],
    );
}

#[test]
fn an_open_function_waits_too() {
    check(
        r#"
:type |x| x
:type None
let id = |x| x
id(1)
id("a")
let add = |a, b| a + b
add(true, true)
add(1.5, 2.0)
[].sum()
"#,
        expect![[r#"
            → :type |x| x
            fn(A) -> A
            → :type None
            Option<_>
            → let id = |x| x
            id: fn(A) -> A = <fn>
            → id(1)
            1: Int
            → id("a")
            E0301: expected `Int`, found `String`
            → let add = |a, b| a + b
            add: fn(A, A) -> A = <fn>
            → add(true, true)
            E0401: cannot use `+` on `Bool`
            → add(1.5, 2.0)
            3.5: Float
            → [].sum()
            0: Int
        "#]],
    );
}

#[test]
fn a_variable_that_cannot_be_copied_keeps_the_default() {
    check(
        r#"
let a = { print(1); [] }
let nested = [[]]
nested.push([])
nested[0].push(1)
nested
let sums = []
sums.push(sums.sum()); sums
let hooks: List<fn() -> Int> = []; let xs = []
hooks.push(|| xs.len())
xs.push(1)
let ys = []; let mut zs = []
zs = ys
zs.push(1)
"#,
        expect![[r#"
            → let a = { print(1); [] }
            1
            a: List<()> = []
            → let nested = [[]]
            nested: List<List<_>> = [[]]
            → nested.push([])
            → nested[0].push(1)
            E0301: expected `()`, found `Int`
            → nested
            [[], []]: List<List<()>>
            → let sums = []
            sums: List<_> = []
            → sums.push(sums.sum()); sums
            [0]: List<Int>
            → let hooks: List<fn() -> Int> = []; let xs = []
            hooks: List<fn() -> Int> = []
            xs: List<_> = []
            → hooks.push(|| xs.len())
            → xs.push(1)
            E0301: expected `()`, found `Int`
            → let ys = []; let mut zs = []
            ys: List<_> = []
            zs: List<_> = []
            → zs = ys
            → zs.push(1)
            E0301: expected `()`, found `Int`
        "#]],
    );
}

#[test]
fn a_copy_means_what_its_original_did() {
    check(
        r#"
struct Bag<T> { size: Int, items: List<T> }; let n = 1
let bag = Bag { size: n, items: [] }
let xs = []
let add = |x| { xs.push(x); max(xs.len(), n) }
struct Bag {}; let n = "n"; let xs = 0; fn max() {}
bag.items.push('a'); bag
(add(1.5), add(2.5), xs)
"#,
        expect![[r#"
            → struct Bag<T> { size: Int, items: List<T> }; let n = 1
            struct Bag
            n: Int = 1
            → let bag = Bag { size: n, items: [] }
            bag: Bag<_> = Bag { size: 1, items: [] }
            → let xs = []
            xs: List<_> = []
            → let add = |x| { xs.push(x); max(xs.len(), n) }
            add: fn(_) -> Int = <fn>
            → struct Bag {}; let n = "n"; let xs = 0; fn max() {}
            struct Bag
            n: String = "n"
            xs: Int = 0
            max: fn()
            → bag.items.push('a'); bag
            Bag { size: 1, items: ['a'] }: Bag<Char>
            → (add(1.5), add(2.5), xs)
            (1, 2, 0): (Int, Int, Int)
        "#]],
    );
}

#[test]
fn a_failed_input_settles_what_it_has_changed() {
    check(
        r#"
let xs = []
let a = 1; xs.push(a); xs[9]
(xs, a)
xs
"#,
        expect![[r#"
            → let xs = []
            xs: List<_> = []
            → let a = 1; xs.push(a); xs[9]
            E0605: index 9 is out of range for a list of length 1
            → (xs, a)
            E0201: unknown name `a`
            → xs
            [1]: List<Int>
        "#]],
    );
}

#[test]
fn commands_know_a_copy_by_its_original() {
    check(
        r#"
:load log.eld
let later = 1
use m; note(m::none.len())
:doc note
:env
fn note() {}
print(log)
:save saved.eld
"#,
        expect![[r#"
            → :load log.eld
            loaded
            log: List<_> = []
            note: fn(())
            → let later = 1
            later: Int = 1
            → use m; note(m::none.len())
            → :doc note
            fn note(line: Int)
            Adds a line.
            → :env
            log: List<Int> = [0]
            note: fn(Int)
            later: Int = 1
            use m
            → fn note() {}
            note: fn()
            → print(log)
            [0]
            → :save saved.eld
            saved 5 inputs to `saved.eld`
            saved.eld:
            let log = []
            print("loaded")
            ## Adds a line.
            fn note1(line) { log.push(line) }
            let later = 1
            use m; note1(m::none.len())
            fn note() {}
            print(log)
        "#]],
    );
}

#[test]
fn a_trait_or_an_impl_can_be_loaded_twice() {
    check(
        r#"
:load double.eld
:load double.eld
3.double()
:load half.eld
:load half.eld
4.half()
"#,
        expect![[r#"
            → :load double.eld
            trait Double
            Double::double: fn<Self: Double>(Self) -> Int
            Int::double: fn(Int) -> Int
            → :load double.eld
            trait Double
            Double::double: fn<Self: Double>(Self) -> Int
            Int::double: fn(Int) -> Int
            → 3.double()
            6: Int
            → :load half.eld
            Int::half: fn(Int) -> Int
            → :load half.eld
            Int::half: fn(Int) -> Int
            → 4.half()
            2: Int
        "#]],
    );
}

#[test]
fn an_error_tells_apart_the_types_of_two_loads() {
    check(
        r#"
:load point.eld
let p = P {}
:load point.eld
p == P {}
"#,
        expect![[r#"
            → :load point.eld
            struct P
            → let p = P {}
            p: P = P {}
            → :load point.eld
            struct P
            → p == P {}
            E0301: cannot compare `P@point.eld (older)` with `P@point.eld`
        "#]],
    );
}

#[test]
fn an_impl_that_is_defined_again_holds_for_older_code() {
    check(
        r#"
struct P {}; trait Name { fn name(self) -> String }
impl Name for P { fn name(self) -> String { "old" } }
fn greet(p: P) { p.name() }; greet(P {})
impl Name for P { fn name(self) -> String { "new" } }
greet(P {})
impl Name for P { fn name(self) -> String { 1 } }
impl Name for P { fn name(self) -> String { "failed" } }; panic(greet(P {}))
greet(P {})
"#,
        expect![[r#"
            → struct P {}; trait Name { fn name(self) -> String }
            struct P
            trait Name
            Name::name: fn<Self: Name>(Self) -> String
            → impl Name for P { fn name(self) -> String { "old" } }
            P::name: fn(P) -> String
            → fn greet(p: P) { p.name() }; greet(P {})
            greet: fn(P) -> String
            "old": String
            → impl Name for P { fn name(self) -> String { "new" } }
            P::name: fn(P) -> String
            → greet(P {})
            "new": String
            → impl Name for P { fn name(self) -> String { 1 } }
            E0301: expected `String`, found `Int`
            → impl Name for P { fn name(self) -> String { "failed" } }; panic(greet(P {}))
            E0601: failed
            → greet(P {})
            "new": String
        "#]],
    );
}

#[test]
fn the_impls_of_a_failed_input_go_with_its_names() {
    check(
        r#"
struct P { x: Int }; let texts: List<fn() -> String> = []
texts.push(|| f"{P { x: 0 }}"); panic("a"); impl Display for P { fn to_string(self) -> String { "y" } }
P { x: 1 }
texts[0]()
impl P { fn get(self) -> Int { 1 } }; panic("b")
P { x: 1 }.get()
impl Display for P { fn to_string(self) -> String { panic("c") } }; P { x: 2 }
P { x: 3 }
impl Display for P { fn to_string(self) -> String { "z" } }
P { x: 4 }
"#,
        expect![[r#"
            → struct P { x: Int }; let texts: List<fn() -> String> = []
            struct P
            texts: List<fn() -> String> = []
            → texts.push(|| f"{P { x: 0 }}"); panic("a"); impl Display for P { fn to_string(self) -> String { "y" } }
            E0601: a
            → P { x: 1 }
            P { x: 1 }: P
            → texts[0]()
            "y": String
            → impl P { fn get(self) -> Int { 1 } }; panic("b")
            E0601: b
            → P { x: 1 }.get()
            E0311: `P` has no method `get`
            → impl Display for P { fn to_string(self) -> String { panic("c") } }; P { x: 2 }
            E0601: c
            → P { x: 3 }
            P { x: 3 }: P
            → impl Display for P { fn to_string(self) -> String { "z" } }
            P::to_string: fn(P) -> String
            → P { x: 4 }
            z: P
        "#]],
    );
}

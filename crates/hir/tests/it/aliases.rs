//! Type aliases.

use expect_test::expect;

use crate::{check, check_clean, check_tree, load, show};

#[test]
fn an_alias_is_expanded_where_it_is_used() {
    check_tree(
        "fn f(_: Grid<Int>) {}
type Grid<T> = List<Row<T>>
type Row<T> = List<T>",
        expect![[r#"
            Module
            ├─ Function f
            │  ├─ param: pat0 Wildcard
            │  │  └─ Type List
            │  │     └─ Type List
            │  │        └─ Type Int
            │  └─ body:  #0 Block
            ├─ Alias Grid
            │  ├─ TypeParam T
            │  └─ Type List
            │     └─ Type List
            │        └─ Type T (2:11)
            └─ Alias Row
               ├─ TypeParam T
               └─ Type List
                  └─ Type T (3:10)
        "#]],
    );
}

#[test]
fn a_literal_a_pattern_and_a_path_keep_the_arguments() {
    check_tree(
        "type Outcome<T> = Result<T, String>
type Names = List<String>
let Outcome::Ok(_) = Outcome::Ok(Names::new()) else { loop {} }",
        expect![[r#"
            Module
            ├─ Alias Outcome
            │  ├─ TypeParam T
            │  └─ Type Result (prelude)
            │     ├─ Type T (1:14)
            │     └─ Type String
            ├─ Alias Names
            │  └─ Type List
            │     └─ Type String
            └─ VariableDef
               ├─ pat: pat2 Tuple
               └─ #8 Match (from let else)
                  ├─ #3 Call
                  │  ├─ #0 VariableRef Outcome::Ok (prelude)
                  │  │  └─ alias: type2 Type Result (prelude)
                  │  │     ├─ type0 Type _
                  │  │     └─ type1 Type String
                  │  └─ #2 Call
                  │     └─ #1 Associated new
                  │        └─ type4 Type List
                  │           └─ type3 Type String
                  ├─ Arm
                  │  ├─ pat1 Variant Ok (prelude)
                  │  │  ├─ pat0 Wildcard
                  │  │  └─ alias: type7 Type Result (prelude)
                  │  │     ├─ type5 Type _
                  │  │     └─ type6 Type String
                  │  └─ #7 Tuple ()
                  └─ Arm
                     ├─ pat3 Wildcard
                     └─ #6 Block
                        └─ tail: #5 Loop
                           └─ #4 Block
        "#]],
    );
    check_tree(
        "struct Cell<T> { value: T }
type Count = Cell<Int>
Count { value: 1 }",
        expect![[r#"
            Module
            ├─ Struct Cell
            │  ├─ TypeParam T
            │  └─ Field value
            │     └─ Type T (1:13)
            ├─ Alias Count
            │  └─ Type Cell (1:8)
            │     └─ Type Int
            └─ #1 Struct Cell (1:8)
               ├─ value: #0 Literal 1
               └─ alias: type1 Type Cell (1:8)
                  └─ type0 Type Int
        "#]],
    );
}

#[test]
fn an_alias_may_be_nested_imported_and_implemented() {
    check_clean(
        "
use shapes::{Dot, Many}
use shapes
struct P {}
type Q = P
impl Q { fn new() -> Self { Q {} } }
fn f(dots: Many<Dot>) -> shapes::Many<Dot> {
    let same: Local = dots
    type Local = List<Dot>
    same
}
print((Dot { x: 1 }, shapes::Dot { x: 2 }))
# file: shapes.eld
struct Point { x: Int }
pub type Dot = Point
pub type Many<T> = List<T>",
    );
}

#[test]
fn a_cycle_is_one_error() {
    check(
        "fn f(_: Outer, _: B) {}
type Outer = (A, B)
type A = List<B>
type B = fn(A) -> B
type Own = Own
Own::new()
Own { x: 1 }",
        expect![[r#"
            E0226 «A» the alias `A` mentions itself
              help: a type that holds itself is a struct or an enum
            E0226 «Own» the alias `Own` mentions itself
              help: a type that holds itself is a struct or an enum
        "#]],
    );
    check(
        "use other::B
pub type A = List<B>
# file: other.eld
use main::A
pub type B = Set<A>",
        expect![[r#"
            E0226 «A» the alias `A` mentions itself
              help: a type that holds itself is a struct or an enum
        "#]],
    );
}

#[test]
fn mistakes() {
    check(
        "
use Light::Red
use m::Hidden
enum Colour { Red }
type Light = Colour
type Pair<T> = (T, T)
type Sorted<T: Ord> = List<T>
type Unknown = List<Strng>
type Open = List<_>
type Shown = Display
type Colour = Int
fn f(_: Pair, _: Light<Int>, _: Unknown, _: dyn Light) {}
impl Pair<Int> {}
print((Light, Light {}, Pair {}))
match 1 { Light::Blue => 1 }
# file: m.eld
type Hidden = Int",
        expect![[r#"
            E0207 «Red» expected a module or an enum, found type alias `Light`
              help: a `use` cannot look through an alias; name the enum itself
            E0203 «Hidden» type alias `Hidden` is private to its module
              fixed: pub type Hidden = Int
            E0226 «Ord» the parameter of an alias cannot have a bound
              help: write the bound on the functions that need it
            E0201 «Strng» unknown type `Strng`
              fixed: type Unknown = List<String>
            E0219 «_» `_` is not allowed in the types of an item
              help: write the type; a free function may also leave the whole annotation out
            E0207 «Display» expected a type, found trait `Display`
              help: for any value that implements it, write `dyn Display`, or add a type parameter `<T: Display>`
            E0204 «Colour» the name `Colour` is defined twice: defined again here
            E0208 «Pair» `Pair` takes 1 type argument: found no arguments
              help: write `Pair<…>`
            E0208 «Light<Int>» `Light` takes no type arguments: found 1 argument
            E0207 «Light» expected a trait, found type alias `Light`
              help: only a type can have an alias
            E0221 «Pair<Int>» cannot add methods to `Pair<Int>` without a trait: not a struct or an enum of this program
              help: declare a trait with the methods, and write `impl YourTrait for Pair<Int>`
            E0207 «Light» expected a value, found type alias `Light`
              help: name something in it with `Light::…`
            E0207 «Light» expected a struct or a variant, found type alias `Light`
            E0207 «Pair» expected a struct or a variant, found type alias `Pair`
            E0202 «Blue» enum `Colour` has no variant `Blue`
        "#]],
    );
}

#[test]
fn a_glob_cannot_look_through_an_alias() {
    check(
        "enum E { A }\ntype F = E\nuse F::*",
        expect![[r#"
        E0207 «F::*» expected a module or an enum, found type alias `F`
          help: a `use` cannot look through an alias; name the enum itself
    "#]],
    );
}

#[test]
fn doubling_ends_in_one_error() {
    let doubled = (1..100).map(|n| format!("type T{n} = (T{0}, T{0})\n", n - 1));
    check(
        &format!(
            "type T0 = Int\n{}fn f(_: T99) {{}}",
            String::from_iter(doubled)
        ),
        expect![[r#"
            E0226 «T9» this alias stands for too large a type: written out, it has more than 1000 parts
              help: make a struct of some of them
        "#]],
    );
    let nested = format!("{}Int{}", "Two<".repeat(100), ">".repeat(100));
    let (program, added) = load(&format!("type Two<T> = (T, T)\nfn f(_: {nested}) {{}}"));
    let errors = show(&program, &added.diagnostics);
    assert_eq!(errors.matches("too large").count(), 1, "{errors}");
}

#[test]
fn a_long_chain_is_followed() {
    let links = String::from_iter((0..3_000).map(|n| format!("type T{n} = T{}\n", n + 1)));
    check_clean(&format!("fn f(_: T0) {{}}\n{links}type T3000 = Int"));
    check(
        &format!("{links}type T3000 = T1500"),
        expect![[r#"
        E0226 «T1500» the alias `T1500` mentions itself
          help: a type that holds itself is a struct or an enum
    "#]],
    );
}

//! Traits with parameters, and the names that the prelude has for them.

use expect_test::expect;

use crate::{check, check_clean, check_tree};

#[test]
fn a_method_counts_the_parameters_of_its_trait_first() {
    check_tree(
        "trait Sink<T>: Mul<List<T>> { fn put<U: Sink<V>, V>(self, a: T, b: dyn Sink<U>) }",
        expect![[r#"
            Module
            └─ Trait Sink
               ├─ TypeParam T
               ├─ super: Trait Mul (prelude)
               │  └─ Type List
               │     └─ Type T (1:12)
               └─ Function put
                  ├─ TypeParam U
                  │  └─ Trait Sink (1:7)
                  │     └─ Type V (1:50)
                  ├─ TypeParam V
                  ├─ param: pat0 Bind self local0
                  │  └─ Type Self
                  ├─ param: pat1 Bind a local1
                  │  └─ Type T (1:12)
                  ├─ param: pat2 Bind b local2
                  │  └─ Dyn Sink (1:7)
                  │     └─ Type U (1:38)
                  └─ ret:   Type ()
        "#]],
    );
}

#[test]
fn self_may_be_an_argument() {
    check_tree(
        "struct V {}
impl Mul<Self> for V {}
trait Scaled: Mul<Self> {}",
        expect![[r#"
            Module
            ├─ Struct V
            ├─ Impl
            │  ├─ of:  Trait Mul (prelude)
            │  │  └─ Type V (1:8)
            │  └─ for: Type V (1:8)
            └─ Trait Scaled
               └─ super: Trait Mul (prelude)
                  └─ Type Self
        "#]],
    );
}

#[test]
fn arguments_are_counted() {
    check(
        "
trait Parser<T> { fn parse(self) -> T }
fn f<A: Parser, B: Ord<Int>, C: Mul, D: Mul<Int>, E: Mul<Int, Int>>(_: dyn Parser<A, B>) {}
impl Parser for Int {}
impl Parser<Int> for Self {}
trait Twice<T> { fn m<T>(self) }
Parser::parse(1)",
        expect![[r#"
            E0208 «Parser» `Parser` takes 1 type argument: found no arguments
              help: write `Parser<…>`
            E0208 «Ord<Int>» `Ord` takes no type arguments: found 1 argument
            E0208 «Mul<Int, Int>» `Mul` takes 1 type argument: found 2 arguments
              help: write `Mul<…>`
            E0208 «Parser<A, B>» `Parser` takes 1 type argument: found 2 arguments
              help: write `Parser<…>`
            E0208 «Parser» `Parser` takes 1 type argument: found no arguments
              help: write `Parser<…>`
            E0222 «Self» `Self` outside the methods of an `impl` or a trait
              help: write the type's name
            E0204 «T» there is already a type parameter `T`
        "#]],
    );
}

#[test]
fn a_program_may_use_the_names_of_the_prelude() {
    check_clean(
        "
use own::*
use Index::at
use Token::*
enum Token { Iter(Int), Bytes { count: Int } }
impl From for Int {}
match Iter(at()) { Iter(n) | Bytes { count: n } => print(n) }
# file: own.eld
pub trait From {}
# file: Index.eld
pub fn at() { 1 }",
    );
    check(
        "use List::new",
        expect![[r#"
        E0202 «new» type `List` has no variant `new`
          help: a pattern cannot name a constant or a function; compare in a guard: `x if x == …`
    "#]],
    );
}

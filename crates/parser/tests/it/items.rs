use expect_test::expect;

use crate::{check, check_errors};

#[test]
fn variables() {
    check(
        &["pub let mut a: Int = 1", "let one = 1 let two = one"],
        expect![[r#"
            VariableDef[pub let mut a : PathType[Int] = 1]
            VariableDef[let one = 1] VariableDef[let two = one]
        "#]],
    );
}

#[test]
fn functions() {
    check(
        &[
            "pub fn f<T: A + B, U>(a: T, mut b, (c, d)) -> T { a }",
            "fn native(a: Int) -> Int fn next()",
        ],
        expect![[r#"
            FnDef[pub fn f TypeParamList[< TypeParam[T : A + B] , TypeParam[U] >] ParamList[( Param[a : PathType[T]] , Param[mut b] , Param[TuplePattern[( c , d )]] )] ReturnType[-> PathType[T]] Block[{ a }]]
            FnDef[fn native ParamList[( Param[a : PathType[Int]] )] ReturnType[-> PathType[Int]]] FnDef[fn next ParamList[( )]]
        "#]],
    );
}

#[test]
fn structs_and_enums() {
    check(
        &[
            "pub struct P<T> { x: T, y: T\n z: T }",
            "struct Opaque",
            "enum E { A, B(Int, T)\n C { x: Int } }",
        ],
        expect![[r#"
            StructDef[pub struct P TypeParamList[< TypeParam[T] >] { FieldDef[x : PathType[T]] , FieldDef[y : PathType[T]] FieldDef[z : PathType[T]] }]
            StructDef[struct Opaque]
            EnumDef[enum E { Variant[A] , Variant[B ( PathType[Int] , PathType[T] )] Variant[C { FieldDef[x : PathType[Int]] }] }]
        "#]],
    );
}

#[test]
fn traits_and_impls() {
    check(
        &[
            "trait S: A + b::B { fn f(self)\n fn g(mut self, a: Int) { } }",
            "impl<T> m::Show for List<T> { pub fn f() { } }",
            "impl P { }",
        ],
        expect![[r#"
            TraitDef[trait S : A + b::B { FnDef[fn f ParamList[( SelfParam[self] )]] FnDef[fn g ParamList[( SelfParam[mut self] , Param[a : PathType[Int]] )] Block[{ }]] }]
            ImplDef[impl TypeParamList[< TypeParam[T] >] m::Show for PathType[List TypeArgList[< PathType[T] >]] { FnDef[pub fn f ParamList[( )] Block[{ }]] }]
            ImplDef[impl PathType[P] { }]
        "#]],
    );
}

#[test]
fn imports() {
    check(
        &["use a::b as c", "use a::*\nuse a::{self, b::{c}, d as e,}"],
        expect![[r#"
            UseDecl[use UseTree[a::b as c]]
            UseDecl[use UseTree[a :: *]] UseDecl[use UseTree[a :: { UseTree[self] , UseTree[b :: { UseTree[c] }] , UseTree[d as e] , }]]
        "#]],
    );
}

#[test]
fn fixities() {
    check(
        &["infix 8 plus infixr 1 to nonfix plus"],
        expect![[r#"
        FixityDecl[infix 8 plus] FixityDecl[infixr 1 to] FixityDecl[nonfix plus]
    "#]],
    );
}

#[test]
fn test_is_a_keyword_only_before_a_string() {
    check(
        &[
            r#"test "adds" { }"#,
            r#"let test = 1 test "x" { }"#,
            "test(1)",
        ],
        expect![[r#"
            TestDef[test "adds" Block[{ }]]
            VariableDef[let test = 1] TestDef[test "x" Block[{ }]]
            CallExpr[test ArgList[( 1 )]]
        "#]],
    );
}

#[test]
fn types() {
    check(
        &[
            "let a: Map<K, List<List<V>>>= 1",
            "let f: fn(A, (B), (), (C, _)) -> dyn m::T = 1",
        ],
        expect![[r#"
            VariableDef[let a : PathType[Map TypeArgList[< PathType[K] , PathType[List TypeArgList[< PathType[List TypeArgList[< PathType[V] >]] >]] >]] = 1]
            VariableDef[let f : FnType[fn ( PathType[A] , ParenType[( PathType[B] )] , TupleType[( )] , TupleType[( PathType[C] , InferType[_] )] ) ReturnType[-> DynType[dyn m::T]]] = 1]
        "#]],
    );
}

#[test]
fn forms_that_are_refused() {
    check_errors(
        &[
            "infix 10 plus",
            "infix plus",
            "pub impl P { }",
            "pub 1",
            "fn f(a, self) { }",
            "struct Meters(Float)",
            "trait Source {\n  type Item\n  fn next(self) -> Item\n}",
            "impl Source for P { type Item = Int; fn next(self) { } }",
            "type Id",
            "let mut fn f() { }",
            "let fn f<T>(x: T) { }",
            "let fn f(self) { }",
            "let fn f(a: Int = 1 + 2, b) { }",
            "let fn f()",
            "fn f(where: Int) { }",
            r#"fn f() { test "a" { } }"#,
            "let type = 1\nprint(type)",
            "let in = 1",
            "struct P { in: Int }",
        ],
        expect![[r#"
            infix 10 plus
              1:7 E0113 an operator's level goes from 1 to 9 [`||` is at 1, `==` at 3, `+` at 8 and `*` at 9]
            infix plus
              1:7 E0101 expected a level from 1 to 9, found a name
            pub impl P { }
              1:1 E0112 `impl` cannot be `pub`
              fixed:  impl P { }
            pub 1
              1:5 E0101 expected `fn`, `struct`, `enum`, `trait`, `type` or `let`, found a number
            fn f(a, self) { }
              1:9 E0112 `self` must be the first parameter
            struct Meters(Float)
              1:14 E0114 a struct's fields need names [write `struct Meters { value: Float }`, or an enum with one variant]
            trait Source {⏎  type Item⏎  fn next(self) -> Item⏎}
              2:3 E0114 there are no associated types [give the trait a parameter: `trait Source<Item> { … }` and `impl Source<Int> for …`]
            impl Source for P { type Item = Int; fn next(self) { } }
              1:21 E0114 there are no associated types [give the trait a parameter: `trait Source<Item> { … }` and `impl Source<Int> for …`]
            type Id
              1:8 E0101 expected `=` and a type
            let mut fn f() { }
              1:5 E0112 a `let fn` cannot be `mut`
              fixed: let  fn f() { }
            let fn f<T>(x: T) { }
              1:9 E0112 a `let fn` cannot have type parameters [declare a generic function with `fn` alone]
            let fn f(self) { }
              1:10 E0112 a `let fn` cannot take `self` [inside a method, it can use `self` as any closure can]
            let fn f(a: Int = 1 + 2, b) { }
              1:17 E0118 a closure's parameter cannot have a default [declare a function with `fn`]
            let fn f()
              1:11 E0101 expected `{` after `)`
            fn f(where: Int) { }
              1:6 E0107 `where` is reserved for future use, so it cannot be a name [choose another name, such as `where_`]
            fn f() { test "a" { } }
              1:10 E0112 a `test` must be at the top level of its file
            let type = 1⏎print(type)
              1:5 E0107 `type` is a keyword, so it cannot be a name [choose another name, such as `type_`]
            let in = 1
              1:5 E0107 `in` is a keyword, so it cannot be a name [choose another name, such as `in_`]
            struct P { in: Int }
              1:12 E0101 expected a field, found `in`
        "#]],
    );
}

#[test]
fn aliases_trait_arguments_and_defaults() {
    check(
        &[
            "pub type Grid<T> = List<T> type Id = Int",
            "trait Parser<T>: From<T> + Eq { }",
            "impl<T: Into<T>> Index<(T, fn() -> T), List<T>> for P { }",
            "let a: dyn Parser<Int>= b",
            "fn f(a: Int = 1, b: List<Int>= []) { }",
            "struct P {\n  type: Int = 1\n  yield: Int\n}",
            "pub let fn walk(a) -> Int { a } walk",
        ],
        expect![[r#"
            TypeAlias[pub type Grid TypeParamList[< TypeParam[T] >] = PathType[List TypeArgList[< PathType[T] >]]] TypeAlias[type Id = PathType[Int]]
            TraitDef[trait Parser TypeParamList[< TypeParam[T] >] : From TypeArgList[< PathType[T] >] + Eq { }]
            ImplDef[impl TypeParamList[< TypeParam[T : Into TypeArgList[< PathType[T] >]] >] Index TypeArgList[< TupleType[( PathType[T] , FnType[fn ( ) ReturnType[-> PathType[T]]] )] , PathType[List TypeArgList[< PathType[T] >]] >] for PathType[P] { }]
            VariableDef[let a : DynType[dyn Parser TypeArgList[< PathType[Int] >]] = b]
            FnDef[fn f ParamList[( Param[a : PathType[Int] = 1] , Param[b : PathType[List TypeArgList[< PathType[Int] >]] = ListExpr[[ ]]] )] Block[{ }]]
            StructDef[struct P { FieldDef[type : PathType[Int] = 1] FieldDef[yield : PathType[Int]] }]
            VariableDef[pub let fn walk ClosureExpr[ParamList[( Param[a] )] ReturnType[-> PathType[Int]] Block[{ a }]]] walk
        "#]],
    );
}

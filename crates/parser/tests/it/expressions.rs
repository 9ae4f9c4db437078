use expect_test::expect;

use crate::{check, check_errors};

#[test]
fn precedence() {
    check(
        &[
            "a || b && c == d | e ^ f & g << h + i * j",
            "a * b + c >> d & e ^ f | g < h && i || j",
            "1 - 2 - 3",
            "-a.b()? as Float * !c",
            "a = b += 1..n + 1",
            "x as Int < y",
        ],
        expect![[r#"
            InfixExpr[a || InfixExpr[b && InfixExpr[c == InfixExpr[d | InfixExpr[e ^ InfixExpr[f & InfixExpr[g << InfixExpr[h + InfixExpr[i * j]]]]]]]]]
            InfixExpr[InfixExpr[InfixExpr[InfixExpr[InfixExpr[InfixExpr[InfixExpr[InfixExpr[InfixExpr[a * b] + c] >> d] & e] ^ f] | g] < h] && i] || j]
            InfixExpr[InfixExpr[1 - 2] - 3]
            InfixExpr[CastExpr[PrefixExpr[- TryExpr[MethodCallExpr[a . b ArgList[( )]] ?]] as PathType[Float]] * PrefixExpr[! c]]
            AssignExpr[a = AssignExpr[b += RangeExpr[1 .. InfixExpr[n + 1]]]]
            InfixExpr[CastExpr[x as PathType[Int]] < y]
        "#]],
    );
}

#[test]
fn named_operators_bind_loosest() {
    check(
        &[
            "1 plus 2 * 3 plus 4",
            "a < b xor c < d",
            "0..a plus -b",
            "a plus { 1 }",
            "infix 8 x\ndef x (1)\nnot x 1\nprint x 2",
        ],
        expect![[r#"
            InfixExpr[InfixExpr[1 plus InfixExpr[2 * 3]] plus 4]
            InfixExpr[InfixExpr[a < b] xor InfixExpr[c < d]]
            RangeExpr[0 .. InfixExpr[a plus PrefixExpr[- b]]]
            InfixExpr[a plus Block[{ 1 }]]
            FixityDecl[infix 8 x] InfixExpr[def x ParenExpr[( 1 )]] InfixExpr[not x 1] InfixExpr[print x 2]
        "#]],
    );
}

#[test]
fn postfix() {
    check(
        &[
            "f(a, b,)(c)",
            "t.0.1.name.call()",
            "xs[i][a..][..=b][..]",
            "(s.f)(x)?",
        ],
        expect![[r#"
            CallExpr[CallExpr[f ArgList[( a , b , )]] ArgList[( c )]]
            MethodCallExpr[FieldExpr[FieldExpr[FieldExpr[t . 0] . 1] . name] . call ArgList[( )]]
            IndexExpr[IndexExpr[IndexExpr[IndexExpr[xs [ i ]] [ RangeExpr[a ..] ]] [ RangeExpr[..= b] ]] [ RangeExpr[..] ]]
            TryExpr[CallExpr[ParenExpr[( FieldExpr[s . f] )] ArgList[( x )]] ?]
        "#]],
    );
}

#[test]
fn brackets() {
    check(
        &[
            "() ; (a) ; (a,) ; (a, b)",
            r#"[] ; [a, b,] ; [:] ; [a::b: 1, "c": 2]"#,
        ],
        expect![[r#"
            TupleExpr[( )] ; ParenExpr[( a )] ; TupleExpr[( a , )] ; TupleExpr[( a , b )]
            ListExpr[[ ]] ; ListExpr[[ a , b , ]] ; MapExpr[[ : ]] ; MapExpr[[ MapEntry[a::b : 1] , MapEntry["c" : 2] ]]
        "#]],
    );
}

#[test]
fn structs_and_paths() {
    check(
        &[
            "Point { x: 1, y }",
            "Shape::Rect {}.area()",
            "Self { x }; Self::new(self)",
        ],
        expect![[r#"
            StructExpr[Point { FieldInit[x : 1] , FieldInit[y] }]
            MethodCallExpr[StructExpr[Shape::Rect { }] . area ArgList[( )]]
            StructExpr[Self { FieldInit[x] }] ; CallExpr[Self::new ArgList[( self )]]
        "#]],
    );
}

#[test]
fn a_head_holds_no_struct() {
    check(
        &[
            "while x { y }",
            "for a in b { }",
            "if (P { x }) == f(P { x }) { }",
            "match s { }",
            "if { a } { b }",
            "while a plus b { }",
        ],
        expect![[r#"
            WhileExpr[while x Block[{ y }]]
            ForExpr[for a in b Block[{ }]]
            IfExpr[if InfixExpr[ParenExpr[( StructExpr[P { FieldInit[x] }] )] == CallExpr[f ArgList[( StructExpr[P { FieldInit[x] }] )]]] Block[{ }]]
            MatchExpr[match s { }]
            IfExpr[if Block[{ a }] Block[{ b }]]
            WhileExpr[while InfixExpr[a plus b] Block[{ }]]
        "#]],
    );
}

#[test]
fn branches_and_loops() {
    check(
        &[
            "if a { 1 } else if b { 2 } else { 3 }",
            "if let Some(x) = y { } while let [x] = y { }",
            "loop { break 7; break; continue; return; return -1 }",
        ],
        expect![[r#"
            IfExpr[if a Block[{ 1 }] else IfExpr[if b Block[{ 2 }] else Block[{ 3 }]]]
            IfExpr[if LetCondition[let VariantPattern[Some ( x )] = y] Block[{ }]] WhileExpr[while LetCondition[let ListPattern[[ x ]] = y] Block[{ }]]
            LoopExpr[loop Block[{ BreakExpr[break 7] ; BreakExpr[break] ; ContinueExpr[continue] ; ReturnExpr[return] ; ReturnExpr[return PrefixExpr[- 1]] }]]
        "#]],
    );
}

#[test]
fn match_arms() {
    check(
        &["match x { 1 | 2 if a => b, | _ => { } y => y += 1 }"],
        expect![[r#"
            MatchExpr[match x { MatchArm[OrPattern[LiteralPattern[1] | LiteralPattern[2]] Guard[if a] => b] , MatchArm[| WildcardPattern[_] => Block[{ }]] MatchArm[y => AssignExpr[y += 1]] }]
        "#]],
    );
}

#[test]
fn closures() {
    check(
        &[
            "|| 1",
            "|a, (b, c): T| a + b",
            "|x: Int| -> Int { x }",
            "|a||b| a",
        ],
        expect![[r#"
            ClosureExpr[ParamList[||] 1]
            ClosureExpr[ParamList[| Param[a] , Param[TuplePattern[( b , c )] : PathType[T]] |] InfixExpr[a + b]]
            ClosureExpr[ParamList[| Param[x : PathType[Int]] |] ReturnType[-> PathType[Int]] Block[{ x }]]
            ClosureExpr[ParamList[| Param[a] |] ClosureExpr[ParamList[| Param[b] |] a]]
        "#]],
    );
}

#[test]
fn f_strings() {
    check(
        &[r#"f"a{x + 1}b{y:>w$}""#, r#"f"{f"{"}"}"}""#],
        expect![[r#"
            FString[f" a Hole[{ InfixExpr[x + 1] }] b Hole[{ y FormatSpec[: > w $] }] "]
            FString[f" Hole[{ FString[f" Hole[{ "}" }] "] }] "]
        "#]],
    );
}

#[test]
fn patterns() {
    check(
        &[
            "let (_, mut a, (b), (c,), ()) = x",
            r#"let [-1, 'a'..='z', "s", true, ..rest] = x else { }"#,
            "let A::B | C(d, ..) | E { f, mut g, h: 1.5, .. } = x",
        ],
        expect![[r#"
            VariableDef[let TuplePattern[( WildcardPattern[_] , mut a , ParenPattern[( b )] , TuplePattern[( c , )] , TuplePattern[( )] )] = x]
            VariableDef[let ListPattern[[ LiteralPattern[- 1] , RangePattern[LiteralPattern['a'] ..= LiteralPattern['z']] , LiteralPattern["s"] , LiteralPattern[true] , RestPattern[.. rest] ]] = x LetElse[else Block[{ }]]]
            VariableDef[let OrPattern[PathPattern[A::B] | VariantPattern[C ( d , RestPattern[..] )] | StructPattern[E { FieldPattern[f] , FieldPattern[mut g] , FieldPattern[h : LiteralPattern[1.5]] , .. }]] = x]
        "#]],
    );
}

#[test]
fn forms_that_are_refused() {
    check_errors(
        &[
            "a < b < c",
            "1..2..3",
            "let r = 1..",
            "xs[a..=]",
            "if p == P { x: 1 } { }",
            "match x { 1..5 => a }",
            "let [.., a, ..] = x",
            "let mut (a, b) = x",
            "t.0x",
        ],
        expect![[r#"
            a < b < c
              1:7 E0108 comparisons cannot be chained [join two comparisons with `&&`: `a < b && b < c`]
            1..2..3
              1:5 E0108 ranges cannot be chained [for a step, write `(a..b).step_by(n)`]
            let r = 1..
              1:10 E0109 this range needs both of its ends [an end may be left out only in an index, as in `xs[1..]`]
            xs[a..=]
              1:8 E0101 expected an expression, found `]`
            if p == P { x: 1 } { }
              1:9 E0110 a struct literal needs parentheses here
              fixed: if p == (P { x: 1 }) { }
            match x { 1..5 => a }
              1:12 E0109 a range in a pattern includes its end [write `..=` and the last value that should match]
            let [.., a, ..] = x
              1:13 E0112 a pattern can have only one `..`
            let mut (a, b) = x
              1:5 E0112 `mut` goes before a name [mark each name that changes: `let (mut a, mut b) = …`]
            t.0x
              1:3 E0101 expected a field or a method, found a number
        "#]],
    );
}

#[test]
fn named_arguments_bases_and_tuples_of_places() {
    check(
        &[
            "a.f(1, b: 2, c: |x| x)",
            r#"f"{g(a: 1):>4}""#,
            "P { type: p.type, y, ..p }",
            "P {\n  x: 1\n  ..p\n}",
            "let P { where: a, .. } = p",
            "(a, (_, b[0])) = c",
        ],
        expect![[r#"
            MethodCallExpr[a . f ArgList[( 1 , NamedArg[b : 2] , NamedArg[c : ClosureExpr[ParamList[| Param[x] |] x]] )]]
            FString[f" Hole[{ CallExpr[g ArgList[( NamedArg[a : 1] )]] FormatSpec[: >4] }] "]
            StructExpr[P { FieldInit[type : FieldExpr[p . type]] , FieldInit[y] , StructBase[.. p] }]
            StructExpr[P { FieldInit[x : RangeExpr[1 .. p]] }]
            VariableDef[let StructPattern[P { FieldPattern[where : a] , .. }] = p]
            AssignExpr[TupleExpr[( a , TupleExpr[( DiscardExpr[_] , IndexExpr[b [ 0 ]] )] )] = c]
        "#]],
    );
}

#[test]
fn mistakes_in_arguments_and_bases() {
    check_errors(
        &[
            "f(a: 1, 2, 3)",
            "P::f(self: p)",
            "f(a:)",
            "|a = 1, b| a",
            "P { ..p, x: 1 }",
            "P { ..p, ..q }",
            "P { x: 1, .. }",
            "P { ...p }",
            "P {\n  x\n  ..p\n}",
            "P { type }",
            "p.type()",
            "if a == P { ..p } { }",
            "_ = f()",
            "a, b = b, a",
        ],
        expect![[r#"
            f(a: 1, 2, 3)
              1:9 E0118 this argument has no name, but follows one that has [move it before the named ones, or name it too]
            P::f(self: p)
              1:6 E0118 `self` cannot be passed by name [pass it first, with no name]
            f(a:)
              1:5 E0101 expected an expression, found `)`
            |a = 1, b| a
              1:4 E0118 a closure's parameter cannot have a default [declare a function with `fn`]
            P { ..p, x: 1 }
              1:5 E0119 `..` and its value must come last in a struct literal [move it after the fields, which win over it]
            P { ..p, ..q }
              1:5 E0119 `..` and its value must come last in a struct literal [move it after the fields, which win over it]
            P { x: 1, .. }
              1:11 E0119 expected a value after `..` [write `..other` to copy the other fields; those with a default can just be left out]
            P { ...p }
              1:5 E0115 expected `..`, found `...`
              fixed: P { ..p }
            P {⏎  x⏎  ..p⏎}
              2:4 E0101 expected `,`
              fixed: P {⏎  x,⏎  ..p⏎}
            P { type }
              1:5 E0107 `type` is a keyword, so it cannot be a name [choose another name, such as `type_`]
            p.type()
              1:3 E0107 `type` is a keyword, so it cannot be a name [choose another name, such as `type_`]
            if a == P { ..p } { }
              1:9 E0110 a struct literal needs parentheses here
              fixed: if a == (P { ..p }) { }
            _ = f()
              1:1 E0101 expected a statement, found `_` [to drop a value, write `let _ = …`]
            a, b = b, a
              1:2 E0101 expected the end of the statement, found `,` [several values go in parentheses, as in `(a, b) = (b, a)`]
        "#]],
    );
}

use expect_test::expect;

use crate::{check, check_errors};

#[test]
fn a_line_break_ends_a_statement() {
    check(
        &[
            "a\nb",
            "a # c\rb",
            "a\n  (b)\n  [c]",
            "a\n{ b }",
            "a\n!b",
            "return\n  a",
            "break\n  -a",
            "use a::*\nb",
        ],
        expect![[r#"
            a b
            a b
            a ParenExpr[( b )] ListExpr[[ c ]]
            a Block[{ b }]
            a PrefixExpr[! b]
            ReturnExpr[return] a
            BreakExpr[break] PrefixExpr[- a]
            UseDecl[use UseTree[a :: *]] b
        "#]],
    );
}

#[test]
fn a_line_break_does_not_end_one_in_brackets() {
    check(
        &["f(a\n-b\n(c), d\nas Int)", "[a\n|| b]", "f({ a\n-b })"],
        expect![[r#"
            CallExpr[f ArgList[( InfixExpr[a - CallExpr[b ArgList[( c )]]] , CastExpr[d as PathType[Int]] )]]
            ListExpr[[ InfixExpr[a || b] ]]
            CallExpr[f ArgList[( Block[{ a PrefixExpr[- b] }] )]]
        "#]],
    );
}

#[test]
fn a_line_break_does_not_end_one_after_an_operator() {
    check(
        &[
            "a +\nb",
            "let a =\nb",
            "a plus\n  b",
            "infix 8 plus\na plus\nb",
            "fn f() ->\nInt { }",
            "match a { b =>\nc }",
        ],
        expect![[r#"
            InfixExpr[a + b]
            VariableDef[let a = b]
            InfixExpr[a plus b]
            FixityDecl[infix 8 plus] InfixExpr[a plus b]
            FnDef[fn f ParamList[( )] ReturnType[-> PathType[Int]] Block[{ }]]
            MatchExpr[match a { MatchArm[b => c] }]
        "#]],
    );
}

#[test]
fn a_line_break_does_not_end_one_before_an_operator() {
    check(
        &[
            "a\n+ b\n&& c",
            "a # why\n\n.b()",
            "if a { }\nelse { }",
            "let A(a) = b\nelse { }",
        ],
        expect![[r#"
            InfixExpr[InfixExpr[a + b] && c]
            MethodCallExpr[a . b ArgList[( )]]
            IfExpr[if a Block[{ }] else Block[{ }]]
            VariableDef[let VariantPattern[A ( a )] = b LetElse[else Block[{ }]]]
        "#]],
    );
}

#[test]
fn minus_and_bars_continue_only_when_indented() {
    check(
        &[
            "a\n - b\n-c",
            "  a\n  || b",
            "a\n\t|| b\r\n|c| c",
            "{\n    a\n        | b\n    -c\n}",
            "match a {\n    0 => b\n        - c\n    -1 => d\n    | 2\n    | 3 => e\n}",
        ],
        expect![[r#"
            InfixExpr[a - b] PrefixExpr[- c]
            a ClosureExpr[ParamList[||] b]
            InfixExpr[a || b] ClosureExpr[ParamList[| Param[c] |] c]
            Block[{ InfixExpr[a | b] PrefixExpr[- c] }]
            MatchExpr[match a { MatchArm[LiteralPattern[0] => InfixExpr[b - c]] MatchArm[LiteralPattern[- 1] => d] MatchArm[| OrPattern[LiteralPattern[2] | LiteralPattern[3]] => e] }]
        "#]],
    );
}

#[test]
fn a_block_like_statement_ends_at_its_brace() {
    check(
        &[
            "if a { } -b",
            "while a { } (b); for c in d { } [e]",
            "fn f() { } f()",
            "match a { }.b() + 1",
            "let a = if b { 1 } else { 2 } + 3",
        ],
        expect![[r#"
            IfExpr[if a Block[{ }]] PrefixExpr[- b]
            WhileExpr[while a Block[{ }]] ParenExpr[( b )] ; ForExpr[for c in d Block[{ }]] ListExpr[[ e ]]
            FnDef[fn f ParamList[( )] Block[{ }]] CallExpr[f ArgList[( )]]
            InfixExpr[MethodCallExpr[MatchExpr[match a { }] . b ArgList[( )]] + 1]
            VariableDef[let a = InfixExpr[IfExpr[if b Block[{ 1 }] else Block[{ 2 }]] + 3]]
        "#]],
    );
}

#[test]
fn where_a_line_may_not_break() {
    check_errors(
        &[
            "a\nas Int",
            "a.\nb()",
            "let c = a\n  plus b",
            "if a { 1 } else { 2 } + 3",
        ],
        expect![[r#"
            a⏎as Int
              2:1 E0101 expected a statement, found `as`
            a.⏎b()
              1:3 E0101 expected a field or a method after `.` [to continue on the next line, start it with the `.`]
            let c = a⏎  plus b
              2:3 E0115 expected `(` or an operator after `plus` [to call it, write `plus(…)`]
            if a { 1 } else { 2 } + 3
              1:23 E0101 expected a statement, found `+` [a statement that starts with a block ends at its brace; put the block in parentheses]
        "#]],
    );
}

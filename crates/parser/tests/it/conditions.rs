use expect_test::expect;

use crate::{check, check_errors};

#[test]
fn a_chain_is_cut_at_each_and() {
    check(
        &[
            "if let A(a) = b && c && let d = e { }",
            "if let None = a && (b || c) { }",
            "while a && b\n  && let c = d && e { }",
            "f(if a &&\nlet P { b } = c { })",
            "if let a = b && c && let d = e { }",
            "if a divides b && let c = d { }",
            "if match a { } && if b && let c = d { } else if e { } else { } && let f = g { }",
            "if a.type && let b = c { }",
        ],
        expect![[r#"
            IfExpr[if LetChain[LetCondition[let VariantPattern[A ( a )] = b] && c && LetCondition[let d = e]] Block[{ }]]
            IfExpr[if LetChain[LetCondition[let None = a] && ParenExpr[( InfixExpr[b || c] )]] Block[{ }]]
            WhileExpr[while LetChain[a && b && LetCondition[let c = d] && e] Block[{ }]]
            CallExpr[f ArgList[( IfExpr[if LetChain[a && LetCondition[let StructPattern[P { FieldPattern[b] }] = c]] Block[{ }]] )]]
            IfExpr[if LetChain[LetCondition[let a = b] && c && LetCondition[let d = e]] Block[{ }]]
            IfExpr[if LetChain[InfixExpr[a divides b] && LetCondition[let c = d]] Block[{ }]]
            IfExpr[if LetChain[MatchExpr[match a { }] && IfExpr[if LetChain[b && LetCondition[let c = d]] Block[{ }] else IfExpr[if e Block[{ }] else Block[{ }]]] && LetCondition[let f = g]] Block[{ }]]
            IfExpr[if LetChain[FieldExpr[a . type] && LetCondition[let b = c]] Block[{ }]]
        "#]],
    );
}

#[test]
fn a_lone_let_may_keep_all_of_its_value() {
    check(
        &[
            "if let false = a && b { }",
            "if let (mut a) | _ = b && c || d { }",
            "if let A(a) = b && c then d { }",
            "if let A(a) = return b && c { }",
            "if let A(a) = b { } c && d",
        ],
        expect![[r#"
            IfExpr[if LetCondition[let LiteralPattern[false] = InfixExpr[a && b]] Block[{ }]]
            IfExpr[if LetCondition[let OrPattern[ParenPattern[( mut a )] | WildcardPattern[_]] = InfixExpr[InfixExpr[b && c] || d]] Block[{ }]]
            IfExpr[if LetCondition[let VariantPattern[A ( a )] = InfixExpr[InfixExpr[b && c] then d]] Block[{ }]]
            IfExpr[if LetCondition[let VariantPattern[A ( a )] = ReturnExpr[return InfixExpr[b && c]]] Block[{ }]]
            IfExpr[if LetCondition[let VariantPattern[A ( a )] = b] Block[{ }]] InfixExpr[c && d]
        "#]],
    );
}

#[test]
fn mistakes() {
    check_errors(
        &[
            "if a || let A(b) = c { }",
            "if let A(a) = b && c || d || e { }",
            "if let A(a) = b || let A(a) = c { }",
            "if let A(a) = b || c { }",
            "if let a = 0..9 && let b = c { }",
            "if let A(a) = b && a = 1 { }",
            "if let A(a) = b && { }",
            "if let A(a) = b && c d { }",
            "if !let A(a) = b { }",
            "if (let A(a) = b) && c { }",
            "if let A(a) = b, c { }",
            "let a = b && let A(c) = d",
            "match a { b if let A(c) = b => c }",
            "let a = b &&\nlet c = d",
        ],
        expect![[r#"
            if a || let A(b) = c { }
              1:6 E0117 a condition with `let` can be joined only by `&&` [put `a || b` in parentheses; to try another pattern, write `else if let`]
            if let A(a) = b && c || d || e { }
              1:22 E0117 a condition with `let` can be joined only by `&&` [put `a || b` in parentheses; to try another pattern, write `else if let`]
            if let A(a) = b || let A(a) = c { }
              1:17 E0117 a condition with `let` can be joined only by `&&` [put `a || b` in parentheses; to try another pattern, write `else if let`]
            if let A(a) = b || c { }
              1:17 E0117 a condition with `let` can be joined only by `&&` [put `a || b` in parentheses; to try another pattern, write `else if let`]
            if let a = 0..9 && let b = c { }
              1:12 E0117 this needs parentheses in a condition with `let`
            if let A(a) = b && a = 1 { }
              1:22 E0115 expected `==`, found `=`
              fixed: if let A(a) = b && a == 1 { }
            if let A(a) = b && { }
              1:20 E0101 expected an expression, found `{`
            if let A(a) = b && c d { }
              1:22 E0101 expected `{`, found a name
            if !let A(a) = b { }
              1:5 E0117 a `let` cannot be tested here [it must be the condition of an `if` or a `while`, or be joined to that by `&&` alone]
            if (let A(a) = b) && c { }
              1:4 E0117 a `let` in a condition takes no parentheses [remove them: the value of a `let` ends at the next `&&`]
            if let A(a) = b, c { }
              1:16 E0101 expected `{`, found `,` [to join two conditions, write `&&`]
            let a = b && let A(c) = d
              1:14 E0117 a `let` cannot be tested here [it must be the condition of an `if` or a `while`, or be joined to that by `&&` alone]
            match a { b if let A(c) = b => c }
              1:16 E0117 a `let` cannot be tested here [it must be the condition of an `if` or a `while`, or be joined to that by `&&` alone]
            let a = b &&⏎let c = d
              1:13 E0101 expected an expression after `&&`
        "#]],
    );
}

use expect_test::expect;

use crate::{check, check_errors};

#[test]
fn yield_binds_like_return() {
    check(
        &[
            "yield a || b",
            "a && yield b",
            "yield yield -1",
            "|| yield (a, b)",
            "yield if a { b }",
            "yield [a]",
        ],
        expect![[r#"
            YieldExpr[yield InfixExpr[a || b]]
            InfixExpr[a && YieldExpr[yield b]]
            YieldExpr[yield YieldExpr[yield PrefixExpr[- 1]]]
            ClosureExpr[ParamList[||] YieldExpr[yield TupleExpr[( a , b )]]]
            YieldExpr[yield IfExpr[if a Block[{ b }]]]
            YieldExpr[yield ListExpr[[ a ]]]
        "#]],
    );
}

#[test]
fn labels() {
    check(
        &[
            "'a: for x in xs { continue 'a } -1",
            "'a:\nwhile b { break 'a\n(c) }",
            "let c = 'a: loop { break 'a 'b' }",
            "break 'a: loop { break 'a -1 }",
            "break\n'a: loop { }",
            r#"f"{'a: loop { break 'a 1 }:>4}""#,
        ],
        expect![[r#"
            ForExpr['a : for x in xs Block[{ ContinueExpr[continue 'a] }]] PrefixExpr[- 1]
            WhileExpr['a : while b Block[{ BreakExpr[break 'a] ParenExpr[( c )] }]]
            VariableDef[let c = LoopExpr['a : loop Block[{ BreakExpr[break 'a 'b'] }]]]
            BreakExpr[break LoopExpr['a : loop Block[{ BreakExpr[break 'a PrefixExpr[- 1]] }]]]
            BreakExpr[break] LoopExpr['a : loop Block[{ }]]
            FString[f" Hole[{ LoopExpr['a : loop Block[{ BreakExpr[break 'a 1] }]] FormatSpec[: >4] }] "]
        "#]],
    );
}

#[test]
fn mistakes() {
    check_errors(
        &[
            "yield",
            "f(yield, 1)",
            "yield\n1",
            "yield = 1",
            "let mut yield = 1; yield += yield",
            "'a: { break 'a }",
            "'a: if b { }",
            "'a: let b = 1",
            "'a for x in xs { break 'a }",
            "continue 'a 1",
        ],
        expect![[r#"
            yield
              1:1 E0101 `yield` needs a value [start it on the same line; to give nothing, write `yield ()`]
            f(yield, 1)
              1:3 E0101 `yield` needs a value [start it on the same line; to give nothing, write `yield ()`]
            yield⏎1
              1:1 E0101 `yield` needs a value [start it on the same line; to give nothing, write `yield ()`]
            yield = 1
              1:1 E0107 `yield` is a keyword, so it cannot be a name [choose another name, such as `yield_`]
            let mut yield = 1; yield += yield
              1:9 E0107 `yield` is a keyword, so it cannot be a name [choose another name, such as `yield_`]
            'a: { break 'a }
              1:1 E0116 only a loop can have a label [write it before `for`, `while` or `loop`; a `loop` that ends in `break` runs once]
            'a: if b { }
              1:1 E0116 only a loop can have a label [write it before `for`, `while` or `loop`; a `loop` that ends in `break` runs once]
            'a: let b = 1
              1:1 E0116 only a loop can have a label [write it before `for`, `while` or `loop`; a `loop` that ends in `break` runs once]
            'a for x in xs { break 'a }
              1:1 E0116 a label needs a `:` before its loop
              fixed: 'a: for x in xs { break 'a }
            continue 'a 1
              1:13 E0101 expected the end of the statement, found a number [put a line break or `;` between statements]
        "#]],
    );
}

//! `%` on floats, by long division in base two.
//!
//! SPIR-V's own instruction may round the quotient, and then differs from the CPU in every digit.
//! Each step here is exact, because it subtracts a number that is at least half as large.

use mir::{
    BinaryOp, Block, CompareOp, Cond, Function, Local, Operand, Rvalue, Scalar, Site, SiteData,
    Stmt, StmtKind, UnaryOp,
};

pub(crate) fn function() -> Function {
    use BinaryOp::{FloatMul, FloatSub};
    use CompareOp::{Ge, Gt, Lt};

    let mut function = Function {
        name: "Float::rem".into(),
        param_count: 2,
        results: vec![Scalar::Float],
        sites: vec![SiteData {
            span: None,
            function: "".into(),
            inlined_at: None,
        }],
        ..Function::default()
    };
    let [x, y, rest, least, part] = ["x", "y", "rest", "least", "part"]
        .map(|name| function.new_local(Scalar::Float, Some(name.into())));
    let [doubling, halving] = [(); 2].map(|()| function.new_label());
    let number = Operand::float;
    let give = |value: Operand| stmt(StmtKind::Return(vec![value]));
    let leave = |label| stmt(StmtKind::Break(label));
    let repeat = |label, body| stmt(StmtKind::Loop { label, body });
    let update = |local: Local, op, by| assign(local, Rvalue::Binary(op, local.into(), by));
    let half = function.new_local(Scalar::Float, Some("half".into()));

    function.body = vec![
        assign(rest, Rvalue::Unary(UnaryOp::FloatAbs, x.into())),
        assign(least, Rvalue::Unary(UnaryOp::FloatAbs, y.into())),
        branch(
            rest,
            Lt,
            number(f64::INFINITY),
            [],
            [give(number(f64::NAN))],
        ),
        branch(least, Gt, number(0.0), [], [give(number(f64::NAN))]),
        branch(rest, Lt, least.into(), [give(x.into())], []),
        assign(half, Rvalue::Binary(FloatMul, rest.into(), number(0.5))),
        assign(part, Rvalue::Use(least.into())),
        repeat(
            doubling,
            vec![
                branch(part, Gt, half.into(), [leave(doubling)], []),
                update(part, FloatMul, number(2.0)),
            ],
        ),
        repeat(
            halving,
            vec![
                branch(
                    rest,
                    Ge,
                    part.into(),
                    [update(rest, FloatSub, part.into())],
                    [],
                ),
                branch(part, Gt, least.into(), [], [leave(halving)]),
                update(part, FloatMul, number(0.5)),
            ],
        ),
        branch(
            x,
            Lt,
            number(0.0),
            [assign(rest, Rvalue::Unary(UnaryOp::FloatNeg, rest.into()))],
            [],
        ),
        give(rest.into()),
    ];
    function
}

fn stmt(kind: StmtKind) -> Stmt {
    let site = Site::ENTRY;
    Stmt { kind, site }
}

fn assign(dest: Local, rvalue: Rvalue) -> Stmt {
    stmt(StmtKind::Assign(dest, rvalue))
}

fn branch(
    lhs: Local,
    op: CompareOp,
    rhs: Operand,
    then: impl Into<Block>,
    otherwise: impl Into<Block>,
) -> Stmt {
    stmt(StmtKind::If {
        cond: Cond::new(op, lhs.into(), rhs),
        then: then.into(),
        otherwise: otherwise.into(),
    })
}

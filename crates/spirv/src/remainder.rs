//! `%` on floats, by long division in base two, as C libraries implement `fmod`.
//!
//! For `13.0 % 3.0`, the divisor is doubled up to 12, and then halved again. It is subtracted wherever
//! it fits: 12 does and leaves 1, and 6 and 3 do not.
//!
//! SPIR-V's own instruction may round the quotient, and then differs from the CPU in every digit.
//! Each step here is exact, because it subtracts a number that is at least half as large. That is
//! Sterbenz's lemma, from *Floating-Point Computation* (1974).

use mir::{
    BinaryOp, CompareOp, Cond, Function, Local, Operand, Rvalue, Scalar, Site, SiteData, Stmt,
    StmtKind, UnaryOp,
};

pub(crate) fn function() -> Function {
    use BinaryOp::{FloatMul, FloatSub};
    use CompareOp::{Ge, Gt, Lt};

    let mut function = Function {
        name: "Float::rem".into(),
        param_count: 2,
        results: vec![Scalar::Float],
        sites: vec![SiteData::default()],
        ..Function::default()
    };
    let [x, y, rest, least, part, half] = ["x", "y", "rest", "least", "part", "half"]
        .map(|name| function.new_local(Scalar::Float, Some(name.into())));
    let [doubling, halving] = [function.new_label(), function.new_label()];
    let number = Operand::float;
    let test = |local: Local, op, other| Cond::new(op, local.into(), other);
    let returns = |value| stmt(StmtKind::Return(vec![value]));
    let leave = |label| stmt(StmtKind::Break(label));
    let repeat = |label, body| stmt(StmtKind::Loop { label, body });
    let update = |local: Local, op, by| assign(local, Rvalue::Binary(op, local.into(), by));

    let double_the_part = vec![
        when(test(part, Gt, half.into()), leave(doubling)),
        update(part, FloatMul, number(2.0)),
    ];
    let subtract = update(rest, FloatSub, part.into());
    let subtract_and_halve = vec![
        when(test(rest, Ge, part.into()), subtract),
        unless(test(part, Gt, least.into()), leave(halving)),
        update(part, FloatMul, number(0.5)),
    ];
    let negate = assign(rest, Rvalue::Unary(UnaryOp::FloatNeg, rest.into()));
    let (infinity, nan) = (number(f64::INFINITY), number(f64::NAN));
    function.body = vec![
        assign(rest, Rvalue::Unary(UnaryOp::FloatAbs, x.into())),
        assign(least, Rvalue::Unary(UnaryOp::FloatAbs, y.into())),
        unless(test(rest, Lt, infinity), returns(nan)),
        unless(test(least, Gt, number(0.0)), returns(nan)),
        when(test(rest, Lt, least.into()), returns(x.into())),
        assign(half, Rvalue::Binary(FloatMul, rest.into(), number(0.5))),
        assign(part, Rvalue::Use(least.into())),
        repeat(doubling, double_the_part),
        repeat(halving, subtract_and_halve),
        when(test(x, Lt, number(0.0)), negate),
        returns(rest.into()),
    ];
    function
}

fn stmt(kind: StmtKind) -> Stmt {
    Stmt::new(kind, Site::ENTRY)
}

fn assign(dest: Local, rvalue: Rvalue) -> Stmt {
    stmt(StmtKind::Assign(dest, rvalue))
}

fn when(cond: Cond, then: Stmt) -> Stmt {
    stmt(StmtKind::branch(cond, vec![then], Vec::new()))
}

/// This is not `when` of the opposite comparison, because NaN fails both.
fn unless(cond: Cond, otherwise: Stmt) -> Stmt {
    stmt(StmtKind::branch(cond, Vec::new(), vec![otherwise]))
}

use mir::Scalar::{Float, Int};
use mir::{SwitchArm, UnaryOp};
use runtime::{FailureKind, Operation};

use crate::*;

const EDGES: [i64; 11] = [
    i64::MIN,
    i64::MIN + 1,
    -8,
    -1,
    0,
    1,
    7,
    63,
    64,
    1 << 32,
    i64::MAX,
];

fn expected(op: BinaryOp, x: i64, y: i64) -> Result<i64, FailureKind> {
    let overflow = FailureKind::Overflow;
    match op {
        BinaryOp::Add => x.checked_add(y).ok_or(overflow(Operation::Add)),
        BinaryOp::Sub => x.checked_sub(y).ok_or(overflow(Operation::Sub)),
        BinaryOp::Mul => x.checked_mul(y).ok_or(overflow(Operation::Mul)),
        BinaryOp::Div | BinaryOp::Rem if y == 0 => Err(FailureKind::DivisionByZero),
        BinaryOp::Div => x.checked_div(y).ok_or(overflow(Operation::Div)),
        BinaryOp::Rem => Ok(x.wrapping_rem(y)),
        _ if !(0..64).contains(&y) => Err(FailureKind::BadShift { count: y }),
        BinaryOp::Shl => Ok(x << y),
        _ => Ok(x >> y),
    }
}

#[test]
fn operators_fail_as_rust_does_whichever_operand_is_constant() {
    use BinaryOp::{Add, Div, Mul, Rem, Shl, Shr, Sub};
    let mut machine = Machine::new();
    for op in [Add, Sub, Mul, Div, Rem, Shl, Shr] {
        for fixed in EDGES {
            let known = Operand::Int(fixed);
            let [neither, right, left] =
                [(var(0), var(1)), (var(0), known), (known, var(1))].map(|(x, y)| {
                    machine.add(
                        2,
                        &[Int; 3],
                        &[Int],
                        vec![binary(2, op, x, y), ret(&[var(2)])],
                    )
                });
            for free in EDGES {
                for (function, x, y) in [
                    (neither, free, fixed),
                    (right, free, fixed),
                    (left, fixed, free),
                ] {
                    let outcome = machine.call(function, &[x, y]);
                    let outcome = outcome
                        .map(|words| words[0])
                        .map_err(|failure| failure.kind().clone());
                    assert_eq!(outcome, expected(op, x, y), "{x} {op:?} {y}");
                }
            }
        }
    }
}

#[test]
fn floats_round_and_convert_as_rust_does() {
    let mut machine = Machine::new();
    let body = vec![
        assign(1, Rvalue::Unary(UnaryOp::Round, var(0))),
        assign(2, Rvalue::Unary(UnaryOp::FloatToInt, var(0))),
        ret(&[var(1), var(2)]),
    ];
    let function = machine.add(1, &[Float, Float, Int], &[Float, Int], body);
    for x in [
        0.5,
        2.5,
        -2.5,
        -0.2,
        0.5_f64.next_down(),
        4503599627370497.0,
        1e300,
        -1e300,
    ] {
        let words = machine.call(function, &[x.to_bits() as i64]).unwrap();
        assert_eq!(words, [x.round().to_bits() as i64, x as i64], "{x}");
    }
    assert_eq!(
        machine
            .call(function, &[f64::NAN.to_bits() as i64])
            .unwrap()[1],
        0
    );
}

#[test]
fn a_switch_finds_its_arm_however_the_cases_are_spread() {
    let mut machine = Machine::new();
    let thousand: Vec<_> = (0..1000).collect();
    let top: Vec<_> = (i64::MAX - 4..=i64::MAX).collect();
    for cases in [&[3, -1][..], &[-2, -1, 1, 3, 4], &EDGES, &top, &thousand] {
        let arm = |(&case, index)| SwitchArm {
            values: vec![case],
            body: vec![ret(&[Operand::Int(index)])],
        };
        let arms = cases.iter().zip(0..).map(arm).collect();
        let switch = stmt(StmtKind::Switch {
            value: var(0),
            arms,
            default: Vec::new(),
        });
        let function = machine.add(1, &[Int], &[Int], vec![switch, ret(&[Operand::Int(-1)])]);
        for value in cases.iter().copied().chain(EDGES).chain([2, 1000]) {
            let index = cases
                .iter()
                .position(|&case| case == value)
                .map_or(-1, |at| at as i64);
            assert_eq!(machine.call(function, &[value]).unwrap(), [index]);
        }
    }
}

//! Functions far larger than anyone writes by hand.

use mir::Scalar::{Int, Ref};
use mir::*;

use super::{empty_function, run, stmt};

/// Makes a local for each number, with branches between them, and adds them all up at the end.
fn sum_of_locals(count: i64, is_boxed: bool, branch_every: usize) -> Vec<u64> {
    let mut program = Program::default();
    program.layouts.push(Layout::Record {
        tag: 0,
        slots: vec![Int],
    });
    let mut function = Function {
        results: vec![Int],
        param_count: 1,
        ..empty_function()
    };
    let [sum, part] = [(); 2].map(|()| function.new_local(Int, None));
    let add = |value: Operand| {
        stmt(StmtKind::Assign(
            sum,
            Rvalue::Binary(BinaryOp::Add, sum.into(), value),
        ))
    };
    let mut reads = Vec::new();
    for number in (1..=count).map(Operand::Int) {
        let local = function.new_local(if is_boxed { Ref } else { Int }, None);
        let (make, read) = match is_boxed {
            true => (
                Rvalue::NewRecord(LayoutId(4), vec![number]),
                Rvalue::Field {
                    object: local.into(),
                    slot: 0,
                    is_mutable: false,
                },
            ),
            false => (Rvalue::Use(number), Rvalue::Use(local.into())),
        };
        let cond = Cond::new(CompareOp::Gt, sum.into(), number);
        let branch = StmtKind::If {
            cond,
            then: vec![add(number)],
            otherwise: Vec::new(),
        };
        function.body.push(stmt(StmtKind::Assign(local, make)));
        if local.index().is_multiple_of(branch_every) {
            function.body.push(stmt(branch));
        }
        reads.extend([stmt(StmtKind::Assign(part, read)), add(part.into())]);
    }
    function.body.extend(reads);
    function.body.push(stmt(StmtKind::Return(vec![sum.into()])));
    program.functions.push(function);
    run(&program, &[0]).unwrap()
}

#[test]
fn more_live_locals_than_sixteen_bits_can_name() {
    assert_eq!(sum_of_locals(66_000, false, 10_000), [66_000 * 66_001 / 2]);
}

#[test]
fn references_are_kept_when_liveness_is_over_budget() {
    assert_eq!(sum_of_locals(1_500, true, 1), [1_500 * 1_501 / 2]);
}

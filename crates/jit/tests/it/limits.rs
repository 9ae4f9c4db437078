use std::time::Duration;

use mir::Scalar::Int;
use runtime::{FailureKind, Limits};

use crate::*;

/// Calls itself to the depth of its argument, so many times at each level.
fn recursion(machine: &mut Machine, calls: usize, local_count: usize) -> FuncId {
    let mut body = vec![
        if_zero(var(0), ret(&[])),
        binary(0, BinaryOp::Sub, var(0), Operand::Int(1)),
    ];
    body.extend(vec![
        call(&[], Callee::Direct(machine.next_id()), &[var(0)]);
        calls
    ]);
    body.push(ret(&[]));
    machine.add(1, &vec![Int; local_count], &[], body)
}

#[test]
fn the_depth_limit_counts_calls() {
    let mut machine = Machine::new();
    let function = recursion(&mut machine, 1, 1);
    for depth in [50, 100_000] {
        machine.runtime.set_limits(Limits {
            depth,
            ..Limits::default()
        });
        machine.call(function, &[depth as i64 - 1]).unwrap();
        let failure = machine.call(function, &[-1]).unwrap_err();
        assert_eq!(failure.kind(), &FailureKind::Depth);
        assert!(
            (depth..depth + 3).contains(&failure.trace().len()),
            "{}",
            failure.trace().len()
        );
    }
}

#[test]
fn huge_frames_do_not_jump_past_the_end_of_the_stack() {
    let mut machine = Machine::new();
    machine.runtime.set_limits(Limits {
        memory: Some(16 << 20),
        ..Limits::default()
    });
    let function = recursion(&mut machine, 1, 300_000);
    machine.call(function, &[2]).unwrap();
    assert_eq!(
        machine.call(function, &[-1]).unwrap_err().kind(),
        &FailureKind::Depth
    );
}

#[test]
fn the_time_limit_stops_loops_and_recursion() {
    let mut machine = Machine::new();
    let limit = Duration::from_millis(20);
    let endless = machine.add(
        0,
        &[],
        &[],
        vec![stmt(StmtKind::Loop {
            label: Label(0),
            body: Vec::new(),
        })],
    );
    let branching = recursion(&mut machine, 2, 1);
    machine.runtime.set_limits(Limits {
        time: Some(limit),
        ..Limits::default()
    });
    for (function, args) in [(endless, &[][..]), (branching, &[100])] {
        assert_eq!(
            machine.call(function, args).unwrap_err().kind(),
            &FailureKind::Time { limit }
        );
    }
    machine.runtime.set_limits(Limits::default());
    machine.call(branching, &[3]).unwrap();
}

use mir::Scalar::{Int, Ref};
use mir::{Item, Layout, LayoutId, Stride};
use runtime::FailureKind;

use crate::*;

/// A machine that collects whenever it can, and the layout of a record with one number.
fn collecting() -> (Machine, LayoutId) {
    let mut machine = Machine::new();
    machine.runtime.set_collect_always(true);
    machine.program.layouts.push(Layout::Record {
        tag: 0,
        slots: vec![Int],
    });
    let layout = LayoutId(machine.program.layouts.len() as u32 - 1);
    (machine, layout)
}

fn unbox(dest: u32, object: u32) -> Stmt {
    assign(
        dest,
        Rvalue::Field {
            object: var(object),
            slot: 0,
            is_mutable: true,
        },
    )
}

fn push(list: u32, value: Operand) -> Stmt {
    stmt(StmtKind::Push {
        list: var(list),
        stride: Stride::Words(1),
        values: vec![value],
    })
}

fn item(list: u32, index: Operand) -> Rvalue {
    Rvalue::Item(Item {
        list: var(list),
        index,
        stride: Stride::Words(1),
        slot: 0,
        is_checked: true,
    })
}

#[test]
fn references_in_every_frame_survive_a_collection() {
    let (mut machine, layout) = collecting();
    let body = vec![
        if_zero(var(0), ret(&[var(0)])),
        assign(1, Rvalue::NewRecord(layout, vec![var(0)])),
        binary(0, BinaryOp::Sub, var(0), Operand::Int(1)),
        call(&[0], Callee::Direct(machine.next_id()), &[var(0)]),
        unbox(2, 1),
        binary(0, BinaryOp::Add, var(0), var(2)),
        ret(&[var(0)]),
    ];
    let sum = machine.add(1, &[Int, Ref, Int], &[Int], body);
    assert_eq!(machine.call(sum, &[100]).unwrap(), [5050]);
}

#[test]
fn a_reference_that_only_the_next_turn_reads_survives() {
    let (mut machine, layout) = collecting();
    let turn = vec![
        unbox(4, 2),
        binary(1, BinaryOp::Add, var(1), var(4)),
        assign(2, Rvalue::NewRecord(layout, vec![var(0)])),
        assign(3, Rvalue::NewRecord(layout, vec![Operand::Int(1000)])),
    ];
    let first = assign(2, Rvalue::NewRecord(layout, vec![var(0)]));
    let body = vec![first, count_down(0, turn), ret(&[var(1)])];
    let function = machine.add(2, &[Int, Int, Ref, Ref, Int], &[Int], body);
    assert_eq!(machine.call(function, &[10, 0]).unwrap(), [55]);
}

#[test]
fn an_element_survives_the_growth_of_its_list() {
    let (mut machine, layout) = collecting();
    let body = vec![
        assign(2, Rvalue::NewList(LayoutId::REF_LIST, 0)),
        count_down(
            0,
            vec![
                assign(3, Rvalue::NewRecord(layout, vec![var(0)])),
                push(2, var(3)),
            ],
        ),
        assign(3, item(2, var(1))),
        unbox(0, 3),
        ret(&[var(0)]),
    ];
    let function = machine.add(2, &[Int, Int, Ref, Ref], &[Int], body);
    for index in 0..20 {
        assert_eq!(machine.call(function, &[20, index]).unwrap(), [19 - index]);
    }
    let failure = machine.call(function, &[20, -1]).unwrap_err();
    assert_eq!(
        failure.kind(),
        &FailureKind::BadIndex { index: -1, len: 20 }
    );
}

#[test]
fn a_long_literal_is_data() {
    let mut machine = Machine::new();
    let mut body = vec![assign(1, Rvalue::NewList(LayoutId::INT_LIST, 0))];
    body.extend((0..100_000).map(|number| push(1, Operand::Int(number * 2))));
    body.extend([assign(0, item(1, var(0))), ret(&[var(0)])]);
    let function = machine.add(1, &[Int, Ref], &[Int], body);
    assert_eq!(machine.call(function, &[99_999]).unwrap(), [199_998]);
    assert!(jit::disassemble(&machine.program, function).len() < 200);
}

#[test]
fn a_function_too_large_to_optimise_keeps_its_references() {
    let (mut machine, layout) = collecting();
    let spread = || (1..=100).map(|index| index * 700);
    let mut body: Vec<_> = spread()
        .map(|local| assign(local, Rvalue::NewRecord(layout, vec![Operand::Int(1)])))
        .collect();
    body.extend(
        spread().flat_map(|local| [unbox(1, local), binary(0, BinaryOp::Add, var(0), var(1))]),
    );
    body.push(ret(&[var(0)]));
    let function = machine.add(1, &[vec![Int; 2], vec![Ref; 70_000]].concat(), &[Int], body);
    assert_eq!(machine.call(function, &[0]).unwrap(), [100]);
}

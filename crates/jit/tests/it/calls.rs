use mir::Scalar::{Float, Int};

use crate::*;

#[test]
fn many_words_go_in_and_come_out() {
    let mut machine = Machine::new();
    let scalars = [Int, Float].repeat(20);
    let (locals, operands): (Vec<_>, Vec<_>) = (0..40).map(|index| (index, var(index))).unzip();
    let rotated = [&operands[2..], &operands[..2]].concat();
    let inner = machine.add(40, &scalars, &scalars, vec![ret(&rotated)]);
    let body = vec![
        call(&locals, Callee::Direct(inner), &operands),
        ret(&operands),
    ];
    let outer = machine.add(40, &scalars, &scalars, body);
    let args: Vec<_> = (100..140).collect();
    assert_eq!(
        machine.call(outer, &args).unwrap(),
        [&args[2..], &args[..2]].concat()
    );
}

#[test]
fn old_code_calls_functions_that_are_added_later() {
    let mut machine = Machine::new();
    let body = vec![call(&[0], Callee::Indirect(var(0)), &[]), ret(&[var(0)])];
    let apply = machine.add(1, &[Int], &[Int], body);
    for number in 0..100 {
        let function = machine.add(0, &[], &[Int], vec![ret(&[Operand::Int(number)])]);
        assert_eq!(machine.call(apply, &[function.0.into()]).unwrap(), [number]);
    }
}

#[test]
fn a_function_that_is_not_called_is_not_compiled() {
    let mut machine = Machine::new();
    let malformed = machine.add(0, &[], &[], vec![ret(&[var(99)])]);
    let body = vec![
        if_zero(var(0), call(&[], Callee::Direct(malformed), &[])),
        ret(&[var(0)]),
    ];
    let function = machine.add(1, &[Int], &[Int], body);
    assert_eq!(machine.call(function, &[1]).unwrap(), [1]);
}

#[test]
fn a_trace_lists_every_call_and_the_next_run_is_unharmed() {
    let mut machine = Machine::new();
    let body = vec![
        binary(0, BinaryOp::Div, Operand::Int(6), var(0)),
        ret(&[var(0)]),
    ];
    let inner = machine.add(1, &[Int], &[Int], body);
    let calls = [inner; 2].map(|inner| call(&[0], Callee::Direct(inner), &[var(0)]));
    let outer = machine.add(1, &[Int], &[Int], [&calls[..], &[ret(&[var(0)])]].concat());
    let failure = machine.call(outer, &[7]).unwrap_err();
    assert_eq!(failure.trace(), [(inner, Site(1)), (outer, Site(2))]);
    assert_eq!(machine.call(outer, &[2]).unwrap(), [2]);
}

#[test]
fn the_jit_can_move_to_another_thread_and_the_runtime_to_another_address() {
    let mut machine = Machine::new();
    let function = machine.add(
        1,
        &[Int],
        &[Int],
        vec![count_down(0, Vec::new()), ret(&[var(0)])],
    );
    assert_eq!(machine.call(function, &[3]).unwrap(), [0]);
    machine.runtime = Box::new(*machine.runtime);
    let outcome = std::thread::spawn(move || machine.call(function, &[3]))
        .join()
        .unwrap();
    assert_eq!(outcome.unwrap(), [0]);
}

#[test]
fn a_listing_names_what_the_code_refers_to() {
    let mut machine = Machine::new();
    let function = machine.add(1, &[Int], &[], vec![count_down(0, Vec::new()), ret(&[])]);
    let list = || {
        let lines = jit::disassemble(&machine.program, function).into_iter();
        String::from_iter(lines.map(|line| line.text + "\n"))
    };
    let listing = list();
    assert!(
        listing.starts_with("fn f0\n") && listing.contains("ret"),
        "{listing}"
    );
    if cfg!(target_arch = "x86_64") {
        assert!(listing.contains("<poll flag>"), "{listing}");
        assert_eq!(listing, list());
    }
}

//! The write barrier in machine code, and the check that finds where one is missing.

use mir::Scalar::Ref;
use mir::{Layout, LayoutId};
use runtime::FailureKind;

use crate::*;

/// Stores a new record in an old one again and again, with an allocation after each store.
fn store_in_old_record(has_barriers: bool, is_seldom_called: bool) -> Outcome<Vec<i64>> {
    let mut machine = Machine::new();
    machine.runtime.set_check_barrier(true);
    let slots = vec![Ref];
    (machine.program.layouts).push(Layout::Record { tag: 0, slots });
    let layout = LayoutId(machine.program.layouts.len() as u32 - 1);
    let new = |dest| assign(dest, Rvalue::NewRecord(layout, vec![Operand::Null]));
    let store = stmt(StmtKind::SetField {
        object: var(0),
        slot: 0,
        value: var(1),
    });
    let mut body = vec![new(0)];
    for _ in 0..30 {
        body.extend([
            new(1),
            store.clone(),
            assign(1, Rvalue::Use(Operand::Null)),
            new(1),
        ]);
    }
    body.push(stmt(StmtKind::Return(Vec::new())));
    let id = machine.add(0, &[Ref, Ref], &[], body);
    machine.program[id].is_seldom_called = is_seldom_called;
    if has_barriers {
        mir::barrier::insert(&mut machine.program[id]);
    }
    machine.call(id, &[])
}

#[test]
fn the_check_fails_without_barriers_and_passes_with_them() {
    for is_seldom_called in [false, true] {
        assert_eq!(store_in_old_record(true, is_seldom_called), Ok(Vec::new()));
        let failure = store_in_old_record(false, is_seldom_called).unwrap_err();
        let is_blamed = |text: &str| text.starts_with("a write barrier is missing");
        assert!(matches!(failure.kind(), FailureKind::Internal { message } if is_blamed(message)));
    }
}

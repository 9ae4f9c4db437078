//! The validator finds each kind of broken MIR.

use mir::{Function, Label, Local, Operand, Rvalue, Stmt, StmtKind};

use crate::build;

fn problem(damage: impl FnOnce(&mut Function)) -> String {
    let (mut program, f) = build("fn f(c: Bool) -> Int { if c { 1 } else { 2 } }");
    assert_eq!(optimizer::validate(&program, 0), Ok(()));
    damage(&mut program[f]);
    optimizer::validate(&program, 0).unwrap_err().problem
}

/// Replaces the assignment of the 2.
fn with_else(kind: impl Fn(Local) -> StmtKind) -> impl FnOnce(&mut Function) {
    move |function| {
        let mut replace = |stmt: &mut Stmt| {
            if let StmtKind::Assign(dest, Rvalue::Use(Operand::Int(2))) = stmt.kind {
                stmt.kind = kind(dest);
            }
        };
        (function.body.iter_mut()).for_each(|stmt| stmt.walk_mut(&mut replace));
    }
}

#[test]
fn a_local_that_one_branch_leaves_unassigned() {
    let elsewhere = |_| StmtKind::Assign(Local(0), Rvalue::Use(Operand::Int(0)));
    assert!(problem(with_else(elsewhere)).ends_with("may be read before it is assigned"));
}

#[test]
fn a_float_in_an_int() {
    let float = |dest| StmtKind::Assign(dest, Rvalue::Use(Operand::float(2.0)));
    assert!(problem(with_else(float)).starts_with("the scalars do not fit"));
}

#[test]
fn a_label_out_of_scope() {
    let jump = |_| StmtKind::Break(Label(9));
    assert_eq!(problem(with_else(jump)), "'9 cannot be jumped to from here");
}

#[test]
fn a_jump_in_the_middle_of_a_block() {
    let problem = problem(|function| function.body.extend(function.body.last().cloned()));
    assert!(problem.ends_with("is not the last statement of its block"));
}

#[test]
fn a_missing_return() {
    assert_eq!(
        problem(|function| drop(function.body.pop())),
        "control reaches the end"
    );
}

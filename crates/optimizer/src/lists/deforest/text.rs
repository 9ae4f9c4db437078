//! The loops that `chars` and `bytes` of a string amount to.
//!
//! Those are native functions, because Rust fills a list quicker than the VM does. A producer has to be
//! MIR, so one is written for them, but only once it is sure to be fused.

use mir::{BinaryOp, CompareOp, Local, Operand, Rvalue, Scalar, Stmt, StmtKind, Stride};

use crate::edit::Writer;
use crate::lists::Unit;

/// Writes a loop that pushes each unit of the text.
pub(super) fn write_producer(out: &mut Writer<'_>, unit: Unit, text: Operand, list: Local) {
    let len = out.compute(Scalar::Int, Rvalue::StringLen(text));
    let [at, code, missing] =
        [(); 3].map(|()| out.compute(Scalar::Int, Rvalue::Use(Operand::Int(0))));
    let iteration = out.function.new_label();

    let mut each = Writer::new(out.function, out.site);
    let value = each.compute(Scalar::Int, Rvalue::StringByte(text, at.into()));
    if unit == Unit::Char {
        let mut decoder = Writer::new(each.function, each.site);
        decode(&mut decoder, value, code, missing);
        let next = vec![Stmt::new(StmtKind::Break(iteration), decoder.site)];
        decoder.if_all(&[(missing.into(), CompareOp::Ne, Operand::Int(0))], next);
        decoder.copy(value, code.into());
        let decoder = decoder.block;
        each.if_all(
            &[(value.into(), CompareOp::Ge, Operand::Int(0x80))],
            decoder,
        );
    }
    each.add(StmtKind::Push {
        list: list.into(),
        stride: Stride::Words(1),
        values: vec![value.into()],
    });
    let body = vec![Stmt::new(
        StmtKind::Block {
            label: iteration,
            body: each.block,
        },
        out.site,
    )];
    out.count_up(at, Rvalue::Use(len.into()), body);
}

/// Adds a byte of UTF-8 that is not ASCII to the code point so far, and counts those still missing.
fn decode(out: &mut Writer<'_>, byte: Local, code: Local, missing: Local) {
    use BinaryOp::{BitAnd, BitOr, Shl, WrappingSub};

    let apply = |op, local: Local, number| Rvalue::Binary(op, local.into(), Operand::Int(number));
    let high = out.compute(Scalar::Int, apply(Shl, code, 6));
    let low = out.compute(Scalar::Int, apply(BitAnd, byte, 0x3f));
    out.add(StmtKind::Assign(
        code,
        Rvalue::Binary(BitOr, high.into(), low.into()),
    ));
    out.add(StmtKind::Assign(missing, apply(WrappingSub, missing, 1)));
    // The first byte of a character starts afresh.
    for (least, bits, count) in [(0xc0, 0x1f, 1), (0xe0, 0x0f, 2), (0xf0, 0x07, 3)] {
        let mut first = Writer::new(out.function, out.site);
        first.add(StmtKind::Assign(code, apply(BitAnd, byte, bits)));
        first.copy(missing, Operand::Int(count));
        let first = first.block;
        out.if_all(&[(byte.into(), CompareOp::Ge, Operand::Int(least))], first);
    }
}

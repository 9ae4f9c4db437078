//! The natives that only generated code calls: for `+` on strings, for `==`, and for printing.

use mir::Scalar;

use crate::deep::Walk;
use crate::{Cx, FailureKind, Obj, Outcome, Rest, Str};

pub(super) fn concat<'a>(cx: &mut Cx<'a>, strings: Rest<'a>) -> Outcome<Str<'a>> {
    cx.concat(strings.0)
}

/// Either may be null.
pub(super) fn equal(cx: &mut Cx<'_>, a: u64, b: u64) -> Outcome<bool> {
    Walk::new(cx).equal_words(&[Scalar::Ref], &[a], &[b])
}

/// Says that an object is being printed, and whether it was not already.
pub(super) fn enter_printing(cx: &mut Cx<'_>, object: Obj<'_>) -> Outcome<bool> {
    let printing = &mut cx.runtime.printing;
    printing
        .try_reserve(1)
        .map_err(|_| FailureKind::OutOfMemory)?;
    Ok(printing.insert(object.word()))
}

pub(super) fn leave_printing(cx: &mut Cx<'_>, object: Obj<'_>) -> Outcome<()> {
    cx.runtime.printing.remove(&object.word());
    Ok(())
}

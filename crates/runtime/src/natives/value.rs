//! The natives that only generated code calls: for `+` on strings, for `==`, and for printing.

use mir::Scalar;

use crate::deep::Walk;
use crate::{Cx, FailureKind, Obj, Outcome, Rest, Str};

pub(super) fn concat<'a>(cx: &mut Cx<'a>, strings: Rest<'a>) -> Outcome<Str<'a>> {
    // SAFETY: generated code passes only strings to `concat`.
    unsafe { cx.concat(strings.0) }
}

/// Compares two references by structure. Either may be null, so they are taken as words.
pub(super) fn equal(cx: &mut Cx<'_>, a: u64, b: u64) -> Outcome<bool> {
    // SAFETY: generated code passes two references to `equal`.
    unsafe { Walk::new(cx).equal_words(&[Scalar::Ref], &[a], &[b]) }
}

/// Notes that an object is being printed. It gives `false` if it already was, which means that the
/// object contains itself and must print as `...` here.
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

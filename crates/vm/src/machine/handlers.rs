//! Chooses the function that runs each slot.
//!
//! Going from one handler to the next costs about as much as a simple instruction does. So a
//! common instruction that is followed by another gets a handler that runs both. The second keeps
//! its own slot, so a jump to it, a failure in it and a listing of it need know nothing of this.

use super::cpu::{Handler, Op, Then, handler};
use super::ops::{self, *};
use crate::instr::Instr;

pub(super) use ops::single;

pub(super) const HALT: Handler = handler::<Then<Halt>>;

macro_rules! pairs {
    (either: $($either:ident)*; second: $($second:ident)*;) => {
        /// The handler for the first of these instructions.
        pub(super) fn choose(instrs: &[Instr]) -> Handler {
            let pair = match instrs {
                // Unoptimised, a thousand more functions would only take time to compile.
                _ if cfg!(all(debug_assertions, not(test))) => None,
                $([Instr::$either { .. }, second, ..] => pair::<$either>(second),)*
                _ => None,
            };
            pair.unwrap_or_else(|| single(&instrs[0]))
        }

        fn pair<First: Op>(second: &Instr) -> Option<Handler> {
            Some(match second {
                $(Instr::$either { .. } => handler::<Then<First, Then<$either>>>,)*
                $(Instr::$second { .. } => handler::<Then<First, Then<$second>>>,)*
                _ => return None,
            })
        }
    };
}

pairs! {
    either:
        Move Int Add Sub AddImm SubImm MulImm RemImm WrapAdd WrapAddImm
        FloatAdd FloatSub FloatMul FloatMulAdd
        IfLt IfLe IfEqImm IfNeImm IfGeImm
        Field SetField Len Item SetItem Byte SetByte Part Push Barrier Native;
    second:
        IfEq IfNe IfLtImm Jump JumpTable Call1 Call2 Return;
}

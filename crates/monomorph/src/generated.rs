//! The code that a type needs and no one wrote.

mod compare;
mod equal;
mod show;
mod table;
mod thunk;

pub(crate) use compare::EQUAL;
pub(crate) use table::Table;
pub(crate) use thunk::{DynMethod, DynMethods};

use mir::Operand;
use types::Ty;

use crate::code::{Emitter, Structured};
use crate::context::Context;

impl Emitter<'_, '_> {
    /// Writes one branch for each variant that a value may be.
    fn each_variant(&mut self, ty: &Ty, value: &[Operand], mut arm: impl FnMut(&mut Self, usize)) {
        let Some(last) = self.ctx.compound(ty).variants.len().checked_sub(1) else {
            return self.unreachable();
        };
        let tag = self.tag(ty, value);
        self.switch(
            tag,
            (0..last as i64).map(|tag| vec![tag]).collect(),
            &mut arm,
        );
    }
}

impl Context<'_> {
    /// Whether values have an identity: a change made through one name shows through the others.
    pub(crate) fn is_shared(&self, ty: &Ty) -> bool {
        match *ty {
            Ty::List(_) | Ty::Map(_) | Ty::Set(_) => true,
            Ty::Adt(adt, _) => !self.is_value(adt),
            _ => false,
        }
    }
}

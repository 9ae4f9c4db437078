//! The code that a type needs and no one wrote, much as Rust's `derive` would write it.
//!
//! It follows the structure of the type, and is made only for the types that the program compares or
//! prints. `(1, 2) < (1, 3)` requests a function `cmp<(Int, Int)>`, which compares the first fields and
//! then the second. A field whose type has a method of its own calls that.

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
    fn each_variant(&mut self, ty: &Ty, value: &[Operand], arm: impl FnMut(&mut Self, usize)) {
        let Some(last) = self.ctx.compound(ty).variants.len().checked_sub(1) else {
            return self.unreachable();
        };
        let tag = self.tag(ty, value);
        let all_but_last = (0..last as i64).map(|tag| vec![tag]).collect();
        let subject = self.ctx.test_subject(ty);
        self.about(subject, |this| this.switch(tag, all_but_last, arm));
    }
}

impl<'a> Context<'a> {
    /// The declaration of a variant, which a tuple does not have.
    pub(crate) fn declared_variant(&self, ty: &Ty, index: usize) -> Option<&'a hir::Variant> {
        match *ty {
            Ty::Adt(adt, _) => Some(&self.db.hir[adt].variants[index]),
            _ => None,
        }
    }

    /// Whether values have an identity: a change made through one name shows through the others.
    pub(crate) fn is_shared(&mut self, ty: &Ty) -> bool {
        match *ty {
            Ty::List(_) | Ty::Bytes | Ty::Map(_) | Ty::Set(_) => true,
            Ty::Adt(..) if self.is_struct(ty) => !self.is_flat_struct(ty),
            Ty::Adt(adt, _) => !self.is_value(adt) && self.db.copier(ty).is_none(),
            _ => false,
        }
    }
}

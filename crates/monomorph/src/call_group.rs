//! Lists the functions that each indirect call may reach, for the optimiser to test for.
//!
//! Types are all that it goes by. A call of an `fn(Int) -> Bool` may reach each function value of
//! that type that the program makes, and a call of `area` on a `dyn Shape` may reach the `area` of each
//! type that it turns into one. This is Bacon and Sweeney's rapid type analysis, from *Fast Static
//! Analysis of C++ Virtual Function Calls* (1996). The lists are complete only in a whole program.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use mir::{CallGroup, CallGroupId, Callee, FuncId, Operand};
use rustc_hash::FxBuildHasher;
use types::Ty;

use crate::Words;
use crate::code::Emitter;

/// For each function type, and each `dyn` with the offset of a method, the functions found so far.
#[derive(Default)]
pub(crate) struct CallGroups(IndexMap<(Ty, usize), BTreeSet<FuncId>, FxBuildHasher>);

impl CallGroups {
    pub(crate) fn finish(self) -> Vec<CallGroup> {
        let targets = self.0.into_values().map(Vec::from_iter);
        targets.map(|targets| CallGroup { targets }).collect()
    }
}

impl Emitter<'_, '_> {
    /// Notes that a function value holds this function, or that a `dyn` has it at this offset.
    pub(crate) fn note_target(&mut self, ty: &Ty, offset: usize, function: FuncId) {
        if let Some(groups) = &mut self.ctx.built.call_groups {
            let targets = groups.0.entry((ty.clone(), offset)).or_default();
            targets.insert(function);
        }
    }

    /// Calls a function value of this type, or the method at this offset of a `dyn`.
    pub(crate) fn call_indirect(
        &mut self,
        (ty, offset): (&Ty, usize),
        function: Operand,
        args: &[Operand],
        result: &Ty,
    ) -> Words {
        self.code.call_group = self.ctx.built.call_groups.as_mut().map(|groups| {
            let group = groups.0.entry((ty.clone(), offset));
            let id = CallGroupId(group.index() as u32);
            group.or_default();
            id
        });
        let value = self.call_words(Callee::Indirect(function), args, result);
        self.code.call_group = None;
        value
    }
}
